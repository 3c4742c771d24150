"""What a lemma is matched by: its stem, and a static vector made of word pieces."""

from __future__ import annotations

import gzip
import threading
import zlib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np
import Stemmer

from ..settings import MODELS

if TYPE_CHECKING:
    from tokenizers import Tokenizer

DIMENSIONS = 96  # Of a static vector. The last ones vary most.
TOKENIZER_FILE = MODELS / "tokenizer.json.gz"
VECTORS_FILE = MODELS / "static_vectors.npz"
CONDITIONS_FILE = MODELS / "static_conditions.onnx"
_MOST_PIECES = 8  # Longer "words" are addresses and formulas, whose vectors say little.
_WORD_START = "Ġ"  # How the tokenizer's vocabulary spells a leading space.
_stemmer, _stemming = Stemmer.Stemmer("english", 0), threading.Lock()


@lru_cache(maxsize=30_000)
def stem(word: str) -> str:
    with _stemming:
        return _stemmer.stemWord(word)


def stem_key(word: str) -> int:
    return zlib.crc32(stem(word).encode())


@cache
def tokenizer() -> Tokenizer:
    """The shipped encoder's tokenizer, without padding or truncation. It is shared: do not reconfigure it."""
    from tokenizers import Tokenizer

    return Tokenizer.from_buffer(gzip.decompress(TOKENIZER_FILE.read_bytes()))


def word_pieces(lemma: str) -> list[int]:
    """The rows of the table that make up a lemma, in any case."""
    lemma = lemma[:64].strip().lower()
    if not lemma:
        return []
    # Lemmas are in lower case, but the vocabulary has many names whole only as "Paris" or "IBM".
    for spelling in (lemma, lemma.capitalize(), lemma.upper()):
        if (piece := tokenizer().token_to_id(_WORD_START + spelling)) is not None and lemma.isascii():
            return [piece]
    return tokenizer().encode(" " + lemma, add_special_tokens=False).ids[:_MOST_PIECES]


def static_vectors(lemmas: Sequence[str]) -> np.ndarray:
    """One row for each lemma. A word that matters has a long one, so their sum stands for the text."""
    return _stacked(map(_vector, lemmas))


def word_vectors(lemmas: Sequence[str]) -> np.ndarray:
    """One row of unit length for each lemma, or of zeros for an empty one."""
    return _stacked(map(_direction, lemmas))


@lru_cache(maxsize=30_000)
def word_vector(lemma: str) -> np.ndarray:
    """Read-only."""
    return np.frombuffer(_direction(lemma), np.float32)


def _stacked(rows: Iterable[bytes]) -> np.ndarray:
    """Joining bytes is several times faster than stacking arrays."""
    return np.frombuffer(bytearray().join(rows), np.float32).reshape(-1, DIMENSIONS)


@lru_cache(maxsize=30_000)
def _direction(lemma: str) -> bytes:
    vector = np.frombuffer(_vector(lemma), np.float32)
    return (vector / max(np.sqrt((vector * vector).sum()), 1e-9)).tobytes()


@cache
def _table() -> tuple[np.ndarray, np.ndarray]:
    """An int8 row for each word piece, and what to multiply it by."""
    with np.load(VECTORS_FILE) as stored:
        return stored["rows"], stored["scales"].astype(np.float32)[:, None]


@lru_cache(maxsize=30_000)
def _vector(lemma: str) -> bytes:
    (rows, scales), pieces = _table(), word_pieces(lemma)
    return (rows.take(pieces, 0) * scales.take(pieces, 0)).sum(0).tobytes()
