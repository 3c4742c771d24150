"""`index --follow`: keep up with a collection's adds, edits and deletes."""

import time

from .indexer import Advance, Indexer, Tally
from .source import Summary

# A version is the time in milliseconds, shifted. Shards commit at different moments, so look a minute back.
_OVERLAP = 60_000 << 20
_REST = 10  # After a whole pass, so many times its duration pass before the next.
_LONGEST_REST = 3600  # Seconds.


class Follower:
    """Adds and edits are picked up at once. Only a whole pass finds deletions, so those may wait for it.

    That delays no more than their erasure: a search shows only what the collection holds.
    """

    def __init__(self, indexer: Indexer) -> None:
        self.indexer = indexer
        self._added: Summary | None = None  # The collection when we last took its changes.
        self._swept: Summary | None = None  # The same for the last whole pass.
        self._rest_until = 0.0

    def start(self, advance: Advance) -> Tally:
        summary = self.indexer.source.summary()
        tally = self.indexer.whole_pass(advance)
        self._added = self._swept = summary
        return tally

    def step(self) -> Tally:
        indexer, started, tally = self.indexer, time.time(), Tally()
        summary = indexer.source.summary()
        if summary and self._added and summary != self._added:
            tally = indexer.changes_since(self._added.newest - _OVERLAP)
            self._added = summary
        if (summary is None or summary != self._swept) and (began := time.monotonic()) >= self._rest_until:
            whole = indexer.whole_pass()
            self._added = self._swept = summary
            self._rest_until = time.monotonic() + min(_REST * (time.monotonic() - began), _LONGEST_REST)
            whole.analysed, whole.written = whole.analysed + tally.analysed, whole.written + tally.written
            return whole
        if summary and summary == self._added:
            indexer.destination.mark(started)
        return tally

    def distrust(self) -> None:
        """After a failure. What we wrote to may have been lost, so the next step is a whole pass."""
        self._added = self._swept = None
        self._rest_until = 0.0
