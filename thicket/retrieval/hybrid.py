"""Candidates from BM25 and from vectors together: the one finds rare words, the other different words."""

import numpy as np

from ..blending import min_max

BM25_SHARE = 0.4  # Of a hybrid score. The benchmarks' `first_stages` table chooses it.
_RESERVED = (
    5  # One candidate in so many is BM25's, however far its vector: an error code means little to that.
)


def best(scores: np.ndarray, depth: int, floor: float = -np.inf) -> np.ndarray:
    """The positions of the highest scores that are above `floor`. Ties keep their order."""
    least = np.partition(scores, -depth)[-depth] if 0 < depth < len(scores) else floor
    hits = np.flatnonzero((scores > floor) & (scores >= least))
    return hits[np.argsort(-scores[hits], kind="stable")[:depth]]


def fused(bm25: np.ndarray, cosines: np.ndarray, share: float = BM25_SHARE) -> np.ndarray:
    """From 0 to 1, for the same candidates in both arrays."""
    known = np.isfinite(cosines)
    cosines = np.where(known, cosines, cosines[known].min() if known.any() else 0)
    return share * min_max(bm25) + (1 - share) * min_max(cosines) if len(bm25) else bm25


def hybrid_search(
    bm25: np.ndarray, cosines: np.ndarray, depth: int, share: float = BM25_SHARE
) -> tuple[np.ndarray, np.ndarray]:
    """Positions and hybrid scores, best first, from both kinds of score for a whole corpus."""
    by_words = best(bm25, depth, floor=0)
    pool = np.union1d(by_words, best(cosines, depth))
    scores = fused(bm25[pool], cosines[pool], share)
    chosen = np.sort(best(scores + np.isin(pool, by_words[: depth // _RESERVED]), depth))
    order = chosen[best(scores[chosen], depth)]
    return pool[order], scores[order]
