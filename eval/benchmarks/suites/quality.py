"""Tables of ranking quality: against the peers, against the literature, and as probabilities."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from thicket.scoring.weights import default_weights

from ...bootstrap import Difference
from .judged import Judged
from .sets import SETS, SUITES, measured
from .study import LONG, Scores, Study, fused

Row = Sequence[str]
BY_SUITE = {suite: [name for name, judged in SETS.items() if judged.suite == suite] for suite in SUITES}


def difference_cells(difference: Difference) -> Row:
    return (
        f"{difference.mean:+.3f}",
        f"{difference.low:+.3f} to {difference.high:+.3f}",
        f"{difference.p:.4f}",
    )


def _left_out(study: Study, *, encoder: bool) -> Scores:
    scores: Scores = {}
    for source in dict.fromkeys(SETS[name].source for name in LONG):
        names = [name for name in LONG if SETS[name].source == source]
        kept = set(SETS) - set(names)
        scores |= study.under(study.refitted(kept.__contains__, encoder=encoder), names)
    return scores


def suites(study: Study) -> Iterator[list[Row]]:
    peers = {"Cross-encoder": study.peer("cross-encoder"), "Bi-encoder": study.peer("bi-encoder")}
    for name, scores in list(peers.items()):
        weight, fusion = study.best_fusion(scores)
        peers[f"{name} + {weight} BM25"] = fusion
    ours = {
        "Default": study.default,
        "`--encoder none`": study.no_encoder,
        "Default, refitted without arcs": study.under(study.refitted(arcs=False)),
        "`--encoder none`, refitted without arcs": study.under(study.refitted(encoder=False, arcs=False)),
        "Default, fitted on the open sets": study.under(study.refitted(lambda name: SETS[name].commercial)),
        "Default, each source left out": _left_out(study, encoder=True),
        "`--encoder none`, each source left out": _left_out(study, encoder=False),
    }
    systems, columns = {"BM25": study.bm25} | peers | ours, BY_SUITE | {name: [name] for name in LONG}
    yield [
        ("System", *columns),
        *(
            (
                name,
                *(
                    f"{study.mean(scores, sets):.3f}" if sets[0] in scores else ""
                    for sets in columns.values()
                ),
            )
            for name, scores in systems.items()
        ),
    ]
    best = max(peers, key=lambda name: study.mean(peers[name]))
    comparisons = [
        *(("Default", other, "long") for other in ("BM25", best, "Default, refitted without arcs")),
        ("Default, each source left out", best, "long"),
        *(
            ("`--encoder none`", other, "long")
            for other in ("BM25", "Cross-encoder", "`--encoder none`, refitted without arcs")
        ),
        *(
            ("Default", other, suite)
            for suite in ("structure", "short")
            for other in ("Cross-encoder", "Default, refitted without arcs")
        ),
        *(("Default", "BM25", name) for name in LONG),
    ]
    yield [
        ("System", "against", "on", "difference", "95% interval", "p"),
        *(
            (a, b, on, *difference_cells(study.difference(systems[a], systems[b], columns[on])))
            for a, b, on in comparisons
        ),
    ]


def blend(study: Study) -> Iterator[list[Row]]:
    weights = 0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5
    yield [
        ("Blend", *map(str, weights)),
        *(
            (
                f"{name}, {suite}",
                *(f"{study.mean(fused(scores, study.bm25, w, scale=False), sets):.3f}" for w in weights),
            )
            for name, scores in (("Default", study.default), ("`--encoder none`", study.no_encoder))
            for suite, sets in BY_SUITE.items()
        ),
    ]


def calibration(study: Study) -> Iterator[list[Row]]:
    edges = 0, 0.1, 0.3, 0.5, 0.7, 0.9, 1
    rows: list[Row] = [
        ("Set", *(f"{low}-{high}" for low, high in pairwise(edges)), "expected calibration error")
    ]
    for name, sets in (
        {"All searches": BY_SUITE["long"] + BY_SUITE["short"]} | {name: [name] for name in SETS}
    ).items():
        scores = np.concatenate([row for member in sets for row in study.default[member]])
        relevant = np.concatenate([q.grades > 0 for member in sets for q in study.dev[member].questions])
        bins = np.digitize(scores, edges[1:-1])
        cells = [
            f"{relevant[bins == i].mean():.2f}" if (bins == i).sum() >= 20 else ""
            for i in range(len(edges) - 1)
        ]
        rows.append((name, *cells, f"{np.abs(np.bincount(bins, scores - relevant)).sum() / len(scores):.3f}"))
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
        judged = Judged.load(study.data, name, "test", study.reranker, mixed_only=False)
        judged = judged._replace(
            questions=[question for question in judged.questions if counts(question.grades)]
        )
        runs = [judged.scores(default_weights(encoder=encoder)) for encoder in (True, False)]
        figures = [
            measured(judged.questions, run, measure).mean() for run in runs for measure in ("AP", "RR")
        ]
        rows.append((name, str(len(judged.questions)), *(f"{figure:.3f}" for figure in figures)))
    yield rows
