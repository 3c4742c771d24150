"""Fitting the ranker's coefficients to judged lists: pairwise logistic loss, bounded signs, then calibration."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from thicket.ranking.catalogue import EVIDENCE
from thicket.ranking.weights import Weights

Group = tuple[np.ndarray, Sequence[int] | np.ndarray]  # One question's evidence and grades.
SIGNS = np.repeat([kind.sign for kind in EVIDENCE.values()], 2)
_BASELINE = slice(0, 2)


class Preferences(NamedTuple):
    """Pairs of rows, the first judged better. Each question's pairs together weigh what the question does."""

    better: np.ndarray
    worse: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, grades: Sequence[Sequence[int] | np.ndarray], importance: np.ndarray) -> "Preferences":
        parts, first = [], 0
        for judged, weight in zip(grades, importance, strict=True):
            gains = np.subtract.outer(*[np.maximum(judged, 0)] * 2)
            better, worse = np.nonzero(gains > 0)
            parts.append(
                (first + better, first + worse, weight * gains[better, worse] / gains[better, worse].sum())
            )
            first += len(judged)
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def loss(self, logits: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss, and its gradient by each row's logit."""
        margins = logits[self.better] - logits[self.worse]
        pull = self.weights * expit(-margins)
        gradient = np.bincount(self.worse, pull, len(logits)) - np.bincount(self.better, pull, len(logits))
        return float(self.weights @ np.logaddexp(0, -margins)), gradient


def fit_coefficients(
    evidence: np.ndarray,
    preferences: Preferences,
    prior: np.ndarray,
    strength: float,
    signs: np.ndarray = SIGNS,
) -> np.ndarray:
    def objective(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = preferences.loss(evidence @ coefficients)
        shift = coefficients - prior
        return loss + strength * shift @ shift / 2, gradient @ evidence + strength * shift

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    return minimize(objective, prior, jac=True, method="L-BFGS-B", bounds=bounds).x


def calibrated(
    coefficients: np.ndarray, evidence: np.ndarray, relevant: np.ndarray, importance: np.ndarray
) -> np.ndarray:
    """Platt scaling. It sets the baseline and one positive scale, so no order changes."""
    columns = np.column_stack([evidence[:, _BASELINE], evidence @ coefficients])
    start = np.array([0.0, 0.0, 1.0])

    def objective(x: np.ndarray) -> tuple[float, np.ndarray]:
        logits = columns @ x
        loss = importance @ (np.logaddexp(0, logits) - relevant * logits)
        anchor = 1e-4 * importance.sum() * (x - start)  # Keeps separable judgments from a scale without end.
        return loss + anchor @ (x - start) / 2, (importance * (expit(logits) - relevant)) @ columns + anchor

    bounds = [(None, None), (None, None), (0.1, None)]
    *baseline, scale = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    scaled = coefficients * scale
    scaled[_BASELINE] += baseline
    return scaled


def fit(groups: Sequence[Group], prior: Weights, strength: float) -> Weights:
    """Weights for these judgments. Each question counts 1, against `strength` times half the squared change."""
    grades = [grades for _, grades in groups]
    evidence = np.concatenate([evidence for evidence, _ in groups])
    preferences = Preferences.of(grades, np.ones(len(groups)))
    coefficients = fit_coefficients(evidence, preferences, prior.coefficients, strength)
    relevant = np.concatenate(grades) > 0
    return replace(prior, coefficients=calibrated(coefficients, evidence, relevant, np.ones(len(evidence))))
