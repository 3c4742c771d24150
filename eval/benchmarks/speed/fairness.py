"""What the largest legal requests cost a worker's other clients, and its memory.

Run: python -m thicket_eval.benchmarks.speed.fairness DATASET --help"""

import http.client
import json
import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Annotated
from urllib.parse import urlsplit

import numpy as np
import requests
import typer

from solr_bridge.client import Solr
from solr_bridge.settings import Settings
from thicket import ThicketError, limits, settings
from thicket.cli import options
from thicket.cli.console import new_app, run, tell
from thicket.readers import read_corpus, read_queries

from ...markdown import print_table
from .sites import Port, Site, milliseconds, new_collection, sidecar, started_solr

_CLIENTS, _WARM_UPS = 2, 10
_PATIENCE = "3600"  # So that only its client's leaving ends a large request.
# What a passage of the greatest length is made of. The last two have the most sentences and the most words.
_SCRIPTS = {
    "English": ["He saw it. ", "She said so. ", "It is a dog. "],
    "Chinese": [chr(code) for code in range(0x4E00, 0x9FFF)],
    "Thai": [chr(code) for code in range(0x0E01, 0x0E2E)],
    "one-letter paragraphs": ["a\n\n", "b\n\n"],
    "punctuation": list("!?,.;()"),
}


def _largest(address: str, texts: Iterator[str], size: int) -> http.client.HTTPConnection:
    """Sends as many new passages of this size as the limits allow, and does not wait for the reply."""
    passages: list[str] = []
    room = Settings().max_body - 100
    while len(passages) < limits.CANDIDATES:
        passage = ""
        while len(passage) < size:
            passage += next(texts) + " "
        if (room := room - len(json.dumps(passage[:size])) - 2) < 0:
            break
        passages.append(passage[:size])
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=300)
    body = json.dumps({"query": "Why?", "texts": passages})
    connection.request("POST", "/rerank", body, {"Content-Type": "application/json"})
    return connection


def _jobs(address: str) -> float:
    metrics = requests.get(f"{address}/metrics", timeout=300).text
    return sum(map(float, re.findall(r"^thicket_queue_depth{.*} (\S+)", metrics, re.MULTILINE)))


def _rerank(address: str, question: str, passage: str) -> None:
    requests.post(f"{address}/rerank", json={"query": question, "texts": [passage]}).raise_for_status()


def _times(
    site: Site, address: str, questions: Iterator[str], texts: Iterator[str], rounds: int
) -> list[list[str]]:
    front = Solr(f"{address}/solr", timeout=300)

    def search() -> None:
        outcome = site.through(front, next(questions)).headers["X-Thicket"]
        if outcome.startswith("fallback"):
            raise ThicketError(f"A search got '{outcome}', so the times do not count.")

    passage = next(texts)
    probes: dict[str, Callable[[], None]] = {
        "one new passage": lambda: _rerank(address, next(questions), f"{time.time_ns()} {passage}"),
        "indexed search": search,
    }

    def measure(rounds: int) -> list[tuple[float, ...]]:
        return list(
            zip(*([milliseconds(probe) for probe in probes.values()] for _ in range(rounds)), strict=True)
        )

    measure(_WARM_UPS)
    states = {"idle": measure(rounds)}
    for name, size in (
        ("short", Settings().max_body // limits.CANDIDATES - 20),
        ("long", limits.PASSAGE_CHARACTERS),
    ):
        tell(f"Measuring beside {_CLIENTS} full requests of {name} passages.")
        with ExitStack() as clients:
            for _ in range(_CLIENTS):
                clients.enter_context(closing(_largest(address, texts, size)))
            while _jobs(address) < _CLIENTS:
                time.sleep(0.1)
            states[f"{name} passages, clients waiting"] = measure(rounds)
        states[f"{name} passages, just abandoned"] = measure(rounds)
        while _jobs(address):
            time.sleep(0.1)
    rows = [["beside", *(f"{probe}, {figure}" for probe in probes for figure in ("ms", "p95", "times idle"))]]
    for state, columns in states.items():
        rows.append([state])
        for times, idle in zip(columns, states["idle"], strict=True):
            rows[-1] += [
                f"{median(times):.0f}",
                f"{np.percentile(times, 95):.0f}",
                f"{median(times) / median(idle):.1f}",
            ]
    return rows


def _memory(site: Site, store: Path) -> list[list[str]]:
    """Linux only: the peak is the kernel's own count, for a new worker each time."""
    rows, most = (
        [["one passage of the greatest length", "seconds", "worker's peak, MB"]],
        limits.PASSAGE_CHARACTERS,
    )
    for script, parts in _SCRIPTS.items():
        tell(f"Measuring a passage of {script}.")
        passage = "".join(random.Random(0).choices(parts, k=most))[:most]
        with sidecar(site, store, "--patience", _PATIENCE) as (address, worker):
            started = time.perf_counter()
            _rerank(address, "Why did he see a dog?", passage)
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[0]
        rows.append([script, f"{time.perf_counter() - started:.0f}", f"{int(peak) * 1024 / 1e6:.0f}"])
    return rows


def fairness(
    dataset: Annotated[str, typer.Argument(help="A BEIR folder, or a corpus with --queries.")],
    queries: Annotated[str | None, typer.Option(metavar="FILE", help="The questions.")] = None,
    documents: Annotated[int, typer.Option(min=1, help="Index so many.")] = 2000,
    rounds: Annotated[int, typer.Option(min=1, help="Requests of each kind timed in each state.")] = 30,
    memory: Annotated[bool, typer.Option(help="Also measure the memory for one longest passage.")] = True,
    port: Port = 18983,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
) -> None:
    """Time small requests on an idle worker, beside the largest requests, and once those are abandoned."""
    corpus, asked = (
        list(islice(read_corpus(dataset), documents)),
        list(read_queries(queries or dataset).values()),
    )
    # Every state meets the same questions. A number makes each question and passage new to the worker.
    questions = (f"{text} {number}" for number, text in enumerate(cycle(asked[:rounds])))
    texts = (f"{number} {document.text}" for number, document in enumerate(cycle(corpus)))
    with tempfile.TemporaryDirectory() as scratch, started_solr("standalone", port) as solr:
        site, store = (
            Site(solr, new_collection(solr, "fairness", corpus), ["--encoder", encoder]),
            Path(scratch),
        )
        site.index(store)
        with sidecar(site, store, "--patience", _PATIENCE) as (address, _):
            print_table(_times(site, address, questions, texts, rounds))
        if memory:
            print_table(_memory(site, store))


if __name__ == "__main__":
    app = new_app("")
    app.command()(fairness)
    run(app)
