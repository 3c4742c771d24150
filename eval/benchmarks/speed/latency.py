"""One question against BM25's top candidates: we and the peers, one after another on the same cores."""

import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from thicket import Reranker
from thicket.cli.console import progress
from thicket.retrieval.bm25 import FirstStage

from . import systems
from .int8 import export_int8
from .systems import Job, Timing


def _alone(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def sampled_jobs(
    passages: Sequence[str], questions: Sequence[str], count: int, depth: int, seed: int
) -> list[Job]:
    first_stage = FirstStage(passages)
    chosen = random.Random(seed).sample(questions, min(count, len(questions)))
    return [(question, [passages[i] for i, _ in first_stage.search(question, depth)]) for question in chosen]


def latency_rows(jobs: list[Job], store: Path, encoder: str, *, peers: bool) -> Iterator[tuple[str, ...]]:
    passages = list(dict.fromkeys(passage for _, candidates in jobs for passage in candidates))
    with progress("Indexing", len(passages)) as advance:
        Reranker(store=store, encoder=encoder).index(passages, progress=advance)
    # Ten times the candidates: each question's own, then the other questions'.
    deep = [(question, list(dict.fromkeys(own + passages))[: 10 * len(own)]) for question, own in jobs]
    with tempfile.TemporaryDirectory() as folder:
        plan: dict[str, tuple[Any, ...]] = {
            "Ours, indexed": (systems.indexed, jobs, store, encoder),
            "Ours, nothing indexed": (systems.unindexed, jobs, encoder, Path(folder)),
            "Ours, nothing indexed, --encoder none": (systems.unindexed, jobs, "none", Path(folder)),
            "Matching and scoring, with store reads": (systems.matching, jobs, store, encoder),
            f"The same, {len(deep[0][1]):,} candidates": (systems.matching, deep, store, encoder),
        }
        if peers:
            _alone(export_int8, systems.CROSS_ENCODER, Path(folder))
            plan["Cross-encoder"] = (systems.cross_encoder, jobs)
            plan["Cross-encoder, int8 ONNX"] = (systems.int8_cross_encoder, jobs, Path(folder))
            plan["Bi-encoder, stored vectors"] = (systems.bi_encoder, jobs)
        timings: dict[str, Timing] = {}
        with progress("Timing", len(plan)) as advance:
            for name, arguments in plan.items():
                timings[name] = _alone(systems.timed, *arguments)
                advance(1)
    rivals = [name for name in timings if name.startswith("Cross-encoder")]
    yield (
        "System",
        "median ms",
        "p95 ms",
        "peak MB",
        *(f"times faster than: {name.lower()}" for name in rivals),
    )
    for name, (seconds, peak) in timings.items():
        median, p95 = np.percentile(seconds, [50, 95])
        whole = plan[name][0] is not systems.matching
        ratios = [f"{np.median(timings[rival].seconds) / median:,.1f}" if whole else "" for rival in rivals]
        yield name, f"{1000 * median:,.1f}", f"{1000 * p95:,.1f}", f"{peak:,.0f}", *ratios
