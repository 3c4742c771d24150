"""What the sidecar asks the collection on a client's behalf, under that client's filters and credentials."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..client import ONE_PASS, Parameters, Solr
from ..documents import Document, passage
from ..errors import Unranked
from ..handlers import Echo, echo
from ..queries import json_filter, one_of
from .boosts import ADDED, FACTOR, Boosts, boosts_of
from .collapse import collapsed_field
from .facts import Facts
from .options import is_true, order_of_its_own
from .search import Search

# What shapes a reply, but not which documents come first. `_` is jQuery's cache breaker.
_PRESENTATION = re.compile(
    r"(?:facet|hl|stats|spellcheck|suggest|mlt|expand|debug|csv|json\.(?:wrf|nl))(?:\..*)?"
    r"|start|rows|fl|wt|version|indent|omitHeader|echoParams|debugQuery|explainOther|_"
)
_COMPONENTS = ("facet", "hl", "stats", "spellcheck", "mlt")
_ORDERING = re.compile(r"sort|cursorMark|rq|group(?:\..*)?")
_LIMITS = ("timeAllowed", "cpuAllowed", "memAllowed", "maxHitsAllowed")
_GROUP = "thicket_group"
_SECTIONS = 50  # Of one collapsed group, beside the one that Solr would show.
_SECTIONS_A_HIT = 2  # Of all the groups together.


class Candidate(NamedTuple):
    id: str
    text: str
    score: float  # Solr's, which is (text score + added) * factor.
    added: float = 0.0
    factor: float = 1.0
    group: object = None  # Under a collapse.
    rank: int | None = None  # Among Solr's hits, if it was one of the first.

    @property
    def place(self) -> object:
        """The sections of a group share one place in the list."""
        return self.id if self.group is None else (self.group,)


class Window(NamedTuple):
    key: str
    hits: list[Candidate]  # In the order of Solr's scores.
    limited: bool = False  # A limit such as `timeAllowed` is set.
    tolerant: bool = False  # A shard that is down is no error.
    boosts: Boosts | None = None
    collapsed: str | None = None  # The field, if we choose which section each group shows.
    hybrid: bool = False


def ranking_part(search: Search) -> Search:
    return search.without(_PRESENTATION.fullmatch)


def presentation(search: Search) -> Search:
    return search.without(lambda name: not _PRESENTATION.fullmatch(name))


def by_score(search: Search) -> Search:
    """Whatever order the client asked for."""
    return search.without(_ORDERING.fullmatch).plus([("sort", "score desc"), ("group", "false")])


def with_order_of(original: Search, search: Search) -> Search:
    """Undoes `by_score`."""
    order = original.without(lambda name: not _ORDERING.fullmatch(name))
    return search.without(_ORDERING.fullmatch).plus(order.parameters)


def in_solrs_order(hits: Collection[Candidate]) -> list[Candidate]:
    return sorted(hits, key=lambda hit: -hit.score)


class Windows:
    def __init__(self, solr: Solr, facts: Facts) -> None:
        self._solr = solr
        self._facts = facts

    def top(self, search: Search, fields: Sequence[str], depth: int) -> Window:
        """The first pass. Raises `Unranked` if the handler's own settings rule out a new order."""
        window = Window(
            self._facts.unique_key(search), [], boosts=boosts_of(search, partial(self._facts.values, search))
        )
        found, used = self._candidates(search, window, fields, depth)

        def first(name: str) -> str | None:
            return next(iter(used.get(name, [])), None)

        if reason := order_of_its_own(first):
            raise Unranked(reason, f"The handler {search.handler} sets an order of its own.")
        if found and not any(hit.text for hit in found):
            raise Unranked("no-text", f"Solr returned no text in {', '.join(fields)}. Name a stored field.")
        window = window._replace(
            hits=[hit._replace(rank=rank) for rank, hit in enumerate(found, 1)],
            limited=any(not (first(name) or "-").startswith("-") for name in _LIMITS),
            tolerant=is_true(first("shards.tolerant")),
            collapsed=collapsed_field(search, used),
        )
        return self._with_sections(search, window, fields, depth) if window.collapsed and found else window

    def among(
        self, search: Search, window: Window, keys: Collection[str], fields: Sequence[str]
    ) -> list[Candidate]:
        """Those of the `keys` that the search finds, as they would be in its `window`."""
        if not keys:
            return []
        # Solr expands groups only in its second pass.
        narrowed = search.plus([json_filter(one_of(window.key, keys)), *[ONE_PASS] * (not window.collapsed)])
        found = self._candidates(narrowed, window, fields, len(keys))[0]
        return [hit for hit in found if hit.id in keys]  # A handler that fixes fq may ignore our filter.

    def keys(self, search: Search, rows: int) -> list[str]:
        return list(self.passages(search, [], rows))

    def passages(self, search: Search, fields: Sequence[str], rows: int) -> dict[str, str]:
        """Those of the best hits, by key, whatever order the client asked for."""
        key = self._facts.unique_key(search)
        documents = _by_key(self._fetch(by_score(search), [key, *fields], rows)[0], key)
        return {id_: passage(document, fields) for id_, document in documents.items()}

    def _with_sections(self, search: Search, window: Window, fields: Sequence[str], depth: int) -> Window:
        """Adds the best of the sections that the collapse hid. Only those are worth fetching with text."""
        shown = {hit.id: hit for hit in window.hits}
        listed = {hit.id: hit for hit in self._candidates(search, window, [], depth)[0]}
        groups = {listed[id_].group for id_ in shown if id_ in listed}
        hidden = [hit for hit in listed.values() if hit.id not in shown and hit.group in groups]
        wanted = {hit.id for hit in in_solrs_order(hidden)[: _SECTIONS_A_HIT * depth]}
        heads = [hit._replace(group=listed.get(id_, hit).group) for id_, hit in shown.items()]
        return window._replace(hits=in_solrs_order(heads + self.among(search, window, wanted, fields)))

    def _candidates(
        self, search: Search, window: Window, fields: Sequence[str], rows: int
    ) -> tuple[list[Candidate], Echo]:
        names, boosts = [window.key, "score", *fields], window.boosts
        if boosts:
            names, search = names + boosts.fields(), search.plus(boosts.parameters(window.key))
        if window.collapsed:
            names.append(f"{_GROUP}:field({window.collapsed})")
        reply, used = self._fetch(search, names, rows, expand=bool(window.collapsed))
        applied = boosts.applied(next(iter(used.get("defType", [])), search.get("defType"))) if boosts else []
        return [
            Candidate(
                id_,
                passage(document, fields),
                document["score"],
                document.get(ADDED, 0.0) if ADDED in applied else 0.0,
                document.get(FACTOR, 0.0) if FACTOR in applied else 1.0,
                document.get(_GROUP),
            )
            for id_, document in _by_key(reply, window.key).items()
        ], used

    def _fetch(
        self, search: Search, fields: list[str], rows: int, *, expand: bool = False
    ) -> tuple[dict[str, Any], Echo]:
        own: Parameters = [("fl", ",".join(fields)), ("start", "0"), ("rows", str(rows))]
        more = [("echoParams", "all"), *((name, "false") for name in _COMPONENTS)]
        if expand:
            more += [("expand", "true"), ("expand.rows", str(_SECTIONS)), ("expand.sort", "score desc")]
        parameters = [*ranking_part(search).parameters, *own, *more, ("expand", "false")]
        reply = self._solr.search(search.path, parameters, search.headers, search.wait)
        used = echo(reply)
        if used and any(used[name][0] != value for name, value in own):
            raise Unranked("invariants", f"The handler {search.handler} fixes fl, start or rows.")
        alternative = search.get("q.alt") if search.get("q") == "" else None
        if used and alternative and used["q.alt"][0] != alternative:
            raise Unranked("invariants", f"The handler {search.handler} fixes q.alt.")
        if not expand:  # A handler may insist on it.
            reply.pop("expanded", None)
        return reply, used


def _by_key(reply: dict[str, Any], key: str) -> dict[str, Document]:
    if "response" not in reply:
        raise Unranked("grouping", "The handler groups its results.")
    lists = [reply["response"], *reply.get("expanded", {}).values()]
    documents = [document for each in lists for document in each["docs"]]
    found = {str(each[key]): each for each in documents if isinstance(each.get(key), str | int)}
    if len(found) < len(documents):
        raise Unranked("unique-key", f"Solr's documents do not each have their own {key}. Give --unique-key.")
    return found
