"""The first stage on disk: a corpus's postings and passages, of which a search reads only what it needs."""

import json
import logging
import os
import sqlite3
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import astuple
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.files import (
    CORPORA,
    StoreAccessError,
    create_file,
    explained,
    is_locked,
    open_unchanging,
    store_folder,
)
from ..analysis.store import Store
from ..errors import InputError
from ..graph.binary import utf8
from ..limits import PASSAGE_CHARACTERS
from ..readers import Document, Reading
from ..readers.files import shown
from .bm25 import POSTING, Bm25, FirstStage, invert
from .corpus import Corpus

log = logging.getLogger(__name__)

INDEX_FORMAT = 2  # Raise it when the tables, `bm25_tokens` or the readers' output change.
_SEGMENT = 4000  # Passages inverted at once, which bounds the memory of a build.
# Terms are looked up by bucket. Each bucket has a checksum, so a lost row shows as well as a changed one.
_BUCKETS = 1 << 14
# No journal: the file gets its real name only when it is complete. The lock shows that its build is alive.
_SCHEMA = f"""
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = OFF;
    PRAGMA user_version = {INDEX_FORMAT};
    CREATE TABLE corpus (summary BLOB, crc INTEGER);
    CREATE TABLE source (corpus TEXT);
    CREATE TABLE passages (position INTEGER PRIMARY KEY, id BLOB UNIQUE, text BLOB, crc INTEGER);
    CREATE TABLE postings (bucket INTEGER, term BLOB, rows BLOB);
"""


class Unindexed(FirstStage):
    """What a `CorpusIndex` offers, from memory."""

    def __init__(self, documents: list[Document]) -> None:
        self._documents = documents
        super().__init__(self.texts())

    def document(self, position: int) -> Document:
        return self._documents[position]

    def texts(self) -> Iterator[str]:
        return (document.text for document in self._documents)


class CorpusIndex(Bm25):
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        summary, crc = self._row("SELECT summary, crc FROM corpus")
        _verify(crc, _crc(summary))
        self.stamp, self.checksum, self.size, self.tokens, self._sums, self.oversized, self.read = json.loads(
            summary
        )

    def postings(self, term: str) -> np.ndarray:
        wanted = term.encode()
        bucket = _crc(wanted) % _BUCKETS
        found = self._database.execute(
            "SELECT term, rows FROM postings WHERE bucket = ?", (bucket,)
        ).fetchall()
        _verify(self._sums[bucket], sum(_crc(*row) for row in found))
        return np.frombuffer(b"".join(rows for name, rows in found if name == wanted), POSTING)

    def document(self, position: int) -> Document:
        query = "SELECT id, text, crc FROM passages WHERE position = ?"
        identifier, text, crc = self._row(query, position)
        _verify(crc, _crc(identifier, text, start=position))
        return Document(identifier.decode(errors="surrogatepass"), text.decode(errors="surrogatepass"))

    def texts(self) -> Iterator[str]:
        return (self.document(position).text for position in range(self.size))

    @property
    def identity(self) -> str:
        """Differs for other passages."""
        return f"{INDEX_FORMAT} {self.checksum} {self.size} {self.tokens}"

    def _row(self, query: str, *values: object) -> Any:
        if row := self._database.execute(query, values).fetchone():
            return row
        raise sqlite3.DatabaseError("a row is missing")


def open_corpus(corpus: Corpus, store: Path | None = None) -> CorpusIndex | Unindexed:
    """The corpus's index if that is current, and otherwise its files."""
    path = index_path(corpus, store)
    if not (corpus.rereadable and os.path.exists(path)):
        return _from_files(corpus)
    try:
        index = current_index(corpus, store)
    except StoreAccessError:
        return read_anew(corpus)
    if index is None:
        return read_anew(corpus, "has changed since it was indexed, or was indexed by another release")
    log.info("From the index: %s", index.read)
    _report(index.oversized, corpus)
    return index


def current_index(corpus: Corpus, store: Path | None) -> CorpusIndex | None:
    """None if the corpus has changed since, or another release indexed it."""
    path = index_path(corpus, store)
    with explained(path), ExitStack() as stack:
        database = stack.enter_context(closing(open_unchanging(path)))
        if database.execute("PRAGMA user_version").fetchone() != (INDEX_FORMAT,):
            return None
        index = CorpusIndex(database)
        if index.stamp != corpus.stamp() and index.checksum != corpus.checksum():
            return None
        weakref.finalize(index, stack.pop_all().close)
        return index


def read_anew(corpus: Corpus, cause: str = "has an index that cannot be read") -> Unindexed:
    log.warning("%s %s, so it is read anew. Run 'thicket index' on it again.", corpus.source, cause)
    return _from_files(corpus)


def _from_files(corpus: Corpus) -> Unindexed:
    oversized: list[str] = []
    documents = list(_within_limit(corpus.documents(), oversized))
    _report(oversized, corpus)
    return Unindexed(documents)


@contextmanager
def built_index(
    corpus: Corpus, store: Path | None = None, progress: Callable[[int], None] = lambda steps: None
) -> Iterator[CorpusIndex]:
    """Read the corpus once, and replace its index. That of a pipe lasts only until the block ends."""
    path = index_path(corpus, store)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    # Taken first, so that an edit during the build shows as a change.
    state = corpus.stamp(), corpus.checksum()
    readings: list[Reading] = []
    documents = corpus.documents(unique=False, on_read=readings.append)
    first = next(documents)  # A wrong path or column fails here, before anything is created.
    oversized: list[str] = []
    try:
        with explained(path):
            Store(store).migrate()  # While the old index still shows what this corpus held.
            remove_abandoned(path.parent)
            create_file(store_folder(store), partial)
            with closing(sqlite3.connect(partial)) as database:
                database.executescript(_SCHEMA)
                database.execute("INSERT INTO source VALUES (?)", (json.dumps(astuple(corpus.resolved)),))
                texts = _insert_passages(
                    database, _within_limit(chain([first], documents), oversized), corpus
                )
                summary = json.dumps(
                    [*state, *_insert_postings(database, texts, progress), oversized, str(readings[0])]
                ).encode()
                database.execute("INSERT INTO corpus VALUES (?, ?)", (summary, _crc(summary)))
                database.commit()
                finished = open_unchanging(partial.replace(path) if corpus.rereadable else partial)
        _report(oversized, corpus)
        with closing(finished):
            yield CorpusIndex(finished)
    finally:
        with suppress(OSError):
            partial.unlink()


def index_path(corpus: Corpus, store: Path | None) -> Path:
    return store_folder(store) / CORPORA / f"{corpus.name}.sqlite"


def indexed_corpus(path: Path) -> Corpus | None:
    """The corpus of an index file. Format 1 did not record it, and a damaged file may not say."""
    with suppress(sqlite3.Error, ValueError, TypeError), closing(open_unchanging(path)) as database:
        source, id_column, text_columns = json.loads(
            *database.execute("SELECT corpus FROM source").fetchone()
        )
        corpus = Corpus(source, id_column, tuple(text_columns))
        return corpus if corpus.name == path.stem else None
    return None


def remove_abandoned(folder: Path) -> None:
    """What a killed build left. A running one holds a lock from its first byte on."""
    for path in folder.glob("*.partial"):
        with suppress(FileNotFoundError):
            if path.stat().st_size and not _being_built(path):
                path.unlink()


def _being_built(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=0)) as database:
            database.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        return is_locked(error)
    return False


def _within_limit(documents: Iterable[Document], oversized: list[str]) -> Iterator[Document]:
    """Adds the ids of the others to `oversized`."""
    for document in documents:
        if len(document.text) > PASSAGE_CHARACTERS:
            oversized.append(document.id)
        else:
            yield document


def _report(oversized: list[str], corpus: Corpus) -> None:
    if oversized:
        log.warning(
            f"{corpus.source}: left out {len(oversized):,} of over {PASSAGE_CHARACTERS:,} characters, "
            f"such as passage {shown(oversized[0])}. Split them into shorter passages."
        )


def _insert_passages(
    database: sqlite3.Connection, documents: Iterator[Document], corpus: Corpus
) -> Iterator[str]:
    """Yields each new passage's text. The table finds repeated ids, so that memory need not hold them."""
    position = 0
    for document in documents:
        identifier, text = map(utf8, document)
        row = position, identifier, text, _crc(identifier, text, start=position)
        if database.execute("INSERT OR IGNORE INTO passages VALUES (?, ?, ?, ?)", row).rowcount:
            position += 1
            yield document.text
        elif database.execute("SELECT text FROM passages WHERE id = ?", (identifier,)).fetchone() != (text,):
            raise InputError(f"{corpus.source}: the id {shown(document.id)} has two texts. Make ids unique.")


def _insert_postings(
    database: sqlite3.Connection, texts: Iterator[str], progress: Callable[[int], None]
) -> tuple[int, int, list[int]]:
    """Returns the numbers of passages and tokens, and the buckets' checksums."""
    size, tokens, sums = 0, 0, [0] * _BUCKETS
    while segment := list(islice(texts, _SEGMENT)):
        postings, count = invert(segment, size)
        for term, rows in postings.items():
            name, blob = term.encode(), rows.tobytes()
            bucket = _crc(name) % _BUCKETS
            sums[bucket] += _crc(name, blob)
            database.execute("INSERT INTO postings VALUES (?, ?, ?)", (bucket, name, blob))
        size, tokens = size + len(segment), tokens + count
        progress(len(segment))
    database.execute("CREATE INDEX buckets ON postings (bucket)")
    return size, tokens, sums


def _crc(*cells: object, start: int = 0) -> int:
    for cell in cells:
        if not isinstance(cell, bytes):
            raise sqlite3.DatabaseError("a cell is missing")
        start = zlib.crc32(cell, start)
    return start


def _verify(written: object, computed: int) -> None:
    if written != computed:
        raise sqlite3.DatabaseError("a checksum differs")
