"""The model behind two bounded queues, so that an indexed request never waits for a cold one."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from thicket.analysis.bulk import batches

from .errors import Unranked
from .metrics import Metrics

if TYPE_CHECKING:
    from thicket import Reranker
    from thicket.graph import Thicket

T = TypeVar("T")

_THREADS = 2  # A long job then does not hold up the short ones behind it.
_log = logging.getLogger(__name__)


class _Queue:
    def __init__(self, name: str, size: int, metrics: Metrics) -> None:
        self._name = name
        self._executor = ThreadPoolExecutor(_THREADS, name)
        self._places = threading.Semaphore(size)
        self._depth = metrics.queued.labels(name)
        self._seconds = metrics.seconds.labels(name)

    def submit(self, job: Callable[[], T]) -> Future[T]:
        if not self._places.acquire(blocking=False):
            raise Unranked("queue-full", f"The {self._name} queue is full. Try again shortly.")
        self._depth.inc()

        def timed() -> T:
            with self._seconds.time():
                return job()

        future = self._executor.submit(timed)
        future.add_done_callback(self._leave)
        return future

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _leave(self, _: object) -> None:
        self._depth.dec()
        self._places.release()


class Scorer:
    """Every `until` is a `time.monotonic()` reading, past which the call raises `Unranked`."""

    def __init__(self, reranker: Reranker, queue: int, metrics: Metrics) -> None:
        self.reranker = reranker
        self._metrics = metrics
        self._analysis = _Queue("analysis", queue, metrics)
        self._scoring = _Queue("scoring", queue, metrics)
        self._closing = False
        self._loading: Future[None] | None = None

    def unready(self) -> str | None:
        """Why the model cannot score yet. Starts loading it, and again after a failure."""
        loading = self._loading
        failure = loading.exception() if loading and loading.done() else None
        if loading is None or failure:
            self._loading = self._scoring.submit(self._load)
        if failure:
            return str(failure)
        return None if loading and loading.done() else "The model is loading."

    def thickets(
        self,
        texts: Sequence[str],
        until: float,
        stored: Callable[[list[str]], dict[str, bytes]] | None = None,
    ) -> list[Thicket]:
        """`stored` fetches what Solr keeps for some texts. Analysis that is late still goes on."""
        analyser = self.reranker.analyser
        missing = analyser.missing(texts)
        blobs = stored(missing) if stored and missing else {}
        adopted = sum(analyser.adopt(text, blob) is not None for text, blob in blobs.items())
        states = {
            "hit": len(set(texts)) - len(missing),
            "field": adopted,
            "stale": len(blobs) - adopted,
            "missing": len(missing) - len(blobs),
        }
        for state, count in states.items():
            self._metrics.analyses.labels(state).inc(count)
        if len(missing) == adopted:
            return analyser.analyse(texts)
        return _result(self._analysis.submit(lambda: self._analyse(texts)), until)

    def run(self, job: Callable[[], T], until: float) -> T:
        """For work on analysed passages, which is dropped if its turn comes too late."""
        future = self._scoring.submit(job)
        try:
            return _result(future, until)
        finally:
            future.cancel()

    def close(self) -> None:
        self._closing = True
        self._analysis.close()
        self._scoring.close()

    def _load(self) -> None:
        try:
            self.reranker.warm_up()
        except Exception as error:
            _log.error("The model did not load, so searches get Solr's order. %s", error)
            raise

    def _analyse(self, texts: Sequence[str]) -> list[Thicket]:
        thickets: list[Thicket] = []
        for batch in batches(texts):
            if self._closing:
                raise Unranked("shutdown", "The server is stopping. Try again shortly.")
            thickets += self.reranker.analyser.analyse(batch)
        return thickets


def _result(future: Future[T], until: float) -> T:
    try:
        return future.result(max(0.0, until - time.monotonic()))
    except TimeoutError:
        raise Unranked("deadline", "The time ran out, but the analysis goes on. Try again shortly.") from None
