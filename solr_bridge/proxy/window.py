"""What the sidecar asks the collection on a client's behalf, under that client's filters and credentials."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..client import Solr
from ..documents import Document, passage
from ..errors import Unranked
from ..handlers import Echo, echo
from ..retriever import Hit
from .facts import Facts
from .options import is_true, order_of_its_own
from .search import Search

# What shapes a reply, but not which documents come first. `_` is jQuery's cache breaker.
_PRESENTATION = re.compile(
    r"(?:facet|hl|stats|spellcheck|suggest|mlt|expand|debug|csv|json\.(?:wrf|nl))(?:\..*)?"
    r"|start|rows|fl|wt|version|indent|omitHeader|echoParams|debugQuery|explainOther|_"
)
_BARE = [(name, "false") for name in ("facet", "hl", "stats", "spellcheck", "mlt", "expand")]
_ORDERING = re.compile(r"sort|cursorMark|rq|group(?:\..*)?")
_LIMITS = ("timeAllowed", "cpuAllowed", "memAllowed", "maxHitsAllowed")


class Window(NamedTuple):
    key: str
    hits: list[Hit]
    limited: bool  # A limit such as `timeAllowed` is set.
    tolerant: bool  # A shard that is down is no error.


def ranking_part(search: Search) -> Search:
    return search.without(_PRESENTATION.fullmatch)


class Windows:
    def __init__(self, solr: Solr, facts: Facts) -> None:
        self._solr = solr
        self._facts = facts

    def top(self, search: Search, fields: Sequence[str], depth: int) -> Window:
        """The first pass. Raises `Unranked` if the handler's own settings rule out a new order."""
        key = self._facts.unique_key(search)
        reply, used = self._fetch(search, [key, "score", *fields], depth)

        def first(name: str) -> str | None:
            return next(iter(used.get(name, [])), None)

        if reason := order_of_its_own(first):
            raise Unranked(reason, f"The handler {search.handler} sets an order of its own.")
        documents = _by_key(reply, key)
        hits = [Hit(id_, passage(document, fields), document["score"]) for id_, document in documents.items()]
        if hits and not any(hit.text for hit in hits):
            raise Unranked("no-text", f"Solr returned no text in {', '.join(fields)}. Name a stored field.")
        limited = any(not (first(name) or "-").startswith("-") for name in _LIMITS)
        return Window(key, hits, limited, is_true(first("shards.tolerant")))

    def keys(self, search: Search, rows: int) -> list[str]:
        return list(self.passages(search, [], rows))

    def passages(self, search: Search, fields: Sequence[str], rows: int) -> dict[str, str]:
        """Those of the best hits, by key, whatever order the client asked for."""
        key = self._facts.unique_key(search)
        plain = search.without(_ORDERING.fullmatch).plus([("sort", "score desc"), ("group", "false")])
        documents = _by_key(self._fetch(plain, [key, *fields], rows)[0], key)
        return {id_: passage(document, fields) for id_, document in documents.items()}

    def _fetch(self, search: Search, fields: list[str], rows: int) -> tuple[dict[str, Any], Echo]:
        own = [("fl", ",".join(fields)), ("start", "0"), ("rows", str(rows))]
        parameters = [*ranking_part(search).parameters, *own, ("echoParams", "all"), *_BARE]
        reply = self._solr.search(search.path, parameters, search.headers, search.wait)
        used = echo(reply)
        if used and any(used[name][0] != value for name, value in own):
            raise Unranked("invariants", f"The handler {search.handler} fixes fl, start or rows.")
        return reply, used


def _by_key(reply: dict[str, Any], key: str) -> dict[str, Document]:
    if "response" not in reply:
        raise Unranked("grouping", "The handler groups its results.")
    documents = reply["response"]["docs"]
    found = {str(each[key]): each for each in documents if isinstance(each.get(key), str | int)}
    if len(found) < len(documents):
        raise Unranked("unique-key", f"Solr's documents do not each have their own {key}. Give --unique-key.")
    return found
