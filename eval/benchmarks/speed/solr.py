"""What the sidecar adds, and how it bears load.

Run: python -m thicket_eval.benchmarks.speed.solr DATASET --help"""

import random
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Annotated

import numpy as np
import psutil
import requests
import typer

from solr_bridge import SolrRetriever
from solr_bridge.client import Solr
from thicket import InputError, Reranker, ThicketError, settings
from thicket.cli import options
from thicket.cli.console import new_app, run, tell
from thicket.readers import read_corpus, read_queries

from ...markdown import print_table
from .sites import TEXT, Site, milliseconds, new_collection, sidecar

DEPTH, _WARM_UPS, _SOLR_WARM_UPS = 100, 10, 300

Row = dict[str, str]


def overhead(site: Site, address: str, reranker: Reranker, questions: list[str]) -> Row:
    """Each question is new to the sidecar and to `reranker`. Solr and the sidecar take turns to go first."""
    front, retriever = (
        Solr(f"{address}/solr", timeout=300),
        SolrRetriever(site.solr.url, site.collection, TEXT),
    )

    def proxied(question: str) -> None:
        response = site.through(front, question, ("thicket.order", "thicket"))
        if response.json().get("response") is None or "no-vectors" in response.headers["X-Thicket"]:
            raise ThicketError(f"The sidecar answered {response.headers['X-Thicket']}: {response.text[:200]}")

    times = []
    for number, question in enumerate(questions):
        pair: list[Callable[[], object]] = [partial(site.plain, question), partial(proxied, question)]
        turn = 1 if number % 2 else -1
        plain, through = [milliseconds(work) for work in pair[::turn]][::turn]
        texts = [hit.text for hit in retriever.search(question, DEPTH)]
        alone = milliseconds(partial(reranker.rerank, question, texts))
        times.append((plain, alone, through, through - plain - alone))
    names = ("plain Solr", "in-process re-rank", "through the sidecar", "added")
    columns = list(zip(*times[_WARM_UPS:], strict=True))
    metrics = requests.get(f"{address}/metrics", timeout=30).text
    states = {state: float(n) for state, n in re.findall(r'analyses_total{state="(\w+)"} (\S+)', metrics)}
    if states["missing"] or states["stale"]:
        raise ThicketError("Some candidates were not indexed, so the times do not count.")
    return {
        **{f"{name}, ms": f"{median(column):.1f}" for name, column in zip(names, columns, strict=True)},
        "added, p95": f"{np.percentile(columns[-1], 95):.1f}",
        "fetched from the companion": f"{states['field'] / sum(states.values()):.0%}",
    }


def _load(
    site: Site, address: str, worker: psutil.Process, questions: list[str], clients: int, seconds: int
) -> Row:
    """Each client sends its next question as soon as it has an answer."""
    front, end = Solr(f"{address}/solr"), time.monotonic() + seconds

    def client(seed: int) -> list[tuple[float, int, str]]:
        chance, replies = random.Random(seed), []
        while (started := time.monotonic()) < end:
            status, outcome = 599, "no answer"
            with suppress(ThicketError):
                response = site.through(front, chance.choice(questions))
                status, outcome = response.status_code, response.headers.get("X-Thicket", "")
            replies.append((1000 * (time.monotonic() - started), status, outcome))
        return replies

    with ThreadPoolExecutor(clients) as pool:
        running, megabytes = [pool.submit(client, seed) for seed in range(clients)], []
        for _ in range(4):
            time.sleep(seconds / 4)
            megabytes.append(worker.memory_info().rss / 1e6)
    times, statuses, outcomes = zip(*(reply for each in running for reply in each.result()), strict=True)
    return {
        "clients": str(clients),
        "requests": f"{len(times):,}",
        "a second": f"{len(times) / seconds:.1f}",
        "median, ms": f"{median(times):.0f}",
        "p95, ms": f"{np.percentile(times, 95):.0f}",
        "5xx": str(sum(status >= 500 for status in statuses)),
        "fell back": f"{sum(outcome.startswith('fallback') for outcome in outcomes) / len(times):.1%}",
        "worker after each quarter, MB": ", ".join(f"{size:.0f}" for size in megabytes),
    }


def solr(
    dataset: Annotated[str, typer.Argument(help="A BEIR folder.")],
    standalone: Annotated[str | None, typer.Option(metavar="URL", help="From .ci/solr standalone.")] = None,
    cloud: Annotated[str | None, typer.Option(metavar="URL", help="From .ci/solr cloud.")] = None,
    questions: Annotated[int, typer.Option(min=1, help="Questions timed in each set-up.")] = 100,
    documents: Annotated[int | None, typer.Option(min=1, help="Index only so many.")] = None,
    clients: Annotated[int, typer.Option(min=1, help="Clients at once, on the first set-up.")] = 16,
    seconds: Annotated[int, typer.Option(min=1, help="How long they keep asking.")] = 120,
    store: options.Store = None,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
) -> None:
    """Time the sidecar beside a plain Solr query and the in-process re-rank, then put it under load."""
    servers = {name: url for name, url in (("standalone", standalone), ("SolrCloud", cloud)) if url}
    if not servers:
        raise InputError("There is no Solr to measure. Give --standalone URL, --cloud URL or both.")
    corpus, asked = list(islice(read_corpus(dataset), documents)), list(read_queries(dataset).values())
    random.Random(0).shuffle(asked)
    if len(asked) <= _WARM_UPS:
        raise InputError(f"{dataset} has too few questions. The first {_WARM_UPS} only warm up.")
    timed = asked[: _WARM_UPS + questions]
    overheads: list[Row] = []
    loads: list[Row] = []
    with tempfile.TemporaryDirectory() as scratch:
        store = store or Path(scratch, "store")
        for name, url in servers.items():
            client = Solr(url, timeout=300)
            with new_collection(client, corpus, cloud=name == "SolrCloud") as collection:
                site = Site(client, collection, ["--encoder", encoder])
                for question in asked[len(timed) :][: min(_SOLR_WARM_UPS, 3 * questions)]:
                    site.plain(question)
                companion = ("--companion", f"{collection}_companion")
                for where, more in (("local store", ()), ("companion", companion)):
                    tell(f"Measuring {name} with the {where}.")
                    site.index(store, *more)
                    reranker = Reranker(store=store, encoder=encoder)
                    with sidecar(site, Path(scratch, name) if more else store, *more) as (address, worker):
                        overheads.append(
                            {"set-up": f"{name}, {where}", **overhead(site, address, reranker, timed)}
                        )
                        loads = loads or [_load(site, address, worker, asked, clients, seconds)]
    for rows in (overheads, loads):
        print_table([list(rows[0]), *(list(row.values()) for row in rows)])


if __name__ == "__main__":
    app = new_app("")
    app.command()(solr)
    run(app)
