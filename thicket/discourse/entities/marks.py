"""Entity types on words: names by a classifier, times and quantities by rule."""

import re

from ...graph import Mark, Parse
from .models import name_types

_CALENDAR = frozenset(
    """january february march april may june july august september october november december jan feb aug sept
    oct nov dec monday tuesday wednesday thursday friday saturday sunday christmas easter""".split()
)
_TIMES = frozenset("today yesterday tomorrow tonight noon midnight".split()) | _CALENDAR
_PERIODS = frozenset(
    """second minute hour day week fortnight month year decade century weekend morning afternoon evening
    night spring summer autumn winter am pm a.m. p.m. o'clock bc ad""".split()
)
_ANCHORS = frozenset("last next this every ago".split())
_CLOCK_OR_DATE = re.compile(r"(?:1[0-9]|20)\d\ds?|\d\d?:\d\d\w*|\d\d?[ap]m|\d{1,4}([-/])\d\d?\1\d{1,4}")
_TITLES = frozenset("mr mrs ms miss dear dr prof professor president senator sir justice judge".split())
_LINKS = frozenset(["of", "&", "-", "de", "the", "for"])
_INSTITUTIONS = frozenset(
    """university college school institute department ministry bank museum church court house bureau board
    council office centre center society association republic kingdom state states city gulf bay
    isle""".split()
)
_MARK_OF = {
    "other": 0,
    "person": Mark.PERSON.value,
    "organization": Mark.ORGANIZATION.value,
    "place": Mark.PLACE.value,
}
_LONGEST_NAME = 8


def entity_marks(parse: Parse) -> list[int]:
    """For each word, the `Mark` of its entity type, or 0."""
    marks = [0] * len(parse)
    for word, tag in enumerate(parse.upos):
        if tag == "NUM" or parse.lemmas[word][:1].isdigit():
            _mark_number(parse, word, marks)
        elif tag in ("NOUN", "PROPN") and _is_time(parse, word):
            marks[word] = Mark.TIME.value
    names = find_names(parse)
    for name, kind in zip(names, name_types(parse, names), strict=True):
        marks[name.start : name.stop] = [_MARK_OF[kind]] * len(name)
    return marks


def _is_time(parse: Parse, word: int) -> bool:
    if parse.lemmas[word] in _PERIODS and parse.upos[word] == "NOUN":
        return not _ANCHORS.isdisjoint(parse.lemmas[max(word - 1, 0) : word + 2])
    return parse.lemmas[word] in _TIMES


def _mark_number(parse: Parse, word: int, marks: list[int]) -> None:
    """A duration, such as "three weeks", is both a time and a quantity."""
    head = parse.heads[word]
    counts = parse.deprels[word] == "nummod" and head > word
    if counts and parse.lemmas[head] in _PERIODS:
        marks[word] = marks[head] = Mark.TIME.value | Mark.QUANTITY.value
    elif (not counts and _CLOCK_OR_DATE.fullmatch(parse.forms[word].lower())) or any(
        parse.lemmas[near] in _CALENDAR and parse.upos[near] == "PROPN"
        for near in range(max(word - 1, 0), min(word + 2, len(parse)))
    ):
        marks[word] = Mark.TIME.value
    elif parse.upos[word] == "NUM" and (counts or parse.lemmas[word] != "one"):
        marks[word] = Mark.QUANTITY.value


def find_names(parse: Parse) -> list[range]:
    """Runs of proper nouns that form one phrase, without titles, days or months."""
    names: list[range] = []
    # A capital hides at the start of a sentence, so trust how the word is tagged elsewhere.
    proper = {
        form for form, tag in zip(parse.forms, parse.upos, strict=True) if tag == "PROPN" and form.istitle()
    }
    for word, tag in enumerate(parse.upos):
        if (
            not (tag == "PROPN" or (tag == "NOUN" and parse.forms[word] in proper))
            or parse.lemmas[word] in _CALENDAR
        ):
            continue
        if parse.lemmas[word].rstrip(".") in _TITLES and parse.upos[word + 1 : word + 2] == ("PROPN",):
            continue
        if names and _continues(parse, names[-1], word):
            names[-1] = range(names[-1].start, word + 1)
            continue
        start, floor = word, names[-1].stop if names else 0
        while start > floor and _is_name_adjective(parse, start - 1):
            start -= 1
        names.append(range(start, word + 1))
    return names


def _is_name_adjective(parse: Parse, word: int) -> bool:
    """The first word of "United Kingdom" or "New York"."""
    head = parse.heads[word]
    modifies = parse.deprels[word] == "amod" and word < head < word + 4 and parse.upos[head] == "PROPN"
    return modifies and parse.forms[word].istitle()


def _continues(parse: Parse, name: range, word: int) -> bool:
    if (
        word - name.stop > 2
        or len(name) >= _LONGEST_NAME
        or parse.sentence_of[word] != parse.sentence_of[name.start]
    ):
        return False
    between = range(name.stop, word)
    if not between:
        return parse.deprels[word] != "appos" or parse.heads[word] in name
    if not all(parse.forms[w].lower() in _LINKS or _is_name_adjective(parse, w) for w in between):
        return False
    # "University of Leeds" is one name; "Ann of Leeds" is two.
    link = parse.lemmas[name.stop]
    if link in ("of", "for"):
        return parse.lemmas[name[-1]] in _INSTITUTIONS
    return link != "the" and (link != "-" or parse.ends[name.stop] == parse.starts[word])
