"""The questions on which a system gained or lost the most, with the passages that made the difference."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import islice, zip_longest

import numpy as np

from thicket.readers import Qrels, Run

from ..comparison import Comparison, Row
from ..measures import measured

Explain = Callable[[str, str], str]  # A question and a passage, to HTML.

_TRIED = 10  # Of the passages that rose, and of those that each of them passed.


@dataclass(frozen=True)
class Material:
    """What the page shows beside the figures. Without texts it shows ids."""

    qrels: Qrels
    runs: Mapping[str, Run]  # Best first.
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

    @property
    def rose(self) -> bool:
        return (self.after or np.inf) < (self.before or np.inf)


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
            moves = _moves(material, question, comparison, row.name, sign)
            cases.append(Case(question, material.questions.get(question, ""), float(changes[n]), moves))
    return cases


def _moves(material: Material, question: str, comparison: Comparison, system: str, sign: int) -> list[Move]:
    grades = material.qrels[question]
    before, after = (
        {passage: rank for rank, passage in enumerate(material.runs[name].get(question, ()), 1)}
        for name in (comparison.rows[0].name, system)
    )
    better, worse = (after, before) if sign > 0 else (before, after)
    explain, asked = material.explainers.get(system), material.questions.get(question)
    moves = []
    for passage in _decisive(comparison.measure, grades, better, worse):
        text = material.passages.get(passage, "")
        explanation = explain(asked, text) if explain and asked and text else ""
        moves.append(
            Move(passage, grades.get(passage), before.get(passage), after.get(passage), text, explanation)
        )
    return moves


def _decisive(
    measure: str, grades: dict[str, int], better: dict[str, int], worse: dict[str, int]
) -> list[str]:
    """A passage that stands higher in the better ranking, and a lesser one that it passed.

    Of such pairs, the one whose exchange would by itself do most for the worse ranking.
    """
    risen = (p for p, rank in better.items() if grades.get(p, 0) > 0 and rank < worse.get(p, np.inf))
    pairs = []
    for good in islice(risen, _TRIED):
        passed = (
            passage
            for passage, rank in worse.items()
            if grades.get(passage, 0) < grades[good]
            and rank < worse.get(good, np.inf)
            and max(rank, better[good]) < better.get(passage, np.inf)
        )
        pairs += [[good, rival] for rival in islice(passed, _TRIED)] or [[good]]
    if not pairs:  # No relevant passage rose, which can still win on a measure such as Judged@10.
        first = next((pair for pair in zip_longest(better, worse) if pair[0] != pair[1]), ())
        return [passage for passage in first if passage]
    trials = {
        str(n): dict.fromkeys(_exchanged(list(worse), pair, better), 0.0) for n, pair in enumerate(pairs)
    }
    return pairs[int(measured([measure], dict.fromkeys(trials, grades), trials)[measure].argmax())]


def _exchanged(order: list[str], pair: list[str], better: dict[str, int]) -> list[str]:
    good, rival = pair[0], pair[-1]
    if good != rival:
        return [{good: rival, rival: good}.get(passage, passage) for passage in order]
    others = [passage for passage in order if passage != good]
    return [*others[: better[good] - 1], good, *others[better[good] - 1 :]]
