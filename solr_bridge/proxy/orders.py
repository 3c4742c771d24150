"""The new order of a window of documents."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from thicket.discourse.contexts.proximity import together
from thicket.graph import Thicket
from thicket.integrations.notes import Notes
from thicket.limits import PASSAGE_CHARACTERS
from thicket.retrieval.hybrid import fused
from thicket.retrieval.vectors import VectorIndex

from ..client import Parameters
from ..queries import impose_order, json_filter, one_of
from ..scoring import Scorer
from .boosts import boosted_order, text_scores
from .collapse import showing
from .options import RequestOptions
from .search import Search
from .window import Candidate, Window, ranking_part

if TYPE_CHECKING:
    from thicket.result import Result


class Place(NamedTuple):
    hit: Candidate
    result: Result | None = None  # None for a document that is too long to read.
    first_stage: float = 0.0  # What the re-ranker was given as the first stage's score.
    together: float | None = None


class Order(NamedTuple):
    """All that a later page needs."""

    parameters: Parameters  # In place of those of the request that decide its hits and their order.
    ids: list[str]
    limited: bool  # Whether a limit such as `timeAllowed` can cut a reply short.
    details: dict[str, str | int]


def reorder(
    scorer: Scorer,
    window: Window,
    question: str | Thicket,
    options: RequestOptions,
    until: float,
    analysed: Callable[[list[str]], list[Thicket]],
) -> list[Place]:
    """Best first. A document past the passage limit keeps the rank that Solr gave it."""
    hits = [hit for hit in window.hits if len(hit.text) <= PASSAGE_CHARACTERS]
    thickets, reranker = analysed([hit.text for hit in hits]), scorer.reranker

    def rank() -> list[Place]:
        scores, added, factors = np.array([(hit.score, hit.added, hit.factor) for hit in hits]).T
        first_stage = text = text_scores(scores, added, factors)
        # A share that the site has set is one of Solr's score.
        if window.hybrid and isinstance(question, Thicket) and options.blend is None is reranker.blend:
            first_stage = fused(text, VectorIndex.of(thickets).cosines(question))
        results = reranker.rerank(question, thickets, first_stage=first_stage.tolist(), blend=options.blend)
        if window.boosts and options.boosts:
            ours = [result.index for result in results]
            results = [results[rank] for rank in boosted_order(text[ours], added[ours], factors[ours])]
        places = [Place(hits[result.index], result, float(first_stage[result.index])) for result in results]
        if not options.prefer:
            return places
        asked = reranker.analyser.questions([question])[0] if isinstance(question, str) else question
        shares = [together(asked, thickets[result.index], options.prefer) for result in results]
        places = [place._replace(together=share) for place, share in zip(places, shares, strict=True)]
        return sorted(places, key=lambda place: -(place.together or 0))

    places = scorer.run(rank, until, sum(len(hit.text) for hit in hits)) if hits else []
    for position, hit in enumerate(window.hits):
        if len(hit.text) > PASSAGE_CHARACTERS:
            places.insert(position, Place(hit))
    return places


def passing(places: list[Place], min_score: float | None) -> list[Place]:
    """A document that was not read cannot pass."""
    return [each for each in places if not min_score or (each.result and each.result.score >= min_score)]


def shown(places: list[Place]) -> list[Place]:
    """The first of each collapsed group."""
    heads: dict[object, Place] = {}
    for place in places:
        heads.setdefault(place.hit.place, place)
    return list(heads.values())


def selecting(search: Search, window: Window, places: list[Place], min_score: float | None) -> Search:
    """With a `min_score`, only the hits that reach it match, so counts and facets agree with the list."""
    if min_score:
        search = search.plus([json_filter(one_of(window.key, [place.hit.id for place in places]))])
    # So that a shard that has gone down since is an error, in any format.
    return search.overriding([("shards.tolerant", "false")]) if window.tolerant else search


def ordering(search: Search, window: Window, heads: list[Place]) -> Search:
    if not heads:
        return search
    # A nearby passage was lifted to no more than the last hit's score.
    top, ids = max(hit.score for hit in window.hits), [place.hit.id for place in heads]
    stand_ins: dict[str, str] = {}
    if window.collapsed:
        factors = [place.hit.factor for place in heads if place.hit.factor > 0] or [1.0]
        search, lift = showing(search, window.key, ids, 2 * max(top, 1.0) / min(factors))
        if lift:  # Where the handler fixes `bq` too, Solr's choice of section must keep the group's rank.
            top += lift * max(factors)
            solrs = {hit.place: hit.id for hit in reversed(window.hits)}
            stand_ins = {place.hit.id: solrs[place.hit.place] for place in heads}
    scores = [place.result.score if place.result else 0.0 for place in heads]
    return search.plus(impose_order(window.key, ids, scores, top, stand_ins))


def order_of(search: Search, window: Window, heads: list[Place], details: dict[str, str | int]) -> Order:
    oversized = sum(place.result is None for place in heads)
    details = {"window": len(heads), **details, **({"oversized": oversized} if oversized else {})}
    return Order(ranking_part(search).parameters, [place.hit.id for place in heads], window.limited, details)


def explained(
    scorer: Scorer, places: list[Place], ids: Sequence[str], notes: Notes, until: float
) -> Iterator[tuple[str, dict[str, Any]]]:
    """By unique key, as Solr's highlighting is. Each is a job of its own, so other searches can pass."""
    place_of = {place.hit.id: place for place in places}
    for hit, result, _, share in (place_of[id_] for id_ in ids if id_ in place_of):
        if result:
            ranks = {"score": result.score, "solr_rank": hit.rank, "solr_score": hit.score}
            added = scorer.run(partial(notes.of, result, brief=True), until, len(hit.text))
            yield hit.id, ranks | ({} if share is None else {"together": share}) | added
