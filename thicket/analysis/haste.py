"""A query's use of the store. It can do without it, so it never fails for it and never waits long."""

import logging
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from cachetools import LRUCache

from .files import StoreAccessError, StoreLockedError
from .store import Store

log = logging.getLogger(__name__)

_PATIENCE = 0.5  # Seconds. Another writer's commit ends sooner; an erasure, which rewrites the file, may not.
_POSTPONED_BYTES = 50_000_000


class HastyStore:
    """What cannot be written for a lock is held in memory, and goes with the next write that gets through."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._locked_out: set[str] = set()
        self._postponed: LRUCache[str, bytes] = LRUCache(_POSTPONED_BYTES, len)
        self._lock = threading.Lock()

    @property
    def behind(self) -> bool:
        return bool(self._postponed)

    def read(self, texts: Sequence[str], version: str) -> dict[str, bytes]:
        with self._attempt("reading") as patience:
            return self._store.read(texts, version, patience=patience)
        return {}

    def write(self, analyses: Iterable[tuple[str, bytes]], version: str) -> None:
        with self._lock:
            rows = dict(self._postponed) | dict(analyses)
            self._postponed.clear()
        with self._attempt("writing") as patience:
            try:
                self._store.write(rows.items(), version, patience=patience)
            except StoreLockedError:
                with self._lock, suppress(ValueError):  # One that is larger than all the room.
                    self._postponed.update(rows)
                raise

    @contextmanager
    def _attempt(self, use: str) -> Iterator[float]:
        """Yields how long to wait: not at all after a wait in vain, since one query makes many calls."""
        try:
            yield 0 if use in self._locked_out else _PATIENCE
            self._locked_out.discard(use)
        except StoreLockedError:
            if not self._locked_out:
                log.info("%s is being written, so queries go on without it meanwhile.", self._store.path)
            self._locked_out.add(use)
        except StoreAccessError as error:
            self._store.tell_once(f"{error} Going on without it.")
