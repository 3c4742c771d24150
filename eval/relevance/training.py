"""Weights fitted to a user's judgments, and an honest estimate of what they gain."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from thicket import Reranker
from thicket.analysis.bulk import batches
from thicket.blending import blended
from thicket.errors import InputError
from thicket.graph import Thicket
from thicket.limits import PASSAGE_CHARACTERS
from thicket.meaning.idf import Idf
from thicket.readers import Document, Run
from thicket.scoring.model import scores_of, sigmoid
from thicket.scoring.weights import Weights

from ..training.fitting import Lists, calibrated, fit, fit_coefficients
from .groups import passage_groups
from .measures import by_rank, ranked
from .systems import Advance, analysed
from .task import Candidates, Task, without_own

if TYPE_CHECKING:
    from .sidecar import Site

Features = dict[str, np.ndarray]  # By question: a row for each candidate.
Fit = Callable[[Task, Features, Weights, float], Weights]  # From a prior, and its strength.
Rank = Callable[[Weights, Sequence[str]], Run]  # Some questions, as they would be served with some weights.

FOLDS = 5
FEWEST_QUESTIONS = 10


@dataclass(frozen=True)
class Training:
    weights: Weights  # Fitted to all the questions.
    held_out: Run  # Each question, ranked by weights that were fitted without it.


def teaching_questions(task: Task) -> list[str]:
    """Those whose candidates differ in grade. No weights can rank the others better or worse."""
    questions = [question for question in task.questions if len(set(task.grades(question))) > 1]
    if len(questions) < FEWEST_QUESTIONS:
        raise InputError(
            f"Only {len(questions)} questions have candidates of different grades; "
            f"training needs {FEWEST_QUESTIONS}. Judge more questions, or raise --depth."
        )
    return questions


def corpus_idf(corpus: Iterable[Document], reranker: Reranker, advance: Advance) -> Idf:
    def thickets() -> Iterator[Thicket]:
        for batch in batches(document.text for document in corpus):
            yield from reranker.analyser.analyse(batch)
            advance(len(batch))

    return Idf.from_thickets(thickets())


def with_weights(reranker: Reranker, weights: Weights) -> Reranker:
    """It shares the analyses."""
    other = copy(reranker)
    other.weights = weights
    return other


def gather(task: Task, reranker: Reranker, prior: Weights, advance: Advance) -> tuple[Features, Features]:
    """The features as they are now, and under `prior`, which may have another IDF table."""
    questions = [question for question in task.questions if task.candidates.run[question]]
    learner = with_weights(reranker, prior)
    before, features = {}, {}
    for question, passages in zip(questions, analysed(task, questions, reranker), strict=True):
        analysis = reranker.analyse(task.questions[question])
        before[question] = reranker.features(analysis, passages)
        features[question] = (
            before[question] if prior is reranker.weights else learner.features(analysis, passages)
        )
        advance(1)
    return before, features


def fit_grades(task: Task, features: Features, prior: Weights, strength: float) -> Weights:
    return fit([(rows, np.array(task.grades(q))) for q, rows in features.items()], prior, strength)


def fit_clicks(task: Task, features: Features, prior: Weights, strength: float) -> Weights:
    """Each clicked passage competes with all that were shown, and counts by its corrected clicks.

    That sum is linear in the clicks, so the correction for position holds for it too.
    """
    lists, grades, importance = [], [], []
    for question, rows in features.items():
        shown = [passage in task.qrels[question] for passage in task.candidates.run[question]]
        clicks = np.array(task.grades(question))[shown]
        for clicked in np.flatnonzero(clicks):
            lists.append(rows[shown])
            grades.append(np.arange(len(clicks)) == clicked)
            importance.append(clicks[clicked])
    rows = np.concatenate(lists)
    rivals = Lists.of(
        [each.astype(int) for each in grades], np.array(importance) * len(features) / sum(importance)
    )
    coefficients = fit_coefficients(rows, rivals, prior.coefficients, strength)
    # A click rate is no chance of relevance, and stray clicks flatten it. So the logits keep their old range.
    old, new = rows @ prior.coefficients, rows @ coefficients
    stretch = max(1.0, old.std() / (new.std() or 1.0))
    as_before = rivals._replace(relevant=sigmoid(old.mean() + stretch * (new - new.mean())))
    return replace(prior, coefficients=calibrated(coefficients, rows, as_before))


def train_weights(
    task: Task,
    features: Features,
    prior: Weights,
    strength: float,
    seed: int,
    *,
    rank: Rank,
    fit: Fit = fit_grades,
) -> Training:
    questions = teaching_questions(task)

    def fitted(chosen: Sequence[str]) -> Weights:
        return fit(task, {question: features[question] for question in chosen}, prior, strength)

    weights = fitted(questions)
    held_out = rank(weights, [question for question in features if question not in questions])
    for fold in folds(task, questions, seed):
        others = [question for question in questions if question not in fold]
        held_out |= rank(fitted(others), list(fold))
    return Training(weights, held_out)


def served(
    task: Task, site: "Site", reranker: Reranker, weights: Weights, questions: Sequence[str]
) -> Candidates:
    """By the sidecar with these weights."""
    asked = {question: task.questions[question] for question in questions}
    found = site.served("thicket", with_weights(reranker, weights), asked)
    return without_own(found, task.qrels, asked, beir=task.beir)


def with_window(task: Task, window: Candidates) -> Task:
    """To learn from what the sidecar re-ranks, which may hold more than Solr's own list."""
    readable = {passage for passage, text in window.texts.items() if len(text) <= PASSAGE_CHARACTERS}
    run = {q: {p: score for p, score in scores.items() if p in readable} for q, scores in window.run.items()}
    return replace(task, candidates=replace(window, run=run), gaps=task.gaps + window.gaps)


def folds(task: Task, questions: Sequence[str], seed: int) -> list[set[str]]:
    """Questions with the same best passage share a fold, or rewordings of one would flatter the estimate."""
    groups = passage_groups({question: task.qrels[question] for question in questions})
    distinct = list(dict.fromkeys(groups))
    if len(distinct) < 2:
        raise InputError(
            "Every question has the same best passage, so nothing can be held out. Judge others."
        )
    count = min(FOLDS, len(distinct))
    places = dict(zip(distinct, np.random.default_rng(seed).permutation(len(distinct)) % count, strict=True))
    return [
        {q for q, group in zip(questions, groups, strict=True) if places[group] == n} for n in range(count)
    ]


def ranking(
    task: Task, features: Features, weights: Weights, questions: Sequence[str], blend: float | None = None
) -> Run:
    run = {}
    for question in questions:
        first = task.candidates.run[question]
        scores = blended(
            scores_of(features[question], weights.coefficients), np.array([*first.values()]), blend
        )
        run[question] = ranked(dict(zip(first, scores.tolist(), strict=True)))
    return by_rank(run)
