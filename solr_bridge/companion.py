"""The companion collection, as the sidecar and the indexer read it. `indexing/configset` has its schema.

It knows nothing of who may see what. So a key found here reaches a client only after a search of the
client's own collection, under that client's filters and credentials, has returned it.
"""

import re
from base64 import b64decode
from collections.abc import Collection, Sequence
from hashlib import sha256
from typing import Any

from thicket.graph.binary import utf8

from .client import ONE_PASS, Headers, Parameters, Solr, Wait
from .errors import SolrError
from .queries import one_of

HANDLER = "thicket-companion"
_PARTS_A_PASSAGE = 2  # A long passage has an entry for each part, and several may be near.
_MOST_COLLECTIONS = 10_000


def digest(*parts: str) -> str:
    """Only the last part may hold a line break."""
    return sha256(utf8("\n".join(parts))).hexdigest()[:32]


def vector_field(size: int) -> str:
    """A field for each size, so that a change of encoder needs no new companion."""
    return f"vector_{size}"


def names_companion(text: str, companion: str | None) -> bool:
    """Whether `text` mentions the companion, or one of its cores."""
    return bool(companion and re.search(rf"(?<![\w.-]){re.escape(companion)}(?:_shard|(?![\w.-]))", text))


class Companion:
    """`headers` and `wait` are those of the client's search on whose behalf it is read, if there is one."""

    def __init__(
        self, solr: Solr, name: str, headers: Headers | None = None, wait: Wait | None = None
    ) -> None:
        self.name = name
        self._solr = solr
        self._headers = None if headers is None else solr.own_or(headers)
        self._wait = wait

    def search(self, parameters: Parameters) -> dict[str, Any]:
        try:
            return self._solr.search(f"{self.name}/{HANDLER}", parameters, self._headers, self._wait)
        except SolrError as error:
            if error.status == 404:
                way_out = f"Run thicket-solr index with --companion {self.name}."
                raise SolrError(f"Solr has no companion {self.name}. {way_out}") from error
            if error.status in (401, 403):  # Our fault, so the client must not be asked for a password.
                raise SolrError(f"The companion cannot be read. {error}") from error
            raise

    def entries(self, query: str, fields: str, rows: int, *more: tuple[str, str]) -> list[dict[str, Any]]:
        return self.search([("q", query), ("fl", fields), ("rows", str(rows)), *more])["response"]["docs"]

    def trouble(self) -> str | None:
        """Why it cannot be read. If we have no account, a refusal says nothing: clients bring theirs."""
        try:
            self.entries("*:*", "id", 0)
        except SolrError as error:
            refused = isinstance(error.__cause__, SolrError) and error.__cause__.status in (401, 403)
            return None if refused and not self._solr.has_account else str(error)
        return None

    def analyses(self, version: str, texts: Sequence[str]) -> dict[str, bytes]:
        """Found by the text itself, so a stale one is never fetched, and any alias will do."""
        text_of = {digest(version, text): text for text in texts}
        query, fields = one_of("digest", text_of), "digest,analysis"
        found = self.entries(query, fields, len(text_of) + 1, ONE_PASS)
        if len(found) > len(text_of):  # Copies of one text may have crowded out another. Grouping is slower.
            one_each = ("group", "true"), ("group.field", "digest"), ("group.main", "true")
            found = self.entries(query, fields, len(text_of), *one_each)
        return {text_of[entry["digest"]]: b64decode(entry.get("analysis", "")) for entry in found}

    def nearest(
        self, sources: Collection[str], vector: list[int], count: int, among: Collection[str] | None = None
    ) -> list[str]:
        """The keys of the passages with the nearest parts, nearest first."""
        if not any(vector):
            return []
        filters = [one_of("source", sources), *([] if among is None else [one_of("key", among)])]
        rows = _PARTS_A_PASSAGE * count
        query = f"{{!knn f={vector_field(len(vector))} topK={rows}}}{vector}"
        try:
            found = self.entries(query, "key", rows, *(("fq", each) for each in filters), ONE_PASS)
        except SolrError as error:
            if error.status == 400 and "undefined field" in str(error):  # Indexed with another encoder.
                return []
            raise
        return list(dict.fromkeys(entry["key"] for entry in found))[:count]

    def freshness(self) -> dict[str, float]:
        """For each collection, when the indexer's last whole pass began."""
        found = self.entries("complete:*", "complete,as_of", _MOST_COLLECTIONS)
        return {entry["complete"]: entry["as_of"] / 1000 for entry in found if "as_of" in entry}

    def unindexed(self, sources: Collection[str]) -> set[str]:
        """Those collections that no run of the indexer has gone through."""
        found = self.entries(one_of("complete", sources), "complete", len(sources))
        return set(sources) - {entry["complete"] for entry in found}
