"""The generalization of two thickets: their weighted maximal common subgraph, as the matcher finds it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...graph import Edge, Thicket
from ...matching import Compatibility, Kinship, Match, Query, match_parts
from ...meaning.idf import default_idf
from ..pieces import Words, said_ends
from .scopes import Scope, comparable, idf_query, scope, weighted_query


class Conflict(NamedTuple):
    """A disagreement, of one of the matcher's kinds. `first` and `second` are the words in dispute."""

    kind: str
    first: tuple[int, ...]
    second: tuple[int, ...]


@dataclass(frozen=True)
class CommonSubgraph:
    words: tuple[tuple[int, int, float], ...]  # Question word, passage word, similarity. One-to-one.
    edges: tuple[tuple[Edge, Edge, float], ...]  # Question edge, passage edge, weight.
    weight: float  # Of the edges.
    exact: bool  # False if a step bound ended the search: a heavier subgraph may exist.
    # Each by the pair where it arose.
    conflicts: dict[Words, Conflict] = field(default_factory=dict, compare=False)


def _moved(edge: Edge, start: int) -> Edge:
    head, dependent, role, marker, near, far, via = edge
    return Edge(head + start, dependent + start, role, marker, near + start, far + start, via)


def _view(match: Match, start: int, other_start: int) -> CommonSubgraph:
    """The matched edges' words, then one single word for each stem that they leave out, the closest first."""
    partners = {pair.question: pair for pair in match.words if pair.kinship != Kinship.ANSWER}
    nodes: dict[int, Words] = {}  # For each mention, the pair of first mentions that stands for it.
    for pair, ends in zip(match.edges, said_ends(match), strict=True):
        theirs = pair.passage[1::-1] if pair.turned else pair.passage[:2]
        nodes.update(zip((ends[0][0], ends[1][0]), zip(pair.question[:2], theirs, strict=True), strict=True))
    keys = match.question.keys.tolist()
    stems, taken = {keys[word] for word in nodes}, {other for _, other in nodes.values()}
    for word, other, _, kinship, _ in sorted(partners.values(), key=lambda pair: -pair.similarity):
        # Opposites alone have nothing in common.
        if kinship in (Kinship.SIMILAR, Kinship.SAME) and keys[word] not in stems and other not in taken:
            nodes[word] = word, other
            stems.add(keys[word])
            taken.add(other)
    similarities = {pair: min(max(partners[said].similarity, 0.0), 1.0) for said, pair in nodes.items()}
    conflicts = {}
    for kind, ours, others, at, _ in match.conflicts:
        above = at + int(match.question.tables.words["head"][at])  # A number may have no partner itself.
        word, other = nodes.get(at) or nodes.get(above) or (at, others[0])
        disputed = tuple(w + start for w in ours), tuple(w + other_start for w in others)
        conflicts[word + start, other + other_start] = Conflict(kind, *disputed)
    return CommonSubgraph(
        tuple((a + start, b + other_start, similarities[a, b]) for a, b in sorted(similarities)),
        tuple((_moved(e.question, start), _moved(e.passage, other_start), e.weight) for e in match.edges),
        sum(pair.weight for pair in match.edges),
        match.exact,
        conflicts,
    )


def subgraphs(
    own: Scope, other: Scope, *, parts: Sequence[int] | None = None, query: Query | None = None
) -> list[CommonSubgraph]:
    """One for each of these parts of the other, by default all. Words are numbered in the whole texts."""
    if not len(own.thicket):
        return []
    matches = match_parts(query or idf_query(own.thicket), own.thicket, other.thicket, parts)
    return [_view(match, own.start, other.start) for match in matches]


def subgraph_within(
    first: Thicket, words: Collection[int], second: Thicket, others: Collection[int]
) -> CommonSubgraph:
    """That of some words of each text, with no arc followed."""
    first, second = comparable(first, second)
    return subgraphs(scope(first, words), scope(second, others))[0]


def common_subgraph(
    question: Thicket,
    passage: Thicket,
    *,
    term_weights: np.ndarray | None = None,
    compatibility: Compatibility | None = None,
) -> CommonSubgraph:
    """The heaviest one-to-one match of the question's edges to those of one part of the passage.

    This is the generalization of two parse thickets (Galitsky 2017). Words that match with no edge are in
    `words` too. `term_weights` has a weight for each row of `question.tables.terms`; by default, its IDF.
    """
    nothing = CommonSubgraph((), (), 0.0, True)
    if not len(question):
        return nothing
    question, passage = comparable(question, passage)
    terms = question.tables.words["term"]
    weights = default_idf().of(question) if term_weights is None else np.asarray(term_weights, float)[terms]
    query = weighted_query(question, weights)
    query = query._replace(compatibility=compatibility or query.compatibility)
    return max(
        subgraphs(Scope(question), Scope(passage), query=query),
        key=lambda found: (found.weight, sum(weights[word] * alike for word, _, alike in found.words)),
        default=nothing,
    )
