"""A `Match`: all that a question and one part of a passage have in common, and where they disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..compiled import compiled, inner
from ..graph import Edge, Thicket, WordKind
from ..graph.vectors import CODE_BYTES
from .conflicts import find_conflicts
from .pairs import edge_pairs, partners_of, word_pairs
from .parts import Batch, part_of
from .records import MEASURES, Kinship, Measure, Query
from .similarity import conditions_met, likeness

_PUNCTUATION, _STEM = int(WordKind.PUNCTUATION), int(Measure.STEM)


class Found(NamedTuple):
    """The compiled matcher's result for one part. Words and edges are numbered as in their thickets."""

    words: np.ndarray
    edges: np.ndarray
    conflicts: np.ndarray
    totals: np.ndarray  # Of the three's amounts, by `Measure`.
    overlap: float  # The share of the question's words that the part has, times the reverse.
    exact: bool


class WordPair(NamedTuple):
    question: int
    passage: int
    similarity: float
    kinship: Kinship
    contribution: float


class EdgePair(NamedTuple):
    question: Edge
    passage: Edge
    turned: bool  # The question's head meets the passage's dependent.
    weight: float  # Its share of the weight of all the question's edges.
    contribution: float


class Conflict(NamedTuple):
    """`kind` is roles, party, polarity, time, number, threshold, name or attachment."""

    kind: str
    question: tuple[int, ...]  # The words in dispute.
    passage: tuple[int, ...]
    at: int  # The word of the question at which it arose.
    contribution: float


@dataclass(frozen=True, eq=False)
class Match:
    """A contribution is an item's amounts times `prices`, in the logit of the score."""

    question: Thicket
    passage: Thicket
    part: int  # Of `passage.parts`.
    found: Found = field(repr=False)
    prices: np.ndarray = field(default_factory=lambda: np.zeros(MEASURES), repr=False)

    def priced(self, prices: np.ndarray) -> "Match":
        return replace(self, prices=prices)

    @property
    def exact(self) -> bool:
        """False if a bound ended the search for the subgraph, so that a heavier one may exist."""
        return bool(self.found.exact)

    @cached_property
    def words(self) -> tuple[WordPair, ...]:
        """One for each word of the question but punctuation, in order; then those of `Kinship.ANSWER`."""
        rows = self._rows(self.found.words, "question", "passage", "similarity", "kinship")
        return tuple(WordPair(a, b, similarity, Kinship(kin), worth) for a, b, similarity, kin, worth in rows)

    @cached_property
    def edges(self) -> tuple[EdgePair, ...]:
        """The weighted maximal common subgraph."""
        pairs = self.found.edges
        ours, theirs = self.question.edges_at(pairs["question"]), self.passage.edges_at(pairs["passage"])
        weights = pairs["amounts"][:, Measure.SUBGRAPH].tolist()
        rows = zip(ours, theirs, weights, self._rows(pairs, "turned"), strict=True)
        return tuple(EdgePair(a, b, bool(turned), weight, worth) for a, b, weight, (turned, worth) in rows)

    @cached_property
    def conflicts(self) -> tuple[Conflict, ...]:
        rows = self._rows(
            self.found.conflicts, "kind", "question", "question_other", "passage", "passage_other", "at"
        )
        return tuple(
            Conflict(Measure(kind).name.lower(), tuple(sorted({a, b})), tuple(sorted({c, d})), at, worth)
            for kind, a, b, c, d, at, worth in rows
        )

    def _rows(self, items: np.ndarray, *names: str) -> list[tuple]:
        contributions = (items["amounts"] * self.prices).sum(1)
        return list(zip(*(items[name].tolist() for name in names), contributions.tolist(), strict=True))


@compiled
def _match(query: Query, batch: Batch, number: int) -> Found:
    bounds = batch.bounds[number]
    part = part_of(batch, bounds)
    codes = batch.word_vectors[bounds["first_word"] * CODE_BYTES :]
    alike = likeness(query, part, codes)
    edges, exact = edge_pairs(query, part, alike)
    partners = partners_of(query, part, alike, edges)
    words = word_pairs(query, part, alike, partners, conditions_met(query, part, alike.similarity, codes))
    conflicts = find_conflicts(query, part, alike.kinship)
    totals, positions, met = np.zeros(MEASURES), part.positions, np.zeros(len(part.words), np.bool_)
    for pair in words:
        met[pair["passage"]] |= query.keys[pair["question"]] == part.keys[pair["passage"]]
        pair["passage"] = positions[pair["passage"]]
        _add(totals, pair["amounts"])
    for pair in edges:
        pair["passage"] += bounds["first_edge"]
        _add(totals, pair["amounts"])
    for conflict in conflicts:
        conflict["passage"], conflict["passage_other"] = (
            positions[conflict["passage"]],
            positions[conflict["passage_other"]],
        )
        _add(totals, conflict["amounts"])
    shared, size = 0, 0
    for place in range(part.own):
        shared, size = shared + met[place], size + (part.words[place]["kind"] != _PUNCTUATION)
    return Found(words, edges, conflicts, totals, totals[_STEM] * shared / max(size, 1), exact)


@inner
def _add(totals: np.ndarray, amounts: np.ndarray) -> None:
    for kind in range(MEASURES):
        totals[kind] += amounts[kind]


@compiled
def measure_parts(query: Query, batch: Batch, start: int, end: int) -> tuple[np.ndarray, np.ndarray, Found]:
    """Also all that was found in the last part. One entry serves both uses, since each is compiled whole."""
    totals, overlaps, row = np.empty((end - start, MEASURES)), np.empty(end - start), 0
    while True:
        found = _match(query, batch, start + row)
        overlaps[row] = found.overlap
        for kind in range(MEASURES):
            totals[row, kind] = found.totals[kind]
        row += 1
        if row == len(overlaps):
            return totals, overlaps, found


def match_parts(
    query: Query, question: Thicket, passage: Thicket, parts: Sequence[int] | None = None
) -> list[Match]:
    """The question against each of these parts of the passage, by default all. `query` is the question's.

    Its edge pairs are the generalization of the two thickets: their heaviest common subgraph (Galitsky 2017,
    Data & Knowledge Engineering 107). Each word outside it is paired with its most similar word, as in late
    interaction (Khattab and Zaharia 2020, SIGIR). Time grows with the product of the two texts' lengths.

    >>> from thicket import Reranker
    >>> from thicket.matching import make_query
    >>> analyse = Reranker(encoder="none").analyse
    >>> question, passage = analyse("Mary sold the boat."), analyse("The boat was sold by John.")
    >>> weights = question.content / question.content.sum()
    >>> (match,) = match_parts(make_query(question, weights, weights, similar=0.6), question, passage)
    >>> [(pair.question.role.name, passage.parse.forms[pair.passage.dependent]) for pair in match.edges]
    [('OBJECT', 'boat')]
    >>> [(conflict.kind, conflict.question, conflict.passage) for conflict in match.conflicts]
    [('name', (0,), (5,))]
    """
    batch = Batch.of([passage])
    numbers = range(len(batch.bounds)) if parts is None else parts
    return [
        Match(question, passage, part, measure_parts(query, batch, part, part + 1)[2]) for part in numbers
    ]
