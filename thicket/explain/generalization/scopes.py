"""The matcher's inputs for any two thickets, and for any words of them. Words weigh their IDF."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...analysis.embedding import with_static_vectors
from ...errors import InputError
from ...graph import Thicket, WordKind
from ...graph.labels import LABELS
from ...graph.tables import EDGE, frozen
from ...graph.thicket import edge_rows
from ...graph.vectors import CODE_BYTES
from ...matching import Measure, Query, make_query, measure
from ...meaning.encoder_files import encoder_checksum
from ...meaning.idf import default_idf
from ...scoring.weights import Weights, default_weights
from ...settings import DEFAULT_ENCODER
from ...syntax.roles import content_edges

# A question meets each of its candidates in turn, so a few entries are enough.
_recent = lru_cache(maxsize=8)
_static = _recent(with_static_vectors)
# Under this table a word's `Measure.STATUS` is its weight, if its partner is alike, and 0 if not.
_ANY_WITH_ANY = np.diag([float(label == "any") for label in LABELS])


class Scope(NamedTuple):
    """Some words of a text, as a thicket for the matcher alone. Its word 0 is the text's word `start`."""

    thicket: Thicket
    start: int = 0


def check_index(index: int, size: int, name: str) -> None:
    if not 0 <= index < size:
        raise InputError(f"There is no {name} {index}: the text has {size}, numbered from 0.")


def comparable(first: Thicket, second: Thicket) -> tuple[Thicket, Thicket]:
    """The two with vectors of one encoder that has shipped weights: their own, or else the static table's."""
    static = encoder_checksum("none")
    if first.encoder == second.encoder != static and first.encoder == encoder_checksum(DEFAULT_ENCODER):
        return first, second
    first, second = (t if t.encoder == static or not len(t) else _static(t) for t in (first, second))
    return first, second


def _weights(text: Thicket) -> Weights:
    return default_weights("none" if text.encoder in (0, encoder_checksum("none")) else DEFAULT_ENCODER)


@_recent
def sentence_edges(text: Thicket) -> np.ndarray:
    """The edge table with no arc followed: each sentence stands alone, and its pronouns stay unresolved."""
    content = text.content
    edges = [edge for edge in content_edges(text.parse) if content[edge.head] and content[edge.dependent]]
    return np.array(edge_rows(edges, [len(text)])[0], EDGE)


def scope(text: Thicket, words: Collection[int]) -> Scope:
    """These words and the dependencies between them, as one part. The words between become punctuation."""
    tables, start, stop = text.tables, min(words), max(words) + 1
    inside = np.zeros(len(text), bool)
    inside[list(words)] = True
    rows, edges = tables.words[start:stop].copy(), sentence_edges(text)
    rows["kind"][~inside[start:stop]] = WordKind.PUNCTUATION
    rows["head"][~inside[np.arange(start, stop) + rows["head"]]] = 0
    edges = edges[inside[edges["head"]] & inside[edges["head"] + edges["dependent"]]]
    quantities = tables.quantities[inside[tables.quantities["word"]]]
    edges["head"] -= start
    quantities["word"] -= start
    vectors = tables.word_vectors[start * CODE_BYTES : stop * CODE_BYTES]
    own = frozen(rows, tables.terms, [], [], edges, quantities, [(len(rows), len(edges))], vectors, [])
    return Scope(replace(text, tables=own), start)


@_recent
def sentence_scopes(text: Thicket) -> list[Scope]:
    return [scope(text, words) for words in text.parse.sentences]


def by_sentence(text: Thicket) -> Scope:
    """The whole text with each sentence as a part. Its edges still reach words of earlier ones."""
    edges, parts = edge_rows(text.edges, [words.stop for words in text.parse.sentences])
    return Scope(
        replace(text, tables=frozen(*(text.tables._asdict() | {"edges": edges, "parts": parts}).values()))
    )


def weighted_query(text: Thicket, weights: np.ndarray) -> Query:
    """`weights` has one for each word. An edge weighs the mean of its two words'."""
    model, weights = _weights(text), weights * text.content
    query = make_query(
        text, weights, weights, similar=model.similar, status=_ANY_WITH_ANY, compatibility=model.compatibility
    )
    return query._replace(link_weights=(weights[query.links["head"]] + weights[query.links["dependent"]]) / 2)


@lru_cache(maxsize=64)
def idf_query(text: Thicket) -> Query:
    return weighted_query(text, default_idf().of(text))


def overlaps(own: Scope, others: Sequence[Scope]) -> tuple[np.ndarray, np.ndarray]:
    """For each part of the others, the weight of the words that match and of the edges.

    A word that only has one of like meaning counts half.
    """
    totals, _ = measure(idf_query(own.thicket), [other.thicket for other in others])
    alike = totals[:, Measure.STATUS]
    return (alike + totals[:, Measure.STEM]) / 2 * (alike > 0), totals[:, Measure.SUBGRAPH]
