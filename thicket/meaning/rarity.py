"""How rare a word is in general text: inverse document frequency, scaled to [0, 1]."""

from __future__ import annotations

import base64
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..graph import Thicket
from ..settings import MODELS

RARITY_FILE = MODELS / "rarity.txt"
_ROW = np.dtype([("key", "<u4"), ("level", "u1")])


@dataclass(frozen=True, eq=False)
class Rarity:
    """Sorted stem keys, each with a level from 0 to 255. A stem that is not listed is as rare as can be."""

    keys: np.ndarray
    levels: np.ndarray

    @classmethod
    def from_thickets(cls, thickets: Iterable[Thicket]) -> Rarity:
        counts: Counter[int] = Counter()
        total = 0
        for thicket in thickets:
            counts.update(set(thicket.tables.terms["key"].tolist()))
            total += 1
        keys = sorted(key for key, count in counts.items() if count > 1)
        levels = 255 * np.log((total + 1) / np.array([counts[key] for key in keys])) / np.log(total + 1)
        return cls(np.array(keys, np.uint32), levels.round().astype(np.uint8))

    @classmethod
    def from_text(cls, text: str) -> Rarity:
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
        """The rarity of each word."""
        return self.of_keys(thicket.tables.terms["key"])[thicket.tables.words["term"]]


@cache
def default_rarity() -> Rarity:
    return Rarity.from_text(RARITY_FILE.read_text(encoding="ascii"))
