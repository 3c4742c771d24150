"""The aligner's classifiers: small networks of one hidden layer, run with numpy."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...settings import MODELS
from ...syntax.linear import model_arrays

MODEL_FILE = MODELS / "alignment.npz"


class Network(NamedTuple):
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def logits(self, features: np.ndarray) -> np.ndarray:
        return np.maximum(features @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias

    def probability(self, features: np.ndarray) -> np.ndarray:
        """For a network with one output: the probability of yes."""
        return 0.5 + 0.5 * np.tanh(self.logits(features)[:, 0] / 2)

    def distribution(self, features: np.ndarray) -> np.ndarray:
        logits = self.logits(features)
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)


class Networks(NamedTuple):
    first_pass: Network  # Whether two words align, from their spelling, meaning and surroundings.
    second_pass: Network  # The same, given the first pass's view of their neighbours and rivals.
    phrases: Network  # Whether two phrases align.
    relations: Network  # How two phrases relate, whatever surrounds them.

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Networks":
        return cls(
            *(
                Network(*(arrays[f"{name}.{part}"].astype(np.float32) for part in Network._fields))
                for name in cls._fields
            )
        )

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            f"{name}.{part}": array
            for name, network in self._asdict().items()
            for part, array in network._asdict().items()
        }


@cache
def load_networks(path: Path = MODEL_FILE) -> Networks:
    return Networks.from_arrays(model_arrays(path))


def assign(probabilities: np.ndarray, threshold: float) -> list[tuple[int, int]]:
    """The one-to-one links whose probabilities most exceed the threshold in all, by the Hungarian method."""
    from scipy.optimize import linear_sum_assignment

    gains = np.maximum(probabilities - threshold, 0)
    rows, columns = linear_sum_assignment(gains, maximize=True)
    kept = gains[rows, columns] > 0
    return list(zip(rows[kept].tolist(), columns[kept].tolist(), strict=True))
