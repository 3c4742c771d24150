"""The options that say where bulk analysis runs."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Annotated

import typer

from ..errors import InputError
from .console import tell

Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Processes to analyse with. By default, one for each core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Analyse on this Dask cluster, such as tcp://HOST:8786.")
]


@contextmanager
def chosen_executor(
    scheduler: str | None, workers: int | None
) -> Iterator[tuple[Executor | None, int | None]]:
    """The `executor` and `workers` arguments of bulk analysis."""
    if workers is not None and workers < 1:
        raise InputError(f"--workers is {workers}. Give 1 or more.")
    if scheduler is None:
        yield None, workers
        return
    from ..analysis.workers import dask_cluster

    with dask_cluster(scheduler) as (executor, threads):
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # It logs tracebacks beside our error.
        if not threads:
            tell(f"{scheduler} has no workers yet. Waiting for one.")
        yield executor, workers or threads or 1
