"""An indexed corpus's vectors, in a file beside its postings, so that a search opens few analyses."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from ..analysis import Analyser
from ..analysis.bulk import batches
from ..analysis.files import create_file, explained
from ..graph import Thicket
from .corpus_index import CorpusIndex
from .vectors import VectorIndex


def vectors_path(index: Path) -> Path:
    return index.with_suffix(".npz")


def vectors_of(
    texts: Iterable[str], analyser: Analyser, progress: Callable[[int], None] | None = None
) -> VectorIndex:
    """Only the texts that the store lacks are analysed."""

    def thickets() -> Iterator[Thicket]:
        for batch in batches(texts):
            yield from analyser.analyse(batch)
            if progress:
                progress(len(batch))

    return VectorIndex.of(thickets())


def save_vectors(path: Path, index: CorpusIndex, analyser: Analyser) -> None:
    """From the stored analyses. Written in place: the archive has checksums, so half a file reads as none."""
    if read_vectors(path, index, analyser.version) is None:
        uncached = Analyser(analyser.pipeline, analyser.store.path.parent, cache_bytes=0)
        found = vectors_of(index.texts(), uncached)
        with explained(path):
            create_file(analyser.store.path.parent, path)
            np.savez(
                path,
                passages=index.identity,
                version=analyser.version,
                counts=found.counts,
                vectors=found.vectors,
            )


def remove_outdated(path: Path, index: CorpusIndex) -> None:
    """A vector tells much of its text, so none stays for a passage that has left the corpus."""
    if _arrays(path, index) is None:
        path.unlink(missing_ok=True)


def _arrays(path: Path, index: CorpusIndex) -> dict[str, np.ndarray] | None:
    try:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as archive:
            if str(archive["passages"]) == index.identity:
                return {name: archive[name] for name in ("version", "counts", "vectors")}
    except Exception:  # zipfile and numpy have a dozen kinds of error for a damaged archive.
        return None
    return None


def read_vectors(path: Path, index: CorpusIndex, version: str) -> VectorIndex | None:
    """None if the file is missing or damaged, or was written for other passages or models."""
    arrays = _arrays(path, index)
    if arrays is None or str(arrays["version"]) != version:
        return None
    vectors, counts = arrays["vectors"], arrays["counts"]
    sound = (
        vectors.dtype == np.int8
        and vectors.ndim == 2
        and len(counts) == index.size
        and counts.sum() == len(vectors)
    )
    return VectorIndex(vectors, counts) if sound else None
