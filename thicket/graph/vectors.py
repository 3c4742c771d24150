"""How a thicket keeps vectors: four bits for each number of a word's, and eight for a text's.

A word has two. Its sense says what it is about. Its condition says how it stands in its text: who does it,
whether it is denied, whether it is the source or the goal. A user's own encoder makes no condition.
"""

import numpy as np

SENSE, CONDITION = 64, 32  # The numbers in each.
SENSE_BYTES = SENSE // 2
CODE_BYTES = SENSE_BYTES + CONDITION // 2
CONDITION_LEVELS = 7  # On either side of 0.
# The best step of 16 even levels for normal numbers is 0.335 standard deviations (Max 1960).
_LEVELS_A_UNIT = SENSE**0.5 / 0.335


def unit_length(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)


def as_int8(vectors: np.ndarray) -> np.ndarray:
    """Only the direction is kept."""
    return np.round(127 * vectors / np.abs(vectors).max(-1, keepdims=True).clip(min=1e-9)).astype(np.int8)


def as_codes(vectors: np.ndarray) -> np.ndarray:
    """From a row for each word: its sense, then perhaps its condition."""
    sense = np.floor(unit_length(vectors[:, :SENSE]) * _LEVELS_A_UNIT + 8).clip(0, 15).astype(np.uint8)
    condition = vectors[:, SENSE:] if vectors.shape[1] > SENSE else np.zeros((len(vectors), CONDITION))
    return np.hstack([_paired(sense), condition_codes(condition)])


def condition_codes(conditions: np.ndarray) -> np.ndarray:
    """From numbers between -1 and 1, in two's complement."""
    return _paired((conditions * CONDITION_LEVELS).round().astype(np.int8).view(np.uint8) & 15)


def _paired(levels: np.ndarray) -> np.ndarray:
    """A vector's first half goes in the low halves of its bytes."""
    low, high = np.hsplit(levels, 2)
    return low | high << 4
