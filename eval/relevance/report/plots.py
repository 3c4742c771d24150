"""The geometry of the page's two plots. The template draws it as SVG.

Heights are pixels and widths are percentages, so that a plot narrows on a phone and its text does not.
"""

import math
from typing import NamedTuple

import numpy as np

from ..comparison import Comparison, Row

WIDTH, HEIGHT, TOP, BOTTOM = 100, 270, 14, 224
_MOST_BARS = 400  # About one a pixel. Of more questions, evenly spaced ones are drawn.
_LABEL_HEIGHT = 15


class Tick(NamedTuple):
    at: float
    label: str


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    question: str
    change: float


class Point(NamedTuple):
    x: float
    y: float
    low: float
    high: float
    label_y: float
    row: Row


class Plot(NamedTuple):
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    bars: list[Bar]
    points: list[Point]


def differences_plot(comparison: Comparison, row: Row) -> Plot:
    """Each question's change against the baseline, sorted. All systems share one scale."""
    changes = comparison.differences(row)
    reach = max(0.01, *(np.abs(comparison.differences(other)).max() for other in comparison.rows))
    y = _Axis(-reach, reach)
    order = np.argsort(-changes, kind="stable")
    drawn = order[np.linspace(0, len(order) - 1, min(len(order), _MOST_BARS)).round().astype(int)]
    step = WIDTH / len(drawn)
    width = step * 0.8 if step > 1 else step
    bars = [
        Bar(
            place * step,
            y(max(change, 0)),
            width,
            abs(y(change) - y(0)),
            comparison.question_ids[n],
            change,
        )
        for place, (n, change) in enumerate(zip(drawn.tolist(), changes[drawn].tolist(), strict=True))
        if change
    ]
    return Plot([Tick(step / 2, "1"), Tick(WIDTH - step / 2, f"{len(order):,}")], y.ticks, bars, [])


def latency_plot(comparison: Comparison) -> Plot | None:
    """The first measure, with its interval, against the median time on a log scale."""
    timed = [(row, math.log10(max(row.latency.median_ms, 0.001))) for row in comparison.rows if row.latency]
    if not timed:
        return None
    first, last = math.floor(min(t for _, t in timed)), math.floor(max(t for _, t in timed)) + 1
    figures = {row.name: row.figures[comparison.measure] for row, _ in timed}
    y = _Axis(min(f.low for f in figures.values()) - 0.01, max(f.high for f in figures.values()) + 0.01)

    def x(power: float) -> float:
        return WIDTH * (power - first) / (last - first)

    points: list[Point] = []
    for row, power in sorted(timed, key=lambda pair: -figures[pair[0].name].mean):
        figure = figures[row.name]
        label_y = max(y(figure.mean), points[-1].label_y + _LABEL_HEIGHT if points else 0)
        points.append(Point(x(power), y(figure.mean), y(figure.low), y(figure.high), label_y, row))
    return Plot([Tick(x(power), f"{10.0**power:g}") for power in range(first, last + 1)], y.ticks, [], points)


class _Axis:
    """A vertical scale that runs between round numbers."""

    def __init__(self, low: float, high: float) -> None:
        rough = (high - low) / 6
        power = 10 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        first, last = math.floor(low / step), math.ceil(high / step)
        self._low, self._high = first * step, last * step
        self.ticks = [Tick(self(n * step), f"{n * step:g}") for n in range(first, last + 1)]

    def __call__(self, value: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (value - self._low) / (self._high - self._low)
