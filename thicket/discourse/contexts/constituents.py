"""Sentence constituent identification by span classifiers and a maximum-weight independent set."""

from collections.abc import Iterator

from ...syntax.boundaries import Boundary, Layer, Scored, boundary_model, by_window
from ...syntax.clause_rules import Tree
from ...syntax.nesting import best_nesting
from .constituent_rules import (
    APPOSITION,
    ITEM,
    RELATIVE,
    SEPARATOR,
    Constituent,
    outer_first,
    tree_constituents,
)

CONSTITUENTS = Layer(1, (RELATIVE, APPOSITION, ITEM))
# Chosen on EWT's development split. The second is enough for an item that completes a list.
THRESHOLD, PARTNER = 0.45, 0.15


def find_constituents(tree: Tree) -> list[Constituent]:
    """Nested constituents, outer ones first. `tree_constituents` is the rule-based alternative."""
    return chosen_constituents(tree, scored_constituents(tree))


def scored_constituents(tree: Tree) -> list[Scored]:
    model, scored = boundary_model(), []
    proposals = by_window(tree, CONSTITUENTS, tree_constituents(tree))
    for reading, proposed in zip(model.read(tree), proposals, strict=True):
        separators = zip(reading.window, reading.boundaries[:, Boundary.SEPARATOR].tolist(), strict=True)
        scored += [Scored(word, word, SEPARATOR, probability) for word, probability in separators]
        scored += model.spans(tree, reading, CONSTITUENTS, proposed)
    return scored


def chosen_constituents(tree: Tree, candidates: list[Scored]) -> list[Constituent]:
    parse = tree.parse
    by_sentence: list[list[Scored]] = [[] for _ in parse.sentences]
    for span in candidates:
        if span.probability > PARTNER:
            by_sentence[parse.sentence_of[span.start]].append(span)
    found = []
    for sentence, spans in zip(parse.sentences, by_sentence, strict=True):
        cuts = [
            s for s in spans if s.kind == SEPARATOR and s.probability > THRESHOLD and s.start > sentence.start
        ]
        allowed = {
            (span.start, span.end): span
            for span in spans
            if span.kind != SEPARATOR and not any(span.start < cut.start < span.end for cut in cuts)
        }
        weights = {at: span.probability - THRESHOLD for at, span in allowed.items()}
        chosen = _anchored([allowed[at] for at in best_nesting(weights)])
        found += [*cuts, *_with_whole_lists(tree, chosen, list(allowed.values()))]
    return sorted((Constituent(*span[:3]) for span in found), key=outer_first)


def _anchored(chosen: list[Scored]) -> list[Scored]:
    """An aside follows the noun that it describes, so it cannot open another: keep the likelier extent."""
    ascending = sorted(chosen, key=lambda span: span.probability)
    likeliest = {span.start: span for span in ascending if span.kind != ITEM}
    return [span for span in chosen if span.kind == ITEM or span is likeliest[span.start]]


def coordinated(tree: Tree, end: int, start: int) -> bool:
    """Whether only punctuation or a coordinator stands between an item's end and the next one's start."""
    between = range(end, start)
    return end <= start and all(tree.is_glue(w) or tree.parse.upos[w] in ("CCONJ", "SYM") for w in between)


def _with_whole_lists(tree: Tree, chosen: list[Scored], candidates: list[Scored]) -> list[Scored]:
    """A list has at least two items, so a lone item gains its likeliest neighbour or is dropped."""

    def neighbours(item: Scored, spans: list[Scored]) -> Iterator[Scored]:
        for other in spans:
            first, second = sorted((item, other))
            if other.kind == ITEM and coordinated(tree, first.end, second.start):
                yield other

    def fits(span: Scored) -> bool:
        pairs = (sorted((span, other)) for other in kept)
        return span not in kept and not any(a.start < b.start < a.end < b.end for a, b in pairs)

    kept = list(chosen)
    for item in chosen:
        if item.kind == ITEM and not any(neighbours(item, kept)):
            partners = list(filter(fits, neighbours(item, candidates)))
            if partners:
                kept.append(max(partners, key=lambda span: span.probability))
            else:
                kept.remove(item)
    return kept
