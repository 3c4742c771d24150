"""Grades from clicks, corrected for position.

In the position-based model, a passage is clicked if it is looked at and is relevant, and the chance of a look
(the propensity) depends on the position alone. Clicks are divided by it: inverse propensity weighting, after
Joachims, Swaminathan and Schnabel, "Unbiased Learning-to-Rank with Biased Feedback", 2017.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from thicket.readers import Qrels
from thicket.readers.clicks import Clicks

LOOKS = 100  # A grade is the clicks in so many looks.
USUAL_EXPONENT = 1.0  # Position k is looked at once in k times.
OTHER_EXPONENTS = (0.5, 2.0)  # Tried too, where the log cannot tell.
_USUAL_SPREAD = 0.5  # Our own choice of how far a site's exponent may be from that.
_MEASURED_WITHIN = 0.2  # A standard error below which the log, and not the usual value, has set the exponent.
_LEAST_PROPENSITY = 0.02  # Or one stray click far down would outweigh all the others.


class PositionBias(NamedTuple):
    """Position k is looked at with the chance k ** -exponent."""

    exponent: float
    error: float | None = None  # Its standard error. None if the user gave it.

    @property
    def assumed(self) -> bool:
        return self.error is not None and self.error >= _MEASURED_WITHIN

    def propensity(self, position: int) -> float:
        return max(position**-self.exponent, _LEAST_PROPENSITY)

    def __str__(self) -> str:
        lead = f"Clicks are corrected for position: rank k is seen with the chance 1/k^{self.exponent:.2f}"
        if self.error is None:
            return f"{lead}, as --position-bias says."
        if not self.assumed:
            return f"{lead}, measured to ±{1.96 * self.error:.2f} on passages shown at several ranks."
        return (
            f"{lead}. That is mostly assumed, since few passages were shown at several ranks for one "
            "question."
        )


def position_bias(log: Mapping[str, Clicks]) -> PositionBias:
    """From the passages that one question showed at several positions, where only the position differs.

    Whatever its relevance, such a passage's clicks fall on the positions in proportion to the looks there.
    This is the likeliest exponent for how they fell, starting from the usual one.
    """
    rows = []
    for question, clicks in log.items():
        positions = defaultdict(list)
        for place in clicks.shown:
            positions[place[0]].append(place)
        for passage, places in positions.items():
            if len(places) > 1 and any(clicks.clicked[place] for place in places):
                rows += [((question, passage), p[1], clicks.shown[p], clicks.clicked[p]) for p in places]
    numbers: dict[tuple[str, str], int] = {}
    pair = np.array([numbers.setdefault(row[0], len(numbers)) for row in rows], int)
    position, shown, clicked = np.array([row[1:] for row in rows], float).reshape(-1, 3).T
    depth, totals = np.log(position), np.bincount(pair, clicked)

    def expected(values: np.ndarray, exponent: float) -> np.ndarray:
        looks = shown * position**-exponent
        return np.bincount(pair, looks * values) / np.bincount(pair, looks)

    def slope(exponent: float) -> float:
        pull = (exponent - USUAL_EXPONENT) / _USUAL_SPREAD**2
        return totals @ expected(depth, exponent) - clicked @ depth - pull

    lowest, highest = 0.0, 5.0
    exponent = (
        lowest if slope(lowest) <= 0 else highest if slope(highest) >= 0 else brentq(slope, lowest, highest)
    )
    information = totals @ (expected(depth**2, exponent) - expected(depth, exponent) ** 2)
    return PositionBias(float(exponent), float(information + _USUAL_SPREAD**-2) ** -0.5)


def click_grades(log: Mapping[str, Clicks], bias: PositionBias) -> Qrels:
    """Each shown passage's clicks in a hundred looks. On few searches that can be over a hundred."""
    qrels = {}
    for question, clicks in log.items():
        looks: dict[str, float] = defaultdict(float)
        clicked: Counter[str] = Counter()
        for (passage, position), impressions in clicks.shown.items():
            looks[passage] += impressions * bias.propensity(position)
            clicked[passage] += clicks.clicked[passage, position]
        qrels[question] = {passage: round(LOOKS * clicked[passage] / looks[passage]) for passage in looks}
    return qrels


def possible_grades(log: Mapping[str, Clicks], bias: PositionBias) -> dict[float, Qrels]:
    """By exponent, if the `bias` is only assumed."""
    exponents = (bias.exponent, *OTHER_EXPONENTS) if bias.assumed else ()
    return {exponent: click_grades(log, PositionBias(exponent)) for exponent in exponents}
