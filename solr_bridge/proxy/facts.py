"""What the sidecar must know of a collection and its handlers. Each fact is kept for a minute."""

import hashlib
import threading
from collections.abc import Callable
from typing import Any

from cachetools import TTLCache, cached

from ..client import Solr
from ..errors import SolrError
from ..handlers import Echo, handler_settings
from .search import Search

_SECONDS = 60
_OLD_TYPES = ("thicket_analysis", "thicket_parts")


def fingerprint(search: Search, *more: object) -> bytes:
    """A cache key that never matches across credentials, and does not keep them."""
    credentials = [search.headers.get(name) for name in ("authorization", "cookie")]
    return hashlib.sha256(ascii((search.path, credentials, more)).encode()).digest()


def _kept(ask: Callable[[Search], Any]) -> Callable[[Search], Any]:
    return cached(TTLCache(1000, _SECONDS), fingerprint, threading.Lock())(ask)


class Facts:
    def __init__(self, solr: Solr, unique_key: str | None) -> None:
        self._solr = solr
        self._given_key = unique_key
        self._key = _kept(self._ask_key)
        self._old_fields = _kept(self._ask_old_fields)
        self._handler = _kept(lambda search: handler_settings(solr, search.path, search.headers, search.wait))

    def unique_key(self, search: Search) -> str:
        return self._given_key or self._key(search)

    def handler(self, search: Search) -> Echo:
        """What the handler's configuration gives the parameters that a client leaves out."""
        try:
            return self._handler(search)
        except SolrError as error:
            if error.status >= 500:
                raise
            return {}  # The search itself will meet the same error, and that one is relayed.

    def values(self, search: Search, name: str) -> list[str]:
        """The client's values of a parameter, or else the handler's."""
        return search.every(name) or self.handler(search).get(name, [])

    def value(self, search: Search, name: str) -> Any:
        return search.get(name) or next(iter(self.handler(search).get(name, [])), None)

    def old_fields(self, search: Search) -> list[str]:
        """The fields that release 0.1.0 wrote into the collection, until its operator drops them."""
        try:
            return self._old_fields(search)
        except SolrError:
            return []  # As above.

    def _ask_key(self, search: Search) -> str:
        collection = search.collection.partition(",")[0]
        try:
            return self._solr.unique_key(collection, self._solr.own_or(search.headers), search.wait)
        except SolrError as error:
            if error.status in (401, 403):  # A reader is often barred from the schema.
                return "id"
            raise

    def _ask_old_fields(self, search: Search) -> list[str]:
        headers, names = self._solr.own_or(search.headers), []
        for collection in search.collection.split(","):
            try:
                fields = self._solr.get(f"{collection}/schema/fields", None, headers, search.wait)["fields"]
            except SolrError as error:
                if error.status not in (401, 403):
                    raise
            else:
                names += [field["name"] for field in fields if field["type"] in _OLD_TYPES]
        return list(dict.fromkeys(names))
