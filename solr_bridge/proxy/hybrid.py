"""The hybrid window: a raw question also matches the passages nearest to it, as its collection shows them.

Solr echoes a request, so only keys that the client's own search has returned are put into the one it sees.
"""

from collections.abc import Sequence
from typing import NamedTuple

from thicket.graph import Thicket

from ..queries import PlainWords, json_filter, one_of, words_or_keys
from .filters import before_drilling_down, behind_facets, without_collapse
from .nearest import Nearest
from .search import Search
from .window import Candidate, Window, Windows, in_solrs_order

_MOST_NEAREST = 50  # Each is a clause, and `queries.CLAUSES` leaves room for about 200.
_STARVED = 5  # Filters that pass under one in so many of the nearest call for a deeper look.
_DEEPER = 2000
_MARGIN = 1.001


class Widened(NamedTuple):
    search: Search
    window: Window
    nearest: int  # How many of the window's hits are among the nearest.


class Hybrid:
    def __init__(self, windows: Windows, nearest: Nearest) -> None:
        self._windows = windows
        self._nearest = nearest

    def widened(
        self,
        search: Search,
        window: Window,
        words: PlainWords,
        question: Thicket,
        fields: Sequence[str],
        depth: int,
        until: float,
    ) -> Widened | None:
        """`window` is that of the search for the `words` alone. None if there are no vectors."""
        count, found = min(depth // 2, _MOST_NEAREST), {hit.id: hit for hit in window.hits}

        def matching(search: Search, keys: Sequence[str]) -> Search:
            return search.overriding(words_or_keys(words, window.key, dict.fromkeys(keys, 0)))

        def seen(keys: list[str]) -> list[Candidate]:
            others = [key for key in keys if key not in found]
            hits = self._windows.among(matching(search, others), window, others, fields)
            return [found[key] for key in keys if key in found] + hits

        if not (keys := self._nearest.keys(search, question, count, until)):
            return None
        near = seen(keys)
        if _STARVED * len(near) < len(keys):
            # Narrowing by a facet must give the count that the facet showed, so such a filter has no say.
            scope = before_drilling_down(search)
            if scope is search or _STARVED * len(self._passing(scope, window.key, keys)) < len(keys):
                keys = self._deeper(scope, window.key, question, count, until)
                near = seen(keys)
        behind = behind_facets(search)
        counted = [] if behind is search else self._passing(behind, window.key, keys)
        lifts = dict.fromkeys(counted, 0.0) | _lifts(window, near, depth)
        return Widened(
            search.overriding(words_or_keys(words, window.key, lifts)),
            _joined(window, near, depth),
            len(near),
        )

    def _deeper(self, scope: Search, key: str, question: Thicket, count: int, until: float) -> list[str]:
        """The nearest of those that pass the filters: of all of them if they are few, or else of the near."""
        allowed = self._windows.keys(_everything(scope, key), _DEEPER + 1)
        if len(allowed) > _DEEPER:
            allowed = self._passing(scope, key, self._nearest.keys(scope, question, _DEEPER, until))
        return self._nearest.keys(scope, question, count, until, allowed) if allowed else []

    def _passing(self, search: Search, key: str, keys: list[str]) -> list[str]:
        narrowed = _everything(search, key).plus([json_filter(one_of(key, keys))])
        return sorted(set(keys).intersection(self._windows.keys(narrowed, len(keys))))


def _everything(search: Search, key: str) -> Search:
    query = [("q", ""), ("q.alt", "*:*"), ("defType", "edismax"), ("qf", key)]
    return without_collapse(search).overriding(query)


def _lifts(window: Window, near: list[Candidate], depth: int) -> dict[str, float]:
    """What to add to each text score, so that the hit is among the first, where Solr's `rq` reaches it."""
    last = next((hit.score * _MARGIN for hit in window.hits if hit.rank == depth), 0.0)
    return {hit.id: max(last - hit.score, 0) / hit.factor if hit.factor > 0 else 0.0 for hit in near}


def _joined(window: Window, near: list[Candidate], depth: int) -> Window:
    """The last of Solr's hits make room. Under a collapse, a group takes one place."""
    hits = {hit.id: hit for hit in [*near, *window.hits]}
    places = set(list(dict.fromkeys(hit.place for hit in hits.values()))[:depth])
    solrs_first = {hit.id: hit for hit in window.hits} | hits  # Ties keep Solr's order.
    kept = [hit for hit in solrs_first.values() if hit.place in places]
    return window._replace(hits=in_solrs_order(kept), hybrid=True)
