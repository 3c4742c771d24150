"""How the first stage's scores enter ours. They know the collection and a site's boosts, and we do not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .errors import InputError

# The log-odds lost for each standard deviation behind the first stage's best. The `blend` table chooses it.
FIRST_STAGE_WEIGHT = 0.4
_FURTHEST = 6  # Standard deviations. One boosted or exact hit must not sink all the others.
_FEW = 10  # A list this short counts half. Of two scores, one is always two standard deviations behind.
_LEAST_SPREAD = 0.01  # Of the largest score. Scores that nearly tie are not stretched apart.


class Prior(NamedTuple):
    """What the first stage says of one passage: its odds are multiplied, or a share of its score replaced."""

    odds: float = 1.0
    blend: float = 0.0
    scaled: float = 0.0  # The first stage's score, from 0 to 1 over the list.

    def applied(self, score: float) -> float:
        score = score * self.odds / (1 + score * (self.odds - 1))
        return (1 - self.blend) * score + self.blend * self.scaled


def min_max(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.min()) / (np.ptp(scores) or 1.0)


def shortfalls(scores: np.ndarray) -> np.ndarray:
    """How far each is behind the best, in standard deviations, so that BM25's and cosines count alike."""
    scores = scores / (np.abs(scores).max() or 1.0)
    behind = (scores.max() - scores) / max(scores.std(), _LEAST_SPREAD)
    return behind.clip(max=_FURTHEST) * len(scores) / (len(scores) + _FEW)


def priors(scores: np.ndarray, blend: float | None, weight: float = FIRST_STAGE_WEIGHT) -> list[Prior]:
    """With no `blend`, a hit loses log-odds by how far it is behind the first stage's best.

    So the best keeps its own score, none is lifted over a threshold, and a conflict can outweigh any lead.
    """
    if not len(scores):
        return []
    if blend is None:
        return [Prior(odds) for odds in np.exp(-weight * shortfalls(scores)).tolist()]
    return [Prior(1.0, blend, scaled) for scaled in min_max(scores).tolist()]


def blended(
    own: np.ndarray, first_stage: np.ndarray, blend: float | None = None, weight: float = FIRST_STAGE_WEIGHT
) -> np.ndarray:
    """The scores that `Reranker.rerank` gives, from those of `Reranker.score`."""
    given = zip(priors(first_stage, blend, weight), own, strict=True)
    return np.array([prior.applied(score) for prior, score in given])


def checked_scores(first_stage: Sequence[float], count: int) -> np.ndarray:
    try:
        scores = np.array(first_stage, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The first stage's scores must be numbers ({error}).") from error
    if scores.shape != (count,) or not np.isfinite(scores).all():
        raise InputError(f"The first stage needs one finite score for each of the {count} passages.")
    return scores
