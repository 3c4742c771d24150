"""Conflicts between quantities: another number, or one beyond a threshold."""

import numpy as np

from ..compiled import inner
from ..graph import Mark, Status
from ..graph.labels import UPOS, XPOS
from ..meaning.words import stem_key
from .frames import CASE, SUBJECTS, UNCLAIMED, Text, count, head_of, is_rule, one_of, overlap
from .records import Measure

_NUMBER, _THRESHOLD = int(Measure.NUMBER), int(Measure.THRESHOLD)
_NUMERAL, _HOLDERS = UPOS.index("NUM"), one_of(UPOS, "NOUN PRON")
_PERSONAL, _HYPHEN, _DATE = XPOS.index("PRP"), XPOS.index("HYPH"), int(Mark.TIME)
_BOUND, _UNDER = int(Status.ABOVE | Status.BELOW), int(Status.UNDER_NEGATION)
_UNREPORTED = int(Status.CONDITION | Status.AFTER)
_AGE, _DURATION, _MONEY = map(stem_key, ("age", "time", "money"))
_HOLDER = 8  # Words from an age back to whoever is that old.
_STRANGE = 3  # Words of a rule that the question may lack, for each one that it has.
_ROUNDED = 1e-4  # Just above the gap between a strict threshold and its number.
_FIRST_YEAR, _LAST_YEAR = 1800, 2100  # "The 2009 final" counts no finals.


@inner
def _holder(text: Text, word: int) -> int:
    """Whose age a number is: the last noun or pronoun before it. Else the number itself."""
    for earlier in range(word - 1, max(word - _HOLDER, 0) - 1, -1):
        if _HOLDERS >> text.words[earlier]["upos"] & 1:
            return earlier
    return word


@inner
def _is_amount(text: Text, quantity: np.void) -> bool:
    """Not a date, a year, a part of a name such as "B-52", or the whole in "16 out of 28"."""
    word = np.int64(quantity["word"])
    plain = quantity["unit"] in (_DURATION, _AGE) or not text.words[word]["marks"] & _DATE
    for other in text.quantities:
        plain &= not 0 < word - other["word"] <= 3 or other["unit"] != 0
    named = word > 1 and text.words[word - 1]["xpos"] == _HYPHEN and text.words[word - 2]["upos"] != _NUMERAL
    year = quantity["low"] >= _FIRST_YEAR and quantity["high"] <= _LAST_YEAR
    return plain and quantity["unit"] != 0 and not (named or year or text.words[word]["status"] & _UNDER)


@inner
def _rivals(text: Text, unit: int) -> int:
    """How many quantities but one have the unit."""
    rivals = -1
    for quantity in text.quantities:
        rivals += quantity["unit"] == unit
    return rivals


@inner
def out_of_range(ours: Text, quantity: np.void, theirs: Text, other: np.void) -> int:
    """The kind of conflict, or 0, between two quantities in one unit that cannot be equal."""
    word, place, unit = np.int64(quantity["word"]), np.int64(other["word"]), quantity["unit"]
    said, heard, rivals = ours.words[word]["status"], theirs.words[place]["status"], _rivals(theirs, unit)
    if heard & UNCLAIMED or not (_is_amount(ours, quantity) and _is_amount(theirs, other)):
        return 0
    asked, told = overlap(ours, word, theirs, place), overlap(theirs, place, ours, word)
    if heard & _BOUND and heard & CASE and not said & _BOUND:
        about = told.near + told.far > 0
        if unit == _AGE:
            mine, holder = _holder(ours, word), _holder(theirs, place)
            if ours.words[mine]["xpos"] != _PERSONAL:
                about &= ours.keys[mine] == theirs.keys[holder]
            elif theirs.words[holder]["xpos"] != _PERSONAL:
                # The asker is one of the "drivers" that a rule is about, but not its "for a child".
                about &= SUBJECTS >> theirs.words[holder]["deprel"] & 1 != 0
        elif unit in (_DURATION, _MONEY):  # A text may have many sums and periods, though seldom two weights.
            shared = told.near + told.far
            about = told.near > 0 and shared > 1 and rivals <= 1
            about &= told.absent_from_clause <= shared and told.absent <= _STRANGE * shared
        return _THRESHOLD if about and is_rule(theirs) else 0
    counted = ours.keys[head_of(ours, word)]
    if rivals or counted != theirs.keys[head_of(theirs, place)] or (said | heard) & _UNREPORTED:
        return 0
    if asked.dated or _rivals(ours, unit):  # Counts change with time, and one unit may measure two things.
        return 0
    if not said & _BOUND and abs(other["low"] - quantity["low"]) <= _ROUNDED * quantity["low"]:
        return 0  # "In 90 countries" is how one rounds "in over 90".
    if (said | heard) & _BOUND:
        about = asked.near > (unit == _DURATION)  # Any story has periods.
        return _THRESHOLD if about and 2 * asked.absent_from_clause <= asked.near + 1 else 0
    # Two plain numbers can both be right, so the rest must agree closely. "One" is as often an article.
    single = count(theirs, counted) == 1 and quantity["low"] != 1 and other["low"] != 1
    mirrored = asked.near > 0 and asked.absent == told.absent == 1
    restated = not asked.absent_from_clause and 2 * asked.absent <= asked.near and asked.far <= asked.near
    return _NUMBER if single and (mirrored or restated) and told.absent_from_clause <= 1 else 0
