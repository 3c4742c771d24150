"""The new order of a window of documents."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from thicket.discourse.contexts.proximity import together
from thicket.integrations.notes import Notes
from thicket.limits import PASSAGE_CHARACTERS

from ..client import Parameters
from ..queries import impose_order
from ..scoring import Scorer
from .options import RequestOptions
from .window import Window

if TYPE_CHECKING:
    from thicket.result import Result


class Place(NamedTuple):
    position: int  # In Solr's order.
    result: Result | None  # None for a document that is too long to read.
    together: float | None = None


class Order(NamedTuple):
    """All that a later page needs."""

    parameters: Parameters
    ids: list[str]
    oversized: int
    limited: bool  # Whether a limit such as `timeAllowed` can cut a reply short.


def reorder(
    scorer: Scorer,
    window: Window,
    question: str,
    options: RequestOptions,
    until: float,
    stored: Callable[[list[str]], dict[str, bytes]] | None,
) -> list[Place]:
    """Best first. A document past the passage limit keeps the rank that Solr gave it."""
    hits = window.hits
    readable = [position for position, hit in enumerate(hits) if len(hit.text) <= PASSAGE_CHARACTERS]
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

    places = scorer.run(rank, until, sum(len(hits[position].text) for position in readable))
    for position in sorted(set(range(len(hits))).difference(readable)):
        places.insert(position, Place(position, None))
    return places


def order_of(window: Window, places: list[Place], now: Parameters) -> Order:
    ids = [window.hits[place.position].id for place in places]
    scores = [place.result.score if place.result else 0.0 for place in places]
    parameters = impose_order(window.key, ids, scores, max(hit.score for hit in window.hits))
    if window.tolerant:  # So that a shard that has gone down since is an error, in any format.
        parameters.append(("shards.tolerant", "false"))
    return Order(parameters + now, ids, sum(place.result is None for place in places), window.limited)


def explained(
    scorer: Scorer, window: Window, places: list[Place], ids: Sequence[str], notes: Notes, until: float
) -> Iterator[tuple[str, dict[str, Any]]]:
    """By unique key, as Solr's highlighting is. Each is a job of its own, so other searches can pass."""
    place_of = {window.hits[place.position].id: place for place in places}
    for position, result, share in (place_of[id_] for id_ in ids if id_ in place_of):
        if result:
            hit = window.hits[position]
            ranks = {"score": result.score, "solr_rank": position + 1, "solr_score": hit.score}
            added = scorer.run(partial(notes.of, result, brief=True), until, len(hit.text))
            yield hit.id, ranks | ({} if share is None else {"together": share}) | added
