"""`thicket-eval bench`."""

import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from thicket.cli import console, options
from thicket.errors import InputError
from thicket.settings import DEFAULT_ENCODER

from ...markdown import print_table


class Part(StrEnum):
    LATENCY = "latency"
    STAGES = "stages"
    GROWTH = "growth"


def bench(
    dataset: Annotated[Path, typer.Argument(help="A BEIR folder, with corpus.jsonl and queries.jsonl.")],
    only: Annotated[list[Part] | None, typer.Option(help="Run only this part; may be repeated.")] = None,
    questions: Annotated[int, typer.Option(min=1, help="How many questions each system answers.")] = 12,
    depth: Annotated[int, typer.Option(min=1, max=1000, help="BM25 candidates for each question.")] = 100,
    seed: Annotated[int, typer.Option(help="Chooses the questions.")] = 0,
    peers: Annotated[bool, typer.Option(help="Also time the neural peers, from the peers extra.")] = True,
    store: options.Store = None,
    encoder: options.Encoder = DEFAULT_ENCODER,
) -> None:
    """Time us and the neural peers side by side, with each system's peak memory. Linux only."""
    from importlib.util import find_spec

    from thicket.analysis.pipeline import available_cores
    from thicket.readers import read_corpus, read_queries
    from thicket.syntax.parser import COMPACT_MODELS

    from .analysis import growth_rows, stage_rows
    from .latency import latency_rows, sampled_jobs

    parts = only or list(Part)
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
    console.tell(
        f"{available_cores()} cores; questions of {sum(len(q.split()) for q, _ in jobs) // len(jobs)} words "
        f"and candidates of {sum(words) // len(words)} words on average."
    )
    if Part.LATENCY in parts:
        with tempfile.TemporaryDirectory() as folder:
            print_table(latency_rows(jobs, store or Path(folder), encoder, peers=peers))
    if Part.STAGES in parts and not (find_spec("stanza") and (COMPACT_MODELS / "pos.pt").exists()):
        console.tell("The stages are left out: timing them needs a checkout with the stanza extra.")
    elif Part.STAGES in parts:
        print_table(stage_rows(passages[:200], encoder))
    if Part.GROWTH in parts:
        print_table(growth_rows(passages[:500], encoder))
