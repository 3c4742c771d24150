"""Generalization of words: of one pair, and of every pair of content words in two texts."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...graph import Thicket
from ...meaning import wordnet
from ...meaning.words import word_vectors
from .content import Content, content

WordPairs = dict[tuple[int, int], float]
Term = tuple[int | str, str, str]  # Key, lemma and tag.

# These four are ours. The last is the paper's weight for two words that share only a tag.
_OTHER_TAG = 0.9
_SYNONYM = 0.8
_NEAR = 0.6  # The least cosine between word vectors that counts as shared meaning.
_KIN = 0.4
_TAG_ONLY = 0.2
_EXACT_TAGS = ("NUM", "PROPN")  # Near in meaning is simply wrong for a number or a name.
_PAIR_BUDGET = 40_000
_BLOCK = 512


class CommonWord(NamedTuple):
    """`relation` says what the first word is of the second.

    It is same, synonym, similar, antonym, hyponym, hypernym, related, sibling or tag. `text` is the shared
    lemma, else the nearest concept above both, else both lemmas, else the tag with a wildcard: "NOUN-*".
    """

    text: str
    relation: str
    similarity: float


def check_index(index: int, size: int, name: str) -> None:
    if not 0 <= index < size:
        raise InputError(f"There is no {name} {index}: the text has {size}, numbered from 0.")


def opposites(first: str, second: str) -> bool:
    return second in wordnet.entry(first).antonyms


def _terms(text: Content, words: Iterable[int]) -> dict[Term, list[int]]:
    terms, keys, lemmas, tags = defaultdict(list), text.keys, text.parse.lemmas, text.parse.upos
    for word in words:
        terms[keys[word], lemmas[word], tags[word]].append(word)
    return terms


def _near(first: list[str], second: list[str]) -> Iterator[tuple[int, int, float]]:
    left, right = word_vectors(first), word_vectors(second)
    for start in range(0, len(first), _BLOCK):
        cosines = left[start : start + _BLOCK] @ right.T
        rows, columns = np.nonzero(cosines >= _NEAR)
        yield from zip(
            (rows + start).tolist(), columns.tolist(), cosines[rows, columns].tolist(), strict=True
        )


def _similar_terms(first: list[Term], second: list[Term]) -> list[dict[int, float]]:
    """For each of the first terms, the second terms that share its stem or its meaning."""
    similar: list[dict[int, float]] = [{} for _ in first]
    by_key, by_sense, by_lemma = defaultdict(list), defaultdict(list), defaultdict(list)
    for number, (key, lemma, tag) in enumerate(second):
        by_key[key].append(number)
        if tag in wordnet.CLASSES:
            by_lemma[lemma].append(number)
            for sense in wordnet.entry(lemma, tag).main:
                by_sense[sense].append(number)
    for row, column, cosine in _near([term[1] for term in first], [term[1] for term in second]):
        if first[row][2] not in _EXACT_TAGS and second[column][2] not in _EXACT_TAGS:
            similar[row][column] = min(cosine, _SYNONYM)
    for found, (key, lemma, tag) in zip(similar, first, strict=True):
        if tag in wordnet.CLASSES:
            entry = wordnet.entry(lemma, tag)
            for antonym in entry.antonyms:
                found.update(dict.fromkeys(by_lemma.get(antonym, ()), _NEAR))
            for sense in entry.main:
                found.update(dict.fromkeys(by_sense.get(sense, ()), _SYNONYM))
        for number in by_key.get(key, ()):
            found[number] = 1.0 if second[number][1] == lemma or second[number][2] == tag else _OTHER_TAG
    return similar


def _partner_limit(sizes: list[tuple[int, int]]) -> int:
    """The most partners that a word may keep if the (words, partners) groups are to fit in the budget."""
    most = max((partners for _, partners in sizes), default=0)
    if sum(words * partners for words, partners in sizes) <= _PAIR_BUDGET:
        return most
    return max(
        1, bisect_right(range(1, most), _PAIR_BUDGET, key=lambda n: sum(w * min(p, n) for w, p in sizes))
    )


def word_pairs(a: Content, b: Content, first: Iterable[int], second: Iterable[int]) -> WordPairs:
    """Every pair of a first and a second word that generalizes by stem or meaning, with its similarity.

    Past 40,000 pairs, the most repeated words keep only their most similar partners, and the n-th
    occurrence takes those from the n-th on, so that repeated sentences still line up.
    """
    left, right = _terms(a, first), _terms(b, second)
    if not left or not right:
        return {}
    places = list(right.values())
    groups = [
        (words, sorted(similar.items(), key=lambda item: (-item[1], item[0])))
        for words, similar in zip(left.values(), _similar_terms(list(left), list(right)), strict=True)
        if similar
    ]
    limit = _partner_limit([(len(words), sum(len(places[t]) for t, _ in terms)) for words, terms in groups])
    pairs = {}
    for words, terms in groups:
        for rank, word in enumerate(words):
            room = limit
            for term, similarity in terms:
                start = max(0, min(rank, len(places[term]) - room))
                for partner in places[term][start : start + room]:
                    pairs[word, partner] = similarity
                room -= len(places[term])
                if room <= 0:
                    break
    return pairs


def generalize_words(first: Thicket, word: int, second: Thicket, other: int) -> CommonWord | None:
    """What two words share, by stem, then meaning, then tag. None if they share nothing."""
    check_index(word, len(first), "word")
    check_index(other, len(second), "word")
    a, b = content(first, True), content(second, True)
    lemma, other_lemma, tag = a.parse.lemmas[word], b.parse.lemmas[other], a.parse.upos[word]
    similarity = word_pairs(a, b, [word], [other]).get((word, other), 0.0)
    if a.keys[word] == b.keys[other]:
        return CommonWord(lemma, "same", similarity)
    same_tag = tag == b.parse.upos[other]
    if (
        same_tag
        and tag in wordnet.CLASSES
        and (relation := wordnet.lexical_relation(lemma, other_lemma, tag))
    ):
        names = {"hyponym": other_lemma, "hypernym": lemma}
        concept = None if relation == "antonym" else wordnet.common_hypernym(lemma, other_lemma, tag)
        return CommonWord(
            names.get(relation) or concept or f"{lemma}/{other_lemma}", relation, max(similarity, _KIN)
        )
    if similarity:
        return CommonWord(f"{lemma}/{other_lemma}", "similar", similarity)
    return CommonWord(f"{tag}-*", "tag", _TAG_ONLY) if same_tag else None
