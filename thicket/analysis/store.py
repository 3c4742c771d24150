"""Analyses on disk: one SQLite file, keyed by a hash of the text and by the pipeline's version."""

import logging
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from ..errors import InputError, StoreError
from ..graph.binary import utf8
from .seal import intact, text_key

log = logging.getLogger(__name__)

STORE_FORMAT = 1
_PATIENCE = 60  # Seconds to wait for another writer.
_ROWS_AT_ONCE = 1000
_DISK_FAULTS = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)
_CHECK_THE_DISK = "Check its disk space and permissions, or choose another --store."
# Small pages waste least around rows of a few kilobytes. The text comes last, where a read never reaches.
_SCHEMA = f"""
    PRAGMA page_size = 1024;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS analyses (
        key BLOB, version TEXT, thicket BLOB, text BLOB, UNIQUE (key, version)
    );
    PRAGMA user_version = {STORE_FORMAT};
    COMMIT;
"""


class StoreAccessError(StoreError):
    """The file is damaged, locked, full or read-only. A query can go on without it; indexing cannot."""


def store_folder(folder: Path | str | None = None) -> Path:
    """The given folder, or the default store's."""
    path = user_data_path("parse-thicket") if folder is None else Path(folder).expanduser()
    if path.is_file():
        raise InputError(f"The store {path} is a file. Give a folder.")
    return path.absolute()


def create_folder(folder: Path) -> None:
    """A store holds the user's texts, so the one that nobody chose is private."""
    folder.mkdir(0o700 if folder == store_folder() else 0o777, parents=True, exist_ok=True)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of SQLite or of the disk into one line with a way out."""
    try:
        yield
    except OSError as error:
        raise StoreAccessError(f"Cannot use {path}: {error.strerror}. {_CHECK_THE_DISK}") from error
    except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite's message can quote a damaged schema.
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            cause = "it is locked. Try again when its other writer has finished."
        elif code in _DISK_FAULTS:
            cause = f"{error}. {_CHECK_THE_DISK}"
        else:
            cause = "it is damaged. Delete the file and index again."
        raise StoreAccessError(f"Cannot use {path}: {cause}") from error


class Store:
    """Each call opens its own connection, so that threads and forked processes share nothing.

    The journal is SQLite's rollback journal: unlike a write-ahead log, it lets a reader work on a read-only
    volume and leave no files behind.
    """

    def __init__(self, folder: Path | str | None = None) -> None:
        self.path = store_folder(folder) / "analyses.sqlite"
        self._told: set[str] = set()
        self._stale_notice = (
            f"{self.path} holds analyses from another model version, parser or encoder, so their texts are "
            "analysed again. 'thicket index --upgrade' replaces them all."
        )

    def read(self, texts: Sequence[str], version: str) -> dict[str, bytes]:
        """The sealed analyses of those texts that have an intact one of this version."""
        found = {}
        for start in range(0, len(texts), _ROWS_AT_ONCE):
            wanted = {text_key(text): text for text in texts[start : start + _ROWS_AT_ONCE]}
            query = f"""
                SELECT key, version = ?1, CASE version WHEN ?1 THEN CAST(thicket AS BLOB) END
                FROM analyses WHERE key IN ({",".join("?" * len(wanted))})
            """
            rows = self._rows(query, version, *wanted)
            for key, current, blob in rows:
                if current and key in wanted and intact(blob, key, version):
                    found[wanted[key]] = blob
                elif current:
                    self.tell_once(f"{self.path} holds a damaged analysis, so its text is analysed again.")
            if {row[0] for row in rows} - {row[0] for row in rows if row[1]}:
                self.tell_once(self._stale_notice)
        return found

    def write(self, analyses: Iterable[tuple[str, bytes]], version: str) -> None:
        """Keep texts with their sealed analyses, in one transaction."""
        rows = [(text_key(text), version, blob, zlib.compress(utf8(text))) for text, blob in analyses]
        with explained(self.path):
            create_folder(self.path.parent)
            with closing(self._connect("rwc")) as database, database:
                if not self._has_schema(database):
                    database.executescript(_SCHEMA)
                database.executemany("INSERT OR REPLACE INTO analyses VALUES (?, ?, ?, ?)", rows)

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

    def _rows(self, statement: str, *values: object) -> list[Any]:
        """Run one statement. A store that does not exist yet is empty, and stays uncreated."""
        with explained(self.path):
            if not self.path.exists():
                return []
            # "rw" lets a reader roll back what a killed writer left; SQLite falls back to read-only itself.
            with closing(self._connect("rw")) as database, database:
                return database.execute(statement, values).fetchall() if self._has_schema(database) else []

    def _connect(self, mode: str) -> sqlite3.Connection:
        uri = f"{self.path.as_uri()}?mode={mode}"
        return sqlite3.connect(uri, uri=True, timeout=_PATIENCE, isolation_level="IMMEDIATE")

    def _has_schema(self, database: sqlite3.Connection) -> bool:
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if found > STORE_FORMAT:
            raise StoreError(
                f"{self.path} has store format {found}, and this release reads format {STORE_FORMAT}. "
                "Upgrade parse-thicket, or choose another --store."
            )
        return bool(found)
