"""Paired comparisons over questions: a bootstrap interval, a randomization test and Holm's correction.

The p-value comes from flipping the signs of the differences at random. Unlike the bootstrap's own, it stays
honest on a handful of questions: three wins out of three give 0.25, not 0.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtrit

Groups = Sequence[Hashable] | None

RESAMPLES = 10_000
_DRAWS_AT_ONCE = 1_000_000  # Bounds the memory, however many questions there are.


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float  # The ends of the 95% interval.
    high: float
    p: float  # Two-sided.


def paired_bootstrap(
    differences: ArrayLike, groups: Groups = None, *, seed: int = 0, resamples: int = RESAMPLES
) -> Difference:
    """`differences` has one value a question. Questions with one label in `groups` are drawn together."""
    return stratified_bootstrap([(differences, groups)], seed=seed, resamples=resamples)


def stratified_bootstrap(
    sets: Sequence[tuple[ArrayLike, Groups]], *, seed: int = 0, resamples: int = RESAMPLES
) -> Difference:
    """The mean of several sets' means, with each set resampled by itself."""
    return bootstraps([([differences], groups) for differences, groups in sets], seed, resamples)[0]


def bootstraps(
    sets: Sequence[tuple[Sequence[ArrayLike], Groups]], seed: int = 0, resamples: int = RESAMPLES
) -> list[Difference]:
    """For several series over the same questions. They share the draws, which are most of the work."""
    generator, series = np.random.default_rng(seed), len(sets[0][0])
    means, resampled, flipped = np.zeros(series), np.zeros((resamples, series)), np.zeros((resamples, series))
    units = 0
    for differences, groups in sets:
        sums, sizes = _group_totals(np.asarray(differences, float), groups)
        units += (count := len(sizes))
        questions, rows = sizes.sum(), max(1, _DRAWS_AT_ONCE // count)
        means += sums.sum(axis=0) / questions
        for start in range(0, resamples, rows):
            # A draw from twice the range gives a group and, from its half, a fair sign for that place.
            draws = generator.integers(2 * count, size=(min(rows, resamples - start), count))
            places = draws - count * (draws >= count) + count * np.arange(len(draws))[:, None]
            times = np.bincount(places.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)
            resampled[start : start + rows] += times @ sums / (times @ sizes)[:, None]
            flipped[start : start + rows] += (2 * ((draws < count) @ sums) - sums.sum(axis=0)) / questions
    tail = _tail(units, max(1, units - len(sets)))
    lows, highs = np.quantile(resampled / len(sets), [tail, 1 - tail], axis=0)
    as_extreme = (np.abs(flipped) >= np.abs(means) - 1e-12).sum(axis=0)
    figures = np.array([means / len(sets), lows, highs, (as_extreme + 1) / (resamples + 1)])
    return [Difference(*each) for each in figures.T.tolist()]


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values corrected for the number of comparisons, in the order given."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()


def _tail(units: int, freedom: int) -> float:
    """The share to cut from each end. Cutting 2.5% is too narrow on few questions.

    This is the expanded percentile interval, which widens as Student's t does.
    """
    return float(ndtr(stdtrit(freedom, 0.025) * np.sqrt(units / freedom)))


def _group_totals(differences: np.ndarray, groups: Groups) -> tuple[np.ndarray, np.ndarray]:
    """From [series, question] to [group, series], and each group's size."""
    if not differences.size:
        raise ValueError("There are no differences to resample.")
    if groups is None:
        return differences.T, np.ones(differences.shape[1])
    numbers: dict[Hashable, int] = {}
    members = [numbers.setdefault(group, len(numbers)) for group in groups]
    return np.array([np.bincount(members, each) for each in differences]).T, np.bincount(members).astype(
        float
    )
