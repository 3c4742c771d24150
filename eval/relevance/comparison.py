"""Systems against a baseline: means, intervals, significance, wins and losses, length bands, latency."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

import numpy as np

from thicket.readers import Qrels, Reading, Run

from ..bootstrap import Difference, Groups, bootstraps, holm, paired_bootstrap
from .gaps import Gap, gap
from .groups import passage_groups, rewordings
from .measures import measured, per_question, ranked

ALPHA = 0.05
TOP = 10  # The results that ought to be judged.
JUDGE_THE_REST = (
    "Grade the passages in report-unjudged.csv, which --output writes, and add them to your judgments."
)
_UNEVENLY_JUDGED = 0.1  # One result in ten.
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
    sound: bool = True  # False if a flaw in the data, rather than the ranking, may have made the change.

    @property
    def verdict(self) -> str:
        if not self.sound:
            return "withheld"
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
    recall: float  # The share of relevant passages among the candidates, for the questions that have any.
    best: float  # The first measure, if the candidates were in perfect order.


@dataclass(frozen=True)
class Silence:
    """The questions that a least score leaves with no result, by whether they have a relevant passage."""

    answerable: int
    of_answerable: int
    unanswerable: int
    of_unanswerable: int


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
    independent: int  # Questions, with a group that is resampled together as one.
    judged: dict[str, float]  # The share of each system's top results.
    judged_only: dict[str, Difference]  # The change among judged passages, where those shares differ.
    flaws: dict[str, str]  # Why a system gets no verdict.
    readings: list[Reading]
    candidates: str  # The system whose lists set the ceiling.
    settings: dict[str, object] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # On judgments that no person made, or can add to.
    silences: dict[str, Silence] = field(default_factory=dict)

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
    flaws: Mapping[str, str | None] | None = None,
    readings: Sequence[Reading] = (),
    remarks: Sequence[str] = (),
    candidates: str | None = None,
    thresholded: Sequence[str] = (),
) -> Comparison:
    """The first run is the baseline. Every judged question counts, for every run."""
    runs = {
        name: {question: ranked(scores) for question, scores in run.items()} for name, run in runs.items()
    }
    baseline, *others = runs
    reworded = {} if by_passage else rewordings(qrels, questions or {})
    groups: list[Hashable] | None = None
    if by_passage or reworded:
        groups = passage_groups(qrels) if by_passage else [reworded.get(name, name) for name in qrels]
    values = [measured(measures, qrels, run) for run in runs.values()]
    figures = _figures(values, groups, seed)
    judged = {name: _judged_share(qrels, run) for name, run in runs.items()}
    # Where only relevant passages are listed, the better system is bound to have more of its results judged.
    pooled = not remarks and any(grade <= 0 for grades in qrels.values() for grade in grades.values())
    judged_only = {
        name: paired_bootstrap(
            _condensed(measures[0], qrels, runs[name]) - _condensed(measures[0], qrels, runs[baseline]),
            groups,
            seed=seed,
        )
        for name in others
        if pooled and abs(judged[name] - judged[baseline]) >= _UNEVENLY_JUDGED
    }
    flawed = {name: flaw for name, flaw in (flaws or {}).items() if flaw}
    rows = []
    for n, name in enumerate(runs):
        own = {measure: figures[measure][n] for measure in measures}
        if (
            flaw := flawed.get(name)
            or flawed.get(baseline)
            or _reversed(own[measures[0]], judged_only.get(name))
        ):
            flawed[name], own = flaw, {measure: _unsound(figure) for measure, figure in own.items()}
        rows.append(Row(name, own, _latency((seconds or {}).get(name))))
    return Comparison(
        title=title,
        question_ids=list(qrels),
        measures=list(measures),
        rows=rows,
        bands=_bands(qrels, questions, rows, measures[0]) if questions else [],
        ceiling=_ceiling(qrels, runs[candidates or baseline], measures[0]),
        candidates=candidates or baseline,
        seed=seed,
        gaps=[*gaps, *gap("rewordings", reworded)],
        independent=len(set(groups or qrels)),
        judged=judged,
        judged_only=judged_only,
        flaws=flawed,
        readings=list(readings),
        settings=dict(settings or {}),
        remarks=list(remarks),
        silences={name: _silence(qrels, runs[name]) for name in thresholded},
    )


def _silence(qrels: Qrels, run: Run) -> Silence:
    answerable = np.array([max(grades.values()) > 0 for grades in qrels.values()])
    silent = np.array([not run.get(question) for question in qrels])
    return Silence(*(int(each.sum()) for kind in (answerable, ~answerable) for each in (silent & kind, kind)))


def _judged_share(qrels: Qrels, run: Run) -> float:
    judged = [passage in grades for q, grades in qrels.items() for passage in islice(run.get(q, ()), TOP)]
    return sum(judged) / max(len(judged), 1)


def _condensed(measure: str, qrels: Qrels, run: Run) -> np.ndarray:
    """With the unjudged passages taken out of the lists."""
    lists = {
        q: {p: score for p, score in run.get(q, {}).items() if p in grades} for q, grades in qrels.items()
    }
    return per_question(measure, qrels, lists)


def _reversed(figure: Figure, judged_only: Difference | None) -> str | None:
    change = figure.change
    if not change or not judged_only or max(change.p_corrected, judged_only.p) >= ALPHA:
        return None
    if change.mean * judged_only.mean >= 0:
        return None
    return (
        f"unjudged results decide it. The change is {change.mean:+.4f} when they count as not relevant, and "
        f"{judged_only.mean:+.4f} when they are left out. {JUDGE_THE_REST}"
    )


def _unsound(figure: Figure) -> Figure:
    return replace(figure, change=replace(figure.change, sound=False)) if figure.change else figure


def _figures(systems: list[dict[str, np.ndarray]], groups: Groups, seed: int) -> dict[str, list[Figure]]:
    """By measure, one for each system. The first is the baseline."""
    values = {(measure, n): each for n, system in enumerate(systems) for measure, each in system.items()}
    differences = {(measure, n): each - values[measure, 0] for (measure, n), each in values.items() if n}
    found = bootstraps([([*values.values(), *differences.values()], groups)], seed)
    tests = dict(zip(differences, found[len(values) :], strict=True))
    figures: dict[str, list[Figure]] = {measure: [] for measure in systems[0]}
    for ((measure, n), each), mean in zip(values.items(), found, strict=False):
        change = None
        if test := tests.get((measure, n)):
            corrected = holm([tests[measure, other].p for other in range(1, len(systems))])[n - 1]
            wins, losses = (int((sign * differences[measure, n] > _TIE).sum()) for sign in (1, -1))
            ties = len(each) - wins - losses
            change = Change(test.mean, test.low, test.high, test.p, corrected, wins, ties, losses)
        figures[measure].append(Figure(each, mean.mean, mean.low, mean.high, change))
    return figures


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
    answerable = {question: grades for question, grades in qrels.items() if max(grades.values()) > 0}
    recall = float(per_question("SetR", answerable, baseline).mean()) if answerable else 0.0
    return Ceiling(recall, float(per_question(measure, qrels, perfect).mean()))
