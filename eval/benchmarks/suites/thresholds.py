"""Whether the best score tells that a corpus has an answer, which is what `min_score` relies on.

Each question is asked twice: of its whole corpus, and of that corpus without its relevant passages. The
questions are those of the re-ranking tables, which are the ones that the cross-encoder has scores for.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from .corpora import Searched, hybrids, searched
from .peer_vectors import BI_ENCODERS
from .sets import SUITES
from .study import FUSION_WEIGHTS, OURS, Row, Study

Tops = list[np.ndarray]  # For each corpus, [question, 2]: the best score with its answers, and without.
_THRESHOLDS = 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7


def _auc(tops: np.ndarray) -> float:
    return float(roc_auc_score(np.tile([1, 0], len(tops)), tops.ravel()))


def _mean_auc(tops: Tops) -> float:
    return float(np.mean(list(map(_auc, tops))))


def _tops(
    scores: Sequence[np.ndarray] | np.ndarray, relevant: Sequence[np.ndarray] | np.ndarray
) -> np.ndarray:
    return np.array([(row.max(), row[~answers].max()) for row, answers in zip(scores, relevant, strict=True)])


def _served(corpus: Searched, encoder: str) -> np.ndarray:
    """BM25's statistics and the vectors' mean stay those of the whole corpus."""
    bm25 = np.where(corpus.relevant, 0, corpus.bm25)
    cosines = np.where(corpus.relevant, -np.inf, corpus.cosines(encoder))
    runs = corpus.served(encoder), corpus.reranked(hybrids(bm25, cosines), encoder)
    return np.array([[ranking.scores.max(initial=0) for ranking in run] for run in runs]).T


def _with_fusion(name: str, tops: Tops, bm25: Tops) -> dict[str, Tops]:
    """Scaling within a list would erase what a top score says, so the two are standardised over all lists."""
    spreads = np.concatenate(tops).std(), np.concatenate(bm25).std()
    fusions = {
        f"{name} + {w} BM25": [
            (1 - w) * a / spreads[0] + w * b / spreads[1] for a, b in zip(tops, bm25, strict=True)
        ]
        for w in FUSION_WEIGHTS
    }
    return dict([(name, tops), max(fusions.items(), key=lambda fusion: _mean_auc(fusion[1]))])


def answerable(study: Study) -> Iterator[list[Row]]:
    names = SUITES["transfer"]
    corpora = [searched(study, name) for name in names]
    used = [np.isin([q.id for q in c.questions], [q.id for q in study.questions(c.name)]) for c in corpora]

    def among_used(tops: Tops) -> Tops:
        return [rows[wanted] for rows, wanted in zip(tops, used, strict=True)]

    bm25 = among_used([_tops(c.bm25, c.relevant) for c in corpora])
    crossed = [
        _tops(rows, [question.grades > 0 for question in study.questions(name)])
        for name, rows in study.peer("Cross-encoder", names).items()
    ]
    systems = {"BM25": bm25} | _with_fusion("Cross-encoder", crossed, bm25)
    for peer in BI_ENCODERS:
        systems |= _with_fusion(peer, among_used([_tops(c.peer(peer), c.relevant) for c in corpora]), bm25)
    systems |= {
        system: among_used([_served(c, encoder) for c in corpora]) for system, encoder in OURS.items()
    }
    yield [
        ("System", "mean AUC", "one threshold for all", *names),
        *(
            (
                system,
                *(f"{auc:.3f}" for auc in (_mean_auc(tops), _auc(np.concatenate(tops)), *map(_auc, tops))),
            )
            for system, tops in systems.items()
        ),
    ]
    rows: list[Row] = [("`min_score`", *map(str, _THRESHOLDS))]
    for system in OURS:
        passing = [np.mean([(tops >= least).mean(0) for tops in systems[system]], 0) for least in _THRESHOLDS]
        rows.append((f"{system}: answerable, and gets a hit", *(f"{kept:.0%}" for kept, _ in passing)))
        rows.append((f"{system}: unanswerable, and gets none", *(f"{1 - kept:.0%}" for _, kept in passing)))
    yield rows
