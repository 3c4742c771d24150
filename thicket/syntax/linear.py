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

from ..compiled import compiled
from ..errors import ModelError
from ..interruption import checkpoint
from ..settings import MODELS

Features = Sequence[str]  # None holds a line break.
_BATCH = 500  # Examples labelled at once, which bounds memory.
_LINE_BREAK = ord("\n")
_CRC_STEPS = np.array([crc32(bytes([byte])) for byte in range(256)], np.int64)


def feature_keys(examples: Sequence[Features]) -> np.ndarray:
    """The CRC-32 of every feature, example after example. Unlike `hash`, it is the same in every process."""
    lines = "\n".join(chain(*examples, [""])).encode("utf-8", "replace")
    return _line_checksums(np.frombuffer(lines, np.uint8), sum(map(len, examples)), _CRC_STEPS)


@compiled
def _line_checksums(lines: np.ndarray, count: int, steps: np.ndarray) -> np.ndarray:
    """A call of zlib for each line would take several times as long, and hold the interpreter lock."""
    checksums, line, checksum = np.zeros(count, np.uint32), 0, 0
    for place in range(len(lines)):
        if lines[place] != _LINE_BREAK:
            checksum = steps[checksum & 255 ^ lines[place]] ^ checksum >> 8
        elif line < count:
            checksums[line], line, checksum = checksum, line + 1, 0
    return checksums


@compiled
def _sums(keys: np.ndarray, sizes: np.ndarray, known: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each example, the sum of the weights of those of its keys that are known."""
    sums, start = np.zeros((len(sizes), weights.shape[1]), np.int32), 0
    for example in range(len(sizes)):
        for key in keys[start : start + sizes[example]]:
            row, left = 0, len(known)
            while left > 1:  # Bisection, with no branch to mispredict.
                half = left >> 1
                row, left = row + half * (known[row + half] <= key), left - half
            for label in range(weights.shape[1] if known[row] == key else 0):
                sums[example, label] += weights[row, label]
        start += sizes[example]
    return sums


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
        """One row for each example, one column for each label."""
        checkpoint()
        sizes = np.array(list(map(len, examples)), np.int64)
        return _sums(feature_keys(examples), sizes, self.keys, self.weights) * self.step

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
