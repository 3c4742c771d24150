"""The edge product of two thickets: a vertex for each question edge and passage edge that generalize."""

from typing import NamedTuple

import numpy as np

from ..compiled import compiled
from ..graph import ArcKind, Mark, Role
from ..graph.labels import UPOS
from ..graph.tables import Tables
from .lexicon import MEANING_MATCH, Lexicon

# A vertex's columns. The passage's two words stand in the order of the question's words that they match.
QUESTION_EDGE, PASSAGE_EDGE, QUESTION_HEAD, QUESTION_DEPENDENT, PASSAGE_HEAD, PASSAGE_DEPENDENT = range(6)
# One word repeated 1,000 times gives a million vertices. A question edge keeps only its best partners.
PARTNERS = 12
PAIRING_STEPS = 5_000_000  # Only heavily repeated text comes near it.
_NUMBER = UPOS.index("NUM")
_NEGATED = int(Mark.NEGATED)
_DISCOURSE, _IDENTITY, _CONJUNCT = int(Role.DISCOURSE), int(Role.IDENTITY), int(Role.CONJUNCT)
_SUBJECT, _OBJECT = int(Role.SUBJECT), int(Role.OBJECT)
_SUB_ENTITY = int(ArcKind.SUB_ENTITY)


class Compatibility(NamedTuple):
    """What is left of a match that is not exact, as factors from 0 to 1. The ranker's recipe fits them."""

    other_role: float = 0.4
    other_direction: float = 0.3  # "dog house" against "house dog".
    swapped_roles: float = 0.15  # Subject against object.
    other_marker: float = 0.7  # "from the bank" against "to the bank".
    other_polarity: float = 0.5
    discourse_path: float = 0.25  # A path across a rhetorical or request-reply arc.
    sub_entity_path: float = 0.7


class Asked(NamedTuple):
    """The question's side of a product. Edge `e` has two ends: `2e` is its head, `2e + 1` its dependent."""

    words: np.ndarray
    edges: np.ndarray
    edge_weights: np.ndarray
    end_words: np.ndarray
    end_terms: np.ndarray
    ends_by_term: np.ndarray  # ends_by_term[term_bounds[t] : term_bounds[t + 1]] are the ends at term t.
    term_bounds: np.ndarray

    @classmethod
    def of(cls, question: Tables, term_weights: np.ndarray) -> "Asked":
        edges = question.edges
        words = np.column_stack([edges["head"], edges["head"] + edges["dependent"]]).ravel()
        terms = question.words["term"][words]
        order = np.argsort(terms, kind="stable")
        bounds = np.searchsorted(terms[order], np.arange(len(question.terms) + 1))
        return cls(
            question.words, edges, term_weights[terms].reshape(-1, 2).mean(1), words, terms, order, bounds
        )


@compiled
def word_match(similarity: float, asked: np.void, word: np.void, other_polarity: float) -> float:
    """Words match by lemma or by meaning, never by tag alone. Two different numbers never match."""
    if similarity < MEANING_MATCH or (
        similarity < 1 and asked["upos"] == _NUMBER and word["upos"] == _NUMBER
    ):
        return 0.0
    return similarity * (other_polarity if (asked["marks"] ^ word["marks"]) & _NEGATED else 1.0)


@compiled
def _edge_match(asked: np.void, edge: np.void, turned: int, fit: Compatibility) -> float:
    own, other = asked["role"], edge["role"]
    if own == _DISCOURSE or other == _DISCOURSE:
        return 1.0 if own == other and not turned else fit.discourse_path
    if (own == _SUBJECT and other == _OBJECT) or (own == _OBJECT and other == _SUBJECT):
        factor = fit.swapped_roles
    elif turned and not (own == other and own in (_IDENTITY, _CONJUNCT)):
        factor = fit.other_direction
    else:
        factor = 1.0 if own == other else fit.other_role
    if edge["via"] == _SUB_ENTITY:
        factor *= fit.sub_entity_path
    return factor * (fit.other_marker if asked["marker"] != edge["marker"] else 1.0)


@compiled
def edge_product(
    asked: Asked, words: np.ndarray, edges: np.ndarray, rows: np.ndarray, lexicon: Lexicon, fit: Compatibility
) -> tuple[np.ndarray, np.ndarray, bool]:
    """The vertices, their weights, and whether these are all of them. `rows` are the passage's terms."""
    _, asked_edges, edge_weights, end_words, end_terms, ends_by_term, term_bounds = asked
    asked_words, similarity, near, near_bounds = (
        asked.words,
        lexicon.similarity,
        lexicon.near,
        lexicon.near_bounds,
    )
    vertices = np.empty((len(asked_edges) * PARTNERS, 6), np.int32)
    weights = np.zeros(len(vertices))
    complete, steps = True, 0
    for number, edge in enumerate(edges):
        head, dependent = edge["head"], edge["head"] + edge["dependent"]
        head_row, dependent_row = rows[words[head]["term"]], rows[words[dependent]["term"]]
        for i in range(near_bounds[head_row], near_bounds[head_row + 1]):
            for j in range(term_bounds[near[i]], term_bounds[near[i] + 1]):
                steps += 1
                end = ends_by_term[j]
                far = similarity[dependent_row, end_terms[end ^ 1]]
                if far < MEANING_MATCH:
                    continue
                partner, turned, polarity = end // 2, end % 2, fit.other_polarity
                weight = (
                    edge_weights[partner]
                    * word_match(
                        similarity[head_row, near[i]], asked_words[end_words[end]], words[head], polarity
                    )
                    * word_match(far, asked_words[end_words[end ^ 1]], words[dependent], polarity)
                    * _edge_match(asked_edges[partner], edge, turned, fit)
                )
                slot = partner * PARTNERS
                for other in range(slot + 1, slot + PARTNERS):
                    if weights[other] < weights[slot]:
                        slot = other
                complete &= weight == 0 or weights[slot] == 0
                if weight > weights[slot]:
                    weights[slot] = weight
                    vertices[slot, QUESTION_EDGE], vertices[slot, PASSAGE_EDGE] = partner, number
                    vertices[slot, QUESTION_HEAD] = end_words[2 * partner]
                    vertices[slot, QUESTION_DEPENDENT] = end_words[2 * partner + 1]
                    vertices[slot, PASSAGE_HEAD + turned] = head
                    vertices[slot, PASSAGE_DEPENDENT - turned] = dependent
        if steps > PAIRING_STEPS:
            complete = False
            break
    size = 0
    for slot in range(len(weights)):
        if weights[slot] > 0:
            weights[size] = weights[slot]
            for column in range(6):
                vertices[size, column] = vertices[slot, column]
            size += 1
    return vertices[:size], weights[:size], complete
