"""Where the indexer keeps what it makes: the local store, or a companion collection."""

from base64 import b64encode
from collections.abc import Collection, Iterator, Mapping
from typing import Protocol

from thicket.analysis import Analyser
from thicket.analysis.owners import Claim
from thicket.graph import Thicket
from thicket.retrieval.vectors import part_vectors

from ..client import Solr
from ..collection_file import CollectionFile
from ..companion import Companion, digest, vector_field
from ..contexts import part_values
from ..documents import Document
from ..queries import one_of
from . import creation
from .source import PAGE, pages


class Destination(Protocol):
    """A whole pass calls these in this order. One over the latest changes only writes and publishes."""

    place: str  # For messages.

    def begin(self) -> None: ...

    def current(self, texts: Mapping[str, str]) -> set[str]:
        """The keys whose entries are of these texts and models."""

    def write(self, thickets: Mapping[str, Thicket]) -> None: ...

    def publish(self) -> None:
        """Let sidecars see what was written."""

    def held(self) -> Iterator[set[str]]:
        """A page at a time. Entries may be dropped meanwhile."""

    def drop(self, keys: Collection[str]) -> None: ...

    def erase(self, dropped: int) -> int:
        """Leave no byte of what was dropped or replaced. Returns how many count as dropped."""

    def mark(self, as_of: float) -> None:
        """Note that nothing that the collection showed at that time is missing."""


class LocalStore:
    """The collection's URL owns its analyses."""

    def __init__(self, solr: Solr, source: str, analyser: Analyser) -> None:
        self._analyser = analyser
        self._store = analyser.store
        self._owner = f"{solr.url}/{source}"
        self._file = CollectionFile(self._store.path.parent, self._owner)
        self.place = str(self._store.path.parent)

    def begin(self) -> None:
        self._claim = Claim(self._store, self._owner)
        self._file.create()

    def current(self, texts: Mapping[str, str]) -> set[str]:
        self._claim.add(texts.values())  # First, so that no other run removes what we find stored.
        version, digests = self._analyser.version, self._file.digests(texts.keys())
        stored = self._store.read(list(texts.values()), version)
        return {
            key for key, text in texts.items() if text in stored and digests.get(key) == digest(version, text)
        }

    def write(self, thickets: Mapping[str, Thicket]) -> None:
        version = self._analyser.version
        self._store.write([(each.text, self._analyser.export(each)) for each in thickets.values()], version)
        self._file.write((key, digest(version, each.text), each) for key, each in thickets.items())

    def publish(self) -> None:
        """Every write is seen at once."""

    def held(self) -> Iterator[set[str]]:
        last = ""
        while page := self._file.keys_after(last, PAGE):
            last = page[-1]
            yield set(page)

    def drop(self, keys: Collection[str]) -> None:
        self._file.drop(keys)

    def erase(self, dropped: int) -> int:
        """The store counts texts, so a replaced one counts too."""
        return self._claim.settle()

    def mark(self, as_of: float) -> None:
        self._file.mark(as_of)


class CompanionCollection:
    """A passage has one entry, and one more with only a vector for each part after its first."""

    def __init__(self, solr: Solr, source: str, analyser: Analyser, name: str) -> None:
        self._solr = solr
        self._source = source
        self._analyser = analyser
        self._companion = Companion(solr, name)
        self._own = ("fq", one_of("source", [source]))
        self.place = f"the companion {name}"

    def begin(self) -> None:
        name = self._companion.name
        found = creation.exists(self._solr, name)
        # This also makes a model that fails stop us before anything is created.
        size = len(self._analyser.pipeline.analyse(["How long is a vector?"])[0].tables.vector)
        if not found:
            creation.create(self._solr, name, self._source)
        creation.add_vector_field(self._solr, name, size)
        self.publish()  # What a killed run wrote need not be written again.

    def current(self, texts: Mapping[str, str]) -> set[str]:
        ids = one_of("id", [self._id(key) for key in texts])
        found, version = self._companion.entries(ids, "key,digest", len(texts)), self._analyser.version
        return {entry["key"] for entry in found if entry["digest"] == digest(version, texts[entry["key"]])}

    def write(self, thickets: Mapping[str, Thicket]) -> None:
        entries = [entry for key, thicket in thickets.items() for entry in self._entries(key, thicket)]
        self._delete(self._ids(thickets.keys()) - {entry["id"] for entry in entries})
        self._update(entries)

    def publish(self) -> None:
        self._update({"commit": {}})  # It also starts a new log, so that the next commit drops this one.

    def held(self) -> Iterator[set[str]]:
        for page in pages(self._companion.search, [("q", "*:*"), self._own, ("fl", "key")], "id"):
            yield {entry["key"] for entry in page}

    def drop(self, keys: Collection[str]) -> None:
        self._delete(self._ids(keys))

    def erase(self, dropped: int) -> int:
        # Lucene only marks a replaced or deleted entry. Done always, which also finishes a killed run.
        self._update({"commit": {"expungeDeletes": True}})
        self.publish()
        return dropped

    def mark(self, as_of: float) -> None:
        mark = {"id": digest(self._source), "complete": self._source, "as_of": int(1000 * as_of)}
        self._update({"add": {"doc": mark}, "commit": {"softCommit": True}})

    def _entries(self, key: str, thicket: Thicket) -> list[Document]:
        """The one with the digest comes last, so that an interrupted write is made again."""
        # A vector of zeros has no cosine, and Solr refuses it.
        vectors = [{vector_field(len(row)): row.tolist()} for row in part_vectors(thicket) if row.any()]
        first, *later = vectors or [{}]
        named = {"source": self._source, "key": key}
        whole = {
            "digest": digest(self._analyser.version, thicket.text),
            "analysis": b64encode(self._analyser.export(thicket)).decode(),
            **part_values(thicket),
        }
        parts = [{"id": f"{self._id(key)}.{n}", **named, **vector} for n, vector in enumerate(later, 1)]
        return [*parts, {"id": self._id(key), **named, **whole, **first}]

    def _ids(self, keys: Collection[str]) -> set[str]:
        query = [("q", one_of("key", keys)), self._own, ("fl", "id")]
        return {entry["id"] for page in pages(self._companion.search, query, "id") for entry in page}

    def _id(self, key: str) -> str:
        return digest(self._source, key)

    def _delete(self, ids: Collection[str]) -> None:
        if ids:
            self._update({"delete": list(ids)})

    def _update(self, body: object) -> None:
        self._solr.write(f"{self._companion.name}/update", body)
