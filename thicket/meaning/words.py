"""What a lemma is matched by: its stem, and a static vector made of word pieces."""

import threading
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import Stemmer

from ..errors import ModelError
from ..graph.thicket import Term

DIMENSIONS = 128  # The vectors are trained so that a prefix is a smaller model.
_SCALE = 256
_MOST_PIECES = 8  # Longer "words" are addresses and formulas, whose vectors say little.
_stemmer, _stemming = Stemmer.Stemmer("english", 0), threading.Lock()


def _wordllama_file(name: str) -> str:
    # Importing the package would configure logging and try to download.
    spec = find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise ModelError("The word vectors are missing. Run: pip install wordllama")
    return str(Path(spec.origin).parent / name)


@cache
def piece_vectors() -> np.ndarray:
    """One int16 row for each word piece. Integer sums are exact, so no score depends on their order."""
    from safetensors.numpy import load_file

    (table,) = load_file(_wordllama_file("weights/l2_supercat_256.safetensors")).values()
    return (table[:, :DIMENSIONS].astype(np.float32) * _SCALE).astype(np.int16)


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(_wordllama_file("tokenizers/l2_supercat_tokenizer_config.json"))


def stem(word: str) -> str:
    with _stemming:
        return _stemmer.stemWord(word)


def stem_key(word: str) -> int:
    return zlib.crc32(stem(word).encode())


@lru_cache(maxsize=100_000)
def term(lemma: str) -> Term:
    pieces = _tokenizer().encode(lemma[:64], add_special_tokens=False).ids
    return Term(stem_key(lemma), tuple(pieces[:_MOST_PIECES]))


def vector_lengths(counts: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """The length of each term's vector, given how many of `pieces` each term has."""
    running = np.cumsum(piece_vectors()[np.concatenate([[0], pieces])], axis=0)
    ends = np.cumsum(counts, dtype=np.int64)
    return np.sqrt(((running[ends] - running[ends - counts]) ** 2).sum(1)) / _SCALE


def word_vectors(lemmas: Sequence[str]) -> np.ndarray:
    """One row of unit length for each lemma."""
    vectors = np.zeros((len(lemmas), DIMENSIONS), np.float32)
    for row, lemma in enumerate(lemmas):
        vectors[row] = _unit_vector(lemma)
    return vectors


@lru_cache(maxsize=30_000)
def _unit_vector(lemma: str) -> np.ndarray:
    vector = piece_vectors()[list(term(lemma).pieces)].sum(0, dtype=np.float32)
    return vector / max(float(np.linalg.norm(vector)), 1.0)
