"""The edge product of two thickets: a vertex for each question edge and passage edge that generalize."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

from ..graph import Mark, Role
from ..graph.labels import UPOS
from ..graph.tables import Tables
from .lexicon import MEANING_MATCH, Lexicon

# A vertex's columns. The passage's two words stand in the order of the question's words that they match.
QUESTION_EDGE, PASSAGE_EDGE, QUESTION_HEAD, QUESTION_DEPENDENT, PASSAGE_HEAD, PASSAGE_DEPENDENT = range(6)
# One word repeated 1,000 times gives a million vertices. A question edge keeps only its best partners.
PARTNERS = 12
_STEPS = 5_000_000
_NUMBER = UPOS.index("NUM")
_NEGATED = int(Mark.NEGATED)


class Compatibility(NamedTuple):
    """The share of a question edge's weight that a passage edge earns, as factors from 0 to 1."""

    roles: np.ndarray  # [question role, passage role, 1 if the passage's edge runs the other way]
    via: np.ndarray  # By the kind of arc that the passage's edge crosses; entry 0 is for none.
    other_marker: float  # "from the bank" against "to the bank".
    other_polarity: float


@cache
def default_compatibility() -> Compatibility:
    roles = np.full((len(Role), len(Role), 2), (0.4, 0.3))
    roles[Role.DISCOURSE, :] = roles[:, Role.DISCOURSE] = 0.25
    for role in Role:
        roles[role, role, 0] = 1.0
    for role in (Role.IDENTITY, Role.CONJUNCT):
        roles[role, role, 1] = 1.0
    roles[Role.SUBJECT, Role.OBJECT] = roles[Role.OBJECT, Role.SUBJECT] = 0.15
    return Compatibility(roles, np.array([1, 1, 1, 0.7, 1, 1]), 0.7, 0.5)


class Asked(NamedTuple):
    """The question's side of every product."""

    words: np.ndarray
    edges: np.ndarray
    edge_weights: np.ndarray
    by_term: np.ndarray  # by_term[term_bounds[t] : term_bounds[t + 1]] are the edges whose head is term t.
    term_bounds: np.ndarray

    @classmethod
    def of(cls, question: Tables, term_weights: np.ndarray) -> "Asked":
        edges, terms = question.edges, question.words["term"]
        heads, dependents = terms[edges["head"]], terms[edges["head"] + edges["dependent"]]
        order = np.argsort(heads, kind="stable")
        bounds = np.searchsorted(heads[order], np.arange(len(question.terms) + 1))
        return cls(question.words, edges, (term_weights[heads] + term_weights[dependents]) / 2, order, bounds)


@njit(cache=True, nogil=True)
def word_match(similarity: float, asked: np.void, word: np.void, other_polarity: float) -> float:
    """Words match by lemma or by meaning, never by tag alone. Two different numbers never match."""
    if similarity < MEANING_MATCH or (
        similarity < 1 and asked["upos"] == _NUMBER and word["upos"] == _NUMBER
    ):
        return 0.0
    return similarity * (other_polarity if (asked["marks"] ^ word["marks"]) & _NEGATED else 1.0)


@njit(cache=True, nogil=True)
def edge_product(
    asked: Asked, words: np.ndarray, edges: np.ndarray, rows: np.ndarray, lexicon: Lexicon, fit: Compatibility
) -> tuple[np.ndarray, np.ndarray, bool]:
    """The vertices, their weights, and whether these are all of them. `rows` is the passage's lexicon rows."""
    vertices = np.empty((len(asked.edges) * PARTNERS, 6), np.int32)
    weights = np.zeros(len(vertices))
    similarity, near, near_bounds = lexicon.similarity, lexicon.near, lexicon.near_bounds
    complete, steps = True, 0
    for number in range(2 * len(edges)):
        edge, turned = edges[number // 2], number % 2
        head = edge["head"] + turned * edge["dependent"]
        dependent = edge["head"] + (1 - turned) * edge["dependent"]
        head_row, dependent_row = rows[words[head]["term"]], rows[words[dependent]["term"]]
        for i in range(near_bounds[head_row], near_bounds[head_row + 1]):
            for j in range(asked.term_bounds[near[i]], asked.term_bounds[near[i] + 1]):
                steps += 1
                partner = asked.by_term[j]
                own = asked.edges[partner]
                own_head, own_dependent = own["head"], own["head"] + own["dependent"]
                far = similarity[dependent_row, asked.words[own_dependent]["term"]]
                if far < MEANING_MATCH:
                    continue
                weight = (
                    asked.edge_weights[partner]
                    * word_match(
                        similarity[head_row, near[i]], asked.words[own_head], words[head], fit.other_polarity
                    )
                    * word_match(far, asked.words[own_dependent], words[dependent], fit.other_polarity)
                    * fit.roles[own["role"], edge["role"], turned]
                    * fit.via[edge["via"]]
                    * (fit.other_marker if own["marker"] != edge["marker"] else 1.0)
                )
                slot = partner * PARTNERS
                for other in range(slot + 1, slot + PARTNERS):
                    if weights[other] < weights[slot]:
                        slot = other
                complete &= weight == 0 or weights[slot] == 0
                if weight > weights[slot]:
                    weights[slot] = weight
                    for column, value in enumerate(
                        (partner, number // 2, own_head + 0, own_dependent, head, dependent)
                    ):
                        vertices[slot, column] = value
        if steps > _STEPS:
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
