"""Solr as a first stage, from Python."""

import logging
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from thicket.errors import InputError

from .client import Solr
from .documents import passage
from .errors import SolrError
from .handlers import fixed_parser, handler_settings
from .queries import check_names, plain_words

_log = logging.getLogger(__name__)


class Hit(NamedTuple):
    id: str
    text: str
    score: float


class SolrRetriever:
    """Search the stored text `fields` of a collection for a question's words. Safe from several threads.

    `url` is Solr's base, such as http://127.0.0.1:8983/solr. `unique_key` saves asking the schema for it.
    """

    def __init__(
        self,
        url: str,
        collection: str,
        fields: str | Sequence[str],
        *,
        unique_key: str | None = None,
        timeout: float = 30.0,
    ) -> None:
        self.fields = (fields,) if isinstance(fields, str) else tuple(fields)
        if not self.fields:
            raise InputError("No Solr field was given. Name the stored field that holds the text.")
        check_names("collection", [collection])
        check_names("field", self.fields)
        self.collection = collection
        self._solr = Solr(url, timeout=timeout)
        self._given_key = unique_key

    @cached_property
    def unique_key(self) -> str:
        return self._given_key or self._solr.unique_key(self.collection)

    @cached_property
    def _parser(self) -> str:
        return fixed_parser(handler_settings(self._solr, f"{self.collection}/select"))

    def search(self, question: str, depth: int = 100, *, filters: Sequence[str] = ()) -> list[Hit]:
        """The best `depth` documents that pass `filters` (`fq` values). Nothing in `question` is syntax."""
        if depth < 1:
            raise InputError(f"The depth must be at least 1, not {depth}.")
        key, path = self.unique_key, f"{self.collection}/select"
        asked = plain_words(question, " ".join(self.fields), self._parser)
        if asked.dropped:
            _log.warning("Solr's clause limit left no room for the %d shortest words.", asked.dropped)
        parameters = [
            *asked.parameters,
            *(("fq", query) for query in filters),
            ("tie", "1"),  # Add up the fields, as if they were one text.
            ("fl", ",".join([key, "score", *self.fields])),
            ("sort", "score desc"),
            ("rows", str(depth)),
        ]
        documents = self._solr.search(path, parameters)["response"]["docs"]
        hits = [Hit(str(found[key]), passage(found, self.fields), found["score"]) for found in documents]
        if hits and not any(hit.text for hit in hits):
            raise SolrError(f"Solr returned no text in {', '.join(self.fields)}. Name a stored field.", 400)
        return hits
