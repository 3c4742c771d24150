"""Numbers with their units, and thresholds such as "over 5 kg" or "within 30 days"."""

import re
from math import inf
from typing import NamedTuple

from ...graph import Parse, Quantity
from ...meaning.numbers import number_value
from ...meaning.words import stem, stem_key
from ..entities.models import noun_classes
from .parties import is_person

# Each dimension's units, in multiples of one of them.
_SCALES: dict[str, dict[str, float]] = {
    "time": {
        "second sec": 1 / 86400,
        "minute min": 1 / 1440,
        "hour hr h": 1 / 24,
        "day night": 1,
        "week": 7,
        "fortnight": 14,
        "month": 30.4375,
        "year yr": 365.25,
    },
    "mass": {"mg": 1e-6, "g gram": 1e-3, "kg kilo kilogram": 1, "tonne ton": 1000, "lb": 0.4536},
    "length": {
        "mm": 1e-3,
        "cm": 0.01,
        "m metre meter": 1,
        "km kilometre kilometer": 1000,
        "mile": 1609,
        "inch": 0.0254,
        "foot ft": 0.3048,
    },
    "volume": {"ml": 1e-3, "l litre liter": 1},
    "data": {"kb": 1e-3, "mb megabyte": 1, "gb gigabyte gig": 1e3, "tb terabyte": 1e6},
    "money": {"£ $ € pound dollar euro quid": 1},
    "share": {"% percent": 1},
}
_UNITS = {
    stem(name): (stem_key(dimension), scale)
    for dimension, scales in _SCALES.items()
    for names, scale in scales.items()
    for name in names.split()
}
_TIME, _AGE, _PEOPLE = map(stem_key, ("time", "age", "people"))
_YEAR = _SCALES["time"]["year yr"]
_PERIODS = frozenset("hour day week fortnight month year".split())  # "A week" is one week.
_NUMBER = re.compile(r"([£$€]?)(\d{1,12}(?:\.\d{1,6})?)([a-z%]{0,3})")
_ORDINALS = frozenset("st nd rd th".split())
_MULTIPLES = {"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_GREATER = "more|greater|older|longer|heavier|larger|bigger|higher|later|further|taller|wider"
_LESSER = "less|fewer|younger|shorter|lighter|smaller|lower|sooner"
# These read the lower-case words before a number, and after it.
_BEFORE = re.compile(
    r"(?P<not>(?:\bno|\bnone|not|n['’]t) (?:be )?)?\b(?:"
    rf"(?P<most>(?<!coming )up to|at most|within|(?:the|your|its) (?:first|last|past|next)|maximum(?: of)?)"
    rf"|(?P<over>(?:{_GREATER}) than|over|above|exceed\w*|in excess of|beyond|after)"
    rf"|(?P<least>at least|from(?= the age| age)|minimum(?: of)?)|(?P<under>(?:{_LESSER}) than|under|below)"
    r")(?: [£$€-]|(?: the)? age(?: of)?)*$"
)
_AFTER = re.compile(
    rf"\+(?P<plus>)|(?:\S+ ){{0,3}}(?:or|and) "
    rf"(?:(?P<least>{_GREATER}|over|above|up)|(?P<most>{_LESSER}|under|below))\b(?! than| \d)"
)
_OPPOSITE = {"over": "most", "under": "least", "least": "under", "most": "over"}
_JUST = 1e-5  # The gap between a strict threshold and its number: above the rounding of 32 bits.
_GATHERING = re.compile(r"\b(?:party|group|team|family|class|crew|table) (?:of|for)(?: \w+ (?:than|to))?$")
_BEFORE_AGE = frozenset("be of under over above below young old younger older than only just now".split())
_OLDEST = 120
_REACH = 4  # Words from an age back to whoever is that old.


class _Number(NamedTuple):
    first: int
    last: int
    value: float
    sign: str  # Written as one word with it: "£5", "5kg".


def find_quantities(parse: Parse) -> list[Quantity]:
    """In order, each at the last word of its number. "Between 3 and 5 days" is one quantity."""
    found: list[Quantity] = []
    previous = None
    for number in _numbers(parse):
        unit, scale = _unit(parse, number)
        if previous and _is_range(parse, previous, number):
            found[-1] = Quantity(number.last, unit, previous.value * scale, number.value * scale)
        elif unit or parse.lemmas[number.last] != "one":  # Else a pronoun, more likely.
            found.append(Quantity(number.last, unit, *_bounds(parse, number, number.value * scale)))
            previous = number
    return found


def _numbers(parse: Parse) -> list[_Number]:
    """Those of several words, such as "two hundred" and "twenty-five", are one number each."""
    numbers: list[_Number] = []
    for word, lemma in enumerate(parse.lemmas):
        if lemma in ("a", "an") and _PERIODS.intersection(parse.lemmas[word + 1 : word + 2]):
            if not word or parse.upos[word - 1] not in ("NOUN", "NUM", "ADV"):  # "Twice a week" is a rate.
                numbers.append(_Number(word, word, 1, ""))
        elif parse.upos[word] == "NUM" or lemma[:1].isdigit():
            last = numbers[-1] if numbers and numbers[-1].first >= word - _REACH else None
            joined = last and lemma.isalpha() and parse.lemmas[last.last + 1 : word] in ((), ("-",))
            if last and joined and lemma in _MULTIPLES:
                numbers[-1] = last._replace(last=word, value=last.value * _MULTIPLES[lemma])
            elif found := _NUMBER.fullmatch(number_value(lemma)):
                value = float(found[2])
                if last and joined and last.value >= 20 and last.value % 10 == 0 and value < 10:
                    numbers[-1] = last._replace(last=word, value=last.value + value)
                else:
                    numbers.append(_Number(word, word, value, found[1] or found[3]))
    return numbers


def _is_range(parse: Parse, low: _Number, high: _Number) -> bool:
    if high.first - low.last > 3 or low.value >= high.value:
        return False
    joint = [word for word in parse.lemmas[low.last + 1 : high.first] if word not in "£$€"]
    between = "between" in parse.lemmas[max(low.first - 2, 0) : low.first]
    return joint in (["to"], ["-"], ["–"]) or (joint == ["and"] and between)


def _unit(parse: Parse, number: _Number) -> tuple[int, float]:
    """A person's age is a dimension of its own, so that "I am 17" meets "children under 13"."""
    first, word, _, sign = number
    end = min(word + 6, parse.sentences[parse.sentence_of[word]].stop)
    after = [w for w in range(word + 1, end) if parse.lemmas[w] not in ("-", "+", "working", "work")]
    words = [parse.lemmas[w].rstrip(".") for w in after]
    before = parse.lemmas[max(first - 3, 0) : first]
    if words[:2] == ["per", "cent"]:
        return _UNITS["%"]
    for name in (sign, before[-1] if before and before[-1] in "£$€" else "", *words[:1]):
        if stem(name) in _UNITS:
            unit, scale = _UNITS[stem(name)]
            aged = {"old", "age"}.intersection((*words[1:3], *before[-1:]))
            return (_AGE if unit == _TIME and aged and not _of_a_thing(parse, word) else unit), scale
    if {"age", "aged", "turn"}.intersection(before) or words[:1] == ["birthday"]:
        return _AGE, _YEAR
    if sign:
        return stem_key("th" if sign in _ORDINALS else sign), 1
    head, relation = parse.heads[word], parse.deprels[word]
    counted = head if relation == "nummod" and head > word and parse.upos[head] != "VERB" else -1
    if after and parse.upos[after[0]] in ("NOUN", "PROPN", "X", "SYM"):
        known = words[0] in noun_classes()
        counted = after[0] if counted < 0 or not known else counted  # "300 gsm card".
    if counted >= 0:
        people = is_person(parse, counted) or parse.lemmas[counted] == "staff"
        return _PEOPLE if people else stem_key(parse.lemmas[counted].rstrip(".")), 1
    if words[:2] == ["of", "we"] or _GATHERING.search(" ".join(parse.lemmas[max(first - 5, 0) : first])):
        return _PEOPLE, 1
    return (_AGE, _YEAR) if number.value < _OLDEST and _follows_person(parse, first) else (0, 1)


def _follows_person(parse: Parse, word: int) -> bool:
    """Whether a bare number is said of a person: "she's nine", "drivers younger than 70"."""
    for earlier in range(word - 1, max(word - _REACH, 0) - 1, -1):
        if parse.lemmas[earlier] not in _BEFORE_AGE and parse.forms[earlier] not in ("'s", "’s", "m"):
            return parse.upos[earlier] in ("NOUN", "PRON") and is_person(parse, earlier)
    return False


def _of_a_thing(parse: Parse, word: int) -> bool:
    """Whether what is so many years old is no person: the noun after "old", or else the last one before."""
    sentence = parse.sentences[parse.sentence_of[word]]
    after = [w + 1 for w in range(word, min(word + 5, sentence.stop - 1)) if parse.lemmas[w] == "old"]
    for noun in (*after, *range(word - 1, max(word - 2 * _REACH, sentence.start) - 1, -1)):
        pronoun = parse.xpos[noun].startswith("PRP") and noun < word
        if pronoun or (parse.upos[noun] == "NOUN" and parse.lemmas[noun] != "age"):
            return not is_person(parse, noun)
    return False


def _bounds(parse: Parse, number: _Number, value: float) -> tuple[float, float]:
    sentence = parse.sentences[parse.sentence_of[number.first]]
    before = " ".join(parse.forms[max(number.first - 6, sentence.start) : number.first]).lower()
    after = " ".join(parse.forms[number.last + 1 : min(number.last + 6, sentence.stop)]).lower()
    cue = _BEFORE.search(before) or _AFTER.match(after)
    bound = str(cue and cue.lastgroup).replace("plus", "least")
    if cue and cue.groupdict().get("not"):
        bound = _OPPOSITE[bound]
    return {
        "over": (value * (1 + _JUST) or _JUST, inf),
        "least": (value, inf),
        "under": (-inf, value * (1 - _JUST) or -_JUST),
        "most": (-inf, value),
    }.get(bound, (value, value))
