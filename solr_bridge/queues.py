"""Work in steps, the least work first, so that a small request passes a large one."""

from __future__ import annotations

import threading
import time
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from thicket.interruption import interruptible

from .errors import Unranked
from .metrics import Metrics
from .trace import Trace, current_trace

T = TypeVar("T")
Steps = Generator[int, None, T]  # After each step, it yields the characters that are left.

_THREADS = 2  # Large jobs get only one, so the other is there for a small job however long their steps are.


@dataclass(eq=False)
class _Job:
    steps: Steps[Any]
    left: int
    large: bool
    arrived: float = field(default_factory=time.monotonic)
    future: Future[Any] = field(default_factory=Future)
    trace: Trace = field(default_factory=current_trace)
    stopped: bool = False
    seconds: float = 0.0

    def check(self) -> None:
        if self.stopped:
            raise Unranked("shutdown", "The server is stopping. Try again shortly.")


class Queue:
    """Holds `size` jobs. Those of over `small` characters may take half of the places.

    Each second of waiting counts as `ageing` characters less, so that smaller jobs cannot starve one.
    """

    def __init__(self, name: str, size: int, small: int, metrics: Metrics, ageing: int = 0) -> None:
        self.name = name
        self._size = size
        self._small = small
        self._ageing = ageing
        self._executor = ThreadPoolExecutor(_THREADS, name)
        self._waiting: list[_Job] = []
        self._running: list[_Job] = []
        self._closed = False
        self._lock = threading.RLock()
        self._depth = metrics.queued.labels(name)
        self._metrics = metrics

    @property
    def full(self) -> bool:
        """Whether even a small job would be refused."""
        with self._lock:
            return len(self._waiting) + len(self._running) >= self._size

    def submit(self, steps: Steps[T], characters: int = 0) -> Future[T]:
        with self._lock:
            job = _Job(steps, characters, characters > self._small, stopped=self._closed)
            job.check()
            large = sum(other.large for other in self._waiting + self._running)
            if self.full or (job.large and large >= max(self._size // 2, 1)):
                raise Unranked("queue-full", f"The {self.name} queue is full. Try again shortly.")
            self._depth.inc()
            self._waiting.append(job)
            self._dispatch()
        return job.future

    def run(self, steps: Steps[T], characters: int, until: float, gone: Future[None] | None = None) -> T:
        """The work stops when the time is up or the client is `gone`."""
        future = self.submit(steps, characters)
        try:
            return result(future, until, gone)
        finally:
            self._stop(future)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for job in self._waiting + self._running:
                self._stop(job.future)
        self._executor.shutdown(wait=False)

    def _stop(self, future: Future[Any]) -> None:
        with self._lock:
            for job in self._waiting + self._running:
                job.stopped |= job.future is future
                if job.stopped and job in self._waiting:
                    self._waiting.remove(job)
                    self._running.append(job)
                    self._step(job)  # It ends at its first check.

    def _dispatch(self) -> None:
        while len(self._running) < _THREADS and not self._closed:
            large_runs = any(job.left > self._small for job in self._running)
            allowed = [job for job in self._waiting if job.left <= self._small or not large_runs]
            if not allowed:
                return
            job = min(allowed, key=lambda job: job.left + self._ageing * job.arrived)
            self._waiting.remove(job)
            self._running.append(job)
            self._executor.submit(self._step, job)

    def _step(self, job: _Job) -> None:
        started, ending, left = time.perf_counter(), None, 0
        try:
            job.check()
            with interruptible(job.check):
                left = next(job.steps)
        except Exception as error:
            ending = error
        job.seconds += time.perf_counter() - started
        with self._lock:
            self._running.remove(job)
            if ending is None:
                job.left = left
                self._waiting.append(job)
                if job.stopped:
                    self._stop(job.future)
            else:
                self._finish(job, ending)
            self._dispatch()

    def _finish(self, job: _Job, ending: Exception) -> None:
        self._depth.dec()
        self._metrics.spent(self.name, job.seconds, job.trace)
        job.steps.close()
        if isinstance(ending, StopIteration):
            job.future.set_result(ending.value)
        else:
            job.future.set_exception(ending)


def result(future: Future[T], until: float, gone: Future[None] | None = None) -> T:
    awaited: list[Future[Any]] = [future, gone] if gone else [future]
    wait(awaited, max(0.0, until - time.monotonic()), FIRST_COMPLETED)
    if not future.done():
        raise Unranked("deadline", "The time ran out. What was analysed is kept, so try again, or send less.")
    return future.result()
