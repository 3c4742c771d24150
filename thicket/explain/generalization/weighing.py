"""The connected pieces of a common subgraph, and what each weighs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ...graph import Edge, Thicket
from ...meaning.idf import default_idf
from ..pieces import Ends, Words, connected
from .subgraph import CommonSubgraph, Conflict

EDGE_SHARE = 0.5  # Ours: of the mean of its two words, so a quarter of each.
_CONFLICT = 0.5  # Ours: what is left of a word, and of the edges below it, after a conflict.
Credits = dict[object, float]  # By a word's stem, or by an edge's stems and role.


class Piece(NamedTuple):
    words: dict[Words, float]
    edges: list[tuple[Edge, Edge, float]]
    conflicts: tuple[Conflict, ...]
    credits: Credits

    @property
    def weight(self) -> float:
        return sum(self.credits.values())


@lru_cache(maxsize=4)
def stems_and_idf(text: Thicket) -> tuple[list[int], list[float]]:
    return text.keys.tolist(), default_idf().of(text).tolist()


def best_credits(earned: Iterable[tuple[object, float]]) -> Credits:
    """Something that the first text says twice, or that is matched twice, earns once."""
    credits: Credits = {}
    for key, credit in earned:
        credits[key] = max(credit, credits.get(key, 0.0))
    return credits


def ends_of(edge: Edge, other: Edge, pairs: Iterable[Words]) -> Ends:
    """An edge may meet one that runs the other way."""
    turned = (edge.head, other.dependent) in pairs and (edge.head, other.head) not in pairs
    near, far = (other.dependent, other.head) if turned else (other.head, other.dependent)
    return (edge.head, near), (edge.dependent, far)


def pieces_of(first: Thicket, subgraph: CommonSubgraph) -> Iterator[Piece]:
    keys, idf = stems_and_idf(first)
    pairs = {(word, other): alike for word, other, alike in subgraph.words}
    ends = [ends_of(edge, other, pairs) for edge, other, _ in subgraph.edges]
    linked = {pair for both in ends for pair in both}
    kept = dict.fromkeys(subgraph.conflicts, _CONFLICT)
    singles = [([pair], list[int]()) for pair in pairs if pair not in linked]
    for words, numbers in (*connected(ends, range(len(ends))), *singles):
        similarities = {pair: pairs.get(pair, 1.0) for pair in words}
        earned: list[tuple[object, float]] = [
            (keys[pair[0]], idf[pair[0]] * alike * kept.get(pair, 1)) for pair, alike in similarities.items()
        ]
        for number in numbers:
            edge, _, weight = subgraph.edges[number]
            credit = EDGE_SHARE * weight * kept.get(ends[number][0], 1)
            earned.append(((keys[edge.head], edge.role, keys[edge.dependent]), credit))
        conflicts = tuple(subgraph.conflicts[pair] for pair in words if pair in kept)
        yield Piece(similarities, [subgraph.edges[n] for n in numbers], conflicts, best_credits(earned))


def unsubsumed(first: Thicket, subgraphs: Iterable[CommonSubgraph]) -> list[Piece]:
    """Their pieces, heaviest first, but for those whose words and edges are all in a heavier one."""
    kept: list[Piece] = []
    holding: dict[object, list[Piece]] = defaultdict(list)
    pieces = [piece for subgraph in subgraphs for piece in pieces_of(first, subgraph)]
    for piece in sorted(pieces, key=lambda piece: (-piece.weight, -len(piece.credits), min(piece.words))):
        keys = piece.credits.keys()
        if not any(keys <= other.credits.keys() for other in min((holding[key] for key in keys), key=len)):
            kept.append(piece)
            for key in keys:
                holding[key].append(piece)
    return kept
