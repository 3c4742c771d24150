"""Analyse a collection ahead of time, into the local store or into a companion collection."""

from base64 import b64encode
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from thicket.analysis import Analyser, analyse_stream
from thicket.graph import Thicket
from thicket.limits import PASSAGE_CHARACTERS

from ..client import Solr
from ..companion import Companion, digest
from ..contexts import part_values
from ..documents import Document
from ..queries import one_of
from . import creation
from .source import Source, pages

_ENTRIES_AT_ONCE = 50

Advance = Callable[[int], None]


@dataclass
class Tally:
    documents: int = 0
    empty: int = 0
    analysed: int = 0
    dropped: int = 0
    oversized: list[str] = field(default_factory=list)


def whole_text_vector(thicket: Thicket) -> list[int]:
    """Empty without an encoder."""
    return thicket.tables.vector.tolist()


class Indexer:
    """A run does only what is missing or stale, so running again resumes."""

    def __init__(
        self,
        solr: Solr,
        source: Source,
        analyser: Analyser,
        *,
        executor: Executor | None = None,
        workers: int | None = None,
    ) -> None:
        self.tally = Tally()
        self._solr = solr
        self._source = source
        self._analyser = analyser
        self._bulk: dict[str, Any] = {"executor": executor, "workers": workers}

    def fill_store(self, advance: Advance) -> None:
        texts = (text for page in self._scan(advance) for text in page.values())
        owner = f"{self._solr.url}/{self._source.name}"
        self.tally.analysed += self._analyser.index(
            texts, owner=owner, progress=advance, removed=self._dropped, **self._bulk
        )

    def fill_companion(self, name: str, advance: Advance) -> None:
        companion, source = Companion(self._solr, name), self._source.name
        self._prepare(name)
        self._update(companion, {"commit": {}})  # What a killed run wrote need not be written again.
        self._write_changed(companion, advance)
        self._update(companion, {"commit": {}})  # Starts a new log, so that the next commit drops this one.
        self._drop_gone(companion)
        # Lucene only marks a replaced or deleted entry. Done always, which also finishes a killed run.
        self._update(companion, {"commit": {"expungeDeletes": True}})
        self._update(companion, {"add": {"doc": {"id": digest(source), "complete": source}}, "commit": {}})

    def _prepare(self, name: str) -> None:
        found = creation.exists(self._solr, name)
        # This also makes a model that fails stop us before anything is created.
        size = len(whole_text_vector(self._analyser.pipeline.analyse(["How long is a vector?"])[0]))
        if not found:
            creation.create(self._solr, name, self._source.name)
        if size:
            creation.add_vector_field(self._solr, name, size)

    def _scan(self, advance: Advance) -> Iterator[dict[str, str]]:
        for page in self._source.passages():
            oversized = [key for key, text in page.items() if len(text) > PASSAGE_CHARACTERS]
            self.tally.documents += len(page)
            self.tally.empty += sum(not text for text in page.values())
            self.tally.oversized += oversized
            advance(len(oversized))
            yield {key: text for key, text in page.items() if key not in oversized}

    def _changed(self, companion: Companion, advance: Advance) -> Iterator[tuple[str, str]]:
        for page in self._scan(advance):
            found = companion.entries(one_of("id", [self._id(key) for key in page]), "key,digest", len(page))
            digests = {entry["key"]: entry["digest"] for entry in found}
            for key, text in page.items():
                if digests.get(key) == digest(self._analyser.version, text):
                    advance(1)
                else:
                    yield key, text

    def _write_changed(self, companion: Companion, advance: Advance) -> None:
        waiting: deque[str] = deque()
        batch: list[Document] = []

        def write(key: str, thicket: Thicket) -> None:
            batch.append(self._entry(key, thicket))
            advance(1)
            if len(batch) >= _ENTRIES_AT_ONCE:
                self._update(companion, batch)
                batch.clear()

        def unknown() -> Iterator[str]:
            for key, text in self._changed(companion, advance):
                if self._analyser.missing([text]):
                    waiting.append(key)
                    yield text
                else:  # The local store has it.
                    write(key, self._analyser.analyse([text], keep=False)[0])

        with closing(analyse_stream(self._analyser.pipeline, unknown(), **self._bulk)) as thickets:
            for thicket in thickets:
                write(waiting.popleft(), thicket)
                self.tally.analysed += 1
        self._update(companion, batch)

    def _drop_gone(self, companion: Companion) -> None:
        """Asks the collection about each entry, so memory does not grow with the collection."""
        query = [("q", one_of("source", [self._source.name])), ("fl", "key")]
        oversized = set(self.tally.oversized)
        for page in pages(companion.search, query, "id"):
            keys = {entry["key"] for entry in page}
            if gone := keys - (self._source.holding(keys) - oversized):
                self._update(companion, {"delete": [self._id(key) for key in gone]})
                self._dropped(len(gone))

    def _dropped(self, count: int) -> None:
        self.tally.dropped += count

    def _entry(self, key: str, thicket: Thicket) -> Document:
        vector = whole_text_vector(thicket)
        return {
            "id": self._id(key),
            "source": self._source.name,
            "key": key,
            "digest": digest(self._analyser.version, thicket.text),
            "analysis": b64encode(self._analyser.export(thicket)).decode(),
            **part_values(thicket),
            # A vector of zeros has no cosine, and Solr refuses it.
            **({creation.vector_field(len(vector)): vector} if any(vector) else {}),
        }

    def _id(self, key: str) -> str:
        return digest(self._source.name, key)

    def _update(self, companion: Companion, body: object) -> None:
        self._solr.write(f"{companion.name}/update", body)
