"""Analyse a collection ahead of time, into the local store or into a companion collection."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from thicket.analysis import Analyser, analyse_stream
from thicket.graph import Thicket
from thicket.limits import PASSAGE_CHARACTERS

from .destinations import Destination
from .source import Source

_ENTRIES_AT_ONCE, _CHARACTERS_AT_ONCE = 50, 100_000  # And so the most that an interruption loses.

Advance = Callable[[int], None]


@dataclass
class Tally:
    documents: int = 0
    empty: int = 0
    analysed: int = 0
    written: int = 0
    dropped: int = 0
    oversized: list[str] = field(default_factory=list)


class Indexer:
    """A pass does only what is missing or stale, so running again resumes."""

    def __init__(
        self,
        source: Source,
        destination: Destination,
        analyser: Analyser,
        *,
        executor: Executor | None = None,
        workers: int | None = None,
    ) -> None:
        self.source = source
        self.destination = destination
        self._analyser = analyser
        self._bulk: dict[str, Any] = {"executor": executor, "workers": workers}

    def whole_pass(self, advance: Advance = lambda steps: None) -> Tally:
        started = time.time()
        self.destination.begin()
        tally = self._add(self.source.passages(), advance)
        gone = 0
        for keys in self.destination.held():  # Asks about each, so memory does not grow with the collection.
            if lacking := keys - self.source.holding(keys).difference(tally.oversized):
                self.destination.drop(lacking)
                gone += len(lacking)
        tally.dropped = self.destination.erase(gone)
        self.destination.mark(started)
        return tally

    def changes_since(self, version: int) -> Tally:
        """After a whole pass: adds and edits only, found by Solr's `_version_`."""
        return self._add(self.source.passages(since=version), lambda steps: None)

    def _add(self, pages: Iterable[dict[str, str]], advance: Advance) -> Tally:
        tally, waiting, batch = Tally(), deque[str](), dict[str, Thicket]()

        def flush() -> None:
            if batch:
                self.destination.write(batch)
                tally.written += len(batch)
                batch.clear()

        def write(key: str, thicket: Thicket) -> None:
            batch[key] = thicket
            advance(1)
            characters = sum(len(each.text) for each in batch.values())
            if len(batch) >= _ENTRIES_AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
                flush()

        def unknown() -> Iterator[str]:
            for key, text in self._changed(pages, tally, advance):
                if self._analyser.missing([text]):
                    waiting.append(key)
                    yield text
                else:  # The local store has it.
                    write(key, self._analyser.analyse([text], keep=False)[0])

        with closing(analyse_stream(self._analyser.pipeline, unknown(), **self._bulk)) as thickets:
            for thicket in thickets:
                write(waiting.popleft(), thicket)
                tally.analysed += 1
        flush()
        self.destination.publish()
        return tally

    def _changed(
        self, pages: Iterable[dict[str, str]], tally: Tally, advance: Advance
    ) -> Iterator[tuple[str, str]]:
        for page in pages:
            readable = {key: text for key, text in page.items() if len(text) <= PASSAGE_CHARACTERS}
            tally.documents += len(page)
            tally.empty += sum(not text for text in page.values())
            tally.oversized += [key for key in page if key not in readable]
            current = self.destination.current(readable)
            advance(len(page) - len(readable) + len(current))
            yield from ((key, text) for key, text in readable.items() if key not in current)
