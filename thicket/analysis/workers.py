"""Executors for bulk analysis: local processes, or a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from ..errors import InputError, ThicketError
from ..garbage import collect_seldom

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
)
_CONNECT_SECONDS = 10


def usable_cores() -> int:
    """Honours CPU affinity and a container's quota."""
    from loky import cpu_count

    return cpu_count()


@contextmanager
def local_processes(count: int) -> Iterator[Executor]:
    """loky's workers neither fork nor import the caller's script, which so needs no `__main__` guard."""
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD)
    try:
        yield executor
    finally:
        executor.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def dask_cluster(scheduler: str) -> Iterator[tuple[Executor, int]]:
    """An executor on a running cluster, and how many tasks that runs at once."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("--scheduler needs Dask. Run: pip install 'parse-thicket[dask]'") from error
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler}. Give its address as tcp://HOST:PORT."
        ) from error
    with client:
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except (KilledWorker, CancelledError) as error:  # Dask has already retried on other workers.
            raise ThicketError(
                f"The Dask cluster at {scheduler} lost a batch. See its logs, then run this again to resume."
            ) from error
