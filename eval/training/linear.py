"""Training for `thicket.syntax.linear`: logistic, softmax and ranking losses with an L2 penalty, by L-BFGS.

In each function, `penalty` weighs half the squared weights against the summed loss, a feature seen fewer
than `min_count` times is dropped, and the `keep` features that matter most are shipped.
"""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from scipy import optimize, sparse, special

from thicket.syntax.linear import Features, Linear, feature_keys

# From all examples' scores to the summed loss and its gradient.
Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]
ITERATIONS = 80


def fit_binary(
    examples: Sequence[Features],
    answers: Sequence[bool],
    *,
    penalty: float = 1.0,
    min_count: int = 2,
    keep: int = 30_000,
) -> Linear:
    """A model whose `score` is the log-odds of a true answer."""
    truth = np.array(answers, np.float32)[:, None]

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        return (np.logaddexp(0, scores) - truth * scores).sum(dtype=float), special.expit(scores) - truth

    return _fit(examples, (), loss, penalty, min_count, keep)


def fit_classifier(
    examples: Sequence[Features],
    answers: Sequence[str],
    *,
    penalty: float = 1.0,
    min_count: int = 2,
    keep: int = 30_000,
) -> Linear:
    """A model that can `predict` one of the answers."""
    labels, numbers = np.unique(answers, return_inverse=True)
    truth = np.eye(len(labels), dtype=np.float32)[numbers]

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        logs = special.log_softmax(scores, axis=1)
        return -(truth * logs).sum(dtype=float), np.exp(logs) - truth

    return _fit(examples, tuple(labels.tolist()), loss, penalty, min_count, keep)


def fit_ranker(
    choices: Sequence[tuple[Sequence[Features], Collection[int]]],
    *,
    penalty: float = 1.0,
    min_count: int = 2,
    keep: int = 30_000,
) -> Linear:
    """A model whose `score` is highest for a right candidate.

    A choice is its candidates' features and the positions of the right ones, of which it needs at least one.
    """
    sizes = np.array([len(candidates) for candidates, _ in choices])
    firsts = sizes.cumsum() - sizes
    right = np.array([i in correct for candidates, correct in choices for i in range(len(candidates))])

    def softmax(scores: np.ndarray) -> tuple[float, np.ndarray]:
        totals = np.logaddexp.reduceat(scores, firsts)
        return totals.sum(dtype=float), np.exp(scores - totals.repeat(sizes, axis=0))

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        (total, shares), (wanted, targets) = softmax(scores), softmax(np.where(right[:, None], scores, -1e4))
        return total - wanted, shares - targets

    examples = [features for candidates, _ in choices for features in candidates]
    return _fit(examples, (), loss, penalty, min_count, keep)


def _fit(
    examples: Sequence[Features],
    labels: tuple[str, ...],
    loss: Loss,
    penalty: float,
    min_count: int,
    keep: int,
) -> Linear:
    keys, columns, counts = np.unique(feature_keys(examples), return_inverse=True, return_counts=True)
    offsets = np.cumsum([0, *map(len, examples)])
    matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, offsets))
    kept = np.flatnonzero(counts >= min_count)
    weights = _minimise(matrix[:, kept], np.zeros((len(kept), len(labels) or 1)), loss, penalty)
    if len(kept) > keep:
        best = np.sort(np.argsort(-np.abs(weights).max(axis=1) * counts[kept] ** 0.25, kind="stable")[:keep])
        kept = kept[best]
        weights = _minimise(matrix[:, kept], weights[best], loss, penalty, ITERATIONS // 3)
    step = float(np.abs(weights).max()) / 127 or 1.0
    return Linear(keys[kept], np.rint(weights / step).astype(np.int8), step, labels)


def _minimise(
    matrix: sparse.csr_array, start: np.ndarray, loss: Loss, penalty: float, iterations: int = ITERATIONS
) -> np.ndarray:
    # Rare and frequent features differ in curvature by orders of magnitude; scaling them evens that out.
    scale = (penalty + 0.02 * matrix.sum(axis=0))[:, None] ** -0.5

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(start.shape) * scale
        value, slopes = loss(matrix @ weights.astype(np.float32))
        gradient = (matrix.T @ slopes + penalty * weights) * scale
        return value + penalty / 2 * np.square(weights).sum(), gradient.ravel()

    options = {"maxiter": iterations, "maxcor": 5, "ftol": 1e-5}
    found = optimize.minimize(
        objective, (start / scale).ravel(), jac=True, method="L-BFGS-B", options=options
    )
    return found.x.reshape(start.shape) * scale
