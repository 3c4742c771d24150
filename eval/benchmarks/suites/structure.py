"""What structure is worth: the contrast sets, each share of the score, the paper's rivals, and the arcs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from thicket.analysis.pipeline import without_arcs
from thicket.analysis.static_conditions import without_encoder
from thicket.scoring.features import CONDITIONS, CONFLICTS, FEATURES, STATUS, SUBGRAPH, TEXT_VECTOR, WORDS
from thicket.scoring.weights import default_weights
from thicket.settings import DEFAULT_ENCODER, METHODS

from .contrast import KINDS, Item, items_right, records
from .judged import Judged, as_questions
from .peer_scores import PEERS
from .sets import SUITES
from .study import OURS, Row, Study, difference_cells


def conditions(study: Study) -> Iterator[list[Row]]:
    """Paired accuracy, where chance is 25%. ExcluIR has one question an item, so there it is 50%."""
    sets = study.contrast
    systems = {"BM25": study.bm25(sets)} | {peer: study.peer(peer, sets) for peer in PEERS}
    systems |= {system: study.ours(sets, encoder) for system, encoder in OURS.items()}
    right = {
        system: {name: items_right(sets[name], scores[name]) for name in sets}
        for system, scores in systems.items()
    }
    yield [
        ("System", *sets),
        *((system, *(f"{r.mean():.1%}" for r in row.values())) for system, row in right.items()),
    ]
    rows: list[Row] = [("Default", *KINDS)]
    for name in ("helpdesk", "fresh"):
        kinds = np.array([item.kind for item in sets[name]])
        rows.append((name, *(f"{right['Default'][name][kinds == kind].mean():.0%}" for kind in KINDS)))
    yield rows


def shares(study: Study) -> Iterator[list[Row]]:
    """The default with some shares of its score set to 0, and no refit."""
    graph = [STATUS, SUBGRAPH, CONFLICTS]
    removals = [[], *([share] for share in (TEXT_VECTOR, WORDS, CONDITIONS, *graph)), graph]
    weights, transfer = default_weights(), study.ours(SUITES["transfer"])
    rows: list[Row] = [
        ("Without", "helpdesk", "nevir", "structure", "transfer", "change", "95% interval", "p")
    ]
    for removed in removals:
        kept = weights.coefficients * [feature.share not in removed for feature in FEATURES.values()]
        score = partial(Judged.scores, weights=replace(weights, coefficients=kept))
        paired = study.by(score, ["helpdesk", "nevir"], DEFAULT_ENCODER)
        paws, ranked = (
            study.by(score, SUITES[suite], DEFAULT_ENCODER) for suite in ("structure", "transfer")
        )
        rows.append(
            (
                ", ".join(removed) or "nothing",
                *(
                    f"{items_right(study.contrast[name], scores).mean():.1%}"
                    for name, scores in paired.items()
                ),
                *(f"{study.mean(scores):.3f}" for scores in (paws, ranked)),
                *difference_cells(study.difference(ranked, transfer)),
            )
        )
    yield rows


def methods(study: Study) -> Iterator[list[Row]]:
    """All without the encoder."""
    rows: list[Row] = [("`--method`", "transfer", "structure")]
    for method in METHODS:
        score = partial(Judged.scores, weights=default_weights("none"), method=method)
        figures = (study.mean(study.by(score, SUITES[suite], "none")) for suite in ("transfer", "structure"))
        rows.append((f"`{method}`", *(f"{figure:.3f}" for figure in figures)))
    yield rows


def linking(study: Study) -> Iterator[list[Row]]:
    """Pairs of passages with the same words, of which only one links them to the asked thing."""
    lines = records(Path(__file__).with_name("linking_pairs.jsonl"))
    items = [Item("reference", "", (line["question"],), (line["linked"], line["unlinked"])) for line in lines]
    default = Judged.of("linking", as_questions(items), study.analyser)
    rows: list[Row] = [(f"Of {len(items)} pairs, in the right order", "with discourse arcs", "without")]
    for system, encoder in OURS.items():
        judged = default.changed(without_encoder) if encoder == "none" else default
        runs = (
            version.scores(default_weights(encoder)) for version in (judged, judged.changed(without_arcs))
        )
        rows.append((system, *(str(items_right(items, scores).sum()) for scores in runs)))
    yield rows
