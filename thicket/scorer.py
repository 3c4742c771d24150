"""Scores and explanations for thickets, by one method and one set of weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from .graph import Thicket
from .matching.subgraph import common_subgraph
from .scoring.evidence import gather_evidence, term_weights
from .scoring.weights import Weights

if TYPE_CHECKING:
    from .explain import Explanation

FIRST_STAGE = "first stage"
# Each module has `similarity(question, passage)`, and is imported only when its method is chosen.
_RIVALS = {
    "phrases": ".comparisons.phrases",
    "sentences": ".comparisons.sentences",
    "kernel": ".comparisons.kernel",
    "alignment": ".comparisons.alignment",
    "bm25": ".comparisons.bm25",
}


@dataclass(frozen=True)
class Scorer:
    method: str
    weights: Weights

    def scores(self, question: Thicket, passages: Sequence[Thicket]) -> np.ndarray:
        if self.method == "thicket":
            return self.weights.scores(gather_evidence(question, passages, self.weights))
        similarity = import_module(_RIVALS[self.method], __package__).similarity
        return np.array([similarity(question, passage) if len(passage) else 0.0 for passage in passages])

    def explain(
        self, question: Thicket, passage: Thicket, blend: float = 0.0, first_stage: float = 0.0
    ) -> "Explanation":
        from .explain import explain

        if self.method == "thicket":
            evidence = gather_evidence(question, [passage], self.weights)
            score, shares = float(self.weights.scores(evidence)[0]), self.weights.shares(evidence[0])
        else:
            score = float(self.scores(question, [passage])[0])
            shares = {self.method: score}
        if blend:
            shares = {part: (1 - blend) * share for part, share in shares.items()}
            score, shares[FIRST_STAGE] = blended(score, first_stage, blend), blend * first_stage
        subgraph = common_subgraph(
            question,
            passage,
            term_weights=term_weights(question, self.weights),
            compatibility=self.weights.compatibility,
        )
        return explain(
            question, passage, score=score, shares=shares, subgraph=subgraph, rarity=self.weights.rarity
        )


def min_max(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.min()) / (np.ptp(scores) or 1.0)


def blended(score: float, first_stage: float, blend: float) -> float:
    return (1 - blend) * score + blend * first_stage
