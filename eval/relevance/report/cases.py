"""The questions on which a system gained or lost the most, with the passages that made the difference."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from thicket.readers import Qrels, Run

from ..comparison import Comparison, Row

Explain = Callable[[str, str], str]  # A question and a passage, to HTML.


@dataclass(frozen=True)
class Material:
    """What the page shows beside the figures. Without texts it shows ids."""

    qrels: Qrels
    runs: Mapping[str, Run]
    questions: Mapping[str, str] = field(default_factory=dict)
    passages: Mapping[str, str] = field(default_factory=dict)
    explainers: Mapping[str, Explain] = field(default_factory=dict)


@dataclass(frozen=True)
class Move:
    passage: str
    grade: int | None
    before: int | None  # Ranks, from 1.
    after: int | None
    text: str
    explanation: str


@dataclass(frozen=True)
class Case:
    question: str
    text: str
    change: float
    moves: list[Move]


def biggest(comparison: Comparison, row: Row, material: Material, sign: int, count: int) -> list[Case]:
    """Wins if `sign` is 1, losses if it is -1."""
    changes = comparison.differences(row)
    cases = []
    for n in np.argsort(-sign * changes, kind="stable")[:count]:
        if sign * changes[n] > 0:
            question = comparison.question_ids[n]
            moves = _moves(material, question, comparison.rows[0].name, row.name, sign)
            cases.append(Case(question, material.questions.get(question, ""), float(changes[n]), moves))
    return cases


def _moves(material: Material, question: str, baseline: str, system: str, sign: int) -> list[Move]:
    """The relevant passage that moved most, and the lesser one that stood first in the worse ranking."""
    grades = material.qrels[question]
    before, after = (_ranks(material.runs[name].get(question, {})) for name in (baseline, system))
    better, worse = (after, before) if sign > 0 else (before, after)

    def gain(passage: str) -> float:
        discounts = [1 / np.log2(1 + ranks.get(passage, np.inf)) for ranks in (better, worse)]
        return max(grades[passage], 0) * (discounts[0] - discounts[1])

    mover = max(grades, key=gain)
    rivals = [passage for passage in worse if grades.get(passage, 0) < grades[mover]]
    explain, asked = material.explainers.get(system), material.questions.get(question)
    moves = []
    for passage in (mover, *rivals[:1]):
        text = material.passages.get(passage, "")
        explanation = explain(asked, text) if explain and asked and text else ""
        moves.append(
            Move(passage, grades.get(passage), before.get(passage), after.get(passage), text, explanation)
        )
    return moves


def _ranks(scores: Mapping[str, float]) -> dict[str, int]:
    """In trec_eval's order, which the figures follow."""
    order = sorted(scores, key=lambda passage: (scores[passage], passage), reverse=True)
    return {passage: rank for rank, passage in enumerate(order, 1)}
