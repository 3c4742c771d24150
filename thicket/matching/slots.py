"""Whether two edges at one word disagree: in their roles, or in what fills one role.

Each rule returns a kind of conflict, or 0.
"""

import numpy as np

from ..compiled import compiled
from ..graph import Role, Status
from ..graph.labels import DEPRELS, UPOS, XPOS
from ..meaning.numbers import word_key
from .claims import ASIDE, CASE, SHORT_PASSAGE, WRITER, is_personal
from .frames import ANY_ROLE, NO_MARKER, ON_TOPIC, Pairing, company, coverage, frame, holds, tied
from .product import swapped
from .records import Kinship, Measure

_ROLES, _TIME, _NUMBER = int(Measure.ROLES), int(Measure.TIME), int(Measure.NUMBER)
_NAME, _ATTACHMENT = int(Measure.NAME), int(Measure.ATTACHMENT)
_OBLIQUE, _COUNT, _ADVERB = int(Role.OBLIQUE), int(Role.NUMBER), int(Role.ADVERB)
_PROPER, _NOUN, _COMPOUND = UPOS.index("PROPN"), UPOS.index("NOUN"), DEPRELS.index("compound")
_UNDER = int(Status.UNDER_NEGATION)
_SOURCE, _GOAL, _BEFORE, _AFTER = map(np.int64, (Status.SOURCE, Status.GOAL, Status.BEFORE, Status.AFTER))
_BY_I, _BY_WE, _BY_YOU = int(Status.BY_I), int(Status.BY_WE), int(Status.BY_YOU)
_BY_OTHER = int(Status.BY_PERSON | Status.BY_GROUP | Status.BY_THING)
_TO_ASKER, _TO_YOU = int(Status.TO_I | Status.TO_WE), int(Status.TO_YOU)
_SIMILAR = int(Kinship.SIMILAR)
_ONE = word_key("one")
_AMOUNT, _YEAR = 1, 2
_YEARS = 1800, 2100  # "The 2009 final" counts no finals.
_INITIALS = 3  # Letters. So short a name may stand for one of several words.
_SUBJECT, _BY_THING = int(Role.SUBJECT), int(Status.BY_THING)
_FINITE, _INFINITIVE = (XPOS.index("VBZ"), XPOS.index("VBP")), int(Status.INFINITIVE)
_PRESENT = (*_FINITE, XPOS.index("VB"))  # "Does it whistle?"


@compiled
def ends(link: np.void) -> tuple[int, int]:
    return int(np.int64(link["said_head"])), int(np.int64(link["said_dependent"]))


@compiled
def _is_compound(words: np.ndarray, pair: tuple[int, int]) -> bool:
    """Whether these are two common nouns, and the whole of a compound."""
    head, first = words[pair[0]], words[pair[1]]
    whole = pair[1] == pair[0] - 1 and first["deprel"] == _COMPOUND and head["deprel"] != _COMPOUND
    return whole and first["upos"] == _NOUN and head["upos"] == _NOUN


@compiled
def reversed_compound(pairing: Pairing, ours: tuple[int, int], theirs: tuple[int, int]) -> int:
    """ "Chocolate milk" against "milk chocolate"."""
    plain = _is_compound(pairing.query.words, ours) and _is_compound(pairing.part.words, theirs)
    for side in (0, 1):  # Stems are too coarse here: "brain process language", "language processing".
        plain &= (
            abs(pairing.query.words[ours[side]]["length"] - pairing.part.words[theirs[1 - side]]["length"])
            < 2
        )
    around = frame(pairing, ours[0], theirs[0], ours[1], theirs[1])
    inner = frame(pairing, ours[1], theirs[0], ours[0], theirs[1])  # "High level languages".
    return _ROLES if plain and not (around.ours or around.theirs or inner.ours) else 0


@compiled
def other_role(pairing: Pairing, link: np.void, other: np.void) -> int:
    """The same two words, as subject and object, with "from" and "to", or with "before" and "after"."""
    query, part = pairing.query, pairing.part
    (head, filler), (near, far) = ends(link), ends(other)
    ours, theirs = query.words[filler]["status"], part.words[far]["status"]
    if (ours ^ theirs) & _UNDER:
        return 0
    if swapped(link, other):
        # The other party must change places too: "the door opens" and "she opens the door" swap nothing.
        for second in query.links:
            if second["said_head"] == head and swapped(link, second):
                key = query.keys[second["said_dependent"]]
                if tied(part.links, part.keys, part.keys[near], key, link["role"], NO_MARKER):
                    return _ROLES
        ours, theirs = query.words[head]["status"], part.words[near]["status"]
        asker_acts = (
            ours & (_BY_I | _BY_WE) and theirs & _TO_YOU and not (ours & _BY_OTHER or theirs & _BY_YOU)
        )
        reader_acts = ours & _TO_ASKER and theirs & _BY_YOU and not (theirs & _BY_OTHER or ours & _BY_I)
        return _ROLES if (asker_acts or reader_acts) and theirs & CASE and part.own <= SHORT_PASSAGE else 0
    around = frame(pairing, head, near, filler, far)
    if around.rivals or around.core or not (link["marker"] and other["marker"]):
        return 0
    if _crossed(ours, theirs, _SOURCE, _GOAL):
        return _ROLES
    return _TIME if _crossed(ours, theirs, _BEFORE, _AFTER) else 0


@compiled
def _crossed(ours: int, theirs: int, one: int, other: int) -> bool:
    """Whether each has just one of two labels, and not the same."""
    ours, theirs = ours & (one | other), theirs & (one | other)
    return ours != 0 and theirs != 0 and ours & theirs == 0


@compiled
def _sort_of_number(quantities: np.ndarray, word: int) -> int:
    """`_YEAR` or `_AMOUNT` if the word is an exact quantity, and the only one in its unit. Else 0."""
    for quantity in quantities:
        if quantity["word"] == word and quantity["low"] == quantity["high"]:
            count = 0
            for other in quantities:
                count += other["unit"] == quantity["unit"]
            if count == 1:
                return _YEAR if _YEARS[0] <= quantity["low"] <= _YEARS[1] else _AMOUNT
    return 0


@compiled
def _changed_places(pairing: Pairing, head: int, filler: int, rival: int) -> bool:
    """Whether the words with the last two keys have each taken the other's slot, and kept none of its own."""
    query, part = pairing.query, pairing.part
    if tied(part.links, part.keys, head, filler, ANY_ROLE, NO_MARKER) or tied(
        query.links, query.keys, head, rival, ANY_ROLE, NO_MARKER
    ):
        return False
    for link in query.links:
        elsewhere = query.keys[link["said_head"]]
        if (
            query.keys[link["said_dependent"]] == rival
            and link["role"] < _ADVERB
            and _ONE not in (elsewhere, head)  # "The old one" stands for any noun.
            and tied(part.links, part.keys, elsewhere, filler, link["role"], link["marker"])
            and not tied(query.links, query.keys, elsewhere, filler, ANY_ROLE, NO_MARKER)
            and not tied(part.links, part.keys, elsewhere, rival, ANY_ROLE, NO_MARKER)
        ):
            return True
    return False


@compiled
def _said_of_another(pairing: Pairing, verb: int, subject: int, place: int, rival: int) -> bool:
    """A short passage has the question's subject, but says the question's verb of another thing."""
    query, part = pairing.query, pairing.part
    own, other, key = query.words[verb], part.words[place], query.keys[subject]
    things = query.words[subject]["upos"] == part.words[rival]["upos"] == _NOUN
    present = own["xpos"] in _PRESENT and other["xpos"] in _FINITE and not own["status"] & _INFINITIVE
    if not (things and present and own["status"] & _BY_THING):
        return False
    if (
        part.own > SHORT_PASSAGE
        or pairing.likeness.kinship[rival, subject]
        or holds(query.keys, part.keys[rival])
    ):
        return False
    around, joined = frame(pairing, verb, place, subject, rival), False
    for link in part.links:  # "The kettle's lid leaks" is about the kettle.
        near, far = ends(link)
        joined |= link["role"] < _ADVERB and near in (place, rival) and part.keys[far] == key
    return holds(part.keys, key) and not (joined or around.ours or around.theirs)


@compiled
def other_filler(pairing: Pairing, link: np.void, other: np.void) -> int:
    """One slot of one word, filled with something else."""
    query, part = pairing.query, pairing.part
    (head, filler), (near, far) = ends(link), ends(other)
    word, rival = query.words[filler], part.words[far]
    key, rival_key = query.keys[filler], part.keys[far]
    if (word["status"] ^ rival["status"]) & _UNDER or rival["status"] & (ASIDE | WRITER):
        return 0
    if link["role"] == _SUBJECT and _said_of_another(pairing, head, filler, near, far):
        return _ATTACHMENT
    if link["via"] or other["via"]:
        return 0
    if holds(part.keys, key) or holds(query.keys, rival_key):
        # Synonyms may change places freely, and a compound's parts are one name.
        shared, size = company(pairing, filler, far)
        if pairing.likeness.kinship[far, filler] == _SIMILAR or _COMPOUND in (
            word["deprel"],
            rival["deprel"],
        ):
            return 0
        return (
            _ATTACHMENT
            if 2 * shared >= size and _changed_places(pairing, query.keys[head], key, rival_key)
            else 0
        )
    around = frame(pairing, head, near, filler, far)
    shared, size = company(pairing, filler, far)
    if around.ours or 2 * shared < size:
        return 0
    if link["role"] == _COUNT:
        sort = _sort_of_number(query.quantities, filler)
        plain = sort != 0 and sort == _sort_of_number(part.quantities, far) and not is_personal(pairing)
        return _NUMBER if plain and (shared or coverage(pairing) >= ON_TOPIC) else 0
    if not (word["upos"] == rival["upos"] == _PROPER and link["role"] <= _OBLIQUE and around.shared):
        return 0
    name = frame(pairing, filler, far, head, near)
    initials = (name.ours and rival["length"] <= _INITIALS) or (name.theirs and word["length"] <= _INITIALS)
    return 0 if name.shared or initials else _NAME
