"""Measures for each question, from ir-measures."""

from collections.abc import Sequence
from typing import Any

import ir_measures
import numpy as np

from thicket.errors import InputError
from thicket.readers import Qrels, Run

DEFAULT_MEASURES = ("nDCG@10", "MAP", "MRR", "P@10", "R@10", "Judged@10")


def check_measures(names: Sequence[str] | None) -> list[str]:
    """The first measure decides the verdict."""
    for name in names or ():
        _measure(name)
    return list(dict.fromkeys(names or DEFAULT_MEASURES))


def per_question(name: str, qrels: Qrels, run: Run) -> np.ndarray:
    """In the order of `qrels`. A question without results scores 0, as with trec_eval -c."""
    answered = {question: run[question] for question in qrels if run.get(question)}
    metrics = ir_measures.iter_calc([_measure(name)], qrels, answered) if answered else ()
    values = {metric.query_id: metric.value for metric in metrics}
    return np.array([values.get(question, 0.0) for question in qrels])


def ranked(scores: dict[str, float]) -> dict[str, float]:
    """Best first, with ties in the order given."""
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def by_rank(run: Run) -> Run:
    """Scores that keep each question's order, where an evaluator would break ties by id."""
    return {question: {p: -float(rank) for rank, p in enumerate(scores)} for question, scores in run.items()}


def _measure(name: str) -> Any:
    try:
        try:
            measure = ir_measures.parse_measure(name)
        except (NameError, ValueError):
            (measure,) = ir_measures.parse_trec_measure(name)
        measure.validate_params()
        # trec_eval's code ends the process on a cutoff or relevance level of 0.
        usable = all(measure.params.get(key, 1) >= 1 for key in ("cutoff", "rel"))
        if usable and ir_measures.DefaultPipeline.supports(measure):
            return measure
    except (AssertionError, KeyError, TypeError, ValueError):
        pass
    raise InputError(
        f"{name!r} is not a measure that ir-measures computes. Try nDCG@10, MAP, MRR, P@5 or R@20."
    )
