"""Whether the labels of two kindred words make claims that cannot both hold."""

import numpy as np

from ..compiled import compiled
from ..graph import Role, Status
from ..graph.labels import DEPRELS, UPOS, XPOS
from .frames import MODIFIERS, NONE, ON_TOPIC, Pairing, company, coverage, frame, holds, wider_denial
from .product import opposed
from .records import Kinship, Measure

_PARTY, _POLARITY, _TIME = int(Measure.PARTY), int(Measure.POLARITY), int(Measure.TIME)
_OPPOSITE, _SUBJECT = int(Kinship.OPPOSITE), int(Role.SUBJECT)
_PROPER, _NOUN, _VERB = map(UPOS.index, ("PROPN", "NOUN", "VERB"))
SUBJECTS = tuple(map(DEPRELS.index, ("nsubj", "nsubj:pass")))
_UNASSERTED = tuple(map(DEPRELS.index, ("csubj", "xcomp")))  # "Getting consent is vital."
_PARTICIPLE, _REPORTED = DEPRELS.index("acl"), DEPRELS.index("ccomp")
_DENIED, _UNDER, _PROBLEM = int(Status.DENIED), int(Status.UNDER_NEGATION), int(Status.PROBLEM)
_ASKED, _WANTED, _CONDITION = int(Status.ASKED), int(Status.WANTED), int(Status.CONDITION)
_BEFORE, _AFTER, _DONE, _PENDING = map(int, (Status.BEFORE, Status.AFTER, Status.DONE, Status.PENDING))
_I, _WE, _YOU, _CUSTOMER = map(int, (Status.BY_I, Status.BY_WE, Status.BY_YOU, Status.BY_CUSTOMER))
_OTHER = int(Status.BY_PERSON | Status.BY_GROUP | Status.BY_THING)
_AGENTS = _I | _WE | _YOU | _OTHER
_TO_ASKER, _TO_YOU, _TO_PERSON, _TO_THING = map(
    int, (Status.TO_I | Status.TO_WE, Status.TO_YOU, Status.TO_PERSON, Status.TO_THING)
)
_PATIENTS = _TO_ASKER | _TO_YOU | _TO_PERSON | _TO_THING
_UNREAL = int(Status.MODAL | Status.IMPERATIVE | Status.INFINITIVE | Status.FUTURE | Status.WANTED)
_THERE = int(Status.WITH | Status.OF_I | Status.OF_WE | Status.PATIENT)
_NEGATIVE, _NEGATIVE_WORD = int(Status.NEGATIVE), int(Status.NEGATIVE_WORD)
_GERUND, _ONGOING, _INFINITIVE = XPOS.index("VBG"), int(Status.ONGOING), int(Status.INFINITIVE)
_ANIMATE, _CONJUNCT = int(Status.BY_PERSON | Status.BY_GROUP), DEPRELS.index("conj")
_TIMED = _BEFORE | _AFTER
SHORT_PASSAGE = 80  # Words.
_ENDING = 2  # Letters that a plural adds.
# Words that say which case a passage is for.
CASE = int(Status.CONDITION | Status.THEME)
ASIDE = int(Status.LITERAL | Status.COURTESY | Status.RULED_OUT | Status.SETTLED)
# What the passage's writer did or has is another case, and denies nothing of the asker's.
WRITER = int(Status.BY_I | Status.OF_I | Status.TO_I)


@compiled
def _other_party(ours: int, theirs: int) -> bool:
    """The question's "I" is the passage's "you", and its "you" the passage's "we"."""
    asker, reader = ours & _AGENTS, theirs & _AGENTS
    if asker in (_I, _WE):
        done_to_reader = theirs & _PATIENTS == _TO_YOU and ours & _PATIENTS == _TO_PERSON
        return reader == _WE or (done_to_reader and not reader & _YOU)
    if asker == _YOU:  # Only of what has happened: in "how do you cancel?", "you" is anyone.
        return ours & _DONE != 0 and (reader == _YOU or (theirs & _CUSTOMER != 0 and not reader & _WE))
    return (
        reader == _YOU and asker & _ANIMATE != 0 and asker & ~_OTHER == 0 and ours & (_TO_ASKER | _DONE) != 0
    )


@compiled
def clash(word: np.void, other: np.void, kinship: int, has_focus: bool) -> int:
    """The kind of conflict that the labels of two kindred words suggest, or 0."""
    ours, theirs = word["status"], other["status"]
    if theirs & (ASIDE | WRITER):
        return 0
    acts = word["upos"] == _VERB and kinship != _OPPOSITE and not ours & _PROBLEM
    # "If we cancel", "orders cancelled by us", and the heading "Cancellation by us".
    heading = other["head"] == 0 and other["upos"] == _NOUN
    applies = theirs & _CONDITION != 0 or (theirs & CASE != 0 and (other["deprel"] == _PARTICIPLE or heading))
    if acts and applies and not (ours & _UNDER or theirs & _DENIED) and _other_party(ours, theirs):
        return _PARTY
    # A yes-no question asks whether, and states nothing.
    if ours & _CONDITION or (ours & _ASKED and not has_focus):
        return 0
    if acts and not ours & (_ASKED | _WANTED):
        if ours & (_DONE | _AFTER) == _DONE and theirs & (_TIMED | _UNDER) == _BEFORE:
            return _TIME
        if ours & _PENDING and theirs & (_TIMED | _UNDER) == _AFTER:
            return _TIME
    # Advice, a rule or a remedy says what should be, and denies no fact.
    advises = theirs & (_UNREAL | _ASKED) or (other["deprel"] in _UNASSERTED and not theirs & _DENIED)
    real = not ours & _UNREAL and (theirs & _CONDITION != 0 or not (advises or ours & _PROBLEM))
    # "Did not ask for a card" is no word on whether there is one.
    plain = ours & (_UNDER | _DENIED) != _UNDER and theirs & (_UNDER | _DENIED) != _UNDER
    return (
        _POLARITY if opposed(word, other, kinship) and real and plain and not (ours | theirs) & _BEFORE else 0
    )


@compiled
def _same_agent(ours: int, theirs: int) -> bool:
    """False if one is the asker and the other is not."""
    if ours & _AGENTS == _I:
        return not theirs & (_OTHER | _WE) or theirs & (_YOU | _CUSTOMER) != 0
    return theirs & _AGENTS != _YOU or not ours & (_OTHER | _YOU)


@compiled
def is_personal(pairing: Pairing) -> bool:
    """Whether the passage's writer says "I". Then its "we" is no service, and its cases are no rules."""
    personal = False
    for word in pairing.part.words:
        personal |= word["status"] & WRITER != 0
    return personal


@compiled
def _sets_out_case(pairing: Pairing, shared: int) -> bool:
    """`shared` is the `company` of the two words. A long passage is on many topics, so it needs some."""
    near = shared > 0 or pairing.part.own <= SHORT_PASSAGE
    return near and coverage(pairing) >= ON_TOPIC and not is_personal(pairing)


@compiled
def _is_unasserted(word: np.void) -> bool:
    """ "Using my account", "interested in going"."""
    return word["xpos"] == _GERUND and not word["status"] & _ONGOING


@compiled
def _same_absence(pairing: Pairing, word: int, place: int, alike: bool, applies: bool) -> bool:
    """A noun is denied by its absence, so the other text must say that it is there, in the same place."""
    own, other = pairing.query.words[word], pairing.part.words[place]
    ours, theirs, head = own["status"], other["status"], place + other["head"]
    there = (theirs if ours & _DENIED else ours) & _THERE or theirs & (_CONDITION | _DENIED) == _CONDITION
    listed = other["deprel"] == _CONJUNCT  # Parsers seldom find how far a list's "not" reaches.
    derived = abs(own["length"] - other["length"]) > _ENDING  # "Doctor" and "doctorate" have one stem.
    if not there or listed or derived or own["deprel"] in SUBJECTS or other["deprel"] in SUBJECTS:
        return False
    if applies and not ours & _ASKED:
        return True
    return alike and 0 <= head < pairing.part.own and pairing.likeness.kinship[head, word + own["head"]] != 0


@compiled
def _agent_is_known(pairing: Pairing, verb: int) -> bool:
    """Whether the passage itself speaks of the verb's agent, who is then not the "you" that it speaks to."""
    known = False
    for link in pairing.query.links:
        if link["said_head"] == verb and link["role"] == _SUBJECT:
            known |= holds(pairing.part.keys, pairing.query.keys[link["said_dependent"]])
    return known


@compiled
def same_claim(pairing: Pairing, word: int, place: int, kind: int) -> bool:
    """Whether two kindred words are said of the same things, so that their labels can disagree."""
    own, other = pairing.query.words[word], pairing.part.words[place]
    ours, theirs, around = own["status"], other["status"], frame(pairing, word, place, NONE, NONE)
    if around.rivals or (kind == _POLARITY and (own["upos"] == _VERB) != (other["upos"] == _VERB)):
        return False
    if kind == _POLARITY and (ours | theirs) & _DENIED and wider_denial(pairing, word, place):
        return False
    shared, size = company(pairing, word, place)
    alike = around.shared > 0 and not around.core and 2 * shared >= size
    modifies = own["deprel"] in MODIFIERS or other["deprel"] in MODIFIERS
    if pairing.likeness.kinship[place, word] == _OPPOSITE:
        # "Day" and "night" deny nothing, and "a bad bank" may answer "which is a good bank?".
        predicates = own["upos"] == other["upos"] != _NOUN and not (modifies or ours & _ASKED)
        if not (predicates or (ours | theirs) & _NEGATIVE_WORD):
            return False
        return alike and 3 * shared >= 2 * size and not holds(pairing.query.keys, pairing.part.keys[place])
    if modifies or (kind != _TIME and (_is_unasserted(own) or _is_unasserted(other))):
        return False
    if kind != _PARTY and own["upos"] == _VERB and not _same_agent(ours, theirs):
        return False
    # A passage that sets out its case needs fewer words in common to be about the question's.
    applies = theirs & CASE != 0 and (alike or _sets_out_case(pairing, shared))
    if kind == _TIME:  # The word must be the very event that "before" or "after" names.
        head = place + other["head"]
        return applies and not (0 <= head < pairing.part.own and pairing.part.words[head]["status"] & _TIMED)
    if kind == _PARTY and ours & _ANIMATE and not ours & _TO_ASKER and not _agent_is_known(pairing, word):
        return False
    if kind == _PARTY:  # The passage's verb may have its agent, which the question does not name.
        bare = around.theirs <= (theirs & _OTHER != 0) and pairing.part.own <= SHORT_PASSAGE
        return applies and (around.shared > 0 or bare) and not is_personal(pairing)
    supposed = theirs & _CONDITION != 0
    if is_personal(pairing) if supposed else own["deprel"] == _REPORTED or other["deprel"] == _REPORTED:
        return False
    if (theirs if ours & _DENIED else ours) & _NEGATIVE or (theirs & _INFINITIVE and own["upos"] == _VERB):
        return False
    if own["upos"] not in (_NOUN, _PROPER):
        return alike or (applies and supposed and not around.core)
    return _same_absence(pairing, word, place, alike, applies)
