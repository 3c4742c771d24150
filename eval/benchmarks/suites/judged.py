"""Judged questions with their thickets."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from thicket import Thicket, Weights
from thicket.analysis import Analyser
from thicket.cli.console import progress
from thicket.scorer import Scorer
from thicket.scoring.model import Model

from .contrast import Item
from .sets import Question

_STEP = 500  # Texts between two steps of the progress bar.


def as_questions(items: Sequence[Item]) -> list[Question]:
    """An item's questions follow one another, each with the item's two passages in their order."""
    return [
        Question(
            f"{number}.{own}", text, dict(zip("01", item.passages, strict=True)), {str(own): 1}, np.zeros(2)
        )
        for number, item in enumerate(items)
        for own, text in enumerate(item.questions)
    ]


class Judged(NamedTuple):
    name: str
    questions: list[Question]
    thickets: dict[str, Thicket]  # By text.

    @classmethod
    def of(cls, name: str, questions: list[Question], analyser: Analyser) -> "Judged":
        texts = list({text: None for q in questions for text in (q.text, *q.candidates.values())})
        with progress(f"Analysing {name}", len(texts)) as advance:
            thickets = []
            for start in range(0, len(texts), _STEP):
                thickets += analyser.analyse(texts[start : start + _STEP])
                advance(_STEP)
        return cls(name, questions, dict(zip(texts, thickets, strict=True)))

    def pairs(self) -> list[tuple[Thicket, list[Thicket]]]:
        return [
            (self.thickets[q.text], [self.thickets[text] for text in q.candidates.values()])
            for q in self.questions
        ]

    def features(self, weights: Weights) -> list[np.ndarray]:
        return [Model(question, weights).features(passages) for question, passages in self.pairs()]

    def scores(self, weights: Weights, method: str = "thicket") -> list[np.ndarray]:
        return [
            Scorer(method, Model(question, weights)).scores(passages) for question, passages in self.pairs()
        ]

    def changed(self, change: Callable[[Thicket], Thicket]) -> "Judged":
        return self._replace(thickets={text: change(thicket) for text, thicket in self.thickets.items()})
