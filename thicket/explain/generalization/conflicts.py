"""What counts against a match: swapped roles, opposite polarity, and different numbers or names."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

from ...graph import Edge, Role
from .content import OPPOSITE_MARKERS, Content
from .words import WordPairs, opposites

_UNDIRECTED = (Role.IDENTITY, Role.CONJUNCT, Role.DISCOURSE, Role.CLAUSE)
_ARGUMENTS = (Role.SUBJECT, Role.OBJECT)
_Slots = dict[tuple[Role, str], list[int]]


class Conflict(NamedTuple):
    """A disagreement at two matched words. `first` and `second` are the words in dispute in each text."""

    kind: Literal["roles", "polarity", "number", "name"]
    first: tuple[int, ...]
    second: tuple[int, ...]


def _slots(edges: list[Edge]) -> _Slots:
    slots = defaultdict(list)
    for edge in edges:
        if edge.role not in _UNDIRECTED:
            slots[edge.role, edge.marker].append(edge.dependent)
    return slots


def _name(text: Content, word: int) -> list[int]:
    parse = text.parse
    parts = [part for part in parse.children[word] if parse.deprels[part] in ("flat", "compound", "conj")]
    return sorted([word, *parts])


def _spellings(text: Content, name: list[int]) -> set[str]:
    lemmas = [text.parse.lemmas[word].replace(".", "") for word in name]
    return {*lemmas, "".join(lemma[:1] for lemma in lemmas)} if len(name) > 1 else set(lemmas)


class Conflicts:
    """The conflicts at each pair of words, found at first use. `pairs` says which words correspond."""

    def __init__(self, a: Content, b: Content, pairs: WordPairs) -> None:
        self._a, self._b, self._pairs = a, b, pairs
        self._found: dict[tuple[int, int], tuple[Conflict, ...]] = {}

    def __getitem__(self, pair: tuple[int, int]) -> tuple[Conflict, ...]:
        if pair not in self._found:
            self._found[pair] = tuple(self._at(*pair))
        return self._found[pair]

    def _same(self, word: int, other: int) -> bool:
        return self._a.keys[word] == self._b.keys[other] or (word, other) in self._pairs

    def _any_same(self, words: list[int], others: list[int]) -> bool:
        return any(self._same(word, other) for word in words for other in others)

    def _at(self, word: int, other: int) -> Iterator[Conflict]:
        a, b = self._a, self._b
        opposed = a.keys[word] != b.keys[other] and opposites(a.parse.lemmas[word], b.parse.lemmas[other])
        if a.negated[word] ^ b.negated[other] ^ opposed:  # "not open" agrees with "closed".
            yield Conflict("polarity", (word,), (other,))
        if word not in a.below:
            return
        ours, theirs = _slots(a.below[word]), _slots(b.below.get(other, []))
        if swap := self._swap(ours, theirs) or self._reversal(word, ours, other):
            yield swap
            return
        for (role, marker), fillers in ours.items():
            if rivals := theirs.get((role, marker)):
                yield from self._different(fillers, rivals)
            elif marker in OPPOSITE_MARKERS and marker not in ("with", "without"):  # Marked as negation.
                rivals = theirs.get((role, OPPOSITE_MARKERS[marker]), [])
                if self._any_same(fillers, rivals):
                    yield Conflict(
                        "roles" if marker in ("from", "to") else "polarity", (*fillers,), (*rivals,)
                    )

    def _swap(self, ours: _Slots, theirs: _Slots) -> Conflict | None:
        """A word moved between two slots that both texts fill: "the door opens" swaps nothing."""
        slots = [slot for slot in ours if slot in theirs and (slot[0] in _ARGUMENTS or slot[1])]
        if len(slots) < 2:
            return None
        slots = [slot for slot in slots if not self._any_same(ours[slot], theirs[slot])]
        for here, there in product(slots, repeat=2):
            if self._any_same(ours[here], theirs[there]):
                return Conflict("roles", (*ours[here], *ours[there]), (*theirs[here], *theirs[there]))
        return None

    def _reversal(self, word: int, ours: _Slots, other: int) -> Conflict | None:
        """Head and modifier changed places: "chocolate milk" and "milk chocolate"."""
        head = self._b.parse.heads[other]
        for modifier in ours.get((Role.NOMINAL, ""), ()):
            crossed = head >= 0 and self._same(modifier, head) and not self._same(word, head)
            if crossed and other in _slots(self._b.below.get(head, [])).get((Role.NOMINAL, ""), ()):
                return Conflict("roles", (modifier, word), (other, head))
        return None

    def _different(self, fillers: list[int], rivals: list[int]) -> Iterator[Conflict]:
        a, b = self._a, self._b
        tags = {a.parse.upos[word] for word in fillers} | {b.parse.upos[word] for word in rivals}
        if tags == {"NUM"} and not self._any_same(fillers, rivals):
            yield Conflict("number", tuple(fillers), tuple(rivals))
        elif tags == {"PROPN"} and not self._any_same(fillers, rivals):
            name, rival = _name(a, fillers[0]), _name(b, rivals[0])
            if not _spellings(a, name) & _spellings(b, rival):
                yield Conflict("name", tuple(name), tuple(rival))
