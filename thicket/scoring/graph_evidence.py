"""Evidence from edges: the common subgraph, what conflicts with it, and what fills the asked slot."""

import numpy as np

from ..compiled import compiled
from ..graph import Mark, Role
from ..graph.labels import DEPRELS, UPOS
from ..matching.clique import heaviest_clique
from ..matching.lexicon import Lexicon
from ..matching.product import PAIRING_STEPS, PASSAGE_EDGE, QUESTION_EDGE, Asked, Compatibility, edge_product
from .word_evidence import STEM, WORD_ENTRIES, WORD_ROWS, mixed

# These continue the rows and entries of `word_evidence`.
IN_SUBGRAPH, CROSSING, ANCHORED, CENTRAL, UNATTACHED, MISATTACHED, POLARITY, ROWS = range(
    WORD_ROWS, WORD_ROWS + 8
)
WEIGHT, SWAPS, OTHER_NAME, FILLER, ATTACHED_FILLER, SUBJECT, DEFINITION, DEPENDENCIES, ENTRIES = range(
    WORD_ENTRIES, WORD_ENTRIES + 9
)
_PUNCTUATION, _NOUN, _NAME, _NUMBER = (UPOS.index(tag) for tag in ("PUNCT", "NOUN", "PROPN", "NUM"))
_NSUBJ, _COPULA = DEPRELS.index("nsubj"), DEPRELS.index("cop")
_NEGATED, _CONJUNCT = int(Mark.NEGATED), int(Role.CONJUNCT)


@compiled
def dependencies(words: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """Each plain dependency, function words included, as one number."""
    keys, size = np.empty(len(words), np.int64), 0
    for i, word in enumerate(words):
        if word["upos"] != _PUNCTUATION:
            head = words[i + word["head"]]
            keys[size] = mixed(terms[word["term"]]["key"], terms[head["term"]]["key"], word["deprel"])
            size += 1
    return keys[:size]


@compiled
def subgraph_evidence(
    asked: Asked,
    words: np.ndarray,
    edges: np.ndarray,
    rows: np.ndarray,
    lexicon: Lexicon,
    fit: Compatibility,
    by_term: np.ndarray,
    whole: np.ndarray,
) -> np.ndarray:
    """Returns, for each question edge, the share of its weight that the common subgraph holds."""
    vertices, weights, _ = edge_product(asked, words, edges, rows, lexicon, fit)
    chosen, _ = heaviest_clique(vertices, weights)
    earned = np.zeros(len(asked.edges))
    for i in range(len(vertices)):
        if chosen[i]:
            own = vertices[i, QUESTION_EDGE]
            earned[own] = weights[i] / asked.edge_weights[own]
            whole[WEIGHT] += weights[i]
            for term in asked.end_terms[2 * own : 2 * own + 2]:
                by_term[IN_SUBGRAPH, term] = max(by_term[IN_SUBGRAPH, term], earned[own])
                if edges[vertices[i, PASSAGE_EDGE]]["via"]:
                    by_term[CROSSING, term] = max(by_term[CROSSING, term], earned[own])
    return earned


@compiled
def attachment_evidence(
    asked: Asked,
    words: np.ndarray,
    edges: np.ndarray,
    rows: np.ndarray,
    lexicon: Lexicon,
    roles: np.ndarray,
    earned: np.ndarray,
    slot: int,
    by_term: np.ndarray,
    whole: np.ndarray,
) -> None:
    """What the passage attaches to the question's words. `roles[a, b]` has a bit for each edge a → b."""
    similarity, near, near_bounds, same = lexicon.similarity, lexicon.near, lexicon.near_bounds, lexicon.same
    asked_words, asked_edges, _, end_words, end_terms, ends_by_term, term_bounds = asked
    anchored, misattached, present = np.zeros(len(earned)), np.zeros(len(earned)), by_term[STEM]
    steps = 0
    for number in range(2 * len(edges)):
        edge, side = edges[number // 2], number % 2
        word, other = (
            words[edge["head"] + side * edge["dependent"]],
            words[edge["head"] + (1 - side) * edge["dependent"]],
        )
        row, other_row = rows[word["term"]], rows[other["term"]]
        if same[row] >= 0 and same[other_row] < 0 and other["marks"] & slot:
            whole[ATTACHED_FILLER] = 1
        for i in range(near_bounds[row], near_bounds[row + 1]):
            term = near[i]
            for j in range(term_bounds[term], term_bounds[term + 1]):
                end = ends_by_term[j]
                own, far_term, steps = end // 2, end_terms[end ^ 1], steps + 1
                likeness = similarity[row, term] * similarity[other_row, far_term]
                anchored[own] = max(anchored[own], likeness if end % 2 == side else 0.7 * likeness)
                rival = same[row] == term and end % 2 == side and asked_edges[own]["role"] == edge["role"]
                if not rival or earned[own] or edge["role"] >= _CONJUNCT:
                    continue
                if present[far_term] and same[other_row] >= 0:
                    known = roles[same[other_row], term] if side else roles[term, same[other_row]]
                    misattached[own] = max(misattached[own], not known >> edge["role"] & 1)
                elif not present[far_term] and same[other_row] < 0 and not side:
                    upos = asked_words[end_words[end ^ 1]]["upos"]
                    if upos == other["upos"] and upos in (_NAME, _NUMBER):
                        whole[OTHER_NAME] = 1
        if steps > 2 * PAIRING_STEPS:
            break
    for end, term in enumerate(end_terms):
        own, degree = end // 2, term_bounds[term + 1] - term_bounds[term]
        by_term[ANCHORED, term] += anchored[own] / degree
        by_term[MISATTACHED, term] = max(by_term[MISATTACHED, term], misattached[own])
        whole[SWAPS] += misattached[own] / 2
        if (
            not earned[own]
            and present[term]
            and present[end_terms[end ^ 1]]
            and asked_edges[own]["role"] < _CONJUNCT
        ):
            by_term[UNATTACHED, term] += 1 / degree


@compiled
def node_evidence(
    words: np.ndarray,
    edges: np.ndarray,
    rows: np.ndarray,
    lexicon: Lexicon,
    term_weights: np.ndarray,
    polarities: np.ndarray,
    slot: int,
    by_term: np.ndarray,
    whole: np.ndarray,
) -> None:
    """Where the matched words stand in the passage. A polarity's bits are 1, affirmed, and 2, negated."""
    similarity, near, near_bounds = lexicon.similarity, lexicon.near, lexicon.near_bounds
    degrees, found = np.zeros(len(words)), np.zeros(len(polarities), np.int64)
    for edge in edges:
        degrees[edge["head"]] += 1
        degrees[edge["head"] + edge["dependent"]] += 1
    sentence = 0
    for position, word in enumerate(words):
        row, sentence = rows[word["term"]], sentence + word["opens"]
        if row and lexicon.same[row] < 0 and word["marks"] & slot:
            whole[FILLER] = 1
        for i in range(near_bounds[row], near_bounds[row + 1]):
            term, value = near[i], similarity[row, near[i]]
            by_term[CENTRAL, term] = max(
                by_term[CENTRAL, term], value * degrees[position] / (degrees[position] + 3)
            )
            if value >= 1:
                found[term] |= 2 if word["marks"] & _NEGATED else 1
            if sentence == 1 and word["deprel"] == _NSUBJ:
                whole[SUBJECT] = max(whole[SUBJECT], value * term_weights[term])
                predicate = position + word["head"]
                for verb in range(position, predicate if words[predicate]["upos"] == _NOUN else 0):
                    if words[verb]["deprel"] == _COPULA and verb + words[verb]["head"] == predicate:
                        whole[DEFINITION] = max(whole[DEFINITION], value)
    for term, polarity in enumerate(polarities):
        by_term[POLARITY, term] = found[term] > 0 and not found[term] & polarity
