"""One question against BM25's top candidates: we and the peers, one after another on the same cores."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from thicket.cli.console import tell
from thicket.retrieval.bm25 import FirstStage

from . import installed
from .installation import Installation
from .installed import Job, Timing
from .peers import peer_timings


def sampled_jobs(
    passages: Sequence[str], questions: Sequence[str], count: int, depth: int, seed: int
) -> list[Job]:
    first_stage = FirstStage(passages)
    chosen = random.Random(seed).sample(questions, min(count, len(questions)))
    return [(question, [passages[i] for i, _ in first_stage.search(question, depth)]) for question in chosen]


def _whole_queries(jobs: list[Job], installations: Sequence[Installation]) -> Iterator[tuple[str, Timing]]:
    for each in installations:
        yield f"{each.name}, nothing indexed", each.task(installed.unindexed, jobs, each.folder / "store")
    ours = replace(installations[0], encoder="none")
    yield f"{ours.name}, nothing indexed, --encoder none", ours.task(installed.unindexed, jobs, None)
    for each in installations:
        yield f"{each.name}, indexed", each.task(installed.indexed, jobs, each.folder / "store")


def _parts(jobs: list[Job], installations: Sequence[Installation]) -> Iterator[tuple[str, Timing]]:
    # Ten times the candidates: each question's own, then the other questions'.
    passages = [passage for _, candidates in jobs[1:] for passage in candidates]
    deep = [
        jobs[0],
        *((asked, list(dict.fromkeys(own + passages))[: 10 * len(own)]) for asked, own in jobs[1:]),
    ]
    plan = [
        ("ten explanations", installed.explanations, jobs),
        ("store reads and matching", installed.matching, jobs),
        (f"the same for {len(deep[1][1]):,} candidates", installed.matching, deep),
    ]
    for each in installations:
        for name, task, own in plan:
            yield f"{each.name}, {name}", each.task(task, own, each.folder / "store")


def _told(timings: Iterator[tuple[str, Timing]]) -> dict[str, Timing]:
    done = {}
    for name, timing in timings:
        tell(f"{name}: {1000 * np.median(timing['seconds']):,.1f} ms")
        done[name] = timing
    return done


def latency_rows(
    jobs: list[Job], installations: Sequence[Installation], *, peers: bool
) -> Iterator[tuple[str, ...]]:
    """Ours is the first installation."""
    whole, parts = _told(_whole_queries(jobs, installations)), _told(_parts(jobs, installations))
    if peers:
        whole |= _told(peer_timings(jobs, installations[0].folder))
    rivals = [name for name in whole if name.startswith("Cross-encoder")]
    rivals += [f"{each.name}, indexed" for each in installations[1:]]
    yield "System", "median ms", "p95 ms", "peak MB", *(f"times faster than: {name}" for name in rivals)
    for name, timing in (whole | parts).items():
        median, p95 = np.percentile(timing["seconds"], [50, 95])
        ratios = (np.median(whole[rival]["seconds"]) / median for rival in rivals)
        shown = (f"{ratio:,.2f}" if name in whole else "" for ratio in ratios)
        yield name, f"{1000 * median:,.1f}", f"{1000 * p95:,.1f}", f"{timing['megabytes']:,.0f}", *shown
