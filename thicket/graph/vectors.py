"""How a thicket keeps vectors: four bits for each number of a word's, and eight for a text's."""

import numpy as np

DIMENSIONS = 96  # Of a word's vector.
CODE_BYTES = DIMENSIONS // 2
# The best step of 16 even levels for normal numbers is 0.335 standard deviations (Max 1960).
_LEVELS_A_UNIT = DIMENSIONS**0.5 / 0.335


def unit_length(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)


def as_int8(vectors: np.ndarray) -> np.ndarray:
    """Only the direction is kept."""
    return np.round(127 * vectors / np.abs(vectors).max(-1, keepdims=True).clip(min=1e-9)).astype(np.int8)


def as_codes(vectors: np.ndarray) -> np.ndarray:
    """The directions of [word, `DIMENSIONS`]. Low halves of bytes hold the first half of a vector."""
    levels = np.floor(unit_length(vectors) * _LEVELS_A_UNIT + 8).clip(0, 15).astype(np.uint8)
    return levels[:, :CODE_BYTES] | levels[:, CODE_BYTES:] << 4
