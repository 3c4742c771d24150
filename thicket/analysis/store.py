"""Analyses on disk: one SQLite file, keyed by a hash of the text and by the pipeline's version."""

import logging
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from ..graph.binary import utf8
from .files import ANALYSES, StoreAccessError, create_file, explained, store_folder
from .forks import no_fork
from .schema import make_current, store_format
from .seal import intact, text_key

__all__ = ["Store", "StoreAccessError"]

log = logging.getLogger(__name__)

_PATIENCE = 60  # Seconds to wait for another writer.
_ROWS_AT_ONCE = 1000


class Store:
    """Each call opens its own connection, so that threads and forked processes share nothing.

    The journal is SQLite's rollback journal: unlike a write-ahead log, it lets a reader work on a read-only
    volume and leave no files behind.
    """

    def __init__(self, folder: Path | str | None = None) -> None:
        self.path = store_folder(folder) / ANALYSES
        self._told: set[str] = set()
        self._stale_notice = (
            f"{self.path} holds analyses from another model version, parser or encoder, so their texts are "
            "analysed again. 'thicket index --upgrade', with this store, parser and encoder, replaces them."
        )

    def read(self, texts: Sequence[str], version: str, *, patience: float = _PATIENCE) -> dict[str, bytes]:
        """The sealed analyses of those texts that have an intact one of this version."""
        found = {}
        for start in range(0, len(texts), _ROWS_AT_ONCE):
            wanted = {text_key(text): text for text in texts[start : start + _ROWS_AT_ONCE]}
            query = f"""
                SELECT key, version = ?1, CASE version WHEN ?1 THEN CAST(thicket AS BLOB) END
                FROM analyses WHERE key IN ({",".join("?" * len(wanted))})
            """
            rows = self._rows(query, version, *wanted, patience=patience)
            for key, current, blob in rows:
                if current and key in wanted and intact(blob, key, version):
                    found[wanted[key]] = blob
                elif current:
                    self.tell_once(f"{self.path} holds a damaged analysis, so its text is analysed again.")
            if {row[0] for row in rows} - {row[0] for row in rows if row[1]}:
                self.tell_once(self._stale_notice)
        return found

    def write(
        self, analyses: Iterable[tuple[str, bytes]], version: str, *, patience: float = _PATIENCE
    ) -> None:
        """Keep texts with their sealed analyses, in one transaction."""
        rows = [(text_key(text), version, blob, zlib.compress(utf8(text))) for text, blob in analyses]
        with self.writing(patience) as database:
            database.executemany("INSERT OR REPLACE INTO analyses VALUES (?, ?, ?, ?)", rows)

    @contextmanager
    def writing(self, patience: float = _PATIENCE) -> Iterator[sqlite3.Connection]:
        """One transaction on tables of the current format. Only this migrates: a reader has no need to."""
        with no_fork(), explained(self.path):
            create_file(self.path.parent, self.path)
            with closing(self._connect(patience)) as database:
                make_current(database, self.path)
                with database:
                    database.execute("BEGIN IMMEDIATE")
                    yield database

    def migrate(self) -> None:
        with self.writing():
            pass

    def compact(self) -> None:
        """Rewrite the file. Even `secure_delete` leaves copies of a few rows where pages were rearranged."""
        self._rows("VACUUM")

    def exists(self) -> bool:
        with explained(self.path):
            return self.path.exists()

    def count_stale(self, version: str) -> int:
        return sum(
            count for (count,) in self._rows("SELECT count(*) FROM analyses WHERE version != ?", version)
        )

    def stale_texts(self, version: str) -> Iterator[str]:
        """The texts of other versions' analyses. No lock is held between pages, so the caller may write."""
        query = """
            SELECT rowid, CAST(text AS BLOB) FROM analyses
            WHERE rowid > ? AND version != ? ORDER BY rowid LIMIT ?
        """
        self._told.add(self._stale_notice)  # Its advice is being followed.
        last = 0
        while rows := self._rows(query, last, version, _ROWS_AT_ONCE):
            last = rows[-1][0]
            for _, data in rows:
                with suppress(zlib.error):  # A damaged text is lost, until its corpus is indexed again.
                    yield zlib.decompress(data or b"").decode("utf-8", "surrogatepass")

    def drop_stale(self, version: str) -> None:
        """Remove other versions' analyses of the texts that have one of this version."""
        statement = """
            DELETE FROM analyses AS old WHERE rowid > ?1 AND rowid <= ?1 + ?2 AND version != ?3
            AND EXISTS (SELECT 1 FROM analyses WHERE key = old.key AND version = ?3)
        """
        for (last,) in self._rows("SELECT max(rowid) FROM analyses"):
            for start in range(0, last or 0, _ROWS_AT_ONCE):  # Short transactions let queries in between.
                self._rows(statement, start, _ROWS_AT_ONCE, version)

    def tell_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            log.warning(message)

    def _rows(self, statement: str, *values: object, patience: float = _PATIENCE) -> list[Any]:
        """Run one statement. A store that does not exist yet is empty, and stays uncreated."""
        if not self.exists():
            return []
        with no_fork(), explained(self.path), closing(self._connect(patience)) as database, database:
            return database.execute(statement, values).fetchall() if store_format(database, self.path) else []

    def _connect(self, patience: float) -> sqlite3.Connection:
        # "rw" lets a reader roll back what a killed writer left; SQLite falls back to read-only itself.
        uri = f"{self.path.as_uri()}?mode=rw"
        database = sqlite3.connect(uri, uri=True, timeout=patience, isolation_level="IMMEDIATE")
        database.execute("PRAGMA secure_delete = ON")
        return database
