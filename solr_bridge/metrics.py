"""Prometheus metrics. With several workers, each reply covers them all."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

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

    def text(self, lags: Mapping[str, float]) -> bytes:
        """`lags` are read for each scrape, since another process does the indexing."""
        counted, read = self._registry, CollectorRegistry()
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            MultiProcessCollector(counted := CollectorRegistry())
        summary = "How long ago the indexer last had all of a collection's changes."
        family = GaugeMetricFamily("thicket_index_lag_seconds", summary, labels=["collection"])
        for collection, seconds in lags.items():
            family.add_metric([collection], seconds)
        read.register(_Fixed(family))
        return generate_latest(counted) + generate_latest(read)


class _Fixed(Collector):
    """A `Gauge` would write its values into the files that the workers share."""

    def __init__(self, family: GaugeMetricFamily) -> None:
        self._family = family

    def collect(self) -> list[GaugeMetricFamily]:
        return [self._family]
