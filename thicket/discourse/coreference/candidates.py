"""Which earlier mentions each mention might refer to. Every search is bounded, so the cost is linear."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from ...graph import Parse
from ...meaning.wordnet import entry
from ...meaning.words import word_vector
from .mentions import PEOPLE, THINGS, Kind, Mention, initials


class Match(IntEnum):
    """Why a mention is a candidate."""

    AGREES = 0
    SAME_HEAD = 1
    SHARED_NAME = 2
    ACRONYM = 3
    HYPERNYM = 4  # "a laptop ... the device"
    SAME_TYPE = 5  # "Leeds ... the city"
    FOLLOWS = 6  # "When it starts, the pump rattles"


Candidate = tuple[int, Match]

# Ours, chosen on the development sets: mentions to look back over, and candidates to keep.
_PERSON_WINDOW, _THING_WINDOW, _NOUN_WINDOW = 60, 24, 14
_PRONOUN_CANDIDATES, _REPEATS, _FRONTED_DEPTH = 14, 3, 5
_ANIMATE = PEOPLE | {"animal"}
_COLLECTIVES = frozenset(["group", "person", "name"])
_INDEFINITE = frozenset("a another any some no each every either what which".split())
_CONTRASTS = frozenset(
    """other new old first second third last next previous former latter different spare extra replacement
    left right front rear back upper lower""".split()
)
# General nouns, which can stand for any artifact. WordNet gives most a narrow sense.
_ANY_ARTIFACT = frozenset("device machine unit appliance gadget thing item product equipment model".split())
_NEAR_SYNONYM = 0.5  # The least cosine of word vectors. Ours, chosen on the development sets.


def antecedent_candidates(parse: Parse, mentions: Sequence[Mention]) -> Iterator[tuple[int, list[Candidate]]]:
    """Each mention that has candidates, with them, the nearest earlier one first."""
    by_key: defaultdict[str, list[int]] = defaultdict(list)
    things: list[int] = []  # Everything but the speakers.
    for number, mention in enumerate(mentions):
        kind = mention.kind
        if kind == Kind.SPEAKER:
            found = [(other, Match.SAME_HEAD) for other in by_key[mention.key][: -_REPEATS - 1 : -1]]
            by_key[mention.key].append(number)
        else:
            if kind == Kind.DEMONSTRATIVE:
                found = []  # A bare "that" mostly refers to a clause.
            elif kind <= Kind.ONE:
                found = _agreeing(mention, mentions, things)
                if kind == Kind.PRONOUN:
                    found += _following(parse, number, mentions)
            else:
                found = _repeated(parse, number, mentions, by_key)
                if not found and mention.determiner in ("the", "this") and not mention.complement:
                    found = _described(mention, mentions, things)
            things.append(number)
        if found:
            yield number, found


def _agrees(pronoun: Mention, other: Mention) -> bool:
    """Lenient with names, whose type and gender are guesses: the ranker weighs those."""
    if other.kind == Kind.PRONOUN:
        return other.gender == pronoun.gender and other.plural == pronoun.plural
    if other.kind == Kind.NAME:
        return bool(pronoun.gender) or pronoun.plural or not other.plural
    if pronoun.gender:
        return not other.plural and other.nature in _ANIMATE and other.gender in ("", pronoun.gender)
    if pronoun.plural:
        return other.plural or other.nature in _COLLECTIVES
    return not other.plural and not other.gender


def _agreeing(pronoun: Mention, mentions: Sequence[Mention], things: list[int]) -> list[Candidate]:
    found = []
    for number in things[: -(_PERSON_WINDOW if pronoun.gender else _THING_WINDOW) : -1]:
        if _agrees(pronoun, mentions[number]):
            found.append((number, Match.AGREES))
            if len(found) == _PRONOUN_CANDIDATES:
                break
    return found


def _following(parse: Parse, number: int, mentions: Sequence[Mention]) -> list[Candidate]:
    """The subject of the clause that a pronoun's fronted phrase depends on."""
    pronoun = mentions[number]
    fronted = set()
    word = parse.heads[pronoun.head]
    for _ in range(_FRONTED_DEPTH):
        if word < 0:
            break
        if parse.deprels[word].startswith(("advcl", "obl")) and parse.heads[word] > word:
            fronted.add(parse.heads[word])
        word = parse.heads[word]
    for later in range(number + 1, min(number + _NOUN_WINDOW, len(mentions)) if fronted else 0):
        other = mentions[later]
        if parse.heads[other.head] in fronted and parse.deprels[other.head].startswith("nsubj"):
            return [(later, Match.FOLLOWS)] if other.kind >= Kind.NAME and _agrees(pronoun, other) else []
    return []


def _repeated(
    parse: Parse, number: int, mentions: Sequence[Mention], by_key: defaultdict[str, list[int]]
) -> list[Candidate]:
    """Earlier mentions with the same head, a part of the same name, or its initials. Also files this one."""
    mention = mentions[number]
    asked = {mention.key: Match.SAME_HEAD}
    filed = [mention.key]
    if mention.kind == Kind.NAME and mention.words[0] != mention.key:
        asked[mention.words[0]] = Match.SHARED_NAME
        filed.append(mention.words[0])
    written = parse.forms[mention.head]
    if written.isupper() and 1 < len(written) < 7:
        asked[written.replace(".", "")] = Match.ACRONYM
    if mention.kind != Kind.LIST and (mention.words or mention.complement):
        filed += initials(parse, mention)
    found: dict[int, Match] = {}
    if mention.determiner not in _INDEFINITE:
        for key, match in asked.items():
            for other in by_key[key][-2 * _REPEATS :]:
                if mentions[other].kind != Kind.SPEAKER and not differ(mention, mentions[other], match):
                    same = match != Match.SAME_HEAD or mentions[other].key == key
                    found.setdefault(other, match if same else Match.SHARED_NAME)
    for key in filed:
        by_key[key].append(number)
    return sorted(found.items(), reverse=True)[: _REPEATS + 1]


def differ(mention: Mention, earlier: Mention, match: Match = Match.SAME_HEAD) -> bool:
    """Whether two phrases that share a word name different things: "the old pump", "the new pump"."""
    if match == Match.ACRONYM:
        return False
    if mention.complement and earlier.complement and mention.complement != earlier.complement:
        return True
    own, other = set(mention.words), set(earlier.words)
    if mention.kind == Kind.NAME or earlier.kind == Kind.NAME:
        own.add(mention.key)
        other.add(earlier.key)
        return not (own <= other or other <= own)
    if mention.plural != earlier.plural or (
        mention.owner and earlier.owner and mention.owner != earlier.owner
    ):
        return True
    added = own - other
    return bool(
        added and (other or not added.isdisjoint(_CONTRASTS) or any(word.isdigit() for word in added))
    )


def _described(mention: Mention, mentions: Sequence[Mention], things: list[int]) -> list[Candidate]:
    """Recent nouns and names that a definite phrase describes in other words."""
    found = []
    if len(mention.words) <= 1 and _CONTRASTS.isdisjoint(mention.words):
        senses = _senses(mention.key)[0]
        for number in things[:-_NOUN_WINDOW:-1]:
            other = mentions[number]
            if other.plural != mention.plural or other.key == mention.key:
                continue
            if other.kind == Kind.NAME:
                if other.nature == mention.nature or (
                    other.nature == "name" and mention.nature == "artifact"
                ):
                    found.append((number, Match.SAME_TYPE))
            elif other.kind == Kind.NOMINAL and (
                _is_generic_for(mention, other) or not senses.isdisjoint(_senses(other.key)[1])
            ):
                found.append((number, Match.HYPERNYM))
    if mention.key in _ANY_ARTIFACT:  # "The device" is a part, such as a button, only for want of a whole.
        found = [candidate for candidate in found if mentions[candidate[0]].nature != "part"] or found
    return found[: _REPEATS + 1]


def _is_generic_for(mention: Mention, other: Mention) -> bool:
    if mention.key in _ANY_ARTIFACT:
        return other.nature in THINGS or other.nature == "unknown"
    return likeness(mention.key, other.key) >= _NEAR_SYNONYM  # "a program ... the app"


def likeness(noun: str, other: str) -> float:
    """The cosine of two nouns' static vectors."""
    return float(word_vector(noun) @ word_vector(other))


@lru_cache(maxsize=20_000)
def _senses(noun: str) -> tuple[frozenset[int], frozenset[int]]:
    """A noun's senses, and its main senses with everything above them."""
    found = entry(noun, "NOUN")
    return frozenset(found.senses), found.ancestors.union(found.main)
