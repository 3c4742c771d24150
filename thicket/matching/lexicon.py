"""Word-level generalization in bulk: how alike each passage term is to each question term."""

from typing import NamedTuple

import numpy as np

from ..compiled import compiled
from ..graph.tables import Tables
from ..meaning.words import DIMENSIONS, piece_vectors

MEANING_MATCH = 0.5  # The least cosine at which two different lemmas may be one node of a common subgraph.
_BEST_MEANING_MATCH = 0.95  # Below a shared stem, which scores 1.
_LENGTH = 1024  # Of an integer word vector.


class Lexicon(NamedTuple):
    """The distinct terms of the passages. Row 0 stands for all function words, and matches nothing."""

    row_of: np.ndarray  # For each passage term.
    keys: np.ndarray  # For each row.
    vectors: np.ndarray
    similarity: np.ndarray  # [row, question term], from 0 to 1.
    near_bounds: (
        np.ndarray
    )  # near[near_bounds[row] : near_bounds[row + 1]] are the terms that the row can match.
    near: np.ndarray
    closest: np.ndarray  # For each row, its highest similarity.
    same: np.ndarray  # For each row, the question term with its stem, or -1.
    question_vectors: np.ndarray

    @classmethod
    def of(cls, question: Tables, passages: Tables) -> "Lexicon":
        asked_rows, _, asked_vectors = _distinct(question.terms, question.pieces, piece_vectors())
        row_of, keys, vectors = _distinct(passages.terms, passages.pieces, piece_vectors())
        asked_vectors = asked_vectors[asked_rows]
        asked_keys = np.where(asked_rows > 0, question.terms["key"].astype(np.int64), -1)
        similarity, bounds, near, closest, same = _compare(keys, vectors, asked_keys, asked_vectors)
        return cls(row_of, keys, vectors, similarity, bounds, near, closest, same, asked_vectors)


@compiled
def _distinct(
    terms: np.ndarray, pieces: np.ndarray, table: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    capacity = 2 * len(terms) + 1
    slot_row, slot_name = np.zeros(capacity, np.int32), np.zeros(capacity, np.uint64)
    row_of, keys = np.zeros(len(terms), np.int32), np.zeros(len(terms) + 1, np.int64)
    vectors, summed = np.zeros((len(terms) + 1, DIMENSIONS), np.int16), np.zeros(DIMENSIONS, np.int32)
    rows, end = 1, 0
    for i, term in enumerate(terms):
        start, end = end, end + term["pieces"]
        if start == end:
            continue
        name = np.uint64(term["key"])  # Unsigned, because a signed overflow is undefined in numba.
        for piece in pieces[start:end]:
            name = name * np.uint64(1_000_003) + np.uint64(piece)
        slot = np.int64(name % np.uint64(capacity))
        while slot_row[slot] and slot_name[slot] != name:
            slot = (slot + 1) % capacity
        if not slot_row[slot]:
            slot_row[slot], slot_name[slot], keys[rows] = rows, name, term["key"]
            summed[:] = 0
            for piece in pieces[start:end]:
                for d in range(DIMENSIONS):
                    summed[d] += table[piece, d]
            squares = 1
            for d in range(DIMENSIONS):
                squares += np.int64(summed[d]) * summed[d]
            scale = _LENGTH / np.sqrt(squares)
            for d in range(DIMENSIONS):
                vectors[rows, d] = summed[d] * scale
            rows += 1
        row_of[i] = slot_row[slot]
    return row_of, keys[:rows], vectors[:rows]


@compiled
def _compare(
    keys: np.ndarray, vectors: np.ndarray, asked_keys: np.ndarray, asked_vectors: np.ndarray
) -> tuple[np.ndarray, ...]:
    similarity = np.zeros((len(keys), len(asked_keys)), np.float32)
    bounds = np.zeros(len(keys) + 1, np.int64)
    near = np.empty(similarity.size, np.int32)  # Only the pages that are written take memory.
    closest, same, found = np.zeros(len(keys), np.float32), np.full(len(keys), -1), 0
    for row in range(1, len(keys)):
        for term, key in enumerate(asked_keys):
            if key < 0:
                continue
            product = np.int32(0)
            for d in range(DIMENSIONS):
                product = np.int32(product + np.int32(vectors[row, d]) * np.int32(asked_vectors[term, d]))
            cosine = min(max(product / _LENGTH**2, 0.0), _BEST_MEANING_MATCH)
            similarity[row, term] = 1.0 if key == keys[row] else cosine
            closest[row] = max(closest[row], similarity[row, term])
            if similarity[row, term] >= MEANING_MATCH:
                if key == keys[row]:
                    same[row] = term
                near[found] = term
                found += 1
        bounds[row + 1] = found
    return similarity, bounds, near[:found], closest, same
