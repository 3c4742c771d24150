"""Tables of ranking quality: against the peers, against the literature, and as probabilities."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from thicket.analysis.static_conditions import without_encoder
from thicket.blending import FIRST_STAGE_WEIGHT, blended
from thicket.scoring.weights import default_weights

from .corpora import hybrids, searched
from .judged import Judged
from .peer_scores import PEERS
from .peer_vectors import BI_ENCODERS
from .sets import SUITES, measured, questions
from .study import OURS, Row, Scores, Study, difference_cells

_BLENDS = 0.0, 0.05, 0.1, 0.2, 0.3, 0.5
_WEIGHTS = 0.0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.2


def _served(
    own: Scores, first_stage: Scores, blend: float | None = None, weight: float = FIRST_STAGE_WEIGHT
) -> Scores:
    return {
        name: [blended(a, b, blend, weight) for a, b in zip(rows, first_stage[name], strict=True)]
        for name, rows in own.items()
    }


def _suite(study: Study, suite: str) -> Iterator[list[Row]]:
    names = SUITES[suite]
    rivals = {"BM25": study.bm25(names)}
    for peer in PEERS:
        rivals[peer] = study.peer(peer, names)
        weight, rivals_fusion = study.best_fusion(rivals[peer])
        rivals[f"{peer} + {weight} BM25"] = rivals_fusion
    ours = {}
    for system, encoder in OURS.items():  # As served: after BM25, which the peers' fusions have too.
        ours[f"{system}, `--blend 0`"] = own = study.ours(names, encoder)
        ours[system] = _served(own, rivals["BM25"])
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
    comparisons = [("Default", best, names), *((system, "BM25", names) for system in OURS)]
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
    return _suite(study, "transfer")


def suites(study: Study) -> Iterator[list[Row]]:
    for suite in ("long", "short", "structure"):
        yield from _suite(study, suite)


def blend(study: Study) -> Iterator[list[Row]]:
    """On transfer: the default's weight for each kind of first stage, then an explicit blend of BM25."""
    names = SUITES["transfer"]
    stages = {"BM25": study.bm25(names)} | {peer: study.peer(peer, names) for peer in BI_ENCODERS}
    rows: list[Row] = [("Log-odds for a standard deviation", *map(str, _WEIGHTS))]
    for system, stage in [*(("Default", stage) for stage in stages), ("`--encoder none`", "BM25")]:
        served = (
            _served(study.ours(names, OURS[system]), stages[stage], None, weight) for weight in _WEIGHTS
        )
        rows.append((f"{system}, after {stage}", *(f"{study.mean(scores):.3f}" for scores in served)))
    corpora = [searched(study, name) for name in names]
    found = [(corpus, hybrids(corpus.bm25, corpus.cosines(OURS["Default"]))) for corpus in corpora]
    whole = ([c.values(c.reranked(lists, weight=weight)).mean() for c, lists in found] for weight in _WEIGHTS)
    rows.append(("Default, whole hybrid search", *(f"{np.mean(figures):.3f}" for figures in whole)))
    yield rows
    rows = [("`--blend`", *map(str, _BLENDS))]
    for system, encoder in OURS.items():
        served = (_served(study.ours(names, encoder), stages["BM25"], share) for share in _BLENDS)
        rows.append((system, *(f"{study.mean(scores):.3f}" for scores in served)))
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
            judged.changed(without_encoder).scores(default_weights("none")),
        )
        figures = [measured(listed, run, measure).mean() for run in runs for measure in ("AP", "RR")]
        rows.append((name, str(len(listed)), *(f"{figure:.3f}" for figure in figures)))
    yield rows
