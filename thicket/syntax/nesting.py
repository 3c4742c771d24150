"""The best set of spans that nest."""

from collections.abc import Mapping

from .span_features import Span


def best_nesting(weights: Mapping[Span, float]) -> list[Span]:
    """The maximum-weight independent set of the graph that joins spans which cross; outer spans first.

    Haussmann enumerates small graphs and is greedy on large ones. Crossing spans form a circle graph, on
    which dynamic programming is exact and takes quadratic time.
    """
    spans = sorted((span for span in weights if weights[span] > 0), key=lambda span: (span[1], -span[0]))
    # For each span, the weight and the members of the best set that has it outermost.
    best: dict[Span, tuple[float, list[Span]]] = {}

    def side_by_side(start: int, end: int) -> tuple[float, list[Span]]:
        reached: list[tuple[float, list[Span]]] = [(0.0, [])]  # The best set up to each word from `start`.
        for (first, stop), (weight, members) in best.items():
            if start <= first and stop <= end:
                reached += reached[-1:] * (stop - start + 1 - len(reached))
                total, earlier = reached[first - start]
                if total + weight > reached[-1][0]:
                    reached[-1] = total + weight, earlier + members
        return reached[-1]

    for span in spans:
        total, members = side_by_side(*span)
        best[span] = total + weights[span], [span, *members]
    return side_by_side(min(spans)[0], spans[-1][1])[1] if spans else []
