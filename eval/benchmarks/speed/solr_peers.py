"""The sidecar beside eDisMax and beside Solr's own kNN, on real Solr: nDCG@10, and the time that it adds.

Run: python -m thicket_eval.benchmarks.speed.solr_peers DATA/ranking CACHE"""

import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, NamedTuple

import ir_measures
import numpy as np
import typer

from solr_bridge.client import Parameters, Solr
from thicket import Reranker, ThicketError, settings
from thicket.cli import options
from thicket.cli.console import new_app, run, tell
from thicket.readers import Document, read_corpus, read_qrels, read_queries

from ...bootstrap import paired_bootstrap
from ...markdown import print_table
from . import knn_peer
from .sites import PAGE, TEXT, Site, new_collection, sidecar, started_solr
from .solr import DEPTH, Row, overhead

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
    vectors = dict(zip(questions, knn_peer.peer_vectors(list(questions.values()), cache), strict=True))
    qrels = dict(list(read_qrels(folder / "qrels/dev.tsv").items())[:most])
    encoded = knn_peer.peer_vectors([document.text for document in documents], cache)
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


def solr_peers(
    data: Annotated[Path, typer.Argument(help="The folder that holds the judged sets.")],
    cache: Annotated[Path, typer.Argument(help="Keeps the peer's vectors and our analyses between runs.")],
    sets: Annotated[str, typer.Option(help="With commas between.")] = "doc2dial,techqa",
    questions: Annotated[int | None, typer.Option(min=20, help="Ask only so many of each set.")] = None,
    timed: Annotated[bool, typer.Option(help="Also measure the time that the sidecar adds.")] = True,
    port: Annotated[int, typer.Option(help="Solr's. It also takes those 1,000 below and above.")] = 18983,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
) -> None:
    """Start each Solr in turn, load the sets, and ask every judged question of each system."""
    collections = [_judged(data / name, cache, questions) for name in sets.split(",")]
    store, quality, times = cache / "store", list[Row](), list[Row]()
    for mode, set_up in _SET_UPS.items():
        with (
            tempfile.TemporaryDirectory() as scratch,
            started_solr(mode, port, Path(scratch, "solr")) as solr,
        ):
            for judged in collections:
                tell(f"Measuring {judged.name}: {set_up}.")
                with new_collection(solr, [], cloud=mode == "cloud") as collection:
                    site, named = (
                        Site(solr, collection, ["--encoder", encoder]),
                        {"set": judged.name, "set-up": set_up},
                    )
                    more = ["--companion", f"{collection}_companion"] if mode == "cloud" else []
                    _load(site, judged)
                    site.index(store, *more)
                    values = _peers(site, judged)
                    with sidecar(site, Path(scratch, collection) if more else store, *more) as (address, _):
                        values |= _served(site, address, judged)
                    quality.append(named | _quality(judged, values))
                    tell(str(quality[-1]))
                    if timed:  # In a new sidecar, to which every question is new. Solr is warm by now.
                        with sidecar(site, Path(scratch, collection) if more else store, *more) as (
                            address,
                            _,
                        ):
                            reranker = Reranker(store=store, encoder=encoder)
                            asked = list(dict.fromkeys(judged.questions.values()))
                            times.append(named | overhead(site, address, reranker, asked))
    for rows in filter(None, (quality, times)):
        print_table([list(rows[0]), *(list(row.values()) for row in rows)])


if __name__ == "__main__":
    app = new_app("")
    app.command()(solr_peers)
    run(app)
