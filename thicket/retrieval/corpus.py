"""A user's corpus: where it is, how to read it, and whether it has changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import file_digest, sha256
from pathlib import Path

from ..readers import Document, corpus_files, read_corpus
from ..readers.folders import IR_DATASETS
from ..readers.reading import OnRead


@dataclass(frozen=True)
class Corpus:
    source: str
    id_column: str | None = None
    text_columns: tuple[str, ...] = ()

    def documents(self, *, unique: bool = True, on_read: OnRead = None) -> Iterator[Document]:
        return read_corpus(
            self.source,
            id_column=self.id_column,
            text_columns=self.text_columns,
            unique=unique,
            on_read=on_read,
        )

    @property
    def rereadable(self) -> bool:
        """False for a pipe."""
        path = Path(self.source)
        return self.source.startswith(IR_DATASETS) or path.is_file() or path.is_dir()

    @property
    def resolved(self) -> "Corpus":
        """The same from any working directory."""
        if self.source.startswith(IR_DATASETS):
            return self
        return replace(self, source=str(Path(self.source).resolve()))

    @property
    def name(self) -> str:
        """Differs for another place, and for other columns."""
        return _hash((self.resolved.source, self.id_column, self.text_columns))

    def stamp(self) -> str:
        """Changes with every write to the corpus's files, and reads none of them."""
        states = [(str(path), path.stat()) for path in self._files()]
        return _hash([(path, s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for path, s in states])

    def checksum(self) -> str:
        """Changes only with the contents, and so tells a copied or touched file from an edited one."""
        digests = []
        for path in self._files():
            with path.open("rb") as stream:
                digests.append((str(path), file_digest(stream, "sha256").hexdigest()))
        return _hash(digests)

    def _files(self) -> list[Path]:
        return corpus_files(Path(self.source).resolve())


def _hash(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:32]
