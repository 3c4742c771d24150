"""The store's tables, and the way to them from each earlier format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from ..errors import StoreError
from .files import CORPORA, open_unchanging
from .seal import text_key

STORE_FORMAT = 2
# Two owners that no user names. The first holds what was indexed with no owner. The second holds what
# format 1 kept without saying for whom, and gives up each text to the first owner that claims it.
UNNAMED, MIGRATED = 1, 2

# The text comes last, where a read never reaches.
_ANALYSES = "CREATE TABLE analyses (key BLOB, version TEXT, thicket BLOB, text BLOB, UNIQUE (key, version))"
_OWNERS = (
    "CREATE TABLE owners (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, runs INTEGER DEFAULT 0)",
    f"INSERT INTO owners (id) VALUES ({UNNAMED}), ({MIGRATED})",
    "CREATE TABLE holdings (key BLOB, owner INTEGER, run INTEGER, PRIMARY KEY (key, owner)) WITHOUT ROWID",
)


def corpus_owner(index: Path) -> str:
    """The owner of the texts of the corpus that has this index file."""
    return f"{CORPORA}/{index.stem}"


def store_format(database: sqlite3.Connection, path: Path) -> int:
    """0 for a file with no tables yet."""
    (found,) = database.execute("PRAGMA user_version").fetchone()
    if found > STORE_FORMAT:
        raise StoreError(
            f"{path} has store format {found}, and this release reads format {STORE_FORMAT}. "
            "Upgrade parse-thicket, or choose another --store."
        )
    return found


def make_current(database: sqlite3.Connection, path: Path) -> None:
    """Create the tables, or migrate them, in one transaction."""
    if store_format(database, path) == STORE_FORMAT:
        return
    database.execute("PRAGMA page_size = 2048")  # Smaller pages are slower to read; larger ones waste room.
    with database:
        database.execute("BEGIN IMMEDIATE")
        found = store_format(database, path)  # Another writer may have been first.
        if found < 1:
            database.execute(_ANALYSES)
        if found < 2:
            for statement in _OWNERS:
                database.execute(statement)
            _find_owners(database, path.parent)
        database.execute(f"PRAGMA user_version = {STORE_FORMAT}")


def _find_owners(database: sqlite3.Connection, folder: Path) -> None:
    """Format 1 recorded no owners, but a corpus's index shows what that corpus holds."""
    for index in sorted(folder.glob(f"{CORPORA}/*.sqlite")):
        owner = database.execute("INSERT INTO owners (name) VALUES (?)", (corpus_owner(index),)).lastrowid
        database.executemany(
            "INSERT OR IGNORE INTO holdings VALUES (?, ?, 0)", ((key, owner) for key in _keys(index))
        )
    database.execute(f"""
        INSERT OR IGNORE INTO holdings
        SELECT key, {MIGRATED}, 0 FROM analyses WHERE key NOT IN (SELECT key FROM holdings)
    """)


def _keys(index: Path) -> Iterator[bytes]:
    """What a damaged index no longer shows is kept all the same, as migrated."""
    with suppress(sqlite3.Error, UnicodeDecodeError), closing(open_unchanging(index)) as database:
        for (text,) in database.execute("SELECT text FROM passages WHERE typeof(text) = 'blob'"):
            yield text_key(text.decode(errors="surrogatepass"))
