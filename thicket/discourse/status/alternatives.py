"""Two things that a sentence sets side by side, and that later words may choose between."""

from itertools import combinations
from typing import NamedTuple

from ...graph import Parse
from ..coreference.candidates import likeness
from ..entities.models import noun_classes

_NOT_THINGS = frozenset("flat fixed obl:tmod obl:unmarked nmod:unmarked nmod:tmod".split())
_BEFORE_NOUN = frozenset("det amod compound nummod nmod:poss".split())
_JOINTS = frozenset("and but or plus while whereas versus vs".split())
_APART = 14  # Words between the two, at most.
_MOST_THINGS = 12  # Of a sentence. More make a list or a table.
_SLACK = 3  # Words by which the second half may be longer than the first.


class Alternatives(NamedTuple):
    likelihood: float  # The cosine of the two nouns, plus the signs that their phrases are parallel.
    heads: tuple[int, int]
    halves: tuple[range, range]  # Each with what is said of it: "a fee in May", "a deposit in June".


def alternatives(parse: Parse, sentence: range) -> list[Alternatives]:
    """Every two of the sentence's things, the likeliest first. The weights were chosen on training items."""
    lemmas, found = parse.lemmas, []
    things = [word for word in sentence if _is_thing(parse, word)][:_MOST_THINGS]
    starts = [_start(parse, word) for word in things]
    kinds = [noun_classes().get(lemmas[word], "").lower() for word in things]
    for i, j in combinations(range(len(things)), 2):
        first, second, start, later = things[i], things[j], starts[i], starts[j]
        same = lemmas[first] == lemmas[second]
        if not first < later <= first + _APART or (same and _is_repeated(parse, start, first, later, second)):
            continue
        joint = next((word for word in range(later - 1, first, -1) if lemmas[word] in _JOINTS), None)
        likelihood = (
            likeness(lemmas[first], lemmas[second])
            + 0.4 * (joint is not None)
            + 0.3 * (joint == later - 1)
            + 0.3 * (parse.heads[second] == first and parse.deprels[second] == "conj")
            + 0.2 * (parse.deprels[first] == parse.deprels[second])
            + 0.2 * (kinds[i] == kinds[j])
            + 0.5 * (lemmas[second] in ("one", "another") and not same)
            - 0.5 * ("time" in (kinds[i], kinds[j]))
            - 0.1 * (j - i - 1)
        )
        if joint is None:
            halves = range(start, first + 1), range(later, second + 1)
        else:  # On each side of its noun, a half is taken to be as long as the other is known to be.
            lead, trail = later - joint - 1, joint - first - 1
            end = min(second + 1 + trail + _SLACK * (trail > 0), sentence.stop)
            halves = range(max(start - lead, sentence.start), joint), range(joint + 1, end)
        found.append(Alternatives(likelihood, (first, second), halves))
    return sorted(found, key=lambda pair: -pair.likelihood)


def _is_thing(parse: Parse, word: int) -> bool:
    """A noun, or a modifier that has a rival: "email and text alerts"."""
    relation, tag = parse.deprels[word], parse.upos[word]
    if relation in ("compound", "amod"):
        return parse.lemmas[word + 1 : word + 2] == ("and",)
    if tag == "ADJ" and relation == "conj":
        return parse.deprels[parse.heads[word]] == "amod"
    nominal = tag in ("NOUN", "PROPN") or parse.lemmas[word] in ("one", "another")
    return nominal and relation not in _NOT_THINGS


def _start(parse: Parse, noun: int) -> int:
    start = noun
    while before := [w for w in parse.children[start] if w < start and parse.deprels[w] in _BEFORE_NOUN]:
        start = before[0]
    return max((word + 1 for word in range(start, noun) if parse.lemmas[word] == "and"), default=start)


def _is_repeated(parse: Parse, start: int, first: int, later: int, second: int) -> bool:
    """True of "a fee ... the fee", but not of "a fee in May and a fee in June"."""
    added = set(parse.lemmas[later:second]) - set(parse.lemmas[start:first])
    definite = parse.lemmas[later] not in ("a", "an")
    return definite and parse.lemmas[first] != "one" and added <= {"the", "that", "this"}
