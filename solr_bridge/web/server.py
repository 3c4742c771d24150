"""Hypercorn, which speaks the cleartext HTTP/2 that SolrJ sends, in one process or several."""

import asyncio
import logging
import multiprocessing
import os
import signal
import socket
import sys
import time
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from tempfile import TemporaryDirectory
from typing import Any

import hypercorn.asyncio
from hypercorn.config import Config

from thicket.errors import InputError, ThicketError
from thicket.garbage import collect_seldom

from ..settings import Settings

_DRAIN_SECONDS = 25  # Inside the 30 s that Kubernetes gives a pod.
_IDLE_SECONDS = 300  # Longer than the clients' pools keep a connection, so that they close it and not we.
_HEAD_BYTES = 1_000_000  # A question can be in the URL.
_BACKLOG = 1024
_STARTING_SECONDS = 30
_STOP = (signal.SIGINT, signal.SIGTERM)
_log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise InputError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(settings: Settings, listener: socket.socket, workers: int) -> None:
    """Until SIGTERM or SIGINT, after which the requests in hand are finished."""
    if workers == 1:
        return _work(settings, listener)
    with TemporaryDirectory(prefix="thicket-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        _supervise(settings, listener, workers)


async def answer_until(stop: asyncio.Event, app: Any, listener: socket.socket) -> None:
    config = Config.from_mapping(
        bind=[f"fd://{listener.detach()}"],
        backlog=_BACKLOG,
        errorlog=logging.getLogger("hypercorn.error"),
        graceful_timeout=_DRAIN_SECONDS,
        h11_max_incomplete_size=_HEAD_BYTES,
        h2_max_header_list_size=_HEAD_BYTES,
        keep_alive_timeout=_IDLE_SECONDS,
        keep_alive_max_requests=2**30,  # At its limit, an HTTP/2 connection would lose its open requests.
    )
    await hypercorn.asyncio.serve(app, config, shutdown_trigger=stop.wait)


def _work(settings: Settings, listener: socket.socket) -> None:
    from .app import create_app  # Late, because prometheus-client reads its environment on import.
    from .request_log import LOG

    async def until_stopped() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()

        def orphaned(sentinel: int) -> None:
            loop.remove_reader(sentinel)
            stop.set()

        for number in _STOP:
            loop.add_signal_handler(number, stop.set)
        if parent := multiprocessing.parent_process():
            loop.add_reader(parent.sentinel, orphaned, parent.sentinel)
        await answer_until(stop, create_app(settings), listener)

    collect_seldom()
    logging.basicConfig(format="%(message)s")
    if settings.request_log:  # To standard output, so that messages for people are not mixed in.
        LOG.addHandler(logging.StreamHandler(sys.stdout))
        LOG.setLevel(logging.INFO)
        LOG.propagate = False
    asyncio.run(until_stopped())


def _supervise(settings: Settings, listener: socket.socket, count: int) -> None:
    """Replace a worker that dies, unless it could not even start."""
    from prometheus_client.multiprocess import mark_process_dead

    started: dict[BaseProcess, float] = {}
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        while True:
            while len(started) < count:
                new = multiprocessing.get_context("spawn").Process(target=_work, args=(settings, listener))
                new.start()
                started[new] = time.monotonic()
            wait([worker.sentinel for worker in started])
            for worker in [worker for worker in started if not worker.is_alive()]:
                mark_process_dead(worker.pid)
                if time.monotonic() - started.pop(worker) < _STARTING_SECONDS and worker.exitcode == 1:
                    raise ThicketError("A worker could not start. Its error is above.")
                _log.warning("Worker %s ended with status %s. Starting another.", worker.pid, worker.exitcode)
    except KeyboardInterrupt:
        pass
    finally:
        listener.close()
        for worker in started:
            worker.terminate()
        for worker in started:
            worker.join()
