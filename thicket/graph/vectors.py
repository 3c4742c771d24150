"""How a thicket keeps vectors: four bits for each number of a word's, and eight for a text's.

A word has two. Its sense says what it is about. Its condition says how it stands in its text: who does it,
whether it is denied, whether it is the source or the goal. Only the shipped encoder makes a condition.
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
    """From a row for each word: its sense, then perhaps its condition, whose numbers lie from -1 to 1.

    Each vector's first half is in the low halves of its bytes. A condition is in two's complement.
    """
    sense = np.floor(unit_length(vectors[:, :SENSE]) * _LEVELS_A_UNIT + 8).clip(0, 15).astype(np.uint8)
    condition = np.zeros((len(vectors), CONDITION), np.int8)
    condition[:, : vectors.shape[1] - SENSE] = (vectors[:, SENSE:] * CONDITION_LEVELS).round()
    halves = np.hsplit(sense, 2), np.hsplit(condition.view(np.uint8) & 15, 2)
    return np.hstack([low | high << 4 for low, high in halves])
