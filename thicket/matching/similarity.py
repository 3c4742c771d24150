"""The one notion of how alike two words are."""

import numpy as np

from ..compiled import compiled, inner
from ..graph import WordKind
from ..graph.labels import UPOS
from ..graph.tables import WEIGHT_STEP
from ..graph.vectors import CODE_BYTES, CONDITION, CONDITION_LEVELS, SENSE, SENSE_BYTES
from .products import dot_products
from .records import Kinship, Likeness, Part, Query

SAME_STEM = 0.2  # The stem's share in a similarity; the rest is the cosine. The encoder was tuned with it.
# A condition is compared with every word's, each with a pull of (PULL_BASE + similarity) ** PULL_POWER.
# That is close to a softmax, and needs only multiplications. The encoder was tuned with it too.
PULL_BASE, PULL_POWER = 1.5, 16
OPPOSITES, SYNONYMS = 3, 4  # So many of a word's antonyms and synonyms are known to the matcher.
SIEVE = 1 << 14  # Places in `Query.sieve`. A question of 100 words fills about one in 50.
_PUNCTUATION, _CONTENT = int(WordKind.PUNCTUATION), int(WordKind.CONTENT)
_SIMILAR, _OPPOSITE, _SAME = map(int, (Kinship.SIMILAR, Kinship.OPPOSITE, Kinship.SAME))
_NAME, _NUMBER = UPOS.index("PROPN"), UPOS.index("NUM")


@inner
def _unpack(codes: np.ndarray, vector: np.ndarray) -> float:
    """Fill `vector` with odd numbers from -15 to 15, and return the inverse of its length."""
    half = len(vector) // 2  # A loop of constant length would be unrolled, and not vectorized.
    second, squares = vector[half:], np.int32(0)
    for byte in range(half):
        low, high = 2 * (codes[byte] & 15) - 15, 2 * (codes[byte] >> 4) - 15
        vector[byte], second[byte] = low, high
        squares = np.int32(squares + low * low + high * high)
    return 1 / np.sqrt(squares)


@compiled
def unpacked(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's sense, the inverse of its length, and its condition."""
    size = len(codes) // CODE_BYTES
    vectors, conditions = np.empty((size, SENSE), np.int16), np.empty((size, CONDITION), np.int16)
    inverse_lengths = np.empty(size, np.float32)
    for word in range(size):
        inverse_lengths[word] = _unpack(codes[word * CODE_BYTES :], vectors[word])
        _unpack_condition(codes[word * CODE_BYTES :], conditions[word])
    return vectors, inverse_lengths, conditions


@inner
def _unpack_condition(codes: np.ndarray, vector: np.ndarray) -> None:
    half = len(vector) // 2
    second = vector[half:]
    for byte in range(half):
        code = codes[SENSE_BYTES + byte]
        vector[byte], second[byte] = np.int8(code << 4) >> 4, np.int8(code) >> 4


@compiled
def conditions_met(query: Query, part: Part, similarity: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """For each word of the question, the product of its condition with the mean one of the words like it.

    The mean also favours the words to which the encoder gave most weight.
    """
    size, vector = len(query.words), np.empty(CONDITION, np.int16)
    met, pulls = np.zeros(size, np.float32), np.zeros(size, np.float32)
    own, products = query.conditions, np.empty(query.conditions.shape[1], np.int16)
    if not own.any():  # A user's own encoder makes no conditions.
        return met
    for place in range(part.own):
        if part.words[place]["kind"] == _PUNCTUATION:
            continue
        _unpack_condition(codes[part.positions[place] * CODE_BYTES :], vector)
        weight, row = np.float32(np.exp(part.words[place]["weight"] * WEIGHT_STEP)), similarity[place]
        dot_products(vector, own, products)
        for word in range(size):
            pull = weight * (np.float32(PULL_BASE) + row[word]) ** PULL_POWER
            pulls[word] += pull
            met[word] += pull * np.float32(products[word])
    for word in range(size):
        met[word] /= max(pulls[word], 1e-30) * CONDITION_LEVELS**2
    return met


@compiled
def likeness(query: Query, part: Part, codes: np.ndarray) -> Likeness:
    """The similarity and the kinship of every pair of words. `codes` are the whole passage's vectors.

    Similarity is a weighted mean of the vectors' cosine and of whether the stems are equal; it is -1 for
    punctuation. Content words are kin by stem, by WordNet, or by a high similarity, though never two numbers
    or two names.
    The dot products are of integers, so no result depends on the processor or on the other candidates.
    """
    size, vectors, keys, relatives = len(query.words), query.vectors, query.keys, query.relatives
    similarity = np.full((len(part.words), size), -1, np.float32)
    kinship = np.zeros((len(part.words), size), np.uint8)
    vector, scales, exact = (
        np.empty(SENSE, np.int16),
        np.empty(size, np.float32),
        np.empty(size, np.uint8),
    )
    content, products = np.empty(size, np.uint8), np.empty(vectors.shape[1], np.int16)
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
        dot_products(vector, vectors, products)
        for word in range(size):
            row[word] = np.float32(products[word]) * scale * scales[word]
        related = query.sieve[key % SIEVE]
        for word in range(size if related else 0):
            row[word] += np.float32(SAME_STEM) * (keys[word] == key)
        if other["kind"] != _CONTENT:
            continue
        tag, similar = other["upos"], np.float32(query.similar)
        for word in range(size):
            kin[word] = _SIMILAR * ((row[word] >= similar) & (exact[word] != tag) & content[word])
        for word in range(size if related else 0):
            found = kin[word]
            for number in range(OPPOSITES, OPPOSITES + SYNONYMS):
                found = _SIMILAR if relatives[number, word] == key else found
            for number in range(OPPOSITES):
                found = _OPPOSITE if relatives[number, word] == key else found
            kin[word] = (_SAME if keys[word] == key else found) * content[word]
    return Likeness(similarity, kinship)
