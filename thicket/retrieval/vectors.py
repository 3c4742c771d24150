"""Exact search by the vectors that thickets already hold. A passage is as near as its nearest part."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..compiled import compiled
from ..graph import Thicket
from ..graph.vectors import unit_length

_LEVELS = 8191  # Of a query's numbers. With 127 for a part's, sums of 2,000 products still fit 32 bits.
_FEW = 10  # The mean of a tiny corpus says more of its topics than of its style, so it is shrunk by this.


@compiled
def _products(vectors: np.ndarray, query: np.ndarray) -> np.ndarray:
    """In integers, so that no result depends on the processor."""
    products = np.empty(len(vectors), np.int32)
    for row in range(len(vectors)):
        total = np.int32(0)
        for d in range(len(query)):
            total = np.int32(total + np.int32(vectors[row, d]) * np.int32(query[d]))
        products[row] = total
    return products


def _dot(vectors: np.ndarray, query: np.ndarray) -> np.ndarray:
    step = np.abs(query).max(initial=1e-9) / _LEVELS
    return step * _products(vectors, np.round(query / step).astype(np.int16))


@compiled
def _lengths_and_sum(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's length, and the sum of the rows' directions."""
    lengths, total = np.empty(len(vectors)), np.zeros(vectors.shape[1])
    for row in range(len(vectors)):
        squares = np.int32(0)
        for d in range(len(total)):
            squares = np.int32(squares + np.int32(vectors[row, d]) * np.int32(vectors[row, d]))
        lengths[row] = np.sqrt(max(int(squares), 1))
        scale = 1 / lengths[row]
        for d in range(len(total)):
            total[d] += vectors[row, d] * scale
    return lengths, total


def part_vectors(thicket: Thicket) -> np.ndarray:
    """[part, number]. A text with no words has no rows."""
    return thicket.tables.part_vectors.reshape(len(thicket.tables.parts), -1 if len(thicket) else 0)


@dataclass(frozen=True, eq=False)
class VectorIndex:
    """In memory, and safe from several threads."""

    vectors: np.ndarray  # [part, number], of int8.
    counts: np.ndarray  # Each passage's number of parts.

    @classmethod
    def of(cls, thickets: Iterable[Thicket]) -> "VectorIndex":
        return cls.joined(map(part_vectors, thickets))

    @classmethod
    def joined(cls, passages: Iterable[np.ndarray]) -> "VectorIndex":
        data, counts, width = bytearray(), [], 0
        for rows in passages:
            data += rows.tobytes()
            counts.append(len(rows))
            width = width or rows.shape[1]
        return cls(np.frombuffer(data, np.int8).reshape(sum(counts), width), np.array(counts, np.int64))

    @cached_property
    def starts(self) -> np.ndarray:
        """Each passage's first row."""
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def _centred(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The mean direction, each row's length, and its direction's distance from the mean."""
        lengths, total = _lengths_and_sum(self.vectors)
        mean = total / (len(self.vectors) + _FEW)
        squares = 1 - 2 * _dot(self.vectors, mean) / lengths + (mean * mean).sum()
        return mean, lengths, np.sqrt(squares.clip(min=1e-9))

    def cosines(self, question: Thicket) -> np.ndarray:
        """For each passage, or -inf for one with no words.

        Vectors are centred on the corpus's mean, so that what all its passages share counts for nothing.
        """
        best = np.full(len(self.counts), -np.inf)
        if len(question) and len(self.vectors):
            mean, lengths, distances = self._centred
            own = unit_length(unit_length(question.tables.vector.astype(float)) - mean)
            parts = (_dot(self.vectors, own) / lengths - (own * mean).sum()) / distances
            best[self.counts > 0] = np.maximum.reduceat(parts, self.starts[self.counts > 0])
        return best
