"""Judged questions with their thickets, and their comparisons under one model."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thicket import Reranker, Thicket, Weights
from thicket.cli.console import progress
from thicket.scoring.comparison import Comparison, compare
from thicket.scoring.evidence import evidence_of

from .sets import Question, questions


class Judged(NamedTuple):
    name: str
    questions: list[Question]
    thickets: dict[str, Thicket]  # By text.

    @classmethod
    def load(
        cls, data: Path, name: str, split: str, reranker: Reranker, *, mixed_only: bool = True
    ) -> "Judged":
        return cls.of(name, questions(data, name, split, mixed_only=mixed_only), reranker)

    @classmethod
    def of(cls, name: str, asked: list[Question], reranker: Reranker) -> "Judged":
        texts = list(
            {text: None for question in asked for text in (question.text, *question.candidates.values())}
        )
        with progress(f"Analysing {name}", len(texts)) as advance:
            thickets = []
            for start in range(0, len(texts), 500):
                thickets += reranker.analyser.analyse(texts[start : start + 500])
                advance(500)
        return cls(name, asked, dict(zip(texts, thickets, strict=True)))

    def pairs(self) -> list[tuple[Thicket, list[Thicket]]]:
        return [
            (self.thickets[q.text], [self.thickets[text] for text in q.candidates.values()])
            for q in self.questions
        ]

    def comparisons(self, weights: Weights) -> list[Comparison]:
        return [compare(question, passages, weights) for question, passages in self.pairs()]

    def scores(self, weights: Weights) -> list[np.ndarray]:
        return [
            weights.scores(evidence_of(comparison, weights.salience))
            for comparison in self.comparisons(weights)
        ]

    def changed(self, change: Callable[[Thicket], Thicket]) -> "Judged":
        return self._replace(thickets={text: change(thicket) for text, thicket in self.thickets.items()})


def stacked(comparisons: Sequence[Comparison], salience: np.ndarray) -> np.ndarray:
    return np.concatenate([evidence_of(comparison, salience) for comparison in comparisons])
