"""The new order of a window of documents."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from thicket.discourse.contexts.proximity import together
from thicket.limits import PASSAGE_CHARACTERS

from ..client import Parameters
from ..queries import impose_order
from ..scoring import Scorer
from .options import RequestOptions
from .search import Search
from .window import Window, Windows

if TYPE_CHECKING:
    from thicket.result import Result


class Place(NamedTuple):
    position: int  # In Solr's order.
    result: Result | None  # None for a document that is too long to read.
    together: float | None = None


class Order(NamedTuple):
    """All that a later page needs."""

    parameters: Parameters
    size: int
    oversized: int
    partial: bool


def reorder(
    scorer: Scorer,
    windows: Windows,
    search: Search,
    window: Window,
    question: str,
    options: RequestOptions,
    until: float,
) -> list[Place]:
    """Best first. A document past the passage limit keeps the rank that Solr gave it."""
    hits = window.hits
    readable = [position for position, hit in enumerate(hits) if len(hit.text) <= PASSAGE_CHARACTERS]
    stored = partial(windows.analyses, search, window) if windows.keeps_analyses else None
    thickets = scorer.thickets([hits[position].text for position in readable], until, stored)

    def rank() -> list[Place]:
        first_stage = [hits[position].score for position in readable]
        results = scorer.reranker.rerank(question, thickets, first_stage=first_stage, blend=options.blend)
        if not options.prefer:
            return [Place(readable[result.index], result) for result in results]
        asked = scorer.reranker.analyse(question)
        shares = [together(asked, thicket, options.prefer) for thicket in thickets]
        results = sorted(results, key=lambda result: -shares[result.index])
        return [Place(readable[result.index], result, shares[result.index]) for result in results]

    places = scorer.run(rank, until)
    for position in sorted(set(range(len(hits))).difference(readable)):
        places.insert(position, Place(position, None))
    return places


def order_of(window: Window, places: list[Place], now: Parameters) -> Order:
    ids = [window.hits[place.position].id for place in places]
    scores = [place.result.score if place.result else 0.0 for place in places]
    parameters = impose_order(window.key, ids, scores, max(hit.score for hit in window.hits))
    return Order(parameters + now, len(ids), sum(place.result is None for place in places), window.partial)


def explained(window: Window, places: list[Place]) -> dict[str, Any]:
    """By unique key, as Solr's highlighting is."""
    return {
        window.hits[position].id: {
            "score": result.score,
            "solr_rank": position + 1,
            "solr_score": window.hits[position].score,
            **({} if share is None else {"together": share}),
            "explanation": result.explanation.to_dict(),
        }
        for position, result, share in places
        if result
    }
