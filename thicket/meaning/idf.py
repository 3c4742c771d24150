"""Inverse document frequency (IDF) in general text, scaled to [0, 1]."""

from __future__ import annotations

import base64
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..graph import Thicket
from ..settings import MODELS

IDF_FILE = MODELS / "idf.txt"
_ROW = np.dtype([("key", "<u4"), ("level", "u1")])
_WINDOW = 60  # Words. Counting windows, not texts, makes long and short texts comparable.


@dataclass(frozen=True, eq=False)
class Idf:
    """Sorted stem keys, each with a level from 0 to 255. A stem that is not listed is as rare as can be."""

    keys: np.ndarray
    levels: np.ndarray

    @classmethod
    def from_thickets(cls, thickets: Iterable[Thicket]) -> Idf:
        return cls.from_sources([(thicket.keys.tolist() for thicket in thickets)])

    @classmethod
    def from_sources(cls, sources: Iterable[Iterable[list[int]]]) -> Idf:
        """Each source is a collection of texts as stem keys, and counts by the square root of its size."""
        shares: defaultdict[int, float] = defaultdict(float)
        seen: Counter[int] = Counter()
        total, total_weight = 0.0, 0.0
        for texts in sources:
            counts: Counter[int] = Counter()
            windows = 1.0
            for keys in texts:
                windows += len(keys) / _WINDOW
                for start in range(0, len(keys), _WINDOW):
                    counts.update(set(keys[start : start + _WINDOW]))
            for key, count in counts.items():
                shares[key] += count / windows**0.5
            seen.update(counts)
            total, total_weight = total + windows, total_weight + windows**0.5
        keys = sorted(key for key, count in seen.items() if count > 1)
        levels = np.log(total_weight / np.array([shares[key] for key in keys])) / np.log(total + 1)
        return cls(np.array(keys, np.uint32), (255 * levels.clip(0, 1)).astype(np.uint8))

    @classmethod
    def from_text(cls, text: str) -> Idf:
        rows = np.frombuffer(base64.b64decode(text, validate=True), _ROW)
        return cls(rows["key"].copy(), rows["level"].copy())

    def to_text(self) -> str:
        return base64.b64encode(np.rec.fromarrays([self.keys, self.levels], dtype=_ROW).tobytes()).decode()

    def of_keys(self, keys: np.ndarray) -> np.ndarray:
        if not len(self.keys):
            return np.ones(len(keys))
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.levels[places] / 255, 1.0)

    def of(self, thicket: Thicket) -> np.ndarray:
        """The IDF of each word."""
        return self.of_keys(thicket.tables.terms["key"])[thicket.tables.words["term"]]


@cache
def default_idf() -> Idf:
    return Idf.from_text(IDF_FILE.read_text(encoding="ascii"))
