"""Linear models over string features, which the small learned layers share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from zipfile import BadZipFile
from zlib import crc32

import numpy as np

from ..errors import ModelError
from ..interruption import checkpoint
from ..settings import MODELS

Features = Sequence[str]  # None holds a line break.
_BATCH = 500  # Examples labelled at once, which bounds memory.


def feature_keys(examples: Sequence[Features]) -> np.ndarray:
    """The hash of every feature, example after example. Unlike `hash`, it is the same in every process."""
    lines = "\n".join(chain.from_iterable(examples)).encode("utf-8", "replace").split(b"\n")
    return np.fromiter(map(crc32, lines), np.uint32, sum(map(len, examples)))


@dataclass(frozen=True, eq=False)
class Linear:
    """An example's score for a label is the sum of its features' weights. Unknown features weigh nothing.

    A model without labels has one score: the log-odds of yes, or a candidate's merit among its rivals.
    """

    keys: np.ndarray  # Sorted hashes.
    weights: np.ndarray  # Whole numbers of `step`, so that a sum never depends on its batch.
    step: float
    labels: tuple[str, ...] = ()

    def scores(self, examples: Sequence[Features]) -> np.ndarray:
        """One row for each example, one column for each label. Batch the examples: a call costs 20 µs."""
        checkpoint()
        keys = feature_keys(examples)
        rows = np.searchsorted(self.keys[:-1], keys)
        weights = np.zeros((len(keys) + 1, self.weights.shape[1]), np.int8)
        np.multiply(self.weights[rows], (self.keys[rows] == keys)[:, None], out=weights[:-1])
        sizes = np.array([len(features) for features in examples], np.intp)
        sums = np.add.reduceat(weights, sizes.cumsum() - sizes, dtype=np.int32)
        return sums * (self.step * (sizes > 0))[:, None]

    def predict(self, examples: Iterable[Features]) -> list[str]:
        """The best label of each example."""
        waiting, labels = iter(examples), []
        while batch := list(islice(waiting, _BATCH)):
            labels += [self.labels[best] for best in self.scores(batch).argmax(axis=1).tolist()]
        return labels

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        labels = np.array(self.labels, str)
        np.savez_compressed(path, keys=self.keys, weights=self.weights, step=self.step, labels=labels)

    @classmethod
    def load(cls, path: Path) -> Linear:
        arrays = model_arrays(path)
        return cls(arrays["keys"], arrays["weights"], float(arrays["step"]), tuple(arrays["labels"].tolist()))


def model_arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.load(path) as arrays:
            return dict(arrays)
    except (OSError, ValueError, BadZipFile) as error:
        raise ModelError(f"The model {path} is missing or damaged. Reinstall parse-thicket.") from error


@cache
def shipped(name: str) -> Linear:
    """The model `thicket/models/NAME.npz`."""
    return Linear.load(MODELS / f"{name}.npz")
