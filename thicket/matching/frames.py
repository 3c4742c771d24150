"""What surrounds a word, and how much of that the other text has too. Words are compared by stem alone."""

from typing import NamedTuple

import numpy as np

from ..compiled import inner
from ..graph import Mark, Status, WordKind
from ..graph.labels import DEPRELS, UPOS
from ..meaning.numbers import word_key


def one_of(labels: tuple[str, ...], names: str) -> int:
    """A set of tags as the bits of a number, which compiles faster than a tuple: `SET >> tag & 1`."""
    return sum(1 << labels.index(name) for name in names.split())


_CONTENT, _CONJUNCT = int(WordKind.CONTENT), DEPRELS.index("conj")
_CLAUSES = one_of(DEPRELS, "advcl advcl:relcl acl acl:relcl csubj parataxis")
_VERB, _NUMERAL, _MINOR = UPOS.index("VERB"), UPOS.index("NUM"), one_of(UPOS, "ADV NUM")
_OLD, _YEAR, _AGO = map(word_key, ("old", "year", "ago"))
_ARTICLE = word_key("a")  # "Title 29-A" shares nothing with "a man".
_DATE, _TIMED = int(Mark.TIME), int(Status.BEFORE | Status.AFTER)
_NEAR = 25  # Words on either side, within a sentence.
_SHORT = 90  # Words. A longer passage is on several topics.
# What the passage's writer did or has is another case, and denies nothing of the asker's.
WRITER = int(Status.BY_I | Status.OF_I | Status.TO_I)
ASIDE = int(Status.LITERAL | Status.COURTESY | Status.RULED_OUT | Status.SETTLED)
UNCLAIMED = ASIDE | WRITER | int(Status.ASKED)
CASE = int(Status.CONDITION | Status.THEME)  # Words that say which case a passage is for.
SUBJECTS = one_of(DEPRELS, "nsubj nsubj:pass")
_NEGATING = int(Status.DENIED | Status.NEGATIVE | Status.RULED_OUT)


class Text(NamedTuple):
    """A question, or a part of a passage. Having one type, they share their compiled code."""

    words: np.ndarray
    keys: np.ndarray
    links: np.ndarray
    quantities: np.ndarray
    own: int  # Later words are only there because an edge reaches them.


class Overlap(NamedTuple):
    """Of the other content words in a word's sentence, how many the other text has, and where."""

    near: int  # In the sentence of the word's counterpart.
    far: int
    absent: int
    absent_from_clause: int  # Of `absent`, those of the word's own clause.
    negated: bool  # Whether anything in the sentence is denied or excepted.
    dated: (
        bool  # Whether it has a date that the counterpart's lacks, or is about the time before or after one.
    )


@inner
def head_of(text: Text, word: int) -> int:
    """A root is its own head."""
    head = word + text.words[word]["head"]
    return head if word < text.own and 0 <= head < text.own else word


@inner
def clause_of(text: Text, word: int) -> int:
    while head_of(text, word) != word:
        relation = text.words[word]["deprel"]
        if _CLAUSES >> relation & 1 or (relation == _CONJUNCT and text.words[word]["upos"] == _VERB):
            break
        word = head_of(text, word)
    return word


@inner
def _sentence_of(text: Text, word: int) -> tuple[int, int]:
    start, end = word, word + 1
    while word < text.own and start > 0 and start > word - _NEAR and not text.words[start]["opens"]:
        start -= 1
    while end < text.own and end <= word + _NEAR and not text.words[end]["opens"]:
        end += 1
    return start, end


@inner
def count(text: Text, key: int) -> int:
    found = 0
    for other in text.keys:
        found += other == key
    return found


@inner
def overlap(text: Text, word: int, other: Text, place: int) -> Overlap:
    """A number's unit does not count. Nor does an absent adverb or number: it is still the same event."""
    (start, end), (first, last) = _sentence_of(text, word), _sentence_of(other, place)
    unit = head_of(text, word) if text.words[word]["upos"] == _NUMERAL else word
    clause, near, far, absent, in_clause, negated, dated = clause_of(text, word), 0, 0, 0, 0, False, False
    for neighbour in range(start, end):
        key, own = text.keys[neighbour], text.words[neighbour]
        negated |= own["status"] & _NEGATING != 0
        follows = unit != word and 0 < neighbour - word <= 4
        measures = neighbour == unit or (follows and key in (_OLD, _YEAR, _AGO))
        if own["kind"] != _CONTENT or key in (text.keys[word], _ARTICLE) or measures:
            continue
        found = False
        for candidate in range(first, last):
            found |= other.keys[candidate] == key
        if found:
            near += 1
        elif count(other, key):
            far += 1
        elif not _MINOR >> own["upos"] & 1:
            absent += 1
            in_clause += clause_of(text, neighbour) == clause
        dated |= own["marks"] & _DATE != 0 and (not found or own["status"] & _TIMED != 0)
    return Overlap(near, far, absent, in_clause, negated, dated)


@inner
def is_rule(passage: Text) -> bool:
    """Whether a passage may set out one case for any reader: it is short, and its writer never says "I"."""
    personal = False
    for word in passage.words:
        personal |= word["status"] & WRITER != 0
    return passage.own <= _SHORT and not personal
