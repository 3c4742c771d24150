"""Evidence that needs no arc: which of the question's words a passage has, where, and in what order."""

import numpy as np

from ..compiled import compiled
from ..graph.labels import UPOS
from ..matching.lexicon import MEANING_MATCH, Lexicon
from ..meaning.words import DIMENSIONS

# Rows of `by_term`, each with one value for each question term.
STEM, MEANING, OPENING, LIKELIHOOD, PAIRS = range(5)
# Entries of `whole`.
CONTENT_WORDS, RARITY, PRECISION, ABOUTNESS, NEW_WORDS, CENTROID, TRIGRAMS = range(7)
WORD_ROWS, WORD_ENTRIES = PAIRS + 1, TRIGRAMS + 1
_PUNCTUATION = UPOS.index("PUNCT")


@compiled
def mixed(first: int, second: int, third: int) -> np.int64:
    """One number for three 32-bit keys. It cannot overflow."""
    return np.int64(first) * 1_000_003_019 + np.int64(second) * 1_000_003 + np.int64(third)


@compiled
def share_found(wanted: np.ndarray, given: np.ndarray) -> float:
    """The share of the sorted, distinct numbers `wanted` that are among `given`."""
    found, count = np.zeros(len(wanted), np.int64), 0
    for number in given:
        low, high = 0, len(wanted)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if wanted[middle] < number else (low, middle)
        if low < len(wanted) and wanted[low] == number and not found[low]:
            found[low] = 1
            count += 1
    return count / max(len(wanted), 1)


@compiled
def trigrams(words: np.ndarray, terms: np.ndarray) -> np.ndarray:
    keys, size = np.empty(len(words), np.int64), 0
    for word in words:
        if word["upos"] != _PUNCTUATION:
            keys[size] = terms[word["term"]]["key"]
            size += 1
    for i in range(size - 2):
        keys[i] = mixed(keys[i], keys[i + 1], keys[i + 2])
    return keys[: max(size - 2, 0)]


@compiled
def word_evidence(
    words: np.ndarray,
    rows: np.ndarray,
    lexicon: Lexicon,
    rarities: np.ndarray,
    adjacent: np.ndarray,
    frequencies: np.ndarray,
    centroid: np.ndarray,
    by_term: np.ndarray,
    whole: np.ndarray,
) -> None:
    """Fill `by_term` and `whole` for one passage. `adjacent[a, b]` says that b follows a in the question."""
    similarity, near, near_bounds, vectors = (
        lexicon.similarity,
        lexicon.near,
        lexicon.near_bounds,
        lexicon.vectors,
    )
    meaning, opening, counts, pairs = by_term[MEANING], by_term[OPENING], by_term[LIKELIHOOD], by_term[PAIRS]
    occurrences, summed = np.zeros(len(rows)), np.zeros(DIMENSIONS, np.float32)
    previous, early, early_mass = 0, 1.0, 0.5
    for word in words:
        row, early = rows[word["term"]], early * 0.967
        if early < 1e-9:
            early = 0.0  # Denormal numbers are a hundred times slower.
        if row == 0:
            continue
        if occurrences[word["term"]] == 0:
            fading = np.float32(early)
            for term in range(len(meaning)):
                value = similarity[row, term]
                meaning[term] = max(meaning[term], value)
                opening[term] = max(opening[term], value * value * fading)
        occurrences[word["term"]] += 1
        rarity, closest = rarities[row], lexicon.closest[row]
        whole[CONTENT_WORDS] += 1
        whole[RARITY] += rarity
        whole[PRECISION] += rarity * closest**2
        whole[NEW_WORDS] += rarity * (closest < MEANING_MATCH)
        whole[ABOUTNESS] += early * (rarity * closest) ** 2
        early_mass += early * rarity**2
        for i in range(near_bounds[row], near_bounds[row + 1]):
            term = near[i]
            counts[term] += (2 * similarity[row, term] - 1) ** 2
            for j in range(near_bounds[previous], near_bounds[previous + 1]):
                if adjacent[near[j], term]:
                    value = similarity[row, term] * similarity[previous, near[j]]
                    pairs[term], pairs[near[j]] = max(pairs[term], value), max(pairs[near[j]], value)
        previous = row
    for term in range(len(meaning)):
        by_term[STEM, term] = meaning[term] >= 1
        if counts[term]:  # A query likelihood with Jelinek-Mercer smoothing (Zhai and Lafferty 2001).
            counts[term] = np.log1p(0.3 * counts[term] / (whole[CONTENT_WORDS] + 20) / frequencies[term]) / 6
    for term, row in enumerate(rows):
        weight = np.float32(occurrences[term] * rarities[row])
        if weight:
            for d in range(DIMENSIONS):
                summed[d] += weight * vectors[row, d]
    squares = 1e-9
    for d in range(DIMENSIONS):
        whole[CENTROID] += summed[d] * centroid[d]
        squares += summed[d] ** 2
    whole[CENTROID] /= np.sqrt(squares)
    whole[ABOUTNESS] /= early_mass
    whole[PRECISION] /= whole[RARITY] + 1e-9
