"""The user's collection, which is only ever read."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

from thicket.errors import InputError

from ..client import Parameters, Solr
from ..documents import Document, passage
from ..errors import SolrError
from ..handlers import fixed_parser, handler_settings
from ..queries import json_filter, one_of

PAGE = 200
_VERSION = "_version_"


class Summary(NamedTuple):
    """Any add, edit or delete changes it."""

    documents: int
    newest: int
    versions: float  # Their sum.


def pages(
    search: Callable[[Parameters], dict[str, Any]], query: Parameters, key: str
) -> Iterator[list[Document]]:
    """Every hit once, even while documents are added and deleted."""
    paging = [("sort", f"{key} asc"), ("rows", str(PAGE))]
    cursor, last = "*", None
    while cursor != last:
        reply = search([*query, *paging, ("cursorMark", cursor)])
        cursor, last = reply["nextCursorMark"], cursor
        yield reply["response"]["docs"]


class Source:
    """`name` is a core, a collection or an alias, and `fields` hold its text."""

    def __init__(self, solr: Solr, name: str, fields: Sequence[str]) -> None:
        self.name = name
        self._solr = solr
        self._fields = fields
        self._key = solr.unique_key(name)
        self._check_stored()
        # The DisMax parsers take `q.alt` for a query that they do not read as words.
        lucene = fixed_parser(handler_settings(solr, f"{name}/select")) == "lucene"
        self._everything = [("q", "*:*" if lucene else ""), ("q.alt", "*:*"), ("defType", "lucene")]

    def count(self) -> int:
        return self._search([("rows", "0")])["response"]["numFound"]

    def summary(self) -> Summary | None:
        """None if the schema has no `_version_` to sort by, or the handler does no facets."""
        asked = [("sort", f"{_VERSION} desc"), ("rows", "1"), ("fl", _VERSION)]
        try:
            reply = self._search([*asked, ("json.facet", f'{{"sum": "sum({_VERSION})"}}')])
        except SolrError as error:
            if error.status == 400:
                return None
            raise
        if not (found := reply["response"])["docs"]:
            return Summary(0, 0, 0)
        newest, total = found["docs"][0].get(_VERSION), reply.get("facets", {}).get("sum")
        return Summary(found["numFound"], newest, total) if newest and total else None

    def passages(self, since: int | None = None) -> Iterator[dict[str, str]]:
        """A page at a time, from each document's key to its text. `since` is a `_version_`."""
        query = [("fl", ",".join([self._key, *self._fields]))]
        if since is not None:
            query.append(json_filter(f"{{!lucene cache=false}}{_VERSION}:[{since} TO *]"))
        for page in pages(self._search, query, self._key):
            yield {str(document[self._key]): passage(document, self._fields) for document in page}

    def holding(self, keys: Collection[str]) -> set[str]:
        query = [json_filter(one_of(self._key, keys)), ("fl", self._key)]
        return {
            str(document[self._key]) for page in pages(self._search, query, self._key) for document in page
        }

    def _search(self, parameters: Parameters) -> dict[str, Any]:
        whole = [("shards.tolerant", "false"), ("timeAllowed", "-1"), ("group", "false")]
        return self._solr.search(f"{self.name}/select", [*self._everything, *whole, *parameters])

    def _check_stored(self) -> None:
        query = {"fl": ",".join(self._fields), "includeDynamic": "true", "showDefaults": "true"}
        known = {
            field["name"]: field for field in self._solr.get(f"{self.name}/schema/fields", query)["fields"]
        }
        for name in self._fields:
            field = known.get(name, {})
            if not (field.get("stored") or (field.get("docValues") and field.get("useDocValuesAsStored"))):
                trouble = f"does not store the field {name}" if field else f"has no field {name}"
                raise InputError(f"{self.name} {trouble}. Name a stored text field with --field.")
