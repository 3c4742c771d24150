"""Each text is analysed once: the memory cache answers first, then the store, then the pipeline."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from ..discourse.questions.mail import asked_text
from ..graph import Thicket
from .bulk import batches, sealed_batches
from .forks import no_fork
from .haste import HastyStore
from .owners import Claim
from .seal import intact, opened, seal, text_key
from .store import Store

if TYPE_CHECKING:
    from .pipeline import Errand, Pipeline

CACHE_BYTES = 100_000_000
_STEP_CHARACTERS = 200_000  # Work is shared with other threads, and stored, in steps of this size.
_OBJECT_BYTES = 1800  # The Python objects around one thicket's data and its cache entry.
Found = dict[str, Thicket | bytes]  # By text: a thicket from the cache, or a sealed one from the store.


def _footprint(thicket: Thicket) -> int:
    data = sum(table.nbytes for table in thicket.tables) + 2 * len(thicket.lemma_lines)
    return data + sys.getsizeof(thicket.text) + _OBJECT_BYTES


class Analyser:
    """Safe with threads, forks, pickle and copies. Given a `store` folder, it keeps new analyses there.

    Without one it reads the default store, if that exists, and only `index` and `upgrade` write to it.
    """

    def __init__(
        self, pipeline: Pipeline, store: Path | str | None = None, *, cache_bytes: int = CACHE_BYTES
    ) -> None:
        self.pipeline = pipeline
        self.store = Store(store)
        self._hasty = HastyStore(self.store)
        self._keeps = store is not None
        self._cache: LRUCache[str, Thicket] = LRUCache(cache_bytes, _footprint)
        self._under_way: dict[str, threading.Event] = {}
        self._lock = threading.Lock()  # Guards the two above, and is never held during slow work.

    def __getstate__(self) -> dict[str, Any]:
        """Only the settings. Where they are loaded, the models and the default store may be other ones."""
        store = self.store.path.parent if self._keeps else None
        return {"pipeline": replace(self.pipeline), "store": store, "cache_bytes": self._cache.maxsize}

    def __setstate__(self, settings: dict[str, Any]) -> None:
        Analyser.__init__(self, **settings)

    @property
    def version(self) -> str:
        with no_fork():
            return self.pipeline.version

    def analyse(self, texts: Sequence[str], *, keep: bool = True) -> list[Thicket]:
        """A thicket for each text. With `keep=False`, as for questions, nothing is written to disk."""
        thickets = self.stream(texts, self.look_up(texts), keep=keep)
        with no_fork():
            return list(thickets)

    @no_fork()
    def look_up(self, texts: Sequence[str]) -> Found:
        """What the cache and the store have."""
        found = self._cached(texts)
        if others := [text for text in dict.fromkeys(texts) if text not in found]:
            found.update(self._hasty.read(others, self.version))
        return found

    def stream(
        self, texts: Sequence[str], found: Found, *, keep: bool = True, meanwhile: Errand | None = None
    ) -> Iterator[Thicket]:
        """As `analyse`, after `look_up`. A stored thicket is decoded as it is taken, under `no_fork`."""

        def complete(texts: Iterable[str]) -> None:
            while wanted := [text for text in dict.fromkeys(texts) if text not in found]:
                others = []
                for batch in batches(wanted, _STEP_CHARACTERS):
                    others += self._analyse_unclaimed(batch, found, keep, meanwhile)
                for finished in others:
                    finished.wait()

        def thicket_of(text: str) -> Thicket:
            while (thicket := self._opened(text, found)) is None:
                complete([text])
            # A copy shares the arrays. The views that a caller builds on it then do not swell the cache.
            return replace(thicket)

        complete(texts)
        if keep and self._hasty.behind:
            with no_fork():
                self._hasty.write([], self.version)
        return map(thicket_of, texts)

    @no_fork()
    def questions(self, texts: Sequence[str], meanwhile: Errand | None = None) -> list[Thicket]:
        """Thickets without the words of signatures and quoted replies. The store plays no part."""
        asked = list(map(asked_text, texts))
        if self.pipeline.prompts_questions:
            thickets = self.pipeline.analyse(asked, questions=True, meanwhile=meanwhile)
        else:
            thickets = list(self.stream(asked, self._cached(asked), keep=False, meanwhile=meanwhile))
        return [replace(thicket, text=text) for thicket, text in zip(thickets, texts, strict=True)]

    @no_fork()
    def missing(self, texts: Sequence[str]) -> list[str]:
        """The distinct texts that `analyse` would have to compute. The others are cached on the way."""
        found = self.look_up(texts)
        return [text for text in dict.fromkeys(texts) if self._opened(text, found) is None]

    def index(
        self,
        texts: Iterable[str],
        *,
        owner: str | None = None,
        executor: Executor | None = None,
        workers: int | None = None,
        progress: Callable[[int], None] | None = None,
        removed: Callable[[int], None] | None = None,
    ) -> int:
        """Store an analysis of every text, and return how many were new. An interrupted run resumes.

        An `owner` holds exactly these texts: after a complete run, what it held before and nobody else needs
        is erased, and `removed` gets the count. With no owner, the texts are only added.
        `executor` and `workers` are those of `analyse_stream`. `progress` gets each step's count of texts.
        """
        claim = Claim(self.store, owner)

        def claimed() -> Iterator[list[str]]:
            for batch in batches(texts):
                claim.add(batch)  # First, so that no other run removes what we are about to find stored.
                yield batch

        count = self._fill(claimed(), executor, workers, progress)
        erased = claim.settle()
        if removed:
            removed(erased)
        return count

    def prepare(self, texts: Iterable[str], *, progress: Callable[[int], None] | None = None) -> int:
        """As `index`, for the candidates of coming queries. Nobody holds them, as if a query kept them."""
        return self._fill(batches(texts), None, None, progress)

    def upgrade(
        self,
        *,
        executor: Executor | None = None,
        workers: int | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> int:
        """Replace the store's analyses from other model versions, using the texts that it keeps."""
        count = self._fill(batches(self.store.stale_texts(self.version)), executor, workers, progress)
        self.store.drop_stale(self.version)
        return count

    def export(self, thicket: Thicket) -> bytes:
        """Bytes to keep elsewhere, such as in a Solr field, with a hash of the text and the version."""
        return seal(thicket, self.version)

    @no_fork()
    def adopt(self, text: str, blob: bytes) -> Thicket | None:
        """Cache and return what `export` wrote; None if it is damaged, stale or another text's."""
        thicket = opened(blob, text) if intact(blob, text_key(text), self.version) else None
        if thicket is not None:
            self._remember([replace(thicket)])
        return thicket

    def _fill(
        self,
        jobs: Iterator[list[str]],
        executor: Executor | None,
        workers: int | None,
        progress: Callable[[int], None] | None,
    ) -> int:
        advance = progress or (lambda steps: None)
        unwritten: set[str] = set()

        def unstored() -> Iterator[str]:
            for batch in jobs:
                fresh = [text for text in dict.fromkeys(batch) if text not in unwritten]
                stored = self.store.read(fresh, self.version)
                fresh = [text for text in fresh if text not in stored]
                unwritten.update(fresh)
                advance(len(batch) - len(fresh))
                yield from fresh

        count = 0
        with closing(sealed_batches(self.pipeline, unstored(), executor, workers)) as results:
            for analyses in results:
                self.store.write(analyses, self.version)
                unwritten.difference_update(text for text, _ in analyses)
                count += len(analyses)
                advance(len(analyses))
        return count

    def _cached(self, texts: Sequence[str]) -> Found:
        with self._lock:
            return {text: self._cache[text] for text in texts if text in self._cache}

    def _opened(self, text: str, found: Found) -> Thicket | None:
        """A stored analysis is decoded in its place, or dropped if it is damaged."""
        known = found.pop(text, None)
        thicket = opened(known, text) if isinstance(known, bytes) else known
        if thicket is not None:
            found[text] = thicket
            if thicket is not known:
                self._remember([thicket])
        return thicket

    @no_fork()
    def _analyse_unclaimed(
        self, texts: list[str], found: Found, keep: bool, meanwhile: Errand | None
    ) -> list[threading.Event]:
        """Add to `found` the texts that no other thread is analysing, and return the signals of the rest."""
        finished = threading.Event()
        with self._lock:
            found.update({text: self._cache[text] for text in texts if text in self._cache})
            claims = {text: self._under_way.setdefault(text, finished) for text in texts if text not in found}
        mine = [text for text, claim in claims.items() if claim is finished]
        try:
            thickets = self.pipeline.analyse(mine, meanwhile=meanwhile) if mine else []
            self._remember(thickets)
        finally:
            with self._lock:
                for text in mine:
                    del self._under_way[text]
            finished.set()
        found.update(zip(mine, thickets, strict=True))
        if thickets and keep and self._keeps:
            self._hasty.write([(thicket.text, self.export(thicket)) for thicket in thickets], self.version)
        return [claim for claim in claims.values() if claim is not finished]

    def _remember(self, thickets: Iterable[Thicket]) -> None:
        with self._lock:
            for thicket in thickets:
                with suppress(ValueError):  # Larger than the whole cache.
                    self._cache[thicket.text] = thicket
