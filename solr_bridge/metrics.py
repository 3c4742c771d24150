"""Prometheus metrics. With several workers, each reply covers them all."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from .trace import Trace, current_trace

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        self.searches = Counter(
            "thicket_searches",
            "Proxied searches, by what was done.",
            ["outcome", "reason"],
            registry=registry,
        )
        self.responses = Counter(
            "thicket_responses",
            "HTTP responses, by route and status.",
            ["route", "status"],
            registry=registry,
        )
        self.analyses = Counter(
            "thicket_analyses", "Candidates, by where their analysis was.", ["state"], registry=registry
        )
        self._seconds = Histogram(
            "thicket_stage_seconds", "Time in each stage.", ["stage"], buckets=_SECONDS, registry=registry
        )
        self.queued = Gauge(
            "thicket_queue_depth",
            "Jobs waiting or running.",
            ["queue"],
            multiprocess_mode="livesum",
            registry=registry,
        )

    def spent(self, stage: str, seconds: float, trace: Trace) -> None:
        self._seconds.labels(stage).observe(seconds)
        trace.seconds[stage] += seconds

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.spent(stage, time.perf_counter() - started, current_trace())

    def text(self) -> bytes:
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        workers = CollectorRegistry()
        MultiProcessCollector(workers)
        return generate_latest(workers)
