"""Analysis of a stream of texts on any executor, with a bounded amount of work in flight."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING

from ..errors import InputError, ModelError, ThicketError
from ..graph import Thicket
from ..limits import check_passage
from .forks import no_fork
from .seal import seal, unsealed
from .workers import local_processes, usable_cores

if TYPE_CHECKING:
    from .pipeline import Pipeline

BATCH_CHARACTERS = 32_000  # About two seconds of one core, and so the most that a worker can lose.
_CHARACTERS_A_TEXT = 32  # Bounds a batch of very short texts too.
_SMALL_JOB = 6  # Batches that one process finishes in about the time that it takes others to start and help.

Analyses = list[tuple[str, bytes]]


def batches(texts: Iterable[str], characters: int = BATCH_CHARACTERS) -> Iterator[list[str]]:
    if isinstance(texts, str):
        raise InputError("The passages are one string. Give a list of strings.")
    batch, size = [], 0
    for text in texts:
        check_passage(text)
        batch.append(text)
        size += len(text) + _CHARACTERS_A_TEXT
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def analyse_stream(
    pipeline: Pipeline, texts: Iterable[str], *, executor: Executor | None = None, workers: int | None = None
) -> Generator[Thicket, None, None]:
    """A thicket for each text, in order, with nothing stored. Reads only a few batches a worker ahead.

    Without an `executor`, a large job runs in `workers` local processes, by default one for each usable core.
    With one, `workers` says how many batches it can run at once.
    """
    with closing(sealed_batches(pipeline, texts, executor, workers)) as results:
        for text, blob in chain.from_iterable(results):
            yield unsealed(blob, text)


def sealed_batches(
    pipeline: Pipeline, texts: Iterable[str], executor: Executor | None, workers: int | None
) -> Generator[Analyses, None, None]:
    """As `analyse_stream`, a batch at a time and as the bytes that the store keeps."""
    if workers is None:
        workers = pipeline.threads or usable_cores()
    if workers < 1:
        raise InputError(f"The number of workers is {workers}. Give 1 or more.")
    jobs = batches(texts)
    if executor is not None:
        yield from _distribute(pipeline, jobs, executor, workers, shared=True)
        return
    # Processes would each load the models onto the one GPU.
    first = (
        list(islice(jobs, max(workers, _SMALL_JOB + 1))) if workers > 1 and pipeline.device == "cpu" else []
    )
    if len(first) <= _SMALL_JOB:
        threaded = replace(pipeline, threads=workers)
        for batch in chain(first, jobs):
            with no_fork():
                thickets = threaded.analyse(batch)
            yield [(thicket.text, seal(thicket, pipeline.version)) for thicket in thickets]
        return
    workers = min(workers, len(first))
    with local_processes(workers) as processes:
        yield from _distribute(pipeline, chain(first, jobs), processes, workers, shared=False)


def _distribute(
    pipeline: Pipeline, jobs: Iterator[list[str]], executor: Executor, workers: int, *, shared: bool
) -> Iterator[Analyses]:
    version, single_threaded = pipeline.version, replace(pipeline, threads=1)
    running: deque[tuple[list[str], Future[list[bytes]]]] = deque()
    try:
        while True:
            for batch in islice(jobs, 3 * workers - len(running)):
                running.append((batch, executor.submit(_analyse, single_threaded, version, batch)))
            if not running:
                return
            batch, future = running.popleft()
            yield list(zip(batch, future.result(), strict=True))
    except BrokenExecutor as error:
        raise ThicketError(
            "A worker process died, perhaps for lack of memory. Run this again, with fewer --workers."
        ) from error
    finally:
        if shared:  # Our own processes are killed instead, and loky then stumbles over cancelled futures.
            for _, future in running:
                future.cancel()


@lru_cache(maxsize=4)
def _local_version(pipeline: Pipeline) -> str:
    """A worker hashes its model files once, not for every batch."""
    return pipeline.version


@no_fork()
def _analyse(pipeline: Pipeline, version: str, texts: list[str]) -> list[bytes]:
    if _local_version(pipeline) != version:
        raise ModelError(
            "A worker has other models than this machine. Install the same release on all of them."
        )
    return [seal(thicket, version) for thicket in pipeline.analyse(texts)]
