"""Systems against a baseline: means, intervals, significance, wins and losses, length bands, latency."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from thicket.readers import Qrels, Run

from ..bootstrap import holm, paired_bootstrap
from .gaps import Gap
from .measures import per_question

ALPHA = 0.05
_TIE = 1e-9
_LENGTHS = (0, 10, 25, 50, 100, 200)  # A band holds the questions with more words than its start.


@dataclass(frozen=True)
class Change:
    """Against the baseline, question by question."""

    mean: float
    low: float
    high: float
    p: float
    p_corrected: float  # Holm's method, over the systems.
    wins: int
    ties: int
    losses: int

    @property
    def verdict(self) -> str:
        if self.p_corrected >= ALPHA:
            return "unclear"
        return "better" if self.mean > 0 else "worse"


@dataclass(frozen=True)
class Figure:
    values: np.ndarray  # One a question.
    mean: float
    low: float
    high: float
    change: Change | None


@dataclass(frozen=True)
class Latency:
    median_ms: float
    p95_ms: float


@dataclass(frozen=True)
class Row:
    name: str
    figures: dict[str, Figure]
    latency: Latency | None


@dataclass(frozen=True)
class Band:
    words: str
    questions: int
    means: dict[str, float]  # Of the first measure, by system.


@dataclass(frozen=True)
class Ceiling:
    recall: float  # The share of relevant passages among the candidates.
    best: float  # The first measure, if the candidates were in perfect order.


@dataclass(frozen=True)
class Comparison:
    title: str
    question_ids: list[str]
    measures: list[str]
    rows: list[Row]  # The baseline first.
    bands: list[Band]
    ceiling: Ceiling
    seed: int
    gaps: list[Gap]
    settings: dict[str, object] = field(default_factory=dict)

    @property
    def measure(self) -> str:
        """The one that decides."""
        return self.measures[0]

    @property
    def changes(self) -> dict[str, Change]:
        return {row.name: change for row in self.rows if (change := row.figures[self.measure].change)}

    def differences(self, row: Row) -> np.ndarray:
        return row.figures[self.measure].values - self.rows[0].figures[self.measure].values


def compare_runs(
    title: str,
    qrels: Qrels,
    runs: Mapping[str, Run],
    measures: Sequence[str],
    *,
    gaps: Sequence[Gap] = (),
    questions: Mapping[str, str] | None = None,
    seconds: Mapping[str, Mapping[str, float]] | None = None,
    by_passage: bool = False,
    seed: int = 0,
    settings: Mapping[str, object] | None = None,
) -> Comparison:
    """The first run is the baseline. Every judged question counts, for every run."""
    groups = passage_groups(qrels) if by_passage else None
    figures = {
        measure: _figures([per_question(measure, qrels, run) for run in runs.values()], groups, seed)
        for measure in measures
    }
    rows = [
        Row(name, {measure: figures[measure][n] for measure in measures}, _latency((seconds or {}).get(name)))
        for n, name in enumerate(runs)
    ]
    bands = _bands(qrels, questions, rows, measures[0]) if questions else []
    ceiling = _ceiling(qrels, next(iter(runs.values())), measures[0])
    return Comparison(
        title, list(qrels), list(measures), rows, bands, ceiling, seed, list(gaps), dict(settings or {})
    )


def passage_groups(qrels: Qrels) -> list[Hashable]:
    """Questions with the same best passage are not independent evidence."""
    best = {question: max(sorted(grades), key=grades.__getitem__) for question, grades in qrels.items()}
    return [passage if qrels[question][passage] > 0 else (question,) for question, passage in best.items()]


def _figures(values: list[np.ndarray], groups: list[Hashable] | None, seed: int) -> list[Figure]:
    differences = [system - values[0] for system in values[1:]]
    tests = [paired_bootstrap(difference, groups, seed=seed) for difference in differences]
    changes: list[Change | None] = [None]
    for difference, test, corrected in zip(differences, tests, holm([test.p for test in tests]), strict=True):
        wins, losses = int((difference > _TIE).sum()), int((difference < -_TIE).sum())
        ties = len(difference) - wins - losses
        changes.append(Change(test.mean, test.low, test.high, test.p, corrected, wins, ties, losses))
    means = [paired_bootstrap(system, groups, seed=seed) for system in values]
    return [
        Figure(v, m.mean, m.low, m.high, change) for v, m, change in zip(values, means, changes, strict=True)
    ]


def _latency(seconds: Mapping[str, float] | None) -> Latency | None:
    return Latency(*(1000 * np.percentile(list(seconds.values()), [50, 95])).tolist()) if seconds else None


def _bands(qrels: Qrels, questions: Mapping[str, str], rows: list[Row], measure: str) -> list[Band]:
    lengths = np.array([len(questions.get(question, "").split()) for question in qrels])
    bands = []
    for start, end in pairwise((*_LENGTHS, np.inf)):
        if (inside := (lengths > start) & (lengths <= end)).any():
            means = {row.name: float(row.figures[measure].values[inside].mean()) for row in rows}
            bands.append(
                Band(f"{start + 1}-{end}" if end < np.inf else f"over {start}", int(inside.sum()), means)
            )
    return bands


def _ceiling(qrels: Qrels, baseline: Run, measure: str) -> Ceiling:
    perfect = {
        q: {passage: float(qrels[q].get(passage, 0)) for passage in baseline.get(q, ())} for q in qrels
    }
    return Ceiling(*(float(per_question(name, qrels, perfect).mean()) for name in ("SetR", measure)))
