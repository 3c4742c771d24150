"""Fitting the ranker's coefficients to judged lists: a softmax loss, bounded signs, then calibration."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from thicket.scoring.features import CONFLICTS, FEATURES
from thicket.scoring.weights import Weights

Group = tuple[np.ndarray, Sequence[int] | np.ndarray]  # One question's features and grades.
Bounds = Sequence[tuple[float | None, float | None]]

# Whatever a fit makes of them, a conflict that is shown costs something, and the subgraph earns something.
_LEAST = {name: 0.1 for name, f in FEATURES.items() if f.share == CONFLICTS and not f.gate} | {
    "subgraph": 0.2
}
BOUNDS: Bounds = [
    (_LEAST.get(name, 0) if feature.sign > 0 else None, -_LEAST.get(name, 0) if feature.sign < 0 else None)
    for name, feature in FEATURES.items()
]
_BASELINE = slice(0, 2)  # The features that are the same for all of a question's candidates.


class Lists(NamedTuple):
    """The candidates of many questions as one column."""

    starts: np.ndarray
    question_of: np.ndarray
    gains: np.ndarray  # A question's gains add up to its importance.
    lowest: np.ndarray  # Whether a candidate has the lowest grade of its list.
    relevant: np.ndarray
    importance: np.ndarray  # A question's importance, spread over its candidates.

    @classmethod
    def of(cls, grades: Sequence[Sequence[int] | np.ndarray], importance: np.ndarray) -> "Lists":
        sizes = np.array([len(judged) for judged in grades])
        starts, question_of = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
        joined = np.concatenate(grades).clip(min=0)
        above = joined - np.minimum.reduceat(joined, starts)[question_of]
        gains = above * (importance / np.bincount(question_of, above).clip(min=1))[question_of]
        return cls(starts, question_of, gains, above == 0, joined > 0, (importance / sizes)[question_of])

    def _summed(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)[self.question_of]

    def loss(self, logits: np.ndarray) -> tuple[float, np.ndarray]:
        """Each better candidate competes with all the lowest ones. Also returns the gradient by logit."""
        shifted = (logits - np.maximum.reduceat(logits, self.starts)[self.question_of]).clip(min=-200)
        odds = np.exp(shifted)
        rivals = self._summed(odds * self.lowest)
        pull = self.gains / (odds + rivals)
        return float(self.gains @ (np.log(odds + rivals) - shifted)), self.lowest * odds * self._summed(
            pull
        ) - pull * rivals


def fit_coefficients(
    features: np.ndarray,
    lists: Lists,
    prior: np.ndarray,
    penalty: np.ndarray | float,
    bounds: Bounds = BOUNDS,
) -> np.ndarray:
    def objective(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = lists.loss(features @ coefficients)
        shift = coefficients - prior
        return loss + (penalty * shift) @ shift / 2, gradient @ features + penalty * shift

    return minimize(objective, prior, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-8}).x


def calibrated(coefficients: np.ndarray, features: np.ndarray, lists: Lists) -> np.ndarray:
    """Platt scaling. It sets the baseline and one positive scale, so no order changes."""
    columns = np.column_stack([features[:, _BASELINE], features @ coefficients])
    start, importance = np.array([0.0, 0.0, 1.0]), lists.importance / lists.importance.sum()

    def objective(x: np.ndarray) -> tuple[float, np.ndarray]:
        logits = columns @ x
        loss = importance @ (np.logaddexp(0, logits) - lists.relevant * logits)
        anchor = 1e-4 * (x - start)  # Keeps separable judgments from a scale without end.
        return loss + anchor @ (x - start) / 2, (
            importance * (expit(logits) - lists.relevant)
        ) @ columns + anchor

    bounds = [(None, None), (None, None), (0.1, None)]
    *baseline, scale = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    scaled = coefficients * scale
    scaled[_BASELINE] += baseline
    return scaled


def fit(groups: Sequence[Group], prior: Weights, strength: float) -> Weights:
    """Each question counts 1, against `strength` times half the squared change from the prior."""
    groups = [group for group in groups if len(group[1])]
    features = np.concatenate([features for features, _ in groups])
    lists = Lists.of([grades for _, grades in groups], np.ones(len(groups)))
    coefficients = fit_coefficients(features, lists, prior.coefficients, strength)
    return replace(prior, coefficients=calibrated(coefficients, features, lists))
