"""The one notion of how alike two words are."""

import numpy as np

from ..compiled import compiled
from ..graph import WordKind
from ..graph.labels import UPOS
from ..graph.vectors import CODE_BYTES, DIMENSIONS
from .records import Kinship, Likeness, Part, Query

SAME_STEM = 0.2  # The stem's share in a similarity; the rest is the cosine. The encoder was tuned with it.
OPPOSITES, SYNONYMS = 3, 4  # So many of a word's antonyms and synonyms are known to the matcher.
_PUNCTUATION, _CONTENT = int(WordKind.PUNCTUATION), int(WordKind.CONTENT)
_FAINT, _SIMILAR, _OPPOSITE, _SAME = map(
    int, (Kinship.FAINT, Kinship.SIMILAR, Kinship.OPPOSITE, Kinship.SAME)
)
_NAME, _NUMBER = UPOS.index("PROPN"), UPOS.index("NUM")


@compiled
def _unpack(codes: np.ndarray, vector: np.ndarray) -> float:
    """Fill `vector` with odd numbers from -15 to 15, and return the inverse of its length."""
    for byte in range(CODE_BYTES):
        vector[byte], vector[CODE_BYTES + byte] = 2 * (codes[byte] & 15) - 15, 2 * (codes[byte] >> 4) - 15
    squares = 0
    for value in vector:
        squares += value * value
    return 1 / np.sqrt(squares)


@compiled
def unpacked(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    size = len(codes) // CODE_BYTES
    vectors, inverse_lengths = np.empty((size, DIMENSIONS), np.int16), np.empty(size, np.float32)
    for word in range(size):
        inverse_lengths[word] = _unpack(codes[word * CODE_BYTES :], vectors[word])
    return vectors, inverse_lengths


@compiled
def likeness(query: Query, part: Part, codes: np.ndarray) -> Likeness:
    """The similarity and the kinship of every pair of words. `codes` are the whole passage's vectors.

    Similarity is a weighted mean of the vectors' cosine and of whether the stems are equal; it is -1 for
    punctuation. Content words are kin by stem, by WordNet, or by a high similarity, though never two numbers
    or two names. The tuned vectors tell conditions more than senses, so they cannot stand in for WordNet.
    The dot products are of integers, so no result depends on the processor or on the other candidates.
    """
    size, vectors, keys = len(query.words), query.vectors, query.keys
    similarity = np.full((len(part.words), size), -1, np.float32)
    kinship = np.zeros((len(part.words), size), np.uint8)
    vector, scales, exact = (
        np.empty(DIMENSIONS, np.int16),
        np.empty(size, np.float32),
        np.empty(size, np.uint8),
    )
    content = np.empty(size, np.uint8)
    for word in range(size):
        tag, scales[word] = query.words[word]["upos"], (1 - SAME_STEM) * query.inverse_lengths[word]
        content[word], exact[word] = (
            query.words[word]["kind"] == _CONTENT,
            tag if tag in (_NAME, _NUMBER) else 255,
        )
    for place, other in enumerate(part.words):
        if other["kind"] == _PUNCTUATION:
            continue
        row, kin, key = similarity[place], kinship[place], part.keys[place]
        scale = np.float32(_unpack(codes[part.positions[place] * CODE_BYTES :], vector))
        for word in range(size):
            product = np.int32(0)
            for d in range(DIMENSIONS):
                product = np.int32(product + np.int32(vector[d]) * np.int32(vectors[word, d]))
            row[word] = np.float32(product) * scale * scales[word] + np.float32(SAME_STEM) * (
                keys[word] == key
            )
        if other["kind"] == _CONTENT:
            tag, relatives = other["upos"], query.relatives
            for word in range(size):
                found = _SIMILAR if (row[word] >= query.similar) & (exact[word] != tag) else _FAINT
                for number in range(OPPOSITES, OPPOSITES + SYNONYMS):
                    found = _SIMILAR if relatives[number, word] == key else found
                for number in range(OPPOSITES):
                    found = _OPPOSITE if relatives[number, word] == key else found
                kin[word] = (_SAME if keys[word] == key else found) * content[word]
    return Likeness(similarity, kinship)
