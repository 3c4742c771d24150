"""The keys of the passages nearest to a question, in that order, from the local store or the companion.

Neither knows who may see what, so a key goes no further than a search of the client's own collection.
"""

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from thicket.analysis.store import Store, StoreAccessError
from thicket.graph import Thicket
from thicket.retrieval.hybrid import best
from thicket.retrieval.vectors import VectorIndex

from ..client import Solr
from ..collection_file import CollectionFile
from ..companion import Companion
from ..queues import result
from .search import Search

_RELOAD_SECONDS = 0.1  # A search waits so long for changed vectors, and then makes do with the last ones.


@dataclass(frozen=True)
class InCompanion:
    solr: Solr
    name: str

    def covers(self, search: Search) -> bool:
        return True

    def keys(
        self, search: Search, question: Thicket, count: int, until: float, among: list[str] | None = None
    ) -> list[str]:
        companion = Companion(self.solr, self.name, search.headers, search.wait)
        return companion.nearest(search.collection.split(","), question.tables.vector.tolist(), count, among)


Vectors = tuple[list[str], VectorIndex]


@dataclass
class _Held:
    changes: int
    latest: Future[Vectors]
    earlier: Vectors | None = None


class InStore:
    """Holds each collection's vectors in memory, and reads them again when the indexer has changed them."""

    def __init__(self, solr: Solr, store: Store) -> None:
        self._url = solr.url
        self._store = store
        self._held: dict[str, _Held] = {}
        self._reader = ThreadPoolExecutor(1, "vectors")
        self._lock = threading.Lock()

    def covers(self, search: Search) -> bool:
        """False where we know, without asking Solr, that there are no vectors."""
        with suppress(OSError):
            return any(file.path.exists() for file in self._files(search).values())
        return False

    def keys(
        self, search: Search, question: Thicket, count: int, until: float, among: list[str] | None = None
    ) -> list[str]:
        found, allowed = [], None if among is None else set(among)
        for name, file in self._files(search).items():
            if vectors := self._vectors(name, file, question.encoder, until):
                keys, cosines = vectors[0], vectors[1].cosines(question)
                if allowed is not None:
                    cosines[np.array([key not in allowed for key in keys], bool)] = -np.inf
                found += [(-cosines[row], keys[row]) for row in best(cosines, count)]
        return list(dict.fromkeys(key for _, key in sorted(found)))[:count]

    def _files(self, search: Search) -> dict[str, CollectionFile]:
        folder = self._store.path.parent
        return {name: CollectionFile(folder, f"{self._url}/{name}") for name in search.collection.split(",")}

    def _vectors(self, name: str, file: CollectionFile, encoder: int, until: float) -> Vectors | None:
        try:
            state = file.state()
        except StoreAccessError:
            if name not in self._held:
                raise
            return self._newest(self._held[name], until)
        with self._lock:
            held = self._held.get(name)
            if state is None:
                self._held.pop(name, None)
                return None
            failed = held and held.latest.done() and held.latest.exception()
            if reloads := not held or failed or (held.latest.done() and held.changes != state.changes):
                earlier = None if held is None else held.earlier if failed else held.latest.result()
                held = _Held(state.changes, self._reader.submit(file.vectors, encoder), earlier)
                self._held[name] = held
        assert held
        wait([held.latest], _RELOAD_SECONDS if reloads else 0)
        return self._newest(held, until)

    def _newest(self, held: _Held, until: float) -> Vectors:
        earlier = held.earlier
        if earlier and not (held.latest.done() and not held.latest.exception()):
            return earlier
        held.earlier = None
        return result(held.latest, until)


Nearest = InCompanion | InStore
