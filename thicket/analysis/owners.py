"""Who needs each stored text, and the removal of the texts that nobody needs."""

import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..errors import InputError
from .schema import MIGRATED, UNNAMED
from .seal import text_key
from .store import Store


class Census(NamedTuple):
    """Numbers of texts."""

    owners: dict[str, int]
    unowned: int  # Indexed with no owner, or migrated, and held by no named owner.


class Claim:
    """One run's statement of what an owner holds. Until `settle`, it only adds, so a run may break off."""

    def __init__(self, store: Store, owner: str | None) -> None:
        if owner is not None and not (isinstance(owner, str) and owner.strip() and owner.isprintable()):
            raise InputError(f"The owner is {owner!r}. Give a printable name, or None.")
        self._store = store
        self._named = owner is not None
        self._owner, self._run = UNNAMED, 0
        if self._named:
            with store.writing() as database:
                database.execute("INSERT OR IGNORE INTO owners (name) VALUES (?)", (owner,))
                database.execute("UPDATE owners SET runs = runs + 1 WHERE name = ?", (owner,))
                query = "SELECT id, runs FROM owners WHERE name = ?"
                self._owner, self._run = database.execute(query, (owner,)).fetchone()

    def add(self, texts: Iterable[str]) -> None:
        keys = [(text_key(text),) for text in texts]
        with self._store.writing() as database:
            database.executemany(
                f"""INSERT INTO holdings VALUES (?, {self._owner}, {self._run})
                ON CONFLICT (key, owner) DO UPDATE SET run = excluded.run WHERE run < excluded.run""",
                keys,
            )
            database.executemany(f"DELETE FROM holdings WHERE key = ? AND owner = {MIGRATED}", keys)

    def settle(self) -> int:
        """Give up what this run did not add. Returns the number of texts that so left the store."""
        if not self._named:
            return 0
        given_up = f"owner = {self._owner} AND run < {self._run}"
        with self._store.writing() as database:
            database.execute(f"CREATE TEMP TABLE released AS SELECT key FROM holdings WHERE {given_up}")
            database.execute(f"DELETE FROM holdings WHERE {given_up}")
            removed = _remove_unheld(database, "key IN released")
        if removed:
            self._store.compact()
        return removed


def census(store: Store) -> Census:
    if not store.exists():
        return Census({}, 0)
    with store.writing() as database:
        counts = dict(database.execute("SELECT owner, count(*) FROM holdings GROUP BY owner"))
        named = database.execute("SELECT name, id FROM owners WHERE name NOTNULL ORDER BY name").fetchall()
        (unowned,) = database.execute(
            f"SELECT count(*) FROM (SELECT 1 FROM holdings GROUP BY key HAVING max(owner) <= {MIGRATED})"
        ).fetchone()
    return Census({name: counts.get(owner, 0) for name, owner in named}, unowned)


def remove_unneeded(store: Store, forget: Collection[str] = (), *, unowned: bool = False) -> int:
    """Remove every text that has no holder, once the owners in `forget` are gone. Returns their number."""
    if not store.exists():
        return 0
    with store.writing() as database:
        database.executemany("DELETE FROM owners WHERE name = ?", [(name,) for name in forget])
        staying = "SELECT id FROM owners" + (" WHERE name NOTNULL" if unowned else "")
        database.execute(f"DELETE FROM holdings WHERE owner NOT IN ({staying})")
        removed = _remove_unheld(database, "TRUE")
    store.compact()  # Always, which also finishes a removal that was killed.
    return removed


def _remove_unheld(database: sqlite3.Connection, among: str) -> int:
    rows = f"FROM analyses WHERE {among} AND NOT EXISTS (SELECT 1 FROM holdings WHERE key = analyses.key)"
    (count,) = database.execute(f"SELECT count(DISTINCT key) {rows}").fetchone()
    database.execute(f"DELETE {rows}")
    return count
