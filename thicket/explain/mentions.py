"""Moving a match to the words that a reader would point at.

A thicket's edges treat a repeated noun as one node, at its first mention. If the match uses only later
mentions, the first one carried nothing, and neither did the arcs back to it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..graph import Edge, Parse, Role, Thicket
from .generalization import CommonPhrase


def mentions_in(edge: Edge) -> Iterator[tuple[int, int]]:
    """Each end of an edge as (mention, word). A discourse edge's mentions are its arc's ends, not names."""
    named = edge.role != Role.DISCOURSE
    yield edge.head_mention if named else edge.head, edge.head
    yield edge.dependent_mention, edge.dependent


def _moves(parse: Parse, edges: Iterable[Edge]) -> dict[int, int]:
    used = defaultdict(set)
    for edge in edges:
        for mention, word in mentions_in(edge):
            used[word].add(mention)
    moves = {}
    for word, mentions in used.items():
        if repeats := [mention for mention in mentions if parse.lemmas[mention] == parse.lemmas[word]]:
            moves[word] = min(repeats)
    return moves


def at_mentions(question: Thicket, passage: Thicket, common: Sequence[CommonPhrase]) -> list[CommonPhrase]:
    ours = _moves(question.parse, (edge for phrase in common for edge, _ in phrase.edges))
    theirs = _moves(passage.parse, (edge for phrase in common for _, edge in phrase.edges))

    def moved(words: Iterable[int], moves: dict[int, int]) -> tuple[int, ...]:
        return tuple(moves.get(word, word) for word in words)

    def moved_edge(edge: Edge, moves: dict[int, int]) -> Edge:
        head, dependent = moved(edge[:2], moves)
        return edge._replace(head=head, dependent=dependent)

    return [
        replace(
            phrase,
            words=tuple((ours.get(a, a), theirs.get(b, b), similarity) for a, b, similarity in phrase.words),
            edges=tuple((moved_edge(a, ours), moved_edge(b, theirs)) for a, b in phrase.edges),
            conflicts=tuple(
                conflict._replace(first=moved(conflict.first, ours), second=moved(conflict.second, theirs))
                for conflict in phrase.conflicts
            ),
        )
        for phrase in common
    ]
