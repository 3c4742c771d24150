"""Tables of ranking quality: against the peers, against the literature, and as probabilities."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from thicket.analysis.embedding import with_static_vectors
from thicket.scoring.weights import default_weights

from .judged import Judged
from .peer_scores import PEERS
from .sets import SUITES, measured, questions
from .study import OURS, Row, Study, difference_cells, fused

_BLENDS = 0.0, 0.05, 0.1, 0.2, 0.3, 0.5


def _suite(study: Study, suite: str, peers: Sequence[str]) -> Iterator[list[Row]]:
    names = SUITES[suite]
    rivals = {"BM25": study.bm25(names)}
    for peer in peers:
        rivals[peer] = study.peer(peer, names)
        weight, rivals_fusion = study.best_fusion(rivals[peer])
        rivals[f"{peer} + {weight} BM25"] = rivals_fusion
    ours = {system: study.ours(names, encoder) for system, encoder in OURS.items()}
    yield [
        ("System", suite, *names),
        *(
            (
                system,
                *(
                    f"{figure:.3f}"
                    for figure in (study.mean(scores), *map(np.mean, study.values(scores).values()))
                ),
            )
            for system, scores in (rivals | ours).items()
        ),
    ]
    best = max(rivals, key=lambda name: study.mean(rivals[name]))
    comparisons = [("Default", best, names), *((system, "BM25", names) for system in ours)]
    comparisons += [("Default", "BM25", (name,)) for name in names if suite == "transfer"]
    yield [
        ("System", "against", "on", "difference", "95% interval", "p"),
        *(
            (
                a,
                b,
                suite if on == names else on[0],
                *difference_cells(
                    study.difference(*({n: side[n] for n in on} for side in (ours[a], rivals[b])))
                ),
            )
            for a, b, on in comparisons
        ),
    ]


def transfer(study: Study) -> Iterator[list[Row]]:
    return _suite(study, "transfer", list(PEERS))


def suites(study: Study) -> Iterator[list[Row]]:
    for suite, peer in {"long": "MiniLM", "short": "Cross-encoder", "structure": "MiniLM"}.items():
        yield from _suite(study, suite, [peer, "granite-30m"])


def blend(study: Study) -> Iterator[list[Row]]:
    rows: list[Row] = [("Blend", *map(str, _BLENDS))]
    for suite in ("transfer", "long"):
        bm25 = study.bm25(SUITES[suite])
        for system, encoder in OURS.items():
            blends = (fused(study.ours(bm25, encoder), bm25, weight, scale=False) for weight in _BLENDS)
            rows.append((f"{system}, {suite}", *(f"{study.mean(scores):.3f}" for scores in blends)))
    yield rows


def calibration(study: Study) -> Iterator[list[Row]]:
    edges = 0, 0.1, 0.3, 0.5, 0.7, 0.9, 1
    rows: list[Row] = [
        ("Suite", *(f"{low}-{high}" for low, high in pairwise(edges)), "expected calibration error")
    ]
    for suite in ("transfer", "long", "short"):
        scores = np.concatenate([row for rows in study.ours(SUITES[suite]).values() for row in rows])
        relevant = np.concatenate([q.grades > 0 for name in SUITES[suite] for q in study.questions(name)])
        bins = np.digitize(scores, edges[1:-1])
        cells = [
            f"{relevant[bins == i].mean():.2f}" if (bins == i).sum() >= 20 else ""
            for i in range(len(edges) - 1)
        ]
        rows.append(
            (suite, *cells, f"{np.abs(np.bincount(bins, scores - relevant)).sum() / len(scores):.3f}")
        )
    yield rows


def literature(study: Study) -> Iterator[list[Row]]:
    """Test splits, each by its own protocol: which questions count, and a missing answer as 0."""
    protocols = {
        "wikiqa": lambda grades: grades.any(),
        "trecqa": lambda grades: grades.any() and not grades.all(),
        "semeval2016-a": lambda grades: True,
        "semeval2016-b": lambda grades: True,
    }
    rows: list[Row] = [
        ("Test set", "questions", "MAP", "MRR", "MAP, `--encoder none`", "MRR, `--encoder none`")
    ]
    for name, counts in protocols.items():
        listed = [q for q in questions(study.data, name, "test", mixed_only=False) if counts(q.grades)]
        judged = Judged.of(name, listed, study.analyser)
        runs = (
            judged.scores(default_weights()),
            judged.changed(with_static_vectors).scores(default_weights("none")),
        )
        figures = [measured(listed, run, measure).mean() for run in runs for measure in ("AP", "RR")]
        rows.append((name, str(len(listed)), *(f"{figure:.3f}" for figure in figures)))
    yield rows
