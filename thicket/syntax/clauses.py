"""Nested clauses: learned boundaries and spans, repaired by rules (Sundar Ram and Devi 2008)."""

from ..graph import Parse
from .boundaries import Layer, Scored, boundary_model, by_window
from .clause_rules import CLAUSE_KINDS, Clause, Tree, tree_clauses
from .nesting import best_nesting

__all__ = ["Clause", "find_clauses"]

CLAUSES = Layer(0, CLAUSE_KINDS)
THRESHOLD = 0.45  # Chosen on EWT's development split.


def find_clauses(parse: Parse) -> list[Clause]:
    """Each sentence as a "main" clause, and the clauses inside it; outer ones first. No two cross."""
    tree = Tree(parse)
    return repaired_clauses(tree, scored_clauses(tree))


def scored_clauses(tree: Tree) -> list[Scored]:
    """The learned half: every candidate with its probability."""
    model = boundary_model()
    proposals = by_window(tree, CLAUSES, [(c.start, c.end, c.kind) for c in tree_clauses(tree)])
    readings = zip(model.read(tree), proposals, strict=True)
    return [span for reading, proposed in readings for span in model.spans(tree, reading, CLAUSES, proposed)]


def repaired_clauses(tree: Tree, candidates: list[Scored]) -> list[Clause]:
    """The rules: a clause has a predicate, has no punctuation at an edge, and nests inside its sentence."""
    parse = tree.parse
    likely: list[list[Scored]] = [[] for _ in parse.sentences]
    for span in sorted(candidates, key=lambda span: span.probability):
        if span.probability > THRESHOLD and any(map(tree.is_predicate, range(span.start, span.end))):
            likely[parse.sentence_of[span.start]].append(span)
    clauses = []
    for sentence, spans in zip(parse.sentences, likely, strict=True):
        whole = tree.trim(sentence.start, sentence.stop)
        trimmed = {tree.trim(span.start, span.end): span for span in spans}
        weights = {at: span.probability - THRESHOLD for at, span in trimmed.items() if at[0] < at[1]}
        kinds = {whole: "main"} if whole[0] < whole[1] else {}
        for at in best_nesting(weights):
            kinds.setdefault(at, trimmed[at].kind)
        clauses += [
            Clause(start, end, tree.head_of(start, end), kind) for (start, end), kind in kinds.items()
        ]
    return clauses
