"""Measures for each question, from ir-measures."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse
from typing import Any

import ir_measures
import numpy as np

from thicket.errors import InputError
from thicket.readers import Qrels, Run

from .clicks import LOOKS

DEFAULT_MEASURES = ("nDCG@10", "MAP", "MRR", "P@10", "R@10", "Judged@10")
CLICK_MEASURES = ("ClickDCG@10", "Judged@10")
_CLICK_DCG = re.compile(r"ClickDCG@([1-9]\d{0,3})")
_GDEVAL_HIGHEST_GRADE = 4


def check_measures(names: Sequence[str] | None, *, clicks: bool = False) -> list[str]:
    """The first measure decides the verdict."""
    for name in names or ():
        if not _CLICK_DCG.fullmatch(name):
            _measure(name)
        elif not clicks:
            raise InputError(f"{name} needs --clicks. For grades, use nDCG@10.")
    return list(dict.fromkeys(names or (CLICK_MEASURES if clicks else DEFAULT_MEASURES)))


def check_grades(names: Sequence[str], qrels: Qrels) -> None:
    highest = max(grade for grades in qrels.values() for grade in grades.values())
    for name in filterfalse(_CLICK_DCG.fullmatch, names):
        if highest > _GDEVAL_HIGHEST_GRADE and ir_measures.gdeval.supports(_measure(name)):
            raise InputError(
                f"{name} is defined for grades up to {_GDEVAL_HIGHEST_GRADE}, and the judgments reach "
                f"{highest}. Rescale them, or use nDCG@10."
            )


def measured(names: Sequence[str], qrels: Qrels, run: Run) -> dict[str, np.ndarray]:
    """Each measure's values, in the order of `qrels`. Passages count in the order that `run` lists them.

    A question without results scores 0, as with trec_eval -c. The evaluators behind ir-measures differ in
    the ids that they take and in how they break ties, so they are given only numbers and distinct scores.
    """
    numbered_qrels, numbered_run = {}, {}
    for number, (question, grades) in enumerate(qrels.items()):
        if listed := run.get(question):
            numbers = {passage: str(n) for n, passage in enumerate({**listed, **grades})}
            numbered_qrels[str(number)] = {numbers[passage]: grade for passage, grade in grades.items()}
            numbered_run[str(number)] = {numbers[p]: float(len(listed) - n) for n, p in enumerate(listed)}
    values = {name: np.zeros(len(qrels)) for name in names}
    for name in names if numbered_run else ():
        for question, value in _calculated(name, numbered_qrels, numbered_run).items():
            values[name][int(question)] = value
    return values


def per_question(name: str, qrels: Qrels, run: Run) -> np.ndarray:
    return measured([name], qrels, {question: ranked(scores) for question, scores in run.items()})[name]


def ranked(scores: Mapping[str, float]) -> dict[str, float]:
    """Best first, with ties in the order given."""
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def in_trec_order(scores: Mapping[str, float]) -> dict[str, float]:
    """Best first, with ties as trec_eval breaks them: the later id first."""
    return dict(sorted(scores.items(), key=lambda pair: (pair[1], pair[0]), reverse=True))


def by_rank(run: Run) -> Run:
    """Scores that keep each question's order, where an evaluator would break ties by id."""
    return {question: {p: -float(rank) for rank, p in enumerate(scores)} for question, scores in run.items()}


def _click_dcg(grades: Mapping[str, int], order: Iterable[str], cutoff: int) -> float:
    """Among the passages that were shown. Dividing by the best DCG would undo the correction for position."""
    gains = [grades[passage] / LOOKS for passage in order if passage in grades][:cutoff]
    return float(np.sum(gains / np.log2(np.arange(len(gains)) + 2)))


def _calculated(name: str, qrels: Qrels, run: Run) -> dict[str, float]:
    if ours := _CLICK_DCG.fullmatch(name):
        return {question: _click_dcg(qrels[question], run[question], int(ours[1])) for question in run}
    measure, perfect = _measure(name), {}
    if measure.NAME == "Accuracy":  # Its evaluator divides by the number of non-relevant results.
        cutoff = measure.params.get("cutoff")
        for question, passages in run.items():
            if all(qrels[question].get(passage, 0) >= measure["rel"] for passage in list(passages)[:cutoff]):
                perfect[question] = 1.0
        run = {question: passages for question, passages in run.items() if question not in perfect}
    return {
        metric.query_id: metric.value for metric in ir_measures.iter_calc([measure], qrels, run)
    } | perfect


def _measure(name: str) -> Any:
    providers = []
    try:
        try:
            measure = ir_measures.parse_measure(name)
        except (NameError, ValueError):
            (measure,) = ir_measures.parse_trec_measure(name)
        measure.validate_params()
        # trec_eval's code ends the process on a cutoff or relevance level of 0.
        if all(measure.params.get(key, 1) >= 1 for key in ("cutoff", "rel")):
            providers = [p for p in ir_measures.DefaultPipeline.providers if p.supports(measure)]
    except (AssertionError, KeyError, TypeError, ValueError):
        pass
    if any(provider.is_available() for provider in providers):
        return measure
    if providers:
        raise InputError(f"{name} needs {providers[0].NAME}. {providers[0].install_instructions()}")
    raise InputError(
        f"{name!r} is not a measure that ir-measures computes. Try nDCG@10, MAP, MRR, P@5 or R@20."
    )
