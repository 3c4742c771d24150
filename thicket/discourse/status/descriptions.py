"""Which of two things later words pick: "the other one", "the former", "the one in the loft", "she"."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import cache

import numpy as np

from ...graph import Parse, Quantity
from ...meaning.words import stem, word_vectors
from ...syntax.roles import is_content
from ..coreference.mentions import GENDERS, PRONOUNS
from ..entities.models import name_gender
from .alternatives import Alternatives, alternatives
from .bits import bits
from .parties import is_person

_FIRST = frozenset("first former earlier older oldest elder senior original outer".split())
_SECOND = frozenset("second latter last later latest newer newest younger youngest junior inner".split())
_GREATER = frozenset("big bigger large larger higher longer heavier dearer more".split())
_LESSER = frozenset("little small smaller lower shorter lighter cheaper less".split())
_POINTING = frozenset(
    """first former second latter earlier later older newer bigger smaller larger higher lower shorter
    longer""".split()
)
_PRO_NOUNS = frozenset("one ones thing kind sort part bit piece half stuff side item person".split())
_DEFINITE = frozenset("the that this whichever my our".split())
_NEGATORS = frozenset("not never without no".split())
_MODIFYING = "amod", "compound", "det", "nmod", "acl", "advmod"
_DISMISSED = bits("SETTLED RULED_OUT")
_BACK = 3  # Sentences between two things and a pointer to one.
_MOST_WORDS = 14  # Of a description, after its head.
_CLEARLY = 0.2  # By how much of a cosine a plain noun must be nearer to one thing.


class Pointer(IntEnum):
    """Where several point at the same two things, the lowest decides."""

    DESCRIPTION = 0  # "The one that leaks", "the first", "mine".
    OTHER = 1
    PRONOUN = 2  # "He", "her".
    NOUN = 3  # One of the two again, perhaps in other words.


_DESCRIBING = {Pointer.DESCRIPTION, Pointer.OTHER}
# By `Pointer`: a weaker sign needs likelier alternatives. These and the next were chosen on training items.
_LEAST_LIKELIHOOD = 0, 0, 0.5, 0.7
_SENTENCE_BACK, _SENTENCE_AHEAD = 0.1, 0.4  # What each takes off a likelihood.


def choices(
    parse: Parse, status: Sequence[int], quantities: Sequence[Quantity]
) -> Iterator[tuple[int | None, list[int], list[int]]]:
    """A pointer, the words that it picks and those that it passes over. No word is chosen twice.

    What is said to be fine, or is ruled out, leaves the other thing picked, and then there is no pointer.
    """
    pairs_of = cache(lambda sentence: alternatives(parse, parse.sentences[sentence]))
    pointers = [_pointer(parse, word) for word in range(len(parse))]
    in_view: dict[tuple[int, int], int] = {}
    found = []
    for word, kind in enumerate(pointers):
        if kind is None or not (pair := _pointed_at(parse, word, pointers, pairs_of)):
            continue
        if kind == Pointer.OTHER:
            side = 1 - in_view.get(pair.heads, 0)
        elif lean := _lean(parse, pair, word, kind, quantities):
            side = in_view[pair.heads] = int(lean > 0)
        else:
            continue
        dismissed = bool(status[word] & _DISMISSED)
        found.append((kind + 1.5 * dismissed, word, dismissed, side ^ dismissed, _distinct(parse, pair)))
    taken: set[int] = set()
    for _, word, dismissed, side, own in sorted(found):
        if taken.isdisjoint(own[0] + own[1]):
            taken.update(*own)
            yield None if dismissed else word, own[side], own[1 - side]


def _pointer(parse: Parse, word: int) -> Pointer | None:
    form, tag, relation = parse.forms[word].lower(), parse.upos[word], parse.deprels[word]
    if tag == "PRON":
        if form in ("mine", "ours", "yours", "theirs"):
            return Pointer.DESCRIPTION
        return Pointer.PRONOUN if PRONOUNS.get(form) in ("he", "she") else None
    if tag not in ("NOUN", "PROPN", "ADJ", "NUM") or relation in ("compound", "amod", "nummod", "flat"):
        return None
    before = {parse.forms[child].lower() for child in parse.children[word] if child < word}
    if before.isdisjoint(_DEFINITE):
        return Pointer.NOUN if tag == "PROPN" or relation.startswith(("nsubj", "nmod:poss")) else None
    if form in ("other", "rest") or "other" in before:
        return Pointer.OTHER
    nounless = parse.lemmas[word] in _PRO_NOUNS or (tag in ("ADJ", "NUM") and "the" in before)
    return Pointer.DESCRIPTION if nounless or _POINTING & {form, *before} else Pointer.NOUN


def _pointed_at(
    parse: Parse, word: int, pointers: list[Pointer | None], pairs_of: Callable[[int], list[Alternatives]]
) -> Alternatives | None:
    """The likeliest two things near a pointer. Only a description may come before them."""
    here, kind, best = parse.sentence_of[word], pointers[word], None
    least = _LEAST_LIKELIHOOD[kind or 0]
    last = min(here + (kind == Pointer.DESCRIPTION), len(parse.sentences) - 1)
    for sentence in range(max(here - _BACK, 0), last + 1):
        cost = _SENTENCE_AHEAD if sentence > here else _SENTENCE_BACK * max(here - sentence - 1, 0)
        for pair in pairs_of(sentence):
            if pair.likelihood - cost <= least:
                break
            if sentence == here and word < pair.halves[1].stop:
                continue
            if sentence >= here and {pointers[head] for head in pair.heads} & _DESCRIBING:
                continue
            if kind != Pointer.PRONOUN or all(_gender(parse, half) is not None for half in pair.halves):
                least, best = pair.likelihood - cost, pair
    return best


def _distinct(parse: Parse, pair: Alternatives) -> list[list[int]]:
    """Of each half, the content words that the other lacks."""
    lemmas = [{"one", *parse.lemmas[half.start : half.stop]} for half in pair.halves]
    return [
        [word for word in half if is_content(parse, word) and parse.lemmas[word] not in rival]
        for half, rival in zip(pair.halves, lemmas[::-1], strict=True)
    ]


def _gender(parse: Parse, half: range) -> str | None:
    """The pronoun for the person in it, "" if that is unknown, and None if there is no person."""
    found = None
    for word in half:
        lemma = parse.lemmas[word].rstrip(".")
        if gender := GENDERS.get(lemma):
            return gender
        if parse.upos[word] == "PROPN":
            found = found or name_gender(lemma)
        elif parse.upos[word] == "NOUN" and is_person(parse, word):
            found = found or ""
    return found


def _phrase(parse: Parse, word: int, kind: Pointer) -> range:
    """The pointer with its modifiers. Parsers often hang those of "the one" on the verb."""
    below = [child for child in parse.children[word] if parse.deprels[child].startswith(_MODIFYING)]
    words = [word, *(member for child in below for member in parse.subtree(child))]
    end, stop = max(words) + 1, parse.sentences[parse.sentence_of[word]].stop
    if kind == Pointer.DESCRIPTION and end == word + 1 < stop and parse.upos[end] in ("ADP", "PRON", "DET"):
        while end < stop and parse.upos[end] not in ("PUNCT", "CCONJ"):
            end += 1
            if parse.heads[end - 1] < 0 and end > word + 3:
                break
    return range(min(words), min(end, word + _MOST_WORDS))


def _lean(parse: Parse, pair: Alternatives, word: int, kind: Pointer, amounts: Sequence[Quantity]) -> float:
    """Above 0 if the pointer means the second thing, and below if the first. The surest sign decides."""
    if kind == Pointer.PRONOUN:
        meant, genders = PRONOUNS[parse.forms[word].lower()], [_gender(parse, half) for half in pair.halves]
        fits = [1 if gender == meant else -bool(gender) for gender in genders]
        return fits[1] - fits[0]
    phrase, lemmas = _phrase(parse, word, kind), parse.lemmas
    first, second = ([lemmas[w] for w in words] for words in _distinct(parse, pair))
    common = _PRO_NOUNS | {lemmas[w] for half in pair.halves for w in half} - {*first, *second}
    said = [lemmas[w] for w in phrase if is_content(parse, w) and lemmas[w] not in common]
    sign = 1 if _NEGATORS.isdisjoint(lemmas[phrase.start : phrase.stop]) else -1
    stems = set(map(stem, said))
    if repeated := len(stems.intersection(map(stem, second))) - len(stems.intersection(map(stem, first))):
        return sign * repeated
    if kind == Pointer.DESCRIPTION:
        forms = {form.lower() for form in parse.forms[phrase.start : phrase.stop]}
        if forms & (_GREATER | _LESSER):
            sizes = [[amount.low for amount in amounts if amount.word in half] for half in pair.halves]
            if all(sizes):
                return 1 if (sizes[1] > sizes[0]) == bool(forms & _GREATER) else -1
        if forms & (_FIRST | _SECOND):
            return 1 if forms & _SECOND else -1
        if not said:  # "Mine", "the one that is not ours".
            parties = {PRONOUNS[form] for form in forms if form in PRONOUNS}
            own = [parties & {PRONOUNS.get(parse.forms[w].lower()) for w in half} for half in pair.halves]
            return sign * (len(own[1]) - len(own[0]))
    if not (said and first and second):
        return 0
    cosines = word_vectors(said) @ word_vectors(first + second).T
    lean = _nearness(cosines[:, len(first) :]) - _nearness(cosines[:, : len(first)])
    return sign * lean if kind == Pointer.DESCRIPTION or abs(lean) > _CLEARLY else 0


def _nearness(cosines: np.ndarray) -> float:
    """From those of each word that is said with each word of the thing."""
    return sum(max(row) + sum(row) / len(row) for row in cosines.tolist()) / 2
