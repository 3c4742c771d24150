"""The one conflict detector: where a passage says otherwise than the question, of the same thing.

A conflict is stated to people, so each rule asks for more than a difference: the words around it must agree,
and nothing else in the part may say what the question says. Weaker signs are left to the status labels.
"""

import numpy as np

from ..compiled import compiled
from ..graph import Mark, Role, Status, WordKind
from ..graph.labels import UPOS, XPOS
from ..meaning.words import stem_key
from .claims import ASIDE, CASE, SHORT_PASSAGE, SUBJECTS, WRITER, clash, same_claim
from .frames import MODIFIERS, ON_TOPIC, Pairing, company, coverage, holds, tied
from .pairs import is_threshold, threshold_met
from .records import CONFLICT, Kinship, Measure
from .slots import ends, other_filler, other_role, reversed_compound

__all__ = ["Pairing", "find_conflicts"]

_ROLES, _THRESHOLD = np.int64(Measure.ROLES), np.int64(Measure.THRESHOLD)
_NAME, _ATTACHMENT = int(Measure.NAME), int(Measure.ATTACHMENT)
_OPPOSITE, _SAME = int(Kinship.OPPOSITE), int(Kinship.SAME)
_ADVERB, _CONTENT = int(Role.ADVERB), int(WordKind.CONTENT)
_UNDER, _SOURCE, _GOAL = map(np.int64, (Status.UNDER_NEGATION, Status.SOURCE, Status.GOAL))
_BOUND = int(Status.ABOVE | Status.BELOW)
_FOCUS, _DATE = int(Mark.FOCUS), int(Mark.TIME)
_AGE, _DURATION, _MONEY = map(stem_key, ("age", "time", "money"))
_NOUN, _PERSONAL, _POSSESSIVE = UPOS.index("NOUN"), XPOS.index("PRP"), XPOS.index("PRP$")
_INDEFINITE = XPOS.index("NN")  # The tag of "someone".
_HOLDER = 8  # Words from an age back to whoever is that old.
_FEW = 2  # Quantities in one unit. Among more, nothing shows which is the question's.
_WAY = 8  # Words between a source and its goal.
_PARTY = int(Measure.PARTY)
_LEAST_STAKE = 0.2  # A conflict always costs something, also at a word that hardly matters.


@compiled
def _state(found: np.ndarray, kind: int, at: int, ours: tuple[int, int], theirs: tuple[int, int]) -> None:
    """`found` has a place for each question word, and the first conflict at a word stands."""
    conflict = found[at]
    for earlier in found:  # "From Oslo to Bergen", turned round, is one conflict.
        if earlier["kind"] == kind == _ROLES and abs(earlier["question_other"] - ours[1]) < _WAY:
            return
    if not conflict["kind"]:
        conflict["kind"], conflict["at"] = kind, at
        conflict["question"], conflict["question_other"] = ours
        conflict["passage"], conflict["passage_other"] = theirs


@compiled
def _at_edges(pairing: Pairing, edges: np.ndarray, found: np.ndarray) -> None:
    """An edge of the question that the passage lacks, against one of the passage that the question lacks."""
    query, part, kinship = pairing.query, pairing.part, pairing.likeness.kinship
    held = np.zeros(len(query.links), np.bool_)
    for pair in edges:
        link, other = query.links[pair["question"]], part.links[pair["passage"]]
        alike = link["role"] == other["role"] and link["marker"] == other["marker"]
        held[pair["question"]] = alike and not pair["turned"]
    for number, link in enumerate(query.links):
        ours = head, filler = ends(link)
        keys, role, marker = query.keys, link["role"], link["marker"]
        if (
            held[number]
            or role >= _ADVERB
            or not (pairing.anchored[head] or kinship[pairing.partners[head], head])
        ):
            continue
        if tied(part.links, part.keys, keys[head], keys[filler], role, marker):
            continue
        for other in part.links:
            theirs = near, far = ends(other)
            turned = kinship[far, head] == _SAME and kinship[near, filler] == _SAME
            if not (turned or kinship[near, head] == _SAME) or tied(
                query.links, keys, part.keys[near], part.keys[far], other["role"], other["marker"]
            ):
                continue
            if turned:
                kind = reversed_compound(pairing, ours, theirs)
            elif kinship[far, filler] == _SAME:
                kind = other_role(pairing, link, other)
            elif (other["role"], other["marker"]) == (role, marker):
                kind = other_filler(pairing, link, other)
            else:
                continue
            if kind == _NAME:
                _state(found, kind, head, (filler, filler), (far, far))
            elif kind:
                _state(found, kind, filler if kind == _ATTACHMENT else head, ours, theirs)


@compiled
def _at_words(pairing: Pairing, found: np.ndarray) -> None:
    """A word whose labels disagree with those of each of its kin in the part."""
    query, part, kinship = pairing.query, pairing.part, pairing.likeness.kinship
    has_focus = np.bool_(False)
    for own in query.words:
        has_focus |= own["marks"] & _FOCUS != 0
    for word in range(len(query.words)):
        if query.words[word]["kind"] != _CONTENT:
            continue
        kind = at = np.int64(0)
        modifies = False  # "A missed appointment" says that it was missed, but not by whom.
        for place in range(part.own):
            if kinship[place, word] >= _OPPOSITE:
                suggested = clash(query.words[word], part.words[place], kinship[place, word], has_focus)
                if not suggested and part.words[place]["deprel"] in MODIFIERS:
                    modifies = True
                elif not suggested:
                    kind = np.int64(0)
                    break
                elif not kind and same_claim(pairing, word, place, suggested):
                    kind, at = suggested, np.int64(place)
        if kind == _PARTY or (kind and not modifies):
            _state(found, kind, word, (word, word), (at, at))


@compiled
def _place_as(pairing: Pairing, word: int, label: int) -> int:
    """Where the passage has the word with this label, source or goal. -1 if it ever has the other."""
    found, both = -1, _SOURCE | _GOAL
    for place in range(pairing.part.own):
        status = pairing.part.words[place]["status"]
        if pairing.likeness.kinship[place, word] == _SAME and status & both and not status & _UNDER:
            if status & both != label:
                return -1
            found = place if found < 0 else found
    return found


@compiled
def _at_ways(pairing: Pairing, found: np.ndarray) -> None:
    """Source and goal have changed places, whatever the verbs."""
    words, both = pairing.query.words, _SOURCE | _GOAL
    for source in range(len(words)):
        reached = _place_as(pairing, source, _GOAL) if words[source]["status"] & both == _SOURCE else -1
        if reached < 0:
            continue
        for goal in range(max(source - _WAY, 0), min(source + _WAY, len(words))):
            left = _place_as(pairing, goal, _SOURCE) if words[goal]["status"] & both == _GOAL else -1
            if left >= 0 and abs(left - reached) < _WAY:
                _state(found, _ROLES, source, (source, goal), (left, reached))
                return


@compiled
def _holder(words: np.ndarray, word: int) -> int:
    """Whose age a number is: the last noun or pronoun before it. Else the number itself."""
    for earlier in range(word - 1, max(word - _HOLDER, 0) - 1, -1):
        if words[earlier]["upos"] == _NOUN or words[earlier]["xpos"] in (_PERSONAL, _POSSESSIVE, _INDEFINITE):
            return earlier
    return word


@compiled
def _bears_on(pairing: Pairing, quantity: np.void, threshold: np.void) -> bool:
    """Whether a threshold is for the very thing that the question's quantity measures."""
    query, part = pairing.query, pairing.part
    word, place, unit = np.int64(quantity["word"]), np.int64(threshold["word"]), quantity["unit"]
    own, other = query.words[word], part.words[place]
    if other["status"] & (ASIDE | WRITER) or coverage(pairing) < ON_TOPIC:
        return False
    if own["status"] & _BOUND and holds(part.keys, query.keys[word]):
        return False
    if unit == _AGE:
        # The asker is "you", or one of the "drivers" that a rule is for, but not the child in "have a child".
        asker = query.words[_holder(query.words, word)]["xpos"] == _PERSONAL
        holder = part.words[_holder(part.words[: part.own], place)]
        return asker if holder["xpos"] == _PERSONAL else not asker or holder["deprel"] in SUBJECTS
    # "3 to 5 days" and "April 12 - 14" report, and set no limit.
    if not (other["status"] & _BOUND and other["status"] & CASE) or (
        unit != _DURATION and own["marks"] & _DATE
    ):
        return False
    if unit not in (0, _DURATION, _MONEY):
        return True
    # A text may have many sums and periods, though seldom two weights.
    count = 0
    for rival in part.quantities:
        count += rival["unit"] == unit
    return count <= _FEW and company(pairing, word, place)[0] > 0 and (unit != 0 or part.own <= SHORT_PASSAGE)


@compiled
def _at_quantities(pairing: Pairing, found: np.ndarray) -> None:
    """The passage has thresholds in some unit, and no quantity of the question in that unit meets one."""
    query, part = pairing.query, pairing.part
    for quantity in query.quantities:
        word, met = np.int64(quantity["word"]), False
        for own in query.quantities:
            met |= own["unit"] == quantity["unit"] and threshold_met(own, part) >= 0
        for other in part.quantities:
            apart = quantity["high"] < other["low"] or other["high"] < quantity["low"]
            if apart and not met and is_threshold(quantity, other) and _bears_on(pairing, quantity, other):
                place = np.int64(other["word"])
                _state(found, _THRESHOLD, word, (word, word), (place, place))


@compiled
def find_conflicts(pairing: Pairing, edges: np.ndarray) -> np.ndarray:
    """`CONFLICT` records, at most one at each word. Each amounts to its share of the largest stake."""
    query = pairing.query
    found, size, largest = np.zeros(len(query.words), CONFLICT), 0, 1e-12
    _at_ways(pairing, found)
    _at_edges(pairing, edges, found)
    _at_words(pairing, found)
    _at_quantities(pairing, found)
    for weight in query.condition:
        largest = max(largest, weight)
    for conflict in found:
        if conflict["kind"] and not query.words[conflict["at"]]["status"] & ASIDE:
            stake = max(query.condition[conflict["question"]], query.condition[conflict["question_other"]])
            conflict["amounts"][conflict["kind"]] = max(stake / largest, _LEAST_STAKE)
            found[size] = conflict
            size += 1
    return found[:size]
