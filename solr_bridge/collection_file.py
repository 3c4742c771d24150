"""What the local store keeps of one collection: each document's key and vectors, and how fresh they are."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thicket.analysis.files import collection_file, create_file, explained
from thicket.graph import Thicket
from thicket.retrieval.vectors import VectorIndex, part_vectors

_WRITERS_PATIENCE, _READERS_PATIENCE = 60, 0.5  # Seconds.
_TABLES = """
    CREATE TABLE IF NOT EXISTS entries (
        key TEXT PRIMARY KEY, digest TEXT, encoder INTEGER, parts INTEGER, vectors BLOB
    );
    CREATE TABLE IF NOT EXISTS state (owner TEXT PRIMARY KEY, changes INTEGER DEFAULT 0, as_of REAL);
"""


class State(NamedTuple):
    owner: str
    changes: int  # Grows with every change to the entries.
    as_of: float | None  # When the last whole pass of the indexer began.


class CollectionFile:
    """`owner` is the collection's URL. Each call opens its own connection, as the store's do."""

    def __init__(self, folder: Path, owner: str) -> None:
        self.path = collection_file(folder, owner)
        self._folder = folder
        self._owner = owner

    def state(self) -> State | None:
        """None if the collection has not been indexed."""
        return _state(self.path)

    def vectors(self, encoder: int) -> tuple[list[str], VectorIndex]:
        keys = []

        def passages(rows: Iterable[tuple[str, int, bytes]]) -> Iterator[np.ndarray]:
            for key, parts, data in rows:
                keys.append(key)
                yield np.frombuffer(data, np.int8).reshape(parts, -1)

        with _opened(self.path, _WRITERS_PATIENCE) as database:
            query = "SELECT key, parts, vectors FROM entries WHERE encoder = ? AND parts ORDER BY key"
            return keys, VectorIndex.joined(passages(database.execute(query, (encoder,))))

    def create(self) -> None:
        with explained(self.path):
            create_file(self._folder, self.path)
        with _opened(self.path, _WRITERS_PATIENCE) as database:
            database.executescript(_TABLES)
            database.execute("INSERT OR IGNORE INTO state (owner) VALUES (?)", (self._owner,))

    def digests(self, keys: Collection[str]) -> dict[str, str]:
        with _opened(self.path, _WRITERS_PATIENCE) as database:
            query = f"SELECT key, digest FROM entries WHERE key IN ({','.join('?' * len(keys))})"
            return dict(database.execute(query, list(keys)))

    def keys_after(self, key: str, count: int) -> list[str]:
        with _opened(self.path, _WRITERS_PATIENCE) as database:
            query = "SELECT key FROM entries WHERE key > ? ORDER BY key LIMIT ?"
            return [key for (key,) in database.execute(query, (key, count))]

    def write(self, entries: Iterable[tuple[str, str, Thicket]]) -> None:
        """Each is a key, a digest and a thicket."""
        rows = [
            (key, digest, thicket.encoder, len(vectors := part_vectors(thicket)), vectors.tobytes())
            for key, digest, thicket in entries
        ]
        self._change("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", rows)

    def drop(self, keys: Iterable[str]) -> None:
        self._change("DELETE FROM entries WHERE key = ?", [(key,) for key in keys])

    def mark(self, as_of: float) -> None:
        with _opened(self.path, _WRITERS_PATIENCE) as database:
            database.execute("UPDATE state SET as_of = ?", (as_of,))

    def _change(self, statement: str, rows: Collection[tuple[object, ...]]) -> None:
        if rows:
            with _opened(self.path, _WRITERS_PATIENCE) as database:
                database.executemany(statement, rows)
                database.execute("UPDATE state SET changes = changes + 1")


def states(folder: Path) -> list[State]:
    """Of every collection in the store."""
    return list(filter(None, map(_state, collection_file(folder, "").parent.glob("*.sqlite"))))


def _state(path: Path) -> State | None:
    with explained(path):
        if not (path.exists() and path.stat().st_size):
            return None
    with _opened(path, _READERS_PATIENCE) as database:
        row = database.execute("SELECT owner, changes, as_of FROM state").fetchone()
    return row and State(*row)


@contextmanager
def _opened(path: Path, patience: float) -> Iterator[sqlite3.Connection]:
    """One transaction. On a read-only volume, SQLite falls back to reading by itself."""
    uri = f"{path.as_uri()}?mode=rw"
    with explained(path), closing(sqlite3.connect(uri, uri=True, timeout=patience)) as database, database:
        database.execute("PRAGMA secure_delete = ON")
        yield database
