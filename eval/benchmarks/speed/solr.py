"""The sidecar under load: searches a second, and each worker's memory.

Run: python -m thicket_eval.benchmarks.speed.solr DATASET CACHE"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, islice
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

_WARM_UP_SECONDS = 20  # For Solr's compiler and the workers' caches.


def _asking(
    site: Site, address: str, questions: list[str], clients: int, seconds: int
) -> list[tuple[float, str]]:
    """Each reply's time and outcome. A client sends its next question as soon as it has an answer."""
    front, end, numbers = Solr(f"{address}/solr"), time.monotonic() + seconds, count()

    def client(_: int) -> list[tuple[float, str]]:
        replies = []
        while (started := time.monotonic()) < end:
            # The time makes each question new, so that no worker has its analysis already.
            question, outcome = f"{questions[next(numbers) % len(questions)]} {time.time_ns()}", "failed"
            with suppress(ThicketError):
                response = site.through(front, question)
                outcome = response.headers["X-Thicket"].partition(";")[0] if response.ok else outcome
            replies.append((1000 * (time.monotonic() - started), outcome))
        return replies

    with ThreadPoolExecutor(clients) as pool:
        return [reply for replies in pool.map(client, range(clients)) for reply in replies]


def _load(
    site: Site, address: str, server: psutil.Process, questions: list[str], clients: int, seconds: int
) -> Row:
    _asking(site, address, questions, clients, _WARM_UP_SECONDS)
    processes = [server, *server.children()]

    def used() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in processes)

    started, before = time.monotonic(), used()
    times, outcomes = zip(*_asking(site, address, questions, clients, seconds), strict=True)
    return {
        "re-ranked a second": f"{outcomes.count('reranked') / (time.monotonic() - started):.1f}",
        "sidecar's CPU, ms a search": f"{1000 * (used() - before) / len(times):.1f}",
        "median, ms": f"{median(times):.0f}",
        "p95, ms": f"{np.percentile(times, 95):.0f}",
        "fell back": f"{outcomes.count('fallback') / len(times):.1%}",
        "failed": str(outcomes.count("failed")),
        "largest worker, MB": f"{max(each.memory_info().rss for each in processes) / 1e6:.0f}",
    }


def solr(
    dataset: Annotated[str, typer.Argument(help="A BEIR folder.")],
    cache: Annotated[Path, typer.Argument(help="Keeps the analyses between runs.")],
    release: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Another release's thicket-solr, to measure too.")
    ] = None,
    documents: Annotated[int | None, typer.Option(min=1, help="Index only so many.")] = None,
    clients: Annotated[int, typer.Option(min=1)] = 16,
    workers: Annotated[int, typer.Option(min=1)] = 2,
    seconds: Annotated[int, typer.Option(min=1, help="How long the clients keep asking.")] = 60,
    port: Port = 18983,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
) -> None:
    """Start Solr, index the collection, and send the sidecar raw questions that it has not seen."""
    corpus, asked = list(islice(read_corpus(dataset), documents)), list(read_queries(dataset).values())
    random.Random(0).shuffle(asked)
    rows = []
    with started_solr("standalone", port) as client:
        ours = Site(client, new_collection(client, "load", corpus), ["--encoder", encoder])
        sites = {"release": ours.released(release)} if release else {}
        for name, site in (sites | {"current": ours}).items():
            tell(f"Measuring the {name} sidecar.")
            site.index(cache / name)
            with sidecar(site, cache / name, "--workers", str(workers)) as (address, server):
                rows.append({"sidecar": name, **_load(site, address, server, asked, clients, seconds)})
    print_rows(rows)


if __name__ == "__main__":
    app = new_app("")
    app.command()(solr)
    run(app)
