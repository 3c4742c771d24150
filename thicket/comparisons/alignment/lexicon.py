"""Some words of a text as arrays, and the lexical features of every pair of words from two texts."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ...graph import Mark, Thicket
from ...meaning import wordnet
from ...meaning.idf import default_idf
from ...meaning.numbers import number_value
from ...meaning.words import word_vectors
from ...syntax.roles import is_content

_GRAMS = 256
_QUOTES = str.maketrans('`‘’“”"', "''''''")


def _hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


class _Term(NamedTuple):
    hashes: tuple[int, ...]  # Of the form, the lemma, the first three and the first five letters.
    grams: np.ndarray
    entry: wordnet.Entry


@lru_cache(maxsize=20_000)
def _term(form: str, lemma: str, tag: str) -> _Term:
    form, grams = form.translate(_QUOTES), np.zeros(_GRAMS, np.float32)
    padded = f" {form[:64]} "
    grams[[_hash(padded[n : n + 2]) % _GRAMS for n in range(len(padded) - 1)]] = 1
    entry = wordnet.Entry()
    if tag in (*wordnet.CLASSES, "PROPN"):
        entry = wordnet.entry(lemma, "NOUN" if tag == "PROPN" else tag)
        entry = entry if entry.senses else wordnet.entry(lemma)
    hashes = tuple(map(_hash, (form, number_value(lemma.translate(_QUOTES)), form[:3], form[:5])))
    return _Term(hashes, grams / np.sqrt(grams.sum()), entry)


class Words:
    """Chosen words of one thicket, renumbered from 0. `terms` numbers each word's distinct spelling."""

    def __init__(self, thicket: Thicket, positions: Sequence[int]) -> None:
        parse, chosen = thicket.parse, np.array(positions, np.intp)
        self.thicket, self.positions, self.rows = thicket, positions, thicket.tables.words[chosen]
        self.forms = [parse.forms[word].lower() for word in positions]
        self.lemmas = [parse.lemmas[word] for word in positions]
        self.tags = [parse.upos[word] for word in positions]
        numbers: dict[tuple[str, str, str], int] = {}
        spellings = zip(self.forms, self.lemmas, self.tags, strict=True)
        self.terms = np.array([numbers.setdefault(key, len(numbers)) for key in spellings])
        terms = [_term(*key) for key in numbers]
        self.term_lemmas = [lemma for _, lemma, _ in numbers]
        self.entries = [term.entry for term in terms]
        self.vectors = word_vectors(self.term_lemmas)
        self.grams = np.array([term.grams for term in terms])
        self.keys = thicket.keys[chosen]
        self.hashes = np.zeros((5, len(terms)), np.uint32)
        self.hashes[:4] = np.array([term.hashes for term in terms]).T
        self.hashes[4, self.terms] = self.keys
        self.idf = default_idf().of_keys(self.keys).astype(np.float32)
        self.content = np.array([is_content(parse, word) for word in positions])
        self.negated = self.rows["marks"] & int(Mark.NEGATED) > 0
        self.place = {word: number for number, word in enumerate(positions)}
        self.heads = np.array([self.place.get(parse.heads[word], -1) for word in positions])

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def index(self) -> dict[str, dict[object, list[int]]]:
        """For each field of a WordNet entry, the terms that hold each value."""
        index: dict[str, dict[object, list[int]]] = {
            name: defaultdict(list) for name in wordnet.Entry._fields
        }
        for term, entry in enumerate(self.entries):
            for holders, values in zip(index.values(), entry, strict=True):
                for value in values:
                    holders[value].append(term)
        return index


class Lexical(NamedTuple):
    """The number of each feature in `lexical_features`."""

    form: int = 0
    lemma: int = 1
    three_letters: int = 2
    five_letters: int = 3
    stem: int = 4
    cosine: int = 5
    spelling: int = 6
    synonym: int = 7
    related: int = 8
    hyponym: int = 9
    hypernym: int = 10
    sibling: int = 11
    antonym: int = 12
    likeness: int = 13  # All the others in one number.


LEXICAL = Lexical()


def lexical_features(a: Words, b: Words) -> np.ndarray:
    """[feature, term of a, term of b], from 0 to 1."""
    table = np.zeros((len(LEXICAL), len(a.entries), len(b.entries)), np.float32)
    table[: LEXICAL.cosine] = a.hashes[:, :, None] == b.hashes[:, None, :]
    table[LEXICAL.cosine] = np.maximum(a.vectors @ b.vectors.T, 0)
    table[LEXICAL.spelling] = a.grams @ b.grams.T
    senses, main, related, parents, ancestors, antonyms = a.index.values()
    for column, (entry, lemma) in enumerate(zip(b.entries, b.term_lemmas, strict=True)):
        if not entry.senses:
            continue
        for feature, holders, values in (
            (LEXICAL.synonym, senses, entry.senses),
            (LEXICAL.related, related, entry.senses),
            (LEXICAL.related, senses, entry.related),
            (LEXICAL.hyponym, ancestors, entry.main),
            (LEXICAL.hypernym, main, entry.ancestors),
            (LEXICAL.sibling, parents, entry.parents),
            (LEXICAL.antonym, antonyms, (lemma,)),
        ):
            for value in holders.keys() & values:
                for row in holders[value]:
                    table[feature, row, column] = 1
    same = table[[LEXICAL.form, LEXICAL.lemma, LEXICAL.stem]].max(0)
    table[LEXICAL.synonym : LEXICAL.likeness] *= 1 - same
    table[LEXICAL.likeness] = np.maximum(same, (table[: LEXICAL.likeness] * _STRENGTHS).max(0))
    return table


# How much each feature alone says of likeness. They only choose candidates and describe neighbours.
_STRENGTHS = np.array([1, 1, 0.3, 0.6, 1, 0.9, 0.6, 0.8, 0.6, 0.4, 0.4, 0.3, 0], np.float32)[:, None, None]
