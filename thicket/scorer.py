"""One question's scores, spans and explanations, by one method and one set of weights."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from .analysis.forks import no_fork
from .blending import Prior
from .graph import Thicket
from .scoring.model import Model, Scored

if TYPE_CHECKING:
    from .explain import Explanation, Span

FIRST_STAGE = "first stage"


@dataclass(frozen=True)
class Scorer:
    method: str
    model: Model
    threads: int = 1

    @no_fork()
    def scores(self, passages: Iterable[Thicket]) -> np.ndarray:
        if self.method == "thicket":
            return self.model.scores(passages, self.threads)
        # Each other method is a module with `similarity(question, passage)`.
        similarity = import_module(f".comparisons.{self.method}", __package__).similarity
        return np.array(
            [similarity(self.model.question, passage) if len(passage) else 0.0 for passage in passages]
        )


@dataclass(frozen=True, eq=False)
class Reasons:
    """Why a passage has its score. One match, made at first use, serves the span and the explanation."""

    scorer: Scorer
    passage: Thicket
    prior: Prior = Prior()  # noqa: RUF009 - A tuple.

    @cached_property
    def _scored(self) -> Scored:
        return self.scorer.model.scored(self.passage)

    @no_fork()
    def span(self) -> "Span":
        from .explain import best_span

        return best_span(self.passage, self._scored)

    @no_fork()
    def explanation(self) -> "Explanation":
        from .explain import explain

        scorer, own, shares = self.scorer, self._scored.score, self._scored.shares
        if scorer.method != "thicket":
            own = float(scorer.scores([self.passage])[0])
            shares = {scorer.method: own}
        score, kept = self.prior.applied(own), 1 - self.prior.blend
        if self.prior.blend or score != own:
            shares = {part: kept * share for part, share in shares.items()}
            shares[FIRST_STAGE] = score - kept * own
        return explain(scorer.model.question, self.passage, self._scored, score=score, shares=shares)
