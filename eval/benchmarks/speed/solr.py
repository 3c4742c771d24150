"""The sidecar under load: searches a second, and each worker's memory.

Run: python -m thicket_eval.benchmarks.speed.solr DATASET CACHE"""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Annotated

import numpy as np
import psutil
import typer

from solr_bridge.client import Solr
from thicket import ThicketError, settings
from thicket.cli import options
from thicket.cli.console import new_app, run, tell
from thicket.readers import read_corpus, read_queries

from .sites import Port, Row, Site, new_collection, print_rows, sidecar, started_solr

_TURNS = 4  # Of each sidecar, after one more to warm up.


def _asking(
    site: Site, address: str, questions: Iterator[str], clients: int, seconds: float
) -> list[tuple[float, str]]:
    """Each reply's time and outcome. A client sends its next question as soon as it has an answer."""
    front, end = Solr(f"{address}/solr", timeout=300), time.monotonic() + seconds

    def client(_: int) -> list[tuple[float, str]]:
        replies = []
        while (started := time.monotonic()) < end:
            # The time makes each question new, so that no worker has its analysis already.
            question, outcome = f"{next(questions)} {time.time_ns()}", "failed"
            with suppress(ThicketError):
                response = site.through(front, question)
                outcome = response.headers["X-Thicket"].partition(";")[0] if response.ok else outcome
            replies.append((1000 * (time.monotonic() - started), outcome))
        return replies

    with ThreadPoolExecutor(clients) as pool:
        return [reply for replies in pool.map(client, range(clients)) for reply in replies]


@dataclass
class _Served:
    """One sidecar, and what it has done in its turns."""

    site: Site
    address: str
    server: psutil.Process
    questions: Iterator[str]
    replies: list[tuple[float, str]] = field(default_factory=list)
    seconds: float = 0.0
    cpu_seconds: float = 0.0

    def turn(self, clients: int, seconds: float) -> None:
        started, before = time.monotonic(), self._used()
        self.replies += _asking(self.site, self.address, self.questions, clients, seconds)
        self.seconds += time.monotonic() - started
        self.cpu_seconds += self._used() - before

    def row(self) -> Row:
        times, outcomes = zip(*self.replies, strict=True)
        return {
            "re-ranked a second": f"{outcomes.count('reranked') / self.seconds:.1f}",
            "sidecar's CPU, ms a search": f"{1000 * self.cpu_seconds / len(times):.1f}",
            "median, ms": f"{median(times):.0f}",
            "p95, ms": f"{np.percentile(times, 95):.0f}",
            "fell back": f"{outcomes.count('fallback') / len(times):.1%}",
            "failed": str(outcomes.count("failed")),
            "largest worker, MB": f"{max(each.memory_info().rss for each in self._processes()) / 1e6:.0f}",
        }

    def _processes(self) -> list[psutil.Process]:
        return [self.server, *self.server.children()]

    def _used(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self._processes())


def solr(
    dataset: Annotated[str, typer.Argument(help="A BEIR folder.")],
    cache: Annotated[Path, typer.Argument(help="Keeps the analyses between runs.")],
    release: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Another release's thicket-solr, to measure too.")
    ] = None,
    documents: Annotated[int | None, typer.Option(min=1, help="Index only so many.")] = None,
    clients: Annotated[int, typer.Option(min=1)] = 16,
    workers: Annotated[int, typer.Option(min=1)] = 2,
    seconds: Annotated[int, typer.Option(min=1, help="How long they ask each sidecar, in all.")] = 40,
    port: Port = 18983,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
) -> None:
    """Start Solr, index the collection, and send the sidecar raw questions that it has not seen."""
    corpus, asked = list(islice(read_corpus(dataset), documents)), list(read_queries(dataset).values())
    random.Random(0).shuffle(asked)
    with started_solr("standalone", port) as client, ExitStack() as running:
        ours = Site(client, new_collection(client, "load", corpus), ["--encoder", encoder])
        sites = ({"release": ours.released(release)} if release else {}) | {"current": ours}
        served = {}
        for name, site in sites.items():
            tell(f"Starting the {name} sidecar.")
            site.index(cache / name)
            address, server = running.enter_context(sidecar(site, cache / name, "--workers", str(workers)))
            _asking(site, address, cycle(asked[::-1]), clients, seconds / _TURNS)
            served[name] = _Served(site, address, server, cycle(asked))
        # They take turns, because Solr goes on getting faster for minutes.
        for turn in range(_TURNS):
            for each in list(served.values())[:: -1 if turn % 2 else 1]:
                each.turn(clients, seconds / _TURNS)
        print_rows([{"sidecar": name, **each.row()} for name, each in served.items()])


if __name__ == "__main__":
    app = new_app("")
    app.command()(solr)
    run(app)
