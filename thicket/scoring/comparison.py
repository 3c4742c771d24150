"""One compiled pass over all of a question's candidates. It measures; `evidence` weighs the measurements."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..compiled import compiled
from ..errors import InputError
from ..graph import AnswerType, Mark, Role, Thicket
from ..graph.tables import Tables
from ..matching.forest import EDGES, TERMS, WORDS, Forest
from ..matching.lexicon import Lexicon
from ..matching.product import Asked, Compatibility
from .graph_evidence import (
    DEPENDENCIES,
    ENTRIES,
    ROWS,
    WEIGHT,
    attachment_evidence,
    dependencies,
    node_evidence,
    subgraph_evidence,
)
from .salience import salience_features, weigh
from .style_evidence import style_counts
from .weights import Weights
from .word_evidence import TRIGRAMS, share_found, trigrams, word_evidence

_FILLERS = {
    AnswerType.PERSON: Mark.PERSON,
    AnswerType.ORGANIZATION: Mark.ORGANIZATION,
    AnswerType.PLACE: Mark.PLACE,
    AnswerType.TIME: Mark.TIME,
    AnswerType.QUANTITY: Mark.QUANTITY,
}


class Profile(NamedTuple):
    """What the pass needs of the question, worked out once."""

    term_weights: np.ndarray
    frequencies: np.ndarray  # Of each term, as a share of running text.
    polarities: np.ndarray
    adjacent: np.ndarray
    roles: np.ndarray
    trigrams: np.ndarray
    dependencies: np.ndarray
    slot: int  # The mark of a word that would answer.

    @classmethod
    def of(cls, question: Thicket, asked: Asked, term_weights: np.ndarray, rarities: np.ndarray) -> "Profile":
        words, terms = question.tables.words, question.tables.terms
        polarities = np.zeros(len(terms), np.int64)
        np.bitwise_or.at(polarities, words["term"], np.where(words["marks"] & Mark.NEGATED, 2, 1))
        sequence = words["term"][terms["pieces"][words["term"]] > 0]
        adjacent, roles = (
            np.zeros((len(terms), len(terms)), bool),
            np.zeros((len(terms), len(terms)), np.int16),
        )
        adjacent[sequence[:-1], sequence[1:]] = sequence[:-1] != sequence[1:]
        bits = (1 << asked.edges["role"].astype(np.int16)) * (asked.edges["role"] != Role.DISCOURSE)
        np.bitwise_or.at(roles, (asked.end_terms[::2], asked.end_terms[1::2]), bits)
        # Rarity is the logarithm of a share of about 10,000 passages, each with about 40 content words.
        frequencies = 10_000.0**-rarities / 40
        grams, links = np.unique(trigrams(words, terms)), np.unique(dependencies(words, terms))
        return cls(
            term_weights,
            frequencies,
            polarities,
            adjacent,
            roles,
            grams,
            links,
            int(_FILLERS.get(question.answer_type, 0)),
        )


class Comparison(NamedTuple):
    question_words: int
    salience_features: np.ndarray  # [term, feature]
    content: np.ndarray  # [term]
    by_term: np.ndarray  # [passage, row, term]
    whole: np.ndarray  # [passage, entry]
    style: dict[str, np.ndarray]
    cosines: np.ndarray  # [3, passage]: of the whole texts, of what asks, and of the passage's opening.


@compiled
def _measure(
    asked: Asked,
    profile: Profile,
    centroid: np.ndarray,
    passages: Tables,
    bounds: np.ndarray,
    lexicon: Lexicon,
    rarities: np.ndarray,
    fit: Compatibility,
    by_terms: np.ndarray,
    wholes: np.ndarray,
) -> None:
    for i in range(len(bounds) - 1):
        words = passages.words[bounds[i, WORDS] : bounds[i + 1, WORDS]]
        edges = passages.edges[bounds[i, EDGES] : bounds[i + 1, EDGES]]
        terms = passages.terms[bounds[i, TERMS] : bounds[i + 1, TERMS]]
        rows = lexicon.row_of[bounds[i, TERMS] : bounds[i + 1, TERMS]]
        by_term, whole = by_terms[i], wholes[i]
        word_evidence(
            words, rows, lexicon, rarities, profile.adjacent, profile.frequencies, centroid, by_term, whole
        )
        earned = subgraph_evidence(asked, words, edges, rows, lexicon, fit, by_term, whole)
        attachment_evidence(
            asked, words, edges, rows, lexicon, profile.roles, earned, profile.slot, by_term, whole
        )
        node_evidence(
            words,
            edges,
            rows,
            lexicon,
            profile.term_weights,
            profile.polarities,
            profile.slot,
            by_term,
            whole,
        )
        whole[TRIGRAMS] = share_found(profile.trigrams, trigrams(words, terms))
        whole[DEPENDENCIES] = share_found(profile.dependencies, dependencies(words, terms))


def _cosines(question: Thicket, passages: Sequence[Thicket], vectors: np.ndarray) -> np.ndarray:
    size = len(question.tables.vector)
    if not size or any(len(passage.tables.vector) != size for passage in passages):
        raise InputError("A thicket was analysed with another encoder, or with none. Pass its text instead.")
    # Sums of int8 products are exact in float32, whatever the batch.
    whole, _, asking = question.tables.vector.reshape(3, -1).astype(np.float32)
    given = vectors.reshape(len(passages), 3, -1).astype(np.float32)
    pairs = (whole, given[:, 0]), (asking, given[:, 0]), (whole, given[:, 1])
    return np.array(
        [(a * b).sum(1) / np.sqrt((a * a).sum(dtype=float) * (b * b).sum(1) + 1e-9) for a, b in pairs]
    )


def compare(question: Thicket, passages: Sequence[Thicket], weights: Weights) -> Comparison:
    terms, forest = question.tables.terms, Forest.of(passages)
    features, content = salience_features(question, weights.rarity), terms["pieces"] > 0
    term_weights = weigh(features, content, weights.salience)
    asked, lexicon = Asked.of(question.tables, term_weights), Lexicon.of(question.tables, forest.tables)
    profile = Profile.of(question, asked, term_weights, weights.rarity.of_keys(terms["key"]))
    centroid = (term_weights[:, None] * lexicon.question_vectors).sum(0)
    centroid /= np.sqrt((centroid**2).sum() + 1e-9)
    by_term, whole = (
        np.zeros((len(passages), ROWS, len(terms)), np.float32),
        np.zeros((len(passages), ENTRIES)),
    )
    rarities = weights.rarity.of_keys(lexicon.keys)
    _measure(asked, profile, centroid, *forest, lexicon, rarities, weights.compatibility, by_term, whole)
    whole[:, WEIGHT] /= asked.edge_weights.sum() or 1.0
    cosines = (
        _cosines(question, passages, forest.tables.vector)
        if weights.uses_encoder
        else np.zeros((3, len(passages)))
    )
    return Comparison(len(question), features, content, by_term, whole, style_counts(forest), cosines)
