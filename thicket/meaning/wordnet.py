"""Lexical relations, from an extract of WordNet 3.0 (docs/models/analysis.md)."""

from bisect import bisect_left
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ..settings import MODELS

EXTRACT = MODELS / "wordnet.npz"
CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
_MAIN_SENSES = 2
_HEIGHT = 7  # From "dog" to "animal" is two steps, from "cat" seven.


class Entry(NamedTuple):
    """One lemma. The numbers are synsets."""

    senses: tuple[int, ...] = ()
    main: tuple[int, ...] = ()  # The commonest senses in each word class.
    related: frozenset[int] = frozenset()  # Derivations, similar adjectives, entailments and the like.
    parents: frozenset[int] = frozenset()
    ancestors: frozenset[int] = frozenset()  # Of the main senses.
    antonyms: frozenset[str] = frozenset()


class _Rows:
    def __init__(self, planes: np.ndarray, sizes: np.ndarray) -> None:
        # Views, which are indexed several times faster than arrays.
        self._values = np.ascontiguousarray(planes.T).view("<i4").ravel().data
        self._ends = np.concatenate([np.zeros(1, np.int32), np.cumsum(sizes, dtype=np.int32)]).data

    def __getitem__(self, row: int) -> list[int]:
        return self._values[self._ends[row] : self._ends[row + 1]].tolist()

    def holding(self, value: int) -> list[int]:
        """The rows that have this value."""
        values, rows = self._inverted
        return rows[slice(*values.searchsorted(np.array([value, value + 1], values.dtype)))].tolist()

    @cached_property
    def _inverted(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self._values, kind="stable")
        rows = np.repeat(np.arange(len(self._ends) - 1), np.diff(self._ends))
        return np.take(self._values, order), rows[order]


class _Extract:
    def __init__(self) -> None:
        with np.load(EXTRACT) as arrays:
            self.lemmas: list[str] = arrays["lemmas"].tobytes().decode().split("\n")
            self.classes = [CLASSES[tag] for tag in arrays["classes"].tolist()]
            self.senses, self.antonyms, self.names, self.hypernyms, self.related = (
                _Rows(arrays[name], arrays[f"{name}_sizes"])
                for name in ("senses", "antonyms", "names", "hypernyms", "related")
            )

    def heights(self, synsets: list[int], limit: int) -> dict[int, int]:
        """The synsets and their hypernyms, each with its fewest steps up."""
        heights = dict.fromkeys(synsets, 0)
        for height in range(1, limit + 1):
            synsets = [
                above for synset in synsets for above in self.hypernyms[synset] if above not in heights
            ]
            heights.update(dict.fromkeys(synsets, height))
        return heights


_extract = cache(_Extract)


@lru_cache(maxsize=20_000)
def entry(lemma: str, word_class: str | None = None) -> Entry:
    """What WordNet has on a lower-case lemma, in one of `CLASSES` or in all. It may be several words."""
    net = _extract()
    row = bisect_left(net.lemmas, lemma)
    if row == len(net.lemmas) or net.lemmas[row] != lemma:
        return Entry()
    senses = [synset for synset in net.senses[row] if word_class in (None, net.classes[synset])]
    main = [s for tag in CLASSES for s in [s for s in senses if net.classes[s] == tag][:_MAIN_SENSES]]
    return Entry(
        tuple(senses),
        tuple(main),
        frozenset(other for synset in senses for other in net.related[synset]),
        frozenset(above for synset in senses for above in net.hypernyms[synset]),
        frozenset(synset for synset, height in net.heights(main, _HEIGHT).items() if height),
        frozenset(net.lemmas[other] for other in net.antonyms[row]),
    )


def synonyms(lemma: str) -> list[str]:
    """The other single words that have one of the lemma's main senses."""
    net = _extract()
    others = (net.lemmas[row] for synset in entry(lemma).main for row in net.senses.holding(synset))
    return [other for other in dict.fromkeys(others) if other != lemma and other.isalpha()]


def lexical_relation(first: str, second: str, word_class: str | None = None) -> str | None:
    """What the first lemma is of the second, or None.

    One of same, antonym, synonym, hyponym, hypernym, related and sibling; the first of these that holds.
    """
    a, b = entry(first, word_class), entry(second, word_class)
    holds = {
        "same": first == second,
        "antonym": second in a.antonyms or first in b.antonyms,
        "synonym": set(a.senses).intersection(b.senses),
        "hyponym": a.ancestors.intersection(b.main),
        "hypernym": b.ancestors.intersection(a.main),
        "related": a.related.intersection(b.senses) or b.related.intersection(a.senses),
        "sibling": a.parents & b.parents,
    }
    return next((name for name, found in holds.items() if found), None)


def is_a(noun: str, concept: str) -> bool:
    """Whether a noun's commonest sense is a kind of the concept's: "rain" and "atmospheric phenomenon"."""
    above = _extract().heights(list(entry(noun, "NOUN").main[:1]), _HEIGHT)
    return not above.keys().isdisjoint(entry(concept, "NOUN").main[:1])


def common_hypernym(first: str, second: str, word_class: str | None = None, *, steps: int = 2) -> str | None:
    """The nearest concept within `steps` of a main sense of both lemmas: "carnivore" for cat and dog."""
    net = _extract()
    a, b = (net.heights(list(entry(lemma, word_class).main), steps) for lemma in (first, second))
    shared = [synset for synset in a if synset in b]
    return net.lemmas[net.names[min(shared, key=lambda s: a[s] + b[s])][0]] if shared else None
