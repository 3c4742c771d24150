"""Bring a store into line with its corpora, and erase what nothing needs."""

import logging
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..analysis import Analyser
from ..analysis.bulk import batches
from ..analysis.files import CORPORA, StoreAccessError, collection_file, explained
from ..analysis.owners import Claim, census, remove_unneeded
from ..analysis.schema import corpus_owner
from ..analysis.store import Store
from ..errors import InputError
from ..readers.folders import IR_DATASETS
from .corpus import Corpus
from .corpus_index import built_index, current_index, index_path, indexed_corpus, remove_abandoned
from .vector_file import remove_outdated, save_vectors, vectors_path

log = logging.getLogger(__name__)


class Holder(NamedTuple):
    """An owner, as its user knows it."""

    name: str  # A corpus's path, or else the owner's own name.
    owner: str
    texts: int
    index_file: Path | None = None
    corpus: Corpus | None = None

    @property
    def gone(self) -> bool:
        """Only if we can see that: a folder that we may not enter could still hold the corpus."""
        if self.corpus is None or self.corpus.source.startswith(IR_DATASETS):
            return False
        try:
            os.stat(self.corpus.source)
        except OSError as error:
            return isinstance(error, FileNotFoundError | NotADirectoryError)
        return False

    @property
    def untraceable(self) -> bool:
        """A corpus whose index does not say where it is."""
        return self.owner.startswith(f"{CORPORA}/") and self.corpus is None


class Holders(NamedTuple):
    named: list[Holder]
    unowned: int  # Texts that only `prune(unowned=True)` erases.


def holders(store: Store) -> Holders:
    indexes = {corpus_owner(path): path for path in store.path.parent.glob(f"{CORPORA}/*.sqlite")}
    counted, named = census(store), []
    for owner, texts in (dict.fromkeys(indexes, 0) | counted.owners).items():
        corpus = indexed_corpus(indexes[owner]) if owner in indexes else None
        named.append(Holder(corpus.source if corpus else owner, owner, texts, indexes.get(owner), corpus))
    return Holders(sorted(named, key=lambda holder: holder.name), counted.unowned)


def prune(store: Store, forget: Collection[str] = (), *, unowned: bool = False) -> tuple[int, list[Holder]]:
    """Returns the number of texts erased, and the holders that were dropped."""
    known = holders(store).named
    dropped = [holder for holder in known if holder.gone or (unowned and holder.untraceable)]
    for name in forget:
        named = [holder for holder in known if holder.name in (name, Corpus(name).resolved.source)]
        if not named:
            raise InputError(
                f"Nothing in the store is held by {name!r}. 'thicket prune --list' has the names."
            )
        dropped += [holder for holder in named if holder not in dropped]
    erased = 0
    for holder in known:
        # A published data set does not change, and reading it could start a download.
        if holder.corpus and holder not in dropped and not holder.corpus.source.startswith(IR_DATASETS):
            erased += _reread(holder.corpus, store)
    with explained(store.path):
        remove_abandoned(store.path.parent / CORPORA)
        for holder in dropped:
            collection_file(store.path.parent, holder.owner).unlink(missing_ok=True)
            if holder.index_file:
                vectors_path(holder.index_file).unlink(missing_ok=True)
                holder.index_file.unlink()
    return erased + remove_unneeded(store, [holder.owner for holder in dropped], unowned=unowned), dropped


def renew_vectors(analyser: Analyser) -> None:
    """After an upgrade, for each corpus whose index is current. The others need indexing anyway."""
    for holder in holders(analyser.store).named:
        if holder.corpus and holder.index_file and not holder.gone:
            with suppress(InputError, StoreAccessError):
                if index := current_index(holder.corpus, analyser.store.path.parent):
                    save_vectors(vectors_path(holder.index_file), index, analyser)


def _reread(corpus: Corpus, store: Store) -> int:
    """Renew a corpus's index and holdings, with no analysis. Its last `index` may have broken off midway."""
    folder = store.path.parent
    try:
        with built_index(corpus, folder) as index:
            claim = Claim(store, corpus_owner(index_path(corpus, folder)))
            for batch in batches(index.texts()):
                claim.add(batch)
            remove_outdated(vectors_path(index_path(corpus, folder)), index)
            return claim.settle()
    except (InputError, OSError) as error:
        log.warning(
            "Kept the texts of %s, which cannot be read; --forget erases them. %s", corpus.source, error
        )
        return 0
