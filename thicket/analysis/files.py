"""A store's folder and files: where they are, who may read them, and what their failures say."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_path

from ..errors import InputError, StoreError

ANALYSES = "analyses.sqlite"
CORPORA = "corpora"
_DISK_FAULTS = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
)
_CHECK_THE_DISK = "Check its disk space and permissions, or choose another --store."


class StoreAccessError(StoreError):
    """The file is damaged, locked, full or read-only. A query can go on without it; indexing cannot."""


class StoreLockedError(StoreAccessError):
    """Another writer has the file, so a later try may succeed."""


def store_folder(folder: Path | str | None = None) -> Path:
    """The given folder, or the default store's."""
    path = user_data_path("parse-thicket") if folder is None else Path(folder).expanduser()
    if os.path.isfile(path):  # Unlike Path.is_file, it does not fail on a home that we may not enter.
        raise InputError(f"The store {path} is a file. Give a folder.")
    return path.absolute()


def collection_file(folder: Path, owner: str) -> Path:
    """Where the store keeps what belongs to one Solr collection alone."""
    return folder / "collections" / f"{sha256(owner.encode()).hexdigest()[:32]}.sqlite"


def create_file(folder: Path, path: Path) -> None:
    """Create `path` in the store `folder`, unless it exists.

    A store holds the user's texts, so a new one is private. One that its user has shared stays shared: its
    files get the permissions of its analyses, as SQLite's journal does.
    """
    folder.mkdir(0o700, parents=True, exist_ok=True)
    analyses = folder / ANALYSES
    mode = analyses.stat().st_mode & 0o666 if analyses.exists() else 0o600
    path.parent.mkdir(mode | (mode & 0o444) >> 2, exist_ok=True)
    with suppress(FileExistsError):  # Opening an existing file here would release SQLite's locks on it.
        path.touch(mode, exist_ok=False)


def open_unchanging(path: Path) -> sqlite3.Connection:
    """For a file that is only ever replaced whole, and so needs no locks."""
    return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)


def is_locked(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn a failure of SQLite or of the disk into one line with a way out."""
    try:
        yield
    except OSError as error:
        raise StoreAccessError(f"Cannot use {path}: {error.strerror}. {_CHECK_THE_DISK}") from error
    except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite's message can quote a damaged schema.
        if is_locked(error):
            cause = "it is locked. Try again when its other writer has finished."
            raise StoreLockedError(f"Cannot use {path}: {cause}") from error
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DISK_FAULTS:
            cause = f"{error}. {_CHECK_THE_DISK}"
        else:
            cause = "it is damaged. Delete the file and index again."
        raise StoreAccessError(f"Cannot use {path}: {cause}") from error
