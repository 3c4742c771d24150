"""`thicket-eval bench`."""

import platform
import sys
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from thicket.cli import console, options
from thicket.errors import InputError
from thicket.settings import DEFAULT_ENCODER

from ...markdown import print_table

_SEARCHES = 5


class Part(StrEnum):
    LATENCY = "latency"
    FIRST_RUN = "first-run"
    SEARCH = "search"
    GROWTH = "growth"
    STAGES = "stages"


def _processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    flags = facts.get("flags", "")
    kind = "VNNI" if "vnni" in flags else "AVX2 but no VNNI" if "avx2" in flags else "no AVX2"
    family = f" (family {facts['cpu family']}, model {facts['model']})" if "cpu family" in facts else ""
    return f"{facts.get('model name') or platform.machine()}{family}, with {kind}"


def bench(
    dataset: Annotated[Path, typer.Argument(help="A BEIR folder, with corpus.jsonl and queries.jsonl.")],
    only: Annotated[
        list[Part] | None,
        typer.Option(help="Run only this part; may be repeated. By default all but stages."),
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="PYTHON", help="Also time the release that this Python has installed."),
    ] = None,
    questions: Annotated[int, typer.Option(min=1, help="How many questions each system answers.")] = 12,
    depth: Annotated[int, typer.Option(min=1, max=1000, help="BM25 candidates for each question.")] = 100,
    seed: Annotated[int, typer.Option(help="Chooses the questions.")] = 0,
    corpus_size: Annotated[int, typer.Option(min=1000, help="Passages for thicket search.")] = 100_000,
    peers: Annotated[bool, typer.Option(help="Also time the neural peers, from the peers extra.")] = True,
    store: Annotated[
        Path | None, typer.Option(hidden=True, help="Has no effect: nothing is indexed ahead.")
    ] = None,
    encoder: options.Encoder = DEFAULT_ENCODER,
) -> None:
    """Time us beside the neural peers and another release, each in its own process. Linux only."""
    from importlib.util import find_spec

    from thicket.analysis.pipeline import available_cores
    from thicket.readers import read_corpus, read_queries
    from thicket.syntax.parser import COMPACT_MODELS

    from .analysis import growth_rows, stage_rows
    from .commands import first_run_rows, search_rows
    from .installation import Installation
    from .latency import latency_rows, sampled_jobs

    parts = only or [part for part in Part if part != Part.STAGES]
    if peers and Part.LATENCY in parts and not (find_spec("sentence_transformers") and find_spec("onnx")):
        raise InputError("The peers need an extra: pip install '.[peers]'. Or give --no-peers.")
    passages = [document.text for document in read_corpus(dataset / "corpus.jsonl")]
    asked = list(read_queries(dataset / "queries.jsonl").values())
    jobs = sampled_jobs(passages, asked, questions + 1, depth, seed)
    if len(jobs) < 2 or not all(candidates for _, candidates in jobs):
        raise InputError(
            "The benchmark needs two or more questions, each with a BM25 hit. Try another --seed."
        )
    words = [len(text.split()) for _, candidates in jobs for text in candidates]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        installations = [Installation("Ours", (sys.executable, "-P"), encoder, folder / "ours")]
        if baseline:
            other = Installation("Baseline", (str(baseline), "-I"), None, folder / "baseline")
            other.thicket("fetch")  # Fails early if this is no installation.
            installations.append(other)
        for each in installations:
            each.folder.mkdir()
        print(
            f"{_processor()}; {available_cores()} cores. Questions have "
            f"{sum(len(q.split()) for q, _ in jobs) // len(jobs)} words on average, "
            f"and candidates {sum(words) // len(words)}.\n"
        )
        if Part.LATENCY in parts:
            print_table(latency_rows(jobs, installations, peers=peers))
        if Part.FIRST_RUN in parts:
            print_table(first_run_rows(installations[0]))
        if Part.SEARCH in parts:
            print_table(search_rows(dataset, corpus_size, [q for q, _ in jobs[:_SEARCHES]], installations))
    if Part.GROWTH in parts:
        print_table(growth_rows(passages[:500], encoder))
    if Part.STAGES in parts and not (find_spec("stanza") and (COMPACT_MODELS / "pos.pt").exists()):
        console.tell("The stages are left out: timing them needs a checkout with the stanza extra.")
    elif Part.STAGES in parts:
        print_table(stage_rows(passages[:200], encoder))
