"""Connected pieces of a match: how they are grown, weighed and pruned."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...graph import Edge, Role
from .conflicts import Conflicts
from .content import OPPOSITE_MARKERS, Content
from .words import WordPairs

Pair = tuple[int, int]
EdgePair = tuple[Edge, Edge, float]

# All ours.
_CONFLICT = 0.5  # What is left of a word and its edges after each conflict.
_LOOSE = 0.5  # An edge met by a path across an arc, or by one with another preposition.


class Piece(NamedTuple):
    """Matched words and edges, one to one. `credits` has the weight earned by each key of the first text."""

    words: WordPairs
    edges: list[EdgePair]
    credits: dict[object, float]
    weight: float


def _agreement(edge: Edge, other: Edge) -> float:
    if edge.role != other.role:
        return _LOOSE if Role.DISCOURSE in (edge.role, other.role) else 0.0
    if OPPOSITE_MARKERS.get(edge.marker) == other.marker:
        return 0.0
    return _LOOSE if edge.marker and other.marker and edge.marker != other.marker else 1.0


class Match:
    """The ways in which two texts correspond, given the pairs of words that generalize."""

    def __init__(self, a: Content, b: Content, pairs: WordPairs) -> None:
        self.a, self.b, self.pairs = a, b, pairs
        self.conflicts = Conflicts(a, b, pairs)

    def edge_pairs(self) -> Iterator[EdgePair]:
        ours, theirs = self.a.below, self.b.between
        partners = defaultdict(set)
        for word, other in self.pairs:
            partners[word].add(other)
        for word, other in self.pairs:
            if word in ours and other in theirs:
                for edge in ours[word]:
                    for dependent in sorted(theirs[other].keys() & partners[edge.dependent]):
                        for rival in theirs[other][dependent]:
                            if agreement := _agreement(edge, rival):
                                yield edge, rival, agreement

    def _kept(self, pair: Pair) -> float:
        return self.pairs[pair] * _CONFLICT ** len(self.conflicts[pair])

    def word_credit(self, pair: Pair) -> float:
        return self.a.weights[pair[0]] * self._kept(pair)

    def edge_credit(self, edge: Edge, other: Edge, agreement: float) -> float:
        kept = self._kept((edge.head, other.head)) * self.pairs[edge.dependent, other.dependent]
        return agreement * kept * self.a.edge_weight(edge)

    def piece(self, words: Iterable[Pair], edges: list[EdgePair]) -> Piece:
        earned: list[tuple[object, float]] = [
            (self.a.keys[pair[0]], self.word_credit(pair)) for pair in words
        ]
        earned += [(self.a.edge_key(match[0]), self.edge_credit(*match)) for match in edges]
        credits = best_credits(earned)
        return Piece({pair: self.pairs[pair] for pair in words}, edges, credits, sum(credits.values()))

    def grow(self, edge_pairs: Iterable[EdgePair], seeds: Iterable[Pair] | None = None) -> Iterator[Piece]:
        """Connected one-to-one pieces, grown greedily from the best edge pairs. Each is used once."""
        ordered = sorted(edge_pairs, key=lambda match: -self.edge_credit(*match))
        touching = defaultdict(list)
        for number, (edge, other, _) in enumerate(ordered):
            touching[edge.head, other.head].append(number)
            touching[edge.dependent, other.dependent].append(number)
        used: set[int] = set()
        if seeds is None:
            seeds = ((e.head, f.head) for number, (e, f, _) in enumerate(ordered) if number not in used)
        for seed in seeds:
            forward, backward, words = {seed[0]: seed[1]}, {seed[1]: seed[0]}, [seed]
            edges: dict[Pair, EdgePair] = {}
            for pair in words:
                touching[pair] = [number for number in touching[pair] if number not in used]
                for number in touching[pair]:
                    edge, other, _ = ordered[number]
                    word, partner = far = (
                        (edge.dependent, other.dependent) if edge.head == pair[0] else (edge.head, other.head)
                    )
                    if word not in forward and partner not in backward:
                        forward[word], backward[partner] = partner, word
                        words.append(far)
                    if forward.get(word) == partner:
                        used.add(number)
                        edges.setdefault((edge.head, edge.dependent), ordered[number])
            yield self.piece(words, list(edges.values()))

    def single_words(self) -> Iterator[Piece]:
        """The best partner of each distinct word. Opposites alone have nothing in common."""
        a, b = self.a, self.b
        best: dict[object, tuple[float, Pair]] = {}
        for pair, similarity in self.pairs.items():
            key = a.keys[pair[0]]
            if similarity * a.weights[pair[0]] > best.get(key, (-1.0,))[0]:
                if key != b.keys[pair[1]] and self.conflicts[pair]:
                    continue
                if (credit := self.word_credit(pair)) > best.get(key, (-1.0,))[0]:
                    best[key] = credit, pair
        return (Piece({pair: self.pairs[pair]}, [], {key: c}, c) for key, (c, pair) in best.items())

    def pieces(self) -> list[Piece]:
        """Every common phrase and word that no other subsumes, heaviest first."""
        return unsubsumed([*self.grow(self.edge_pairs()), *self.single_words()])


def best_credits(earned: Iterable[tuple[object, float]]) -> dict[object, float]:
    """Something that the first text says twice, or that is matched twice, earns once."""
    credits: dict[object, float] = {}
    for key, credit in earned:
        if credit > credits.get(key, -1.0):
            credits[key] = credit
    return credits


def unsubsumed(pieces: list[Piece]) -> list[Piece]:
    """Drop a piece if a heavier one has all its words and edges."""
    kept: list[Piece] = []
    holding: dict[object, list[Piece]] = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: (-piece.weight, -len(piece.credits), min(piece.words))):
        keys = piece.credits.keys()
        if not any(keys <= other.credits.keys() for other in min((holding[key] for key in keys), key=len)):
            kept.append(piece)
            for key in keys:
                holding[key].append(piece)
    return kept
