"""What structure is worth: the paper's rivals, each kind of arc, each layer, and the linking pairs."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from importlib.resources import files
from itertools import pairwise

import numpy as np

from thicket import Thicket
from thicket.analysis.pipeline import without_arcs
from thicket.comparisons.rhetoric_map import rhetoric_map
from thicket.discourse.actions.verbs import communicative_actions
from thicket.discourse.contexts.proximity import together
from thicket.graph import ArcKind
from thicket.scorer import Scorer
from thicket.scoring.weights import default_weights
from thicket.settings import METHODS
from thicket.syntax.clauses import find_clauses

from ...training.fitting import Lists, fit_coefficients
from .judged import Judged, stacked
from .quality import Row, difference_cells
from .study import LONG, Scores, Study

_LENGTHS = 0, 30, 60, 10_000  # Words in the question.
_LENGTH_NAMES = "under 30 words", "30 to 59", "60 or more"
_TRAINING_QUESTIONS = 60  # For each set. The layers that are offered as evidence are slow to compute.


def _by_length(study: Study, scores: Scores) -> np.ndarray:
    values = np.concatenate([*study.values(scores, LONG).values()])
    lengths = np.array([len(q.text.split()) for name in LONG for q in study.dev[name].questions])
    return np.array([values[(low <= lengths) & (lengths < high)].mean() for low, high in pairwise(_LENGTHS)])


def _scored(scorer: Scorer, judged: Judged) -> list[np.ndarray]:
    return [scorer.scores(*pair) for pair in judged.pairs()]


def methods(study: Study) -> Iterator[list[Row]]:
    rows: list[Row] = [("`--method`", "long", *_LENGTH_NAMES, "structure")]
    for method in METHODS:
        scores = study.by(partial(_scored, Scorer(method, default_weights(encoder=False))), [*LONG, "paws"])
        figures = study.mean(scores), *_by_length(study, scores), study.mean(scores, ["paws"])
        rows.append((f"`{method}`", *(f"{figure:.3f}" for figure in figures)))
    yield rows


def arcs(study: Study) -> Iterator[list[Row]]:
    """The change, without the encoder and without refitting, when no edge may cross a kind of arc."""
    rows: list[Row] = [("Arcs removed", "long", "95% interval", "p", *_LENGTH_NAMES)]
    removals = {kind.name.lower().replace("_", " "): [kind] for kind in ArcKind} | {"all": list(ArcKind)}
    for name, kinds in removals.items():
        change, weights = partial(without_arcs, kinds=kinds), default_weights(encoder=False)
        scores = {member: study.dev[member].changed(change).scores(weights) for member in LONG}
        losses = _by_length(study, scores) - _by_length(study, study.no_encoder)
        rows.append(
            (
                name,
                *difference_cells(study.difference(scores, study.no_encoder)),
                *(f"{x:+.3f}" for x in losses),
            )
        )
    yield rows


def _one_clause(question: Thicket, passage: Thicket) -> float:
    asked = {
        lemma
        for edge in question.edges
        for lemma in (question.parse.lemmas[edge.head], question.parse.lemmas[edge.dependent])
    }
    held = [len(asked & set(passage.parse.lemmas[c.start : c.end])) for c in find_clauses(passage.parse)]
    return max(held, default=0) / max(len(asked), 1)


def _shared_action(question: Thicket, passage: Thicket) -> float:
    first, second = (
        {action.verb for action in communicative_actions(text.parse)} for text in (question, passage)
    )
    return float(bool(first & second))


def _method(name: str, question: Thicket, passage: Thicket) -> float:
    return float(Scorer(name, default_weights()).scores(question, [passage])[0])


def layers(study: Study) -> Iterator[list[Row]]:
    """Each layer that the default leaves out, offered as one more kind of evidence with a fitted weight."""
    offers: dict[str, Callable[[Thicket, Thicket], float]] = {
        "rhetoric map: connected part": lambda a, b: rhetoric_map(a, b).connected,
        "rhetoric map: nuclei": lambda a, b: rhetoric_map(a, b).nuclear,
        "one clause": _one_clause,
        "one context": together,
        "shared communicative action": _shared_action,
        **{
            f"`--method {name}`": partial(_method, name)
            for name in ("phrases", "sentences", "kernel", "alignment")
        },
    }
    weights = default_weights()

    def columns(judged: Judged, offer: Callable[[Thicket, Thicket], float]) -> np.ndarray:
        logits = stacked(judged.comparisons(weights), weights.salience) @ weights.coefficients
        return np.column_stack([logits, [offer(a, b) for a, passages in judged.pairs() for b in passages]])

    training = [
        s._replace(questions=s.questions[:_TRAINING_QUESTIONS]) for s in study.train if s.name in LONG
    ]
    grades = [question.grades for judged in training for question in judged.questions]
    lists = Lists.of(grades, np.ones(len(grades)))
    rows: list[Row] = [("Evidence added to the default", "long", "95% interval", "p")]
    for name, offer in offers.items():
        evidence = np.concatenate([columns(judged, offer) for judged in training])
        fitted = fit_coefficients(evidence, lists, np.array([1.0, 0.0]), 0.1, np.ones(2))
        if not fitted[1]:
            rows.append((name, "weight 0", "", ""))
            continue
        scores = {}
        for member in LONG:
            ends = np.cumsum([len(question.candidates) for question in study.dev[member].questions])
            scores[member] = np.split(columns(study.dev[member], offer) @ fitted, ends[:-1])
        rows.append((name, *difference_cells(study.difference(scores, study.default))))
    yield rows


def linking(study: Study) -> Iterator[list[Row]]:
    """Pairs of passages with the same words, of which only one links them to the asked thing."""
    lines = files(__package__).joinpath("linking_pairs.jsonl").read_text(encoding="utf-8").splitlines()
    items = [
        [study.reranker.analyse(json.loads(line)[key]) for key in ("question", "linked", "unlinked")]
        for line in lines
    ]
    rows: list[Row] = [(f"Of {len(items)} pairs, in the right order", "with discourse arcs", "without")]
    for name, encoder in (("`--encoder none`", False), ("Default", True)):
        scorer, counts = Scorer("thicket", default_weights(encoder=encoder)), []
        for version in (items, [list(map(without_arcs, item)) for item in items]):
            counts.append(
                sum(np.greater(*scorer.scores(question, passages)) for question, *passages in version)
            )
        rows.append((name, *map(str, counts)))
    yield rows
