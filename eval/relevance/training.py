"""Weights fitted to a user's judgments, and an honest estimate of what they gain."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from thicket import Reranker
from thicket.analysis.bulk import batches
from thicket.errors import InputError
from thicket.graph import Thicket
from thicket.meaning.idf import Idf
from thicket.readers import Document, Run
from thicket.scoring.model import scores_of
from thicket.scoring.weights import Weights

from ..training.fitting import fit
from .groups import passage_groups
from .measures import by_rank, ranked
from .systems import Advance, analysed
from .task import Task

Features = dict[str, np.ndarray]  # By question: a row for each candidate.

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


def gather(task: Task, reranker: Reranker, prior: Weights, advance: Advance) -> tuple[Run, Features]:
    """How the reranker ranks now, and the features under `prior`, which may have another IDF table."""
    questions = [question for question in task.questions if task.candidates.run[question]]
    learner = copy(reranker)  # It shares the analyses.
    learner.weights = prior
    before, features = {}, {}
    for question, passages in zip(questions, analysed(task, questions, reranker), strict=True):
        analysis = reranker.analyse(task.questions[question])
        before[question] = reranker.features(analysis, passages)
        features[question] = (
            before[question] if prior is reranker.weights else learner.features(analysis, passages)
        )
        advance(1)
    return ranking(task, before, reranker.weights, questions), features


def train_weights(task: Task, features: Features, prior: Weights, strength: float, seed: int) -> Training:
    questions = teaching_questions(task)

    def fitted(chosen: Sequence[str]) -> Weights:
        return fit([(features[q], np.array(task.grades(q))) for q in chosen], prior, strength)

    weights = fitted(questions)
    held_out = ranking(task, features, weights, list(features))
    for fold in folds(task, questions, seed):
        others = [question for question in questions if question not in fold]
        held_out |= ranking(task, features, fitted(others), list(fold))
    return Training(weights, held_out)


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


def ranking(task: Task, features: Features, weights: Weights, questions: Sequence[str]) -> Run:
    scores = {
        q: zip(task.candidates.run[q], scores_of(features[q], weights.coefficients), strict=True)
        for q in questions
    }
    return by_rank({question: ranked(dict(pairs)) for question, pairs in scores.items()})
