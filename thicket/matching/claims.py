"""Conflicts between the labels of two words: an event is denied, or has another agent or time."""

import numpy as np

from ..compiled import inner
from ..graph import Mark, Status, WordKind
from ..graph.labels import DEPRELS, UPOS, XPOS
from .frames import CASE, SUBJECTS, Text, clause_of, count, head_of, is_rule, one_of, overlap
from .records import Measure

_PARTY, _POLARITY, _TIME = int(Measure.PARTY), int(Measure.POLARITY), int(Measure.TIME)
_VERB, _ADJECTIVE, _NOUNS = UPOS.index("VERB"), UPOS.index("ADJ"), one_of(UPOS, "NOUN PROPN")
_MODIFIERS, _REPORTED = one_of(DEPRELS, "amod advmod compound"), one_of(DEPRELS, "ccomp csubj xcomp")
_LINKING, _OBJECT = one_of(DEPRELS, "mark case advmod"), DEPRELS.index("obj")
_GERUND, _CONTENT, _FOCUS = XPOS.index("VBG"), int(WordKind.CONTENT), int(Mark.FOCUS)
_DENIED, _UNDER, _PROBLEM = int(Status.DENIED), int(Status.UNDER_NEGATION), int(Status.PROBLEM)
_NEGATIVE, _MODAL, _ONGOING = int(Status.NEGATIVE), int(Status.MODAL), int(Status.ONGOING)
_ASKED, _WANTED, _CONDITION = int(Status.ASKED), int(Status.WANTED), int(Status.CONDITION)
_BEFORE, _AFTER, _DONE, _PENDING = map(int, (Status.BEFORE, Status.AFTER, Status.DONE, Status.PENDING))
_UNREAL = int(Status.MODAL | Status.IMPERATIVE | Status.INFINITIVE | Status.FUTURE | Status.WANTED)
_ENDS, _WITH_THEME = int(Status.SOURCE | Status.GOAL), int(Status.WITH | Status.THEME)
_I, _WE, _YOU = int(Status.BY_I), int(Status.BY_WE), int(Status.BY_YOU)
_PERSON, _THING = int(Status.BY_PERSON | Status.BY_GROUP), int(Status.BY_THING)
_TO_ASKER, _TO_YOU = int(Status.TO_I | Status.TO_WE), int(Status.TO_YOU)
_DEALT = int(Status.INWARD | Status.OUTWARD)  # One buys what another sells.
AGENTS, _TIMED = _I | _WE | _YOU | _PERSON | _THING, _BEFORE | _AFTER


@inner
def _other_party(said: int, heard: int) -> bool:
    """The question's "I" is the passage's "you", and its "you" the passage's "we"."""
    asker, reader = said & AGENTS, heard & AGENTS
    if asker in (_I, _WE):
        return reader == _WE or (heard & _TO_YOU != 0 and reader & _PERSON != 0 and not reader & _YOU)
    if asker == _YOU:  # Only of what has happened: in "how do you cancel?", "you" is anyone.
        return said & _DONE != 0 and reader == _YOU
    return reader == _YOU and asker != 0 and not asker & ~_PERSON and said & (_TO_ASKER | _DONE) != 0


@inner
def clash(word: np.void, other: np.void, opposite: bool) -> int:
    """The kind of conflict that the labels of two words of one stem, or of two antonyms, suggest. Or 0."""
    said, heard = word["status"], other["status"]
    if (said ^ heard) & _TIMED == _TIMED and said & _TIMED in (_BEFORE, _AFTER) and not opposite:
        return _TIME
    if word["upos"] == _VERB and not (opposite or heard & _UNDER):
        if heard & CASE and not said & _UNDER and _other_party(said, heard):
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
def _is_landmark(text: Text, word: int) -> bool:
    """An event that a rule dates by: "before you pay". Not "made before the wedding", nor "if … before"."""
    marked = False
    for earlier in range(word):
        marked |= head_of(text, earlier) == word and _LINKING >> text.words[earlier]["deprel"] & 1 != 0
    head = head_of(text, word)
    return marked and (head == word or not text.words[head]["status"] & _CONDITION)


@inner
def same_event(ours: Text, word: int, theirs: Text, place: int, kind: int) -> bool:
    """Whether two words that differ in their agent or their time are one event."""
    said, heard = ours.words[word]["status"], theirs.words[place]["status"]
    asked, told = overlap(ours, word, theirs, place), overlap(theirs, place, ours, word)
    if kind == _TIME and said & _TIMED:  # One thing is done before the event, or after it.
        head, near = head_of(ours, word), head_of(theirs, place)
        dated = not (ours.words[head]["status"] | theirs.words[near]["status"]) & (_TIMED | _UNDER)
        return dated and ours.keys[head] == theirs.keys[near] and not asked.absent_from_clause
    if kind == _TIME:
        about = not _other_party(said, heard) and _is_landmark(theirs, place)
    elif said & _PERSON and not said & _TO_ASKER:  # Only a party that the passage names is not its "you".
        about = not asked.absent_from_clause
    else:
        about = asked.near > 0 or not asked.absent
    # The condition may name an agent that the question does not.
    named = told.absent_from_clause <= (kind == _PARTY and heard & _PERSON != 0)
    return about and named and heard & CASE != 0 and clause_of(theirs, place) == place and is_rule(theirs)


@inner
def _has_other_object(ours: Text, word: int, theirs: Text, place: int) -> bool:
    """Whether both verbs have objects and share none: "like the dress", "like one another"."""
    both = shared = False
    for own in range(word + 1, ours.own):
        if ours.words[own]["deprel"] == _OBJECT and head_of(ours, own) == word:
            for other in range(place + 1, theirs.own):
                if theirs.words[other]["deprel"] == _OBJECT and head_of(theirs, other) == place:
                    both |= ours.words[own]["kind"] == _CONTENT
                    shared |= ours.keys[own] == theirs.keys[other]
    return both and not shared


@inner
def _is_deferred(text: Text, word: int) -> bool:
    """What "does not happen until" does happen."""
    deferred = False
    for later in range(word + 1, text.own):
        deferred |= head_of(text, later) == word and text.words[later]["status"] & _BEFORE != 0
    return deferred


@inner
def same_fact(ours: Text, word: int, theirs: Text, place: int) -> bool:
    """Whether one of two words denies just what the other asserts."""
    own, other = ours.words[word], theirs.words[place]
    said, heard, noun = own["status"], other["status"], _NOUNS >> own["upos"] & 1 != 0
    if own["upos"] != other["upos"] or said & _UNREAL or (said | heard) & (_BEFORE | _ENDS * noun):
        return False
    if not (_is_asserted(ours, word) and _is_asserted(theirs, place)) or _other_party(said, heard):
        return False
    asked, told = overlap(ours, word, theirs, place), overlap(theirs, place, ours, word)
    opposite = ours.keys[word] != theirs.keys[place]
    modifies = (_MODIFIERS >> own["deprel"] | _MODIFIERS >> other["deprel"]) & 1
    # "Does not print in colour" lets it print: the other text must have all that is denied.
    if said & _DENIED and asked.absent_from_clause:
        return False
    if noun and heard & _WITH_THEME == _WITH_THEME and not modifies:  # "With a receipt, you get a refund."
        bare = place == 0 or theirs.words[place - 1]["kind"] != _CONTENT
        return bare and not opposite and told.near + told.far > 0 and is_rule(theirs)
    if heard & (_DENIED | _CONDITION) and told.absent_from_clause:
        return False
    if heard & _CONDITION:
        doubtful = opposite or modifies or heard & _MODAL or (heard if said & _DENIED else said) & _NEGATIVE
        about = not SUBJECTS >> other["deprel"] & 1 if noun else asked.near > 0
        return about and not doubtful and (heard & _YOU != 0 or not said & (_I | _WE)) and is_rule(theirs)
    # Advice or a remedy says what should be, and denies no fact. Nor does a passage know the asker.
    if heard & _UNREAL or said & (_PROBLEM | _I | _WE):
        return False
    of_one = ours.keys[head_of(ours, word)] == theirs.keys[head_of(theirs, place)]
    if opposite:  # Of nouns, "day" and "night" deny nothing.
        predicate = own["upos"] == _VERB or (own["upos"] == _ADJECTIVE and (of_one or not modifies))
        if not predicate or count(ours, theirs.keys[place]) or (said | heard) & (_DENIED | _DEALT):
            return False
        if asked.negated or told.negated:  # "Those not listed are ineligible" agrees with "eligible".
            return False
    else:  # A noun must be missing from the very place where the other text has it.
        elsewhere = noun and not (of_one and own["head"])
        if elsewhere or modifies or (told.negated if said & _DENIED else asked.negated):
            return False
    if _has_other_object(ours, word, theirs, place) or (heard & _DENIED and _is_deferred(theirs, place)):
        return False
    # In a long or personal text, one more shared word is chance.
    about = (asked.near > 0 or not told.far + told.absent) if is_rule(theirs) else asked.near > 1
    return about and not asked.absent_from_clause and 2 * (asked.far + asked.absent) <= asked.near
