"""The sidecar beside eDisMax and beside Solr's own kNN, on real Solr: nDCG@10, and the time that it adds.

Run: python -m thicket_eval.benchmarks.speed.solr_peers DATA/ranking CACHE"""

import re
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Annotated, NamedTuple

import ir_measures
import numpy as np
import requests
import typer

from solr_bridge import SolrRetriever
from solr_bridge.client import Parameters, Solr
from thicket import Reranker, ThicketError, settings
from thicket.cli import options
from thicket.cli.console import new_app, run, tell
from thicket.readers import Document, read_corpus, read_qrels, read_queries

from ...bootstrap import paired_bootstrap
from ..suites.peer_vectors import peer_vectors
from . import knn_peer
from .sites import (
    PAGE,
    TEXT,
    Port,
    Row,
    Site,
    milliseconds,
    new_collection,
    print_rows,
    sidecar,
    started_solr,
)

DEPTH, _WARM_UPS, _TIMED = 100, 10, 100
_SET_UPS = {"standalone": "standalone, local store", "cloud": "SolrCloud, companion"}
_EDISMAX, _KNN, _SIDECAR, _OVER_KNN = "eDisMax", "kNN", "sidecar", "sidecar on kNN's hits"


class Judged(NamedTuple):
    name: str
    documents: list[Document]
    document_vectors: np.ndarray
    questions: dict[str, str]
    question_vectors: dict[str, np.ndarray]
    qrels: dict[str, dict[str, int]]


def _judged(folder: Path, cache: Path, most: int | None) -> Judged:
    documents, questions = list(read_corpus(folder)), read_queries(folder)
    encode = partial(peer_vectors, knn_peer.PEER, folder=cache / "peers")
    vectors = dict(zip(questions, encode(list(questions.values())), strict=True))
    qrels = dict(list(read_qrels(folder / "qrels/dev.tsv").items())[:most])
    encoded = encode([document.text for document in documents])
    return Judged(folder.name, documents, encoded, {key: questions[key] for key in qrels}, vectors, qrels)


def _load(site: Site, judged: Judged) -> None:
    knn_peer.add_field(site.solr, site.collection, judged.document_vectors.shape[1])
    documents = [
        {"id": document.id, TEXT: document.text, knn_peer.FIELD: vector.tolist()}
        for document, vector in zip(judged.documents, judged.document_vectors, strict=True)
    ]
    site.solr.write(f"{site.collection}/update", documents, {"commit": "true"})


def _ndcg(judged: Judged, ranking: Callable[[str], list[str]]) -> np.ndarray:
    """For each question, in their order."""
    run = {key: {id_: -float(rank) for rank, id_ in enumerate(ranking(key))} for key in judged.questions}
    values = defaultdict(float)
    for metric in ir_measures.iter_calc([ir_measures.nDCG @ 10], judged.qrels, run):
        values[metric.query_id] = metric.value
    return np.array([values[key] for key in judged.questions])


def _peers(site: Site, judged: Judged) -> dict[str, np.ndarray]:
    def nearest(key: str) -> list[str]:
        query = knn_peer.knn_query(judged.question_vectors[key], DEPTH)
        return [
            each["id"]
            for each in site.solr.search(f"{site.collection}/select", query + PAGE)["response"]["docs"]
        ]

    return {
        _EDISMAX: _ndcg(judged, lambda key: site.plain(judged.questions[key])),
        _KNN: _ndcg(judged, nearest),
    }


def _served(site: Site, address: str, judged: Judged) -> dict[str, np.ndarray]:
    front = Solr(f"{address}/solr", timeout=300)

    def ranking(key: str, query: Parameters) -> list[str]:
        response = site.through(front, judged.questions[key], ("thicket.order", "thicket"), *query)
        told = response.headers.get("X-Thicket", "")
        if not told.startswith("reranked") or "no-vectors" in told:
            raise ThicketError(f"A search was not served in full, so the figures would not count: {told}.")
        return [each["id"] for each in response.json()["response"]["docs"]]

    return {
        _SIDECAR: _ndcg(judged, lambda key: ranking(key, [])),
        _OVER_KNN: _ndcg(
            judged, lambda key: ranking(key, knn_peer.knn_query(judged.question_vectors[key], DEPTH))
        ),
    }


def _quality(judged: Judged, values: dict[str, np.ndarray]) -> Row:
    """Questions with the same relevant passages are resampled together."""
    gains = values[_SIDECAR] - max(values[_EDISMAX], values[_KNN], key=np.mean)
    relevant = [frozenset(id_ for id_, grade in each.items() if grade > 0) for each in judged.qrels.values()]
    gain = paired_bootstrap(gains, relevant)
    means = {system: f"{each.mean():.3f}" for system, each in values.items()}
    return {
        **means,
        "sidecar less the better peer": f"{gain.mean:+.3f} ({gain.low:+.3f} to {gain.high:+.3f})",
    }


def _overhead(site: Site, address: str, reranker: Reranker, questions: list[str]) -> Row:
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


def solr_peers(
    data: Annotated[Path, typer.Argument(help="The folder that holds the judged sets.")],
    cache: Annotated[Path, typer.Argument(help="Keeps the peer's vectors and our analyses between runs.")],
    sets: Annotated[str, typer.Option(help="With commas between.")] = "doc2dial,techqa",
    questions: Annotated[int | None, typer.Option(min=20, help="Ask only so many of each set.")] = None,
    timed: Annotated[bool, typer.Option(help="Also measure the time that the sidecar adds.")] = True,
    port: Port = 18983,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
) -> None:
    """Start each Solr in turn, load the sets, and ask every judged question of each system."""
    collections = [_judged(data / name, cache, questions) for name in sets.split(",")]
    quality, times = list[Row](), list[Row]()
    for mode, set_up in _SET_UPS.items():
        with tempfile.TemporaryDirectory() as empty, started_solr(mode, port) as solr:
            for judged in collections:
                tell(f"Measuring {judged.name}: {set_up}.")
                named, store = {"set": judged.name, "set-up": set_up}, cache / "store"
                collection = new_collection(solr, judged.name, [], cloud=mode == "cloud")
                site = Site(solr, collection, ["--encoder", encoder])
                more = ["--companion", f"{collection}_companion"] if mode == "cloud" else []
                serving = partial(sidecar, site, Path(empty) if more else store, *more)
                _load(site, judged)
                site.index(store, *more)
                with serving() as (address, _):
                    quality.append(
                        named | _quality(judged, _peers(site, judged) | _served(site, address, judged))
                    )
                if timed:  # In a new sidecar, to which every question is new. Solr is warm by now.
                    asked = list(dict.fromkeys(judged.questions.values()))[: _WARM_UPS + _TIMED]
                    with serving() as (address, _):
                        times.append(
                            named | _overhead(site, address, Reranker(store=store, encoder=encoder), asked)
                        )
    print_rows(quality)
    print_rows(times)


if __name__ == "__main__":
    app = new_app("")
    app.command()(solr_peers)
    run(app)
