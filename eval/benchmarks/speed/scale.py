"""`thicket index` and `thicket search` at scale.

Run: python -m thicket_eval.benchmarks.speed.scale DATASET"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from timeit import timeit
from typing import Annotated, NamedTuple

import psutil
import typer

from thicket import InputError, Reranker, Retriever, ThicketError, settings
from thicket.cli import options
from thicket.cli.console import new_app, run, tell
from thicket.readers import read_queries

from .commands import generated_passages

_FIRST_STAGE_QUESTIONS, _COMMAND_QUESTIONS = 100, 7
_SAMPLE_SECONDS = 0.5


class Part(StrEnum):
    cores = "cores"
    memory = "memory"
    search = "search"


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # The peak of the resident memory of the command and its workers together.


def _write_corpus(dataset: str, size: int, folder: Path) -> Path:
    path = folder / f"corpus-{size}.jsonl"
    with path.open("w", encoding="utf-8") as stream:
        for number, text in enumerate(islice(generated_passages(dataset), size)):
            print(json.dumps({"id": f"p{number}", "text": text}), file=stream)
    return path


def _thicket(*arguments: object, cores: int) -> Usage:
    command = [sys.executable, "-m", "thicket", *map(str, arguments)]
    allowed, peak = sorted(os.sched_getaffinity(0))[:cores], 0
    started = time.perf_counter()
    process = psutil.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(member.memory_info().rss for member in [process, *process.children(True)]))
        with suppress(subprocess.TimeoutExpired):
            _, messages = process.communicate(timeout=_SAMPLE_SECONDS)
            break
    seconds = time.perf_counter() - started
    # A search that advises indexing has not used the whole index.
    if process.returncode or (arguments[0] == "search" and "'thicket index'" in messages):
        raise ThicketError(f"thicket {arguments[0]} ended with {process.returncode}: {messages.strip()}")
    return Usage(seconds, peak / 1e6)


def _index(corpus: Path, store: Path, encoder: str, cores: int, *, resume: bool = False) -> Usage:
    tell(f"Indexing {corpus.name} on {cores} core(s).")
    if not resume and store.exists():
        shutil.rmtree(store)
    return _thicket("index", corpus, "--store", store, "--encoder", encoder, cores=cores)


def _search_figures(dataset: str, corpus: Path, store: Path, encoder: str) -> dict[str, float]:
    questions = list(read_queries(dataset).values())
    questions = random.Random(0).sample(questions, min(len(questions), _FIRST_STAGE_QUESTIONS))
    commands = [
        _thicket("search", "--store", store, "--encoder", encoder, "--", corpus, question, cores=2).seconds
        for question in questions[:_COMMAND_QUESTIONS]
    ]
    reranker = Reranker(store=store, encoder=encoder)
    reranker.analyser.questions(questions)  # Cached, since re-ranking needs each question's analysis anyway.
    figures = {}
    for first_stage in settings.FIRST_STAGES:
        Retriever(corpus, reranker, first_stage=first_stage).candidates(questions[0])  # Loads compiled code.
        started = time.perf_counter()
        retriever = Retriever(corpus, reranker, first_stage=first_stage)
        retriever.candidates(questions[0])
        figures[f"{first_stage}: opening the index, with one search, ms"] = 1000 * (
            time.perf_counter() - started
        )
        seconds = sorted(timeit(partial(retriever.candidates, question), number=1) for question in questions)
        figures[f"{first_stage}: finding and reading 100 candidates, median ms"] = 1000 * median(seconds)
        figures[f"{first_stage}: the same, p95 ms"] = 1000 * seconds[int(0.95 * (len(seconds) - 1))]
    return figures | {
        "whole search command, median s": median(commands),
        "whole search command, slowest s": max(commands),
    }


def _figures(
    dataset: str, small: int, large: int, parts: list[Part], encoder: str, folder: Path
) -> Iterator[tuple[str, float]]:
    """Each corpus is indexed on two cores once, and every part that needs that run shares it."""
    _thicket("fetch", "--encoder", encoder, cores=2)  # Downloads and compiling are a first run's cost only.
    if Part.cores in parts or Part.memory in parts:
        corpus, store = _write_corpus(dataset, small, folder), folder / "scale-store-small"
        base = _index(corpus, store, encoder, 2)
        yield f"index {small:,} passages on 2 cores, s", base.seconds
        yield f"index {small:,} passages on 2 cores, peak MB", base.megabytes
    if Part.cores in parts:
        alone = _index(corpus, store, encoder, 1)
        yield f"index {small:,} passages on 1 core, s", alone.seconds
        yield "speed-up of 2 cores", alone.seconds / base.seconds
    if Part.memory in parts or Part.search in parts:
        corpus, store = _write_corpus(dataset, large, folder), folder / "scale-store-large"
        full = _index(corpus, store, encoder, 2, resume=Part.memory not in parts)
    if Part.memory in parts:
        yield f"index {large:,} passages on 2 cores, s", full.seconds
        yield f"index {large:,} passages on 2 cores, peak MB", full.megabytes
        yield "growth of peak memory", full.megabytes / base.megabytes
        for name, files in (
            ("analyses and texts", "*.sqlite"),
            ("BM25 index", "corpora/*.sqlite"),
            ("vectors", "corpora/*.npz"),
        ):
            yield f"{name}, bytes a passage", sum(path.stat().st_size for path in store.glob(files)) / large
    if Part.search in parts:
        yield from _search_figures(dataset, corpus, store, encoder).items()


def scale(
    dataset: Annotated[str, typer.Argument(help="A BEIR folder, for its sentences and its questions.")],
    small: Annotated[int, typer.Option(min=1, help="Passages for 1 against 2 cores.")] = 10_000,
    large: Annotated[int, typer.Option(min=1, help="Passages for memory and for search.")] = 100_000,
    only: Annotated[list[Part] | None, typer.Option(help="Measure only this. May be repeated.")] = None,
    keep: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Work here, so that --only search can reuse the index.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
) -> None:
    """Measure indexing on 1 and 2 cores, its memory, and search on a large index. Linux only."""
    if len(os.sched_getaffinity(0)) < 2:
        raise InputError("This benchmark compares 1 core with 2. Run it where it may use 2.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        figures = _figures(dataset, small, large, only or list(Part), encoder, folder)
        if as_json:
            print(json.dumps(dict(figures), indent=2))
        else:
            for name, value in figures:
                print(f"{value:10.2f}  {name}", flush=True)


if __name__ == "__main__":
    app = new_app("")
    app.command()(scale)
    run(app)
