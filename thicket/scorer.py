"""One question's scores, spans and explanations, by one method and one set of weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from .analysis.forks import no_fork
from .graph import Thicket
from .scoring.model import Model

if TYPE_CHECKING:
    from .explain import Explanation, Span

FIRST_STAGE = "first stage"


@dataclass(frozen=True)
class Scorer:
    method: str
    model: Model

    @no_fork()
    def scores(self, passages: Sequence[Thicket]) -> np.ndarray:
        if self.method == "thicket":
            return self.model.scores(passages)
        # Each other method is a module with `similarity(question, passage)`.
        similarity = import_module(f".comparisons.{self.method}", __package__).similarity
        return np.array(
            [similarity(self.model.question, passage) if len(passage) else 0.0 for passage in passages]
        )

    @no_fork()
    def span(self, passage: Thicket) -> "Span":
        from .explain import best_span

        return best_span(passage, self.model.scored(passage))

    @no_fork()
    def explain(self, passage: Thicket, blend: float = 0.0, first_stage: float = 0.0) -> "Explanation":
        from .explain import explain

        scored = self.model.scored(passage)
        score, shares = scored.score, scored.shares
        if self.method != "thicket":
            score = float(self.scores([passage])[0])
            shares = {self.method: score}
        if blend:
            shares = {part: (1 - blend) * share for part, share in shares.items()}
            score, shares[FIRST_STAGE] = blended(score, first_stage, blend), blend * first_stage
        return explain(self.model.question, passage, scored, score=score, shares=shares)


def min_max(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.min()) / (np.ptp(scores) or 1.0)


def blended(score: float, first_stage: float, blend: float) -> float:
    return (1 - blend) * score + blend * first_stage
