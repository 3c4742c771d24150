"""What the sidecar asks Solr on a client's behalf: the top documents, and the facts needed to read them."""

import hashlib
import re
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from cachetools import TTLCache, cached

from ..client import Solr
from ..documents import passage, stored_bytes
from ..errors import SolrError, Unranked
from ..queries import NOTHING, any_of, quoted
from ..retriever import Hit
from ..settings import Settings
from .options import order_of_its_own
from .search import Search, texts

_FACT_SECONDS = 60
# What shapes a reply, but not which documents come first. `_` is jQuery's cache breaker.
_PRESENTATION = re.compile(
    r"(?:facet|hl|stats|spellcheck|mlt|expand|debug|csv|json\.(?:wrf|nl))(?:\..*)?"
    r"|start|rows|fl|wt|version|indent|omitHeader|echoParams|debugQuery|explainOther|_"
)
_BARE = [(name, "false") for name in ("facet", "hl", "stats", "spellcheck", "mlt", "expand", "omitHeader")]


class Window(NamedTuple):
    key: str
    hits: list[Hit]
    partial: bool


def ranking_part(search: Search) -> Search:
    return search.without(_PRESENTATION.fullmatch)


def fingerprint(search: Search, *more: object) -> bytes:
    """A cache key that never matches across credentials, and does not keep them."""
    credentials = [search.headers.get(name) for name in ("authorization", "cookie")]
    return hashlib.sha256(ascii((search.path, credentials, more)).encode()).digest()


class Windows:
    def __init__(self, solr: Solr, settings: Settings) -> None:
        self._solr = solr
        self._settings = settings
        self.keeps_analyses = settings.written.analysis is not None
        self._key = cached(TTLCache(1000, _FACT_SECONDS), fingerprint, threading.Lock())(self._ask_key)
        self._defaults = cached(TTLCache(1000, _FACT_SECONDS), fingerprint, threading.Lock())(
            self._ask_defaults
        )

    def top(self, search: Search, fields: Sequence[str], depth: int) -> Window:
        """The first pass. Raises `Unranked` if the handler's own settings rule out a new order."""
        key = self._settings.unique_key or self._key(search)
        field_list = ",".join([key, "score", *fields])
        reply = self._fetch(search, field_list, depth)
        header = reply.get("responseHeader", {})
        echoed = header.get("params", {})

        def used(name: str) -> str | None:
            return next(texts(echoed.get(name)), None)

        if reason := order_of_its_own(used):
            raise Unranked(reason, f"The handler {search.handler} sets an order of its own.")
        if echoed and (used("fl"), used("rows"), used("start")) != (field_list, str(depth), "0"):
            raise Unranked("invariants", f"The handler {search.handler} fixes fl, start or rows.")
        documents = reply["response"]["docs"]
        ids = [document.get(key) for document in documents]
        if not all(isinstance(id_, str | int) for id_ in ids):
            raise Unranked("unique-key", f"Solr's documents have no single {key}. Give --unique-key.")
        hits = {str(id_): document for id_, document in zip(ids, documents, strict=True)}
        found = [Hit(id_, passage(document, fields), document["score"]) for id_, document in hits.items()]
        if found and not any(hit.text for hit in found):
            raise Unranked("no-text", f"Solr returned no text in {', '.join(fields)}. Name a stored field.")
        return Window(key, found, bool(header.get("partialResults")))

    def analyses(self, search: Search, window: Window, wanted: list[str]) -> dict[str, bytes]:
        """The stored field for some of the window's texts. It is large, so it is not in the first pass."""
        field, missing = self._settings.written.analysis, set(wanted)
        text_of = {hit.id: hit.text for hit in window.hits if hit.text in missing}
        query = any_of(f"{window.key}:{quoted(id_)}" for id_ in text_of)
        lookup = Search(
            search.collection, search.handler, [("q", query), ("defType", "lucene")], search.headers
        )
        documents = self._fetch(lookup, f"{window.key},{field}", len(text_of))["response"]["docs"]
        blobs = {text_of.get(str(each[window.key])): stored_bytes(each, str(field)) for each in documents}
        return {text: blob for text, blob in blobs.items() if text is not None and blob}

    def handler_values(self, search: Search, name: str) -> list[str]:
        """What the handler's configuration gives a parameter that the client leaves out."""
        return list(texts(self._defaults(search).get(name)))

    def _fetch(self, search: Search, field_list: str, rows: int) -> dict[str, Any]:
        own = [
            ("fl", field_list),
            ("start", "0"),
            ("rows", str(rows)),
            ("echoParams", "all"),
            ("indent", "off"),
        ]
        return self._solr.search(search.path, ranking_part(search).parameters + own + _BARE, search.headers)

    def _ask_key(self, search: Search) -> str:
        collection = search.collection.partition(",")[0]
        try:
            return self._solr.unique_key(collection, None if self._solr.has_account else search.headers)
        except SolrError as error:
            if error.status in (401, 403):  # A reader is often barred from the schema.
                return "id"
            raise

    def _ask_defaults(self, search: Search) -> dict[str, Any]:
        probe = [("q", NOTHING), ("defType", "lucene"), ("echoParams", "all"), ("omitHeader", "false")]
        return (
            self._solr.search(search.path, probe, search.headers).get("responseHeader", {}).get("params", {})
        )
