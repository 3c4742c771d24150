"""What the tagger is told of a word: its place in the vocabulary, and a vector for its letters."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from ..onnx_models import by_length, run_each

LONGEST_SPELLING = 16
UNKNOWN = 1  # Its place in every Stanza vocabulary.
_MOST_KEPT = 30_000  # Words, of about 350 bytes each.


def letter_ids(forms: Sequence[str], letters: Mapping[str, int]) -> np.ndarray:
    """[word, letter], padded with 0."""
    width = min(max(map(len, forms)), LONGEST_SPELLING)
    return np.array(
        [[*map(letters.get, form[:width], repeat(UNKNOWN)), *[0] * (width - len(form))] for form in forms]
    )


class Speller:
    """A word's row does not depend on its neighbours, so it is kept for the next text."""

    def __init__(self, session: Any, letters: Mapping[str, int], words: Mapping[str, int]) -> None:
        self._session, self._letters, self._words = session, letters, words
        self._kept: dict[str, bytes] = {}

    def read(self, forms: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """For each word, its place and its vector."""
        if len(self._kept) > _MOST_KEPT:
            self._kept = {}  # Not cleared, since another thread may be reading it.
        kept = self._kept
        if new := [form for form in dict.fromkeys(forms) if form not in kept]:
            kept.update(zip(new, map(np.ndarray.tobytes, self._rows(new)), strict=True))
        rows = np.frombuffer(b"".join(map(kept.__getitem__, forms)), np.float32).reshape(len(forms), -1)
        return rows[:, 0].astype(np.int64), rows[:, 1:]

    def _rows(self, forms: Sequence[str]) -> np.ndarray:
        letters = letter_ids(forms, self._letters)
        lengths = np.count_nonzero(letters, 1).astype(np.int32)
        batches = by_length(lengths.tolist())
        inputs = (
            {"letters": letters[rows, : lengths[rows[0]]].T, "lengths": lengths[rows]} for rows in batches
        )
        vectors = np.concatenate([own for (own,) in run_each(self._session, inputs)])
        places = np.array([self._words.get(form.lower(), UNKNOWN) for form in forms], np.float32)
        return np.column_stack([places, vectors[np.concatenate(batches).argsort()]])
