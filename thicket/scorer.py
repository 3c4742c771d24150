"""One question's scores, spans and explanations, by one method and one set of weights."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from .analysis.forks import no_fork
from .blending import Prior
from .compiled import stop_interpreting
from .graph import Thicket
from .scoring.model import Model, Scored

if TYPE_CHECKING:
    from .explain import Explanation, Span

FIRST_STAGE = "first stage"
_PAIRS_A_THREAD = 500_000  # Of words. Matching so many takes a millisecond or two, which pays for a thread.
_PAIRS_INTERPRETED = 300_000  # More would only delay the compiling.


@dataclass(frozen=True)
class Scorer:
    method: str
    model: Model
    threads: int = 1

    @no_fork()
    def scores(self, passages: Sequence[Thicket]) -> np.ndarray:
        if self.method == "thicket":
            return self._side_by_side(passages)
        # Each other method is a module with `similarity(question, passage)`.
        similarity = import_module(f".comparisons.{self.method}", __package__).similarity
        return np.array(
            [similarity(self.model.question, passage) if len(passage) else 0.0 for passage in passages]
        )

    def _side_by_side(self, passages: Sequence[Thicket]) -> np.ndarray:
        """The matcher holds no lock, and no score depends on the other candidates."""
        pairs = len(self.model.query.words) * sum(map(len, passages))
        if pairs > _PAIRS_INTERPRETED:
            stop_interpreting()
        if (count := min(self.threads, pairs // _PAIRS_A_THREAD)) < 2:
            return self.model.scores(passages)
        scores = np.empty(len(passages))
        with ThreadPoolExecutor(count) as pool:
            others = [pool.submit(self.model.scores, passages[first::count]) for first in range(1, count)]
            scores[::count] = self.model.scores(passages[::count])
            for first, other in enumerate(others, 1):
                scores[first::count] = other.result()
        return scores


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
