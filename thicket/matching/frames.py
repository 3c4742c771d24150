"""Whether a word of the question and a word of the passage are said of the same thing."""

from typing import NamedTuple

import numpy as np

from ..compiled import compiled
from ..graph import Role, Status, WordKind
from ..graph.labels import DEPRELS, UPOS
from .records import Kinship, Likeness, Part, Query

_SAME, _CONTENT = int(Kinship.SAME), int(WordKind.CONTENT)
_OBJECT, _ADVERB, _CLAUSE = int(Role.OBJECT), int(Role.ADVERB), int(Role.CLAUSE)
MODIFIERS = tuple(map(DEPRELS.index, ("amod", "compound")))
_NUMERAL = UPOS.index("NUM")
_ASKED, _DENIED, _UNDER = int(Status.ASKED), int(Status.DENIED), int(Status.UNDER_NEGATION)
# These are numpy's, because numba compiles a function anew for each Python constant that it is given.
NONE = np.int64(-1)
ANY_ROLE, NO_MARKER = np.uint8(255), np.uint8(0)
ON_TOPIC = 0.3  # The `coverage` at which a passage is about the question.
_NEAR = 12  # Words on either side, within a sentence.


class Pairing(NamedTuple):
    """A question and a part, with what has been matched."""

    query: Query
    part: Part
    likeness: Likeness
    partners: np.ndarray
    anchored: np.ndarray


class Frame(NamedTuple):
    """How the dependencies of two words compare, as counts of the words at their other ends."""

    shared: int
    ours: int  # Only the question has them.
    theirs: int  # Only the passage has them.
    rivals: int  # Slots that the two fill with different words.
    core: int  # Of `ours`, the word's own subjects and objects.


@compiled
def across(link: np.void, word: int) -> int:
    """The other end of a dependency at this word, or -1. Adverbs, clauses and conjuncts do not count."""
    if link["role"] >= _ADVERB:
        return -1
    if link["said_head"] == word:
        return link["said_dependent"]
    return link["said_head"] if link["said_dependent"] == word else -1


@compiled
def frame(pairing: Pairing, word: int, place: int, but_word: int, but_place: int) -> Frame:
    """Compare the dependencies at `word` and at `place`, but for those to the two words in dispute."""
    links, others, kinship = pairing.query.links, pairing.part.links, pairing.likeness.kinship
    shared = ours = theirs = rivals = core = 0
    met = np.zeros(len(others), np.bool_)
    for link in links:
        end = across(link, word)
        if end < 0 or end == but_word:
            continue
        alike = same = rival = False
        for number, other in enumerate(others):
            far = across(other, place)
            if far < 0 or far == but_place:
                continue
            if kinship[far, end]:
                met[number] = alike = True
                same |= kinship[far, end] == _SAME
            elif link["said_head"] == word and other["said_head"] == place:
                rival |= other["role"] == link["role"] and other["marker"] == link["marker"]
        shared, ours, rivals = shared + same, ours + (not alike), rivals + (rival and not alike)
        core += not alike and link["role"] <= _OBJECT and link["said_head"] == word
    for number, other in enumerate(others):
        far = across(other, place)
        theirs += far >= 0 and far != but_place and not met[number]
    return Frame(shared, ours, theirs, rivals, core)


@compiled
def _near(words: np.ndarray, word: int, size: int) -> tuple[int, int]:
    start, end = word, word + 1
    while start > max(word - _NEAR, 0) and word < size and not words[start]["opens"]:
        start -= 1
    while end < min(word + _NEAR + 1, size) and not words[end]["opens"]:
        end += 1
    return start, end


@compiled
def company(pairing: Pairing, word: int, place: int) -> tuple[int, int]:
    """Of the other content words near `word`, how many are near `place` too, and how many there are."""
    query, part, kinship = pairing.query, pairing.part, pairing.likeness.kinship
    start, end = _near(query.words, word, len(query.words))
    first, last = _near(part.words, place, part.own)
    shared, size, unit = 0, 0, word + (query.words[word]["upos"] == _NUMERAL)
    for neighbour in range(start, end):
        if neighbour != word and neighbour != unit and query.words[neighbour]["kind"] == _CONTENT:
            found = False
            for other in range(first, last):
                found |= other != place and kinship[other, neighbour] == _SAME
            shared, size = shared + found, size + 1
    return shared, size


@compiled
def coverage(pairing: Pairing) -> float:
    """The share of the question's content words that the part has, or of its asking words if that is more."""
    query, kinship = pairing.query, pairing.likeness.kinship
    size = shared = asked = answered = 0
    for word in range(len(query.words)):
        if query.words[word]["kind"] == _CONTENT:
            found = kinship[pairing.partners[word], word] == _SAME
            asks = query.words[word]["status"] & _ASKED != 0
            size, shared = size + 1, shared + found
            asked, answered = asked + asks, answered + (asks and found)
    return max(shared / max(size, 1), answered / asked if answered > 1 else 0.0)


@compiled
def wider_denial(pairing: Pairing, word: int, place: int) -> bool:
    """Whether a denial covers words that the other text lacks: "does not print in colour" lets it print."""
    query, part, kinship = pairing.query, pairing.part, pairing.likeness.kinship
    ours = query.words[word]["status"] & _DENIED != 0
    start, end = _near(query.words, word, len(query.words))
    first, last = _near(part.words, place, part.own)
    denied = query.words[start:end] if ours else part.words[first:last]
    opening = at = word - start if ours else place - first
    while opening and denied[opening - 1]["deprel"] in MODIFIERS:
        opening -= 1
    for number in range(opening, len(denied)):
        if number > at and not denied[number]["status"] & _UNDER:
            break
        found = denied[number]["kind"] != _CONTENT
        for other in range(first, last) if ours else range(start, end):
            found |= (kinship[other, start + number] if ours else kinship[first + number, other]) != 0
        if not found:
            return True
    return False


@compiled
def tied(links: np.ndarray, keys: np.ndarray, head: int, dependent: int, role: int, marker: int) -> bool:
    """Whether any edge joins words with these keys: in this role with this marker, or in `ANY_ROLE`."""
    for link in links:
        pair = keys[link["said_head"]], keys[link["said_dependent"]]
        if role == ANY_ROLE and link["role"] < _CLAUSE and pair in ((head, dependent), (dependent, head)):
            return True
        if pair == (head, dependent) and link["role"] == role and link["marker"] == marker:
            return True
    return False


@compiled
def holds(keys: np.ndarray, key: int) -> bool:
    for other in keys:  # noqa: SIM110 - numba has no generator expressions.
        if other == key:
            return True
    return False
