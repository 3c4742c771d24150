"""Analyse a collection ahead of time, into the local store or into fields of the collection itself."""

from base64 import b64encode
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from thicket.analysis import Analyser, analyse_stream
from thicket.graph import Thicket
from thicket.limits import PASSAGE_CHARACTERS

from ..client import Solr
from ..contexts import part_texts
from ..documents import Document, passage, stored_bytes, values
from ..errors import SolrError
from ..settings import WrittenFields

_PAGE = 200
_UPDATES = 50
_COMMIT_MILLISECONDS = "60000"
_EVERYTHING = [("q", "*:*"), ("defType", "lucene"), ("shards.tolerant", "false")]


@dataclass
class Tally:
    documents: int = 0
    empty: int = 0
    analysed: int = 0
    written: int = 0
    changed: int = 0  # By someone else, each time that we tried to write.
    oversized: list[str] = field(default_factory=list)


class Indexer:
    """A run does only what is missing or stale, so running again resumes."""

    def __init__(
        self,
        solr: Solr,
        collection: str,
        fields: Sequence[str],
        written: WrittenFields,
        analyser: Analyser,
        *,
        executor: Executor | None = None,
        workers: int | None = None,
    ) -> None:
        self.tally = Tally()
        self._solr = solr
        self._collection = collection
        self._fields = fields
        self._written = written
        self._analyser = analyser
        self._bulk: dict[str, Any] = {"executor": executor, "workers": workers}
        self._key = solr.unique_key(collection)
        self._batch: list[Document] = []
        self._touched = False

    def count(self) -> int:
        reply = self._solr.search(f"{self._collection}/select", [*_EVERYTHING, ("rows", "0")])
        return reply["response"]["numFound"]

    def fill_store(self, advance: Callable[[int], None]) -> None:
        texts = (text for _, text in self._scan([], advance))
        self.tally.analysed += self._analyser.index(texts, progress=advance, **self._bulk)

    def fill_fields(self, advance: Callable[[int], None]) -> None:
        """Check the schema first: see `Schema.check_updatable`."""
        waiting: deque[Document] = deque()

        def unknown() -> Iterator[str]:
            for document, text in self._scan(["_version_", *self._written.names], advance):
                if self._stored(document, text) is None and self._analyser.missing([text]):
                    waiting.append(document)
                    yield text
                else:
                    self._queue(document, self._analyser.analyse([text], keep=False)[0])
                    advance(1)

        with closing(analyse_stream(self._analyser.pipeline, unknown(), **self._bulk)) as thickets:
            for thicket in thickets:
                self._queue(waiting.popleft(), thicket)
                self.tally.analysed += 1
                advance(1)
        self._flush()
        if self._touched:
            self._solr.write(f"{self._collection}/update", {"commit": {}})

    def _scan(self, more: list[str], advance: Callable[[int], None]) -> Iterator[tuple[Document, str]]:
        tally = self.tally
        tally.documents, tally.empty, tally.oversized = 0, 0, []
        field_list = ",".join([self._key, *self._fields, *more])
        query = [*_EVERYTHING, ("fl", field_list), ("sort", f"{self._key} asc"), ("rows", str(_PAGE))]
        cursor, last = "*", None
        while cursor != last:
            reply = self._solr.search(f"{self._collection}/select", [*query, ("cursorMark", cursor)])
            cursor, last = reply["nextCursorMark"], cursor
            for document in reply["response"]["docs"]:
                text = passage(document, self._fields)
                tally.documents += 1
                tally.empty += not text
                if len(text) > PASSAGE_CHARACTERS:
                    tally.oversized.append(str(document[self._key]))
                    advance(1)
                else:
                    yield document, text

    def _stored(self, document: Document, text: str) -> Thicket | None:
        """The analysis in the document's field, if it is sound, current and this text's."""
        blob = stored_bytes(document, self._written.analysis) if self._written.analysis else None
        return None if blob is None else self._analyser.adopt(text, blob)

    def _update(self, document: Document, thicket: Thicket) -> Document | None:
        """`_version_` makes Solr refuse it if the document has been changed or deleted since we read it."""
        changes: dict[str, object] = {}
        if self._written.analysis and self._stored(document, thicket.text) is None:
            changes[self._written.analysis] = {"set": b64encode(self._analyser.export(thicket)).decode()}
        for kind, name in self._written.parts.items():
            if (texts := part_texts(thicket, kind)) != list(values(document, name)):
                changes[name] = {"set": texts or None}
        return (
            {self._key: document[self._key], "_version_": document["_version_"], **changes}
            if changes
            else None
        )

    def _queue(self, document: Document, thicket: Thicket) -> None:
        if update := self._update(document, thicket):
            self._batch.append(update)
        if len(self._batch) >= _UPDATES:
            self._flush()

    def _flush(self) -> None:
        batch, self._batch = self._batch, []
        if batch and not self._sent(batch):  # A conflict stops a batch midway.
            for update in batch:
                self._try_again(update[self._key])

    def _try_again(self, key: object) -> None:
        """Real-time get sees what is not yet committed, such as the last writes of a run that was killed."""
        field_list = ",".join([self._key, "_version_", *self._fields, *self._written.names])
        query = {"id": str(key), "fl": field_list, "expandMacros": "false"}
        document = self._solr.get(f"{self._collection}/get", query)["doc"]
        if document is None or len(text := passage(document, self._fields)) > PASSAGE_CHARACTERS:
            return
        self._stored(document, text)  # Caches it, if it is there.
        update = self._update(document, self._analyser.analyse([text], keep=False)[0])
        if update is None:
            self.tally.written += 1
        elif not self._sent([update]):
            self.tally.changed += 1

    def _sent(self, updates: list[Document]) -> bool:
        self._touched = True
        try:
            self._solr.write(f"{self._collection}/update", updates, {"commitWithin": _COMMIT_MILLISECONDS})
        except SolrError as error:
            if error.status != 409:
                raise
            return False
        self.tally.written += len(updates)
        return True
