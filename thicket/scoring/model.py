"""The score: the logistic function of a match's contributions and of the two texts' vectors.

A passage scores as its best part does.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..graph import Thicket
from ..matching import Match, Measure, Query, make_query, match_parts
from .features import BASELINE, FEATURES, GATE_OF, MEASURE_OF, Measured, measured
from .salience import TUNED, salience_features, word_weights
from .weights import Weights


def sigmoid(logits: np.ndarray | float) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def scores_of(features: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """From 0 to 1. A passage with no words has no features at all, and scores 0."""
    # Not a matrix product, whose rounding would depend on the number of rows.
    return sigmoid((features * coefficients).sum(1)) * features.any(1)


def best_parts(parts: Measured, coefficients: np.ndarray) -> np.ndarray:
    """The row of the best part of each passage that has any. Of equals, the first."""
    counts, logits = parts.counts[parts.counts > 0], (parts.features * coefficients).sum(1)
    return np.lexsort((-logits, np.repeat(np.arange(len(counts)), counts)))[np.cumsum(counts) - counts]


@dataclass(frozen=True, eq=False)
class Scored:
    """One passage's score, and all that it was made of."""

    score: float
    match: Match | None  # None if the passage has no words.
    logits: dict[str, float]  # By share. They add up to the logit of the score.
    query: Query

    @property
    def slope(self) -> float:
        """What turns a contribution into its share of the score: all share the change from the baseline."""
        start = float(sigmoid(self.logits[BASELINE]))
        total = sum(self.logits.values()) - self.logits[BASELINE]
        return (self.score - start) / total if abs(total) > 1e-9 else start * (1 - start)

    @property
    def shares(self) -> dict[str, float]:
        """They add up to the score."""
        baseline = float(sigmoid(self.logits[BASELINE])) if self.match else 0.0
        return {name: self.slope * logit for name, logit in self.logits.items()} | {BASELINE: baseline}


@dataclass(frozen=True, eq=False)
class Model:
    """One question under one set of weights. It and its passages must have the weights' encoder."""

    question: Thicket
    weights: Weights

    @cached_property
    def query(self) -> Query:
        question, weights = self.question, self.weights
        features = salience_features(question, weights.idf)
        return make_query(
            question,
            word_weights(question, features, weights.topic),
            word_weights(question, features, weights.condition),
            similar=weights.similar,
            tuned=word_weights(question, features, TUNED),
            status=weights.status,
            compatibility=weights.compatibility,
        )

    def features(self, passages: Iterable[Thicket], threads: int = 1) -> np.ndarray:
        """A row for each passage: that of its best part, or zeros."""
        parts = measured(self.query, self.question, passages, threads)
        rows = np.zeros((len(parts.counts), len(FEATURES)))
        rows[parts.counts > 0] = parts.features[best_parts(parts, self.weights.coefficients)]
        return rows

    def scores(self, passages: Iterable[Thicket], threads: int = 1) -> np.ndarray:
        return scores_of(self.features(passages, threads), self.weights.coefficients)

    def scored(self, passage: Thicket) -> Scored:
        parts, coefficients = measured(self.query, self.question, [passage]), self.weights.coefficients
        logits: dict[str, float] = defaultdict(float)
        if not len(passage):
            return Scored(0.0, None, {feature.share: 0.0 for feature in FEATURES.values()}, self.query)
        (best,) = best_parts(parts, coefficients).tolist()
        row = parts.features[best]
        for feature, logit in zip(FEATURES.values(), (row * coefficients).tolist(), strict=True):
            logits[feature.share] += logit
        prices = np.bincount(MEASURE_OF, coefficients * parts.gates[best, GATE_OF])[: len(Measure)]
        (match,) = match_parts(self.query, self.question, passage, [best])
        return Scored(
            float(scores_of(row[None], coefficients)[0]), match.priced(prices), dict(logits), self.query
        )
