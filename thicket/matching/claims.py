"""Conflicts between labels: an event is denied, or has another agent or time; a quantity is out of range.

A passage disagrees in one of two ways. It restates the question's clause, but for the word in dispute. Or it
is a rule, whose condition has the question's words and which the question's own facts fail.
"""

import numpy as np

from ..compiled import inner
from ..graph import Mark, Status
from ..graph.labels import DEPRELS, UPOS, XPOS
from ..meaning.words import stem_key
from .frames import ASIDE, WRITER, Text, clause_of, count, head_of, is_rule, one_of, overlap
from .records import Measure

_PARTY, _POLARITY, _TIME = int(Measure.PARTY), int(Measure.POLARITY), int(Measure.TIME)
_NUMBER, _THRESHOLD = int(Measure.NUMBER), int(Measure.THRESHOLD)
_VERB, _ADJECTIVE, _NUMERAL = map(UPOS.index, ("VERB", "ADJ", "NUM"))
_NOUNS, _HOLDERS = one_of(UPOS, "NOUN PROPN"), one_of(UPOS, "NOUN PRON")
_PERSONAL, _HYPHEN = XPOS.index("PRP"), XPOS.index("HYPH")
_SUBJECTS, _MODIFIERS = one_of(DEPRELS, "nsubj nsubj:pass"), one_of(DEPRELS, "amod compound")
_REPORTED, _GERUND = one_of(DEPRELS, "ccomp csubj xcomp"), XPOS.index("VBG")
_DENIED, _UNDER, _PROBLEM = int(Status.DENIED), int(Status.UNDER_NEGATION), int(Status.PROBLEM)
_NEGATIVE, _MODAL, _ENDS = int(Status.NEGATIVE), int(Status.MODAL), int(Status.SOURCE | Status.GOAL)
_ASKED, _WANTED, _CONDITION, _THEME = map(int, (Status.ASKED, Status.WANTED, Status.CONDITION, Status.THEME))
_BEFORE, _AFTER, _DONE, _PENDING = map(int, (Status.BEFORE, Status.AFTER, Status.DONE, Status.PENDING))
_UNREAL = int(Status.MODAL | Status.IMPERATIVE | Status.INFINITIVE | Status.FUTURE | Status.WANTED)
_ONGOING = int(Status.ONGOING)
_I, _WE, _YOU = int(Status.BY_I), int(Status.BY_WE), int(Status.BY_YOU)
_PERSON, _THING = int(Status.BY_PERSON | Status.BY_GROUP), int(Status.BY_THING)
_TO_ASKER, _TO_YOU = int(Status.TO_I | Status.TO_WE), int(Status.TO_YOU)
_AGENTS, _TIMED = _I | _WE | _YOU | _PERSON | _THING, _BEFORE | _AFTER
_BOUND, _FOCUS, _DATE = int(Status.ABOVE | Status.BELOW), int(Mark.FOCUS), int(Mark.TIME)
_AGE, _DURATION, _MONEY = map(stem_key, ("age", "time", "money"))
_HOLDER = 8  # Words from an age back to whoever is that old.
_FIRST_YEAR, _LAST_YEAR = 1800, 2100  # "The 2009 final" counts no finals.


@inner
def _other_party(said: int, heard: int) -> bool:
    """The question's "I" is the passage's "you", and its "you" the passage's "we"."""
    asker, reader = said & _AGENTS, heard & _AGENTS
    if asker in (_I, _WE):
        return reader == _WE or (heard & _TO_YOU != 0 and reader & _PERSON != 0 and not reader & _YOU)
    if asker == _YOU:  # Only of what has happened: in "how do you cancel?", "you" is anyone.
        return said & _DONE != 0 and reader == _YOU
    return reader == _YOU and asker != 0 and not asker & ~_PERSON and said & _TO_ASKER != 0


@inner
def clash(word: np.void, other: np.void, opposite: bool) -> int:
    """The kind of conflict that the labels of two words of one stem, or of two antonyms, suggest. Or 0."""
    said, heard = word["status"], other["status"]
    if word["upos"] == _VERB and not (opposite or heard & _UNDER):
        if heard & _CONDITION and not said & _UNDER and _other_party(said, heard):
            return _PARTY
        early = said & _PENDING != 0 and heard & _TIMED == _AFTER
        late = said & (_DONE | _AFTER) == _DONE and heard & _TIMED == _BEFORE
        if (early or late) and not said & (_ASKED | _WANTED | _PROBLEM):
            return _TIME
    return _POLARITY if ((said ^ heard) & _DENIED != 0) != opposite else 0


@inner
def _is_asserted(text: Text, word: int) -> bool:
    """A yes-no question asks whether, and states nothing. "Did not ask for a card" denies no card."""
    focused, own = False, text.words[word]
    for other in text.words:
        focused |= other["marks"] & _FOCUS != 0
    verb = own if own["upos"] == _VERB else text.words[head_of(text, word)]
    named = verb["xpos"] == _GERUND and not verb["status"] & _ONGOING and verb["status"] & _CONDITION != 0
    stated = not (_REPORTED >> verb["deprel"] & 1 or named or own["status"] & (_UNDER | _DENIED) == _UNDER)
    return stated and (focused or not own["status"] & _ASKED)


@inner
def same_claim(ours: Text, word: int, theirs: Text, place: int, kind: int) -> bool:
    """Whether two words whose labels clash are said of the same things."""
    own, other = ours.words[word], theirs.words[place]
    said, heard, noun = own["status"], other["status"], _NOUNS >> own["upos"] & 1 != 0
    if heard & (ASIDE | WRITER | _ASKED) or said & _CONDITION:
        return False
    asked, told = overlap(ours, word, theirs, place), overlap(theirs, place, ours, word)
    if kind != _POLARITY:  # The condition may name an agent that the question does not.
        named = told.absent_from_clause <= (kind == _PARTY and heard & _PERSON != 0)
        same = kind == _PARTY or not _other_party(said, heard)
        about = kind == _TIME or asked.near > 0 or not asked.absent
        case = heard & (_CONDITION | _THEME) != 0 and clause_of(theirs, place) == place
        return named and same and about and case and is_rule(theirs)
    if own["upos"] != other["upos"] or said & _UNREAL or (said | heard) & (_BEFORE | _ENDS * noun):
        return False
    if not (_is_asserted(ours, word) and _is_asserted(theirs, place)) or _other_party(said, heard):
        return False
    opposite = ours.keys[word] != theirs.keys[place]
    modifies = _MODIFIERS >> own["deprel"] & 1 or _MODIFIERS >> other["deprel"] & 1
    # "Does not print in colour" lets it print: the other text must have all that is denied.
    if (said & _DENIED and asked.absent_from_clause) or (heard & _DENIED and told.absent_from_clause):
        return False
    if heard & _CONDITION:
        plain = not (
            opposite or modifies or heard & _MODAL or (heard if said & _DENIED else said) & _NEGATIVE
        )
        about = not _SUBJECTS >> other["deprel"] & 1 if noun else asked.near > 0
        return plain and about and not told.absent_from_clause and is_rule(theirs)
    # Advice, a rule or a remedy says what should be, and denies no fact.
    if heard & _UNREAL or said & _PROBLEM or (said & (_I | _WE) and not heard & _YOU):
        return False
    if opposite:  # "Day" and "night" deny nothing.
        of_one = ours.keys[head_of(ours, word)] == theirs.keys[head_of(theirs, place)]
        if not (own["upos"] == _VERB or (own["upos"] == _ADJECTIVE and (of_one or not modifies))):
            return False
        if count(ours, theirs.keys[place]) or (said | heard) & _DENIED:
            return False
    else:  # A noun must be missing from the very place where the other text has it.
        elsewhere = noun and (own["deprel"] != other["deprel"] or not own["head"])
        if elsewhere or modifies or (told.negated if said & _DENIED else asked.negated):
            return False
    return asked.near > 0 and not asked.absent_from_clause and 2 * (asked.far + asked.absent) <= asked.near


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
def out_of_range(ours: Text, quantity: np.void, theirs: Text, other: np.void) -> int:
    """The kind of conflict, or 0, between two quantities in one unit that cannot be equal."""
    word, place, unit = np.int64(quantity["word"]), np.int64(other["word"]), quantity["unit"]
    said, heard, rivals = ours.words[word]["status"], theirs.words[place]["status"], -1
    if heard & (ASIDE | WRITER | _ASKED) or not (_is_amount(ours, quantity) and _is_amount(theirs, other)):
        return 0
    for rival in theirs.quantities:
        rivals += rival["unit"] == unit
    if heard & _BOUND and heard & (_CONDITION | _THEME) and not said & _BOUND:
        told = overlap(theirs, place, ours, word)
        about = told.near + told.far > 0
        if unit == _AGE:
            # The asker is "you", or one of the "drivers" that a rule is for, but not its "for a child".
            mine, holder = _holder(ours, word), _holder(theirs, place)
            reader = (
                theirs.words[holder]["xpos"] == _PERSONAL or _SUBJECTS >> theirs.words[holder]["deprel"] & 1
            )
            about &= (
                reader != 0
                if ours.words[mine]["xpos"] == _PERSONAL
                else ours.keys[mine] == theirs.keys[holder]
            )
        elif unit in (_DURATION, _MONEY):  # A text may have many sums and periods, though seldom two weights.
            about = told.near > 0 and rivals <= 1 and told.absent_from_clause <= told.near + told.far
        return _THRESHOLD if about and is_rule(theirs) else 0
    counted, asked = ours.keys[head_of(ours, word)], overlap(ours, word, theirs, place)
    if rivals or counted != theirs.keys[head_of(theirs, place)] or (said | heard) & (_CONDITION | _AFTER):
        return 0
    if (said | heard) & _BOUND:  # Two limits need no more than to be on one thing.
        return _THRESHOLD if asked.near > 0 and 2 * asked.absent_from_clause <= asked.near + 1 else 0
    single = count(theirs, counted) == 1 and quantity["low"] != 1 and other["low"] != 1
    mirrored = asked.near > 0 and asked.absent == overlap(theirs, place, ours, word).absent == 1
    return _NUMBER if single and not asked.far and (mirrored or not asked.absent) else 0
