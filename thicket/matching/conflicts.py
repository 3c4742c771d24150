"""The one conflict detector: where a passage says otherwise than the question, of the same thing.

A conflict is stated to people, so a difference is not enough. The passage must restate the question's clause
but for the words in dispute, or be a rule whose condition has the question's words. And nothing else in the
part may say what the question says. Weaker signs are left to the status labels.
Only stems, antonyms and the graph count, so no encoder changes what is stated.
"""

import numpy as np

from ..compiled import compiled, inner
from ..graph import Role, Status, WordKind
from .amounts import out_of_range
from .claims import AGENTS, clash, same_event, same_fact
from .frames import ASIDE, UNCLAIMED, Text, head_of, overlap
from .records import CONFLICT, Kinship, Measure, Part, Query
from .slots import other_filler

_ROLES, _NAME, _ATTACHMENT = np.int64(Measure.ROLES), int(Measure.NAME), int(Measure.ATTACHMENT)
_OPPOSITE, _SAME, _ADVERB = int(Kinship.OPPOSITE), int(Kinship.SAME), int(Role.ADVERB)
_UNDER, _SOURCE, _GOAL = map(np.int64, (Status.UNDER_NEGATION, Status.SOURCE, Status.GOAL))
_ENDS, _CONDITION, _POLARITY = _SOURCE | _GOAL, int(Status.CONDITION), int(Measure.POLARITY)
_CONTENT, _PARTY = int(WordKind.CONTENT), int(Measure.PARTY)
_WITH_AGENT = AGENTS | int(Status.IMPERATIVE)
_WAY = 8  # Words between a source and its goal.
_LEAST_STAKE = 0.2  # A conflict always costs something, also at a word that hardly matters.


@inner
def _state(found: np.ndarray, kind: int, at: int, word: int, near: int, far: int) -> None:
    """`at` and `word` are in dispute with `near` and `far`. The first conflict at a word stands."""
    conflict = found[at]
    if kind and not conflict["kind"]:
        conflict["kind"], conflict["at"] = kind, at
        conflict["question"], conflict["question_other"] = at, word
        conflict["passage"], conflict["passage_other"] = near, far


@inner
def _at_edges(ours: Text, theirs: Text, kinship: np.ndarray, found: np.ndarray) -> None:
    for other in theirs.links:
        near, far = np.int64(other["said_head"]), np.int64(other["said_dependent"])
        strongest = np.uint8(0)
        for word in range(ours.own):
            strongest = max(strongest, kinship[near, word])
        if other["role"] >= _ADVERB or strongest != _SAME:
            continue
        for link in ours.links:
            head, filler = np.int64(link["said_head"]), np.int64(link["said_dependent"])
            if kinship[near, head] != _SAME or kinship[far, filler] == _SAME:
                continue
            if link["role"] == other["role"] and link["marker"] == other["marker"]:
                kind = other_filler(ours, link, theirs, other, kinship[far, filler] == _OPPOSITE)
                if kind == _NAME:
                    _state(found, kind, filler, filler, far, far)
                elif kind == _ATTACHMENT:
                    _state(found, kind, filler, head, near, far)
                else:
                    _state(found, kind, head, filler, near, far)


@inner
def _at_words(ours: Text, theirs: Text, kinship: np.ndarray, found: np.ndarray) -> None:
    """A word whose labels clash with those of each of its kin in the part.

    A mention with no agent, as in the title "Cancelled orders", does not say who did it.
    """
    for word in range(ours.own):
        kind = at = np.int64(0)
        agreed = agent_agreed = False
        for place in range(theirs.own if ours.words[word]["kind"] == _CONTENT else 0):  # Only those have kin.
            if kinship[place, word] >= _OPPOSITE:
                suggested = clash(ours.words[word], theirs.words[place], kinship[place, word] == _OPPOSITE)
                if not suggested:
                    agreed, agent_agreed = True, theirs.words[place]["status"] & _WITH_AGENT != 0
                    if agent_agreed:
                        break
                    continue
                if (
                    kind
                    or theirs.words[place]["status"] & UNCLAIMED
                    or ours.words[word]["status"] & _CONDITION
                ):
                    continue
                if suggested == _POLARITY:
                    same = same_fact(ours, word, theirs, place)
                else:
                    same = same_event(ours, word, theirs, place, suggested)
                kind, at = suggested * same, np.int64(place)
        if not (agent_agreed if kind == _PARTY else agreed):
            _state(found, kind, word, word, at, at)


@inner
def _place_as(theirs: Text, key: int, label: int) -> int:
    """Where the passage has the stem with this label, source or goal. -1 if it ever has the other."""
    found = -1
    for place in range(theirs.own):
        status = theirs.words[place]["status"]
        if theirs.keys[place] == key and status & _ENDS and not status & _UNDER:
            if status & _ENDS != label:
                return -1
            found = place
    return found


@inner
def _at_ways(ours: Text, theirs: Text, found: np.ndarray) -> bool:
    """A source and a goal have changed places, whatever the verbs. Or one has, and nothing else differs."""
    for word in range(ours.own):
        label = ours.words[word]["status"] & (_ENDS | _UNDER)
        place = _place_as(theirs, ours.keys[word], label ^ _ENDS) if label in (_SOURCE, _GOAL) else -1
        if place < 0:
            continue
        for end in range(word + 2, min(word + _WAY, ours.own)):  # Two words side by side are one phrase.
            turned = ours.words[end]["status"] & (_ENDS | _UNDER) == label ^ _ENDS
            other = _place_as(theirs, ours.keys[end], label) if turned else -1
            if other >= 0 and abs(other - place) < _WAY:
                _state(found, _ROLES, word, end, place, other)
                return True
        head, near = head_of(ours, word), head_of(theirs, place)
        alone = not (overlap(ours, word, theirs, place).absent or overlap(theirs, place, ours, word).absent)
        if alone and ours.keys[head] == theirs.keys[near]:
            _state(found, _ROLES, head, word, near, place)
            return True
    return False


@inner
def _at_quantities(ours: Text, theirs: Text, found: np.ndarray) -> None:
    """A unit in which no quantity of the question can equal one of the passage."""
    for quantity in ours.quantities:
        met = False
        for own in ours.quantities:
            for other in theirs.quantities:
                same_unit = own["unit"] == other["unit"] == quantity["unit"]
                met |= same_unit and own["low"] <= other["high"] and other["low"] <= own["high"]
        for other in theirs.quantities:
            if not met and other["unit"] == quantity["unit"]:
                word, place = np.int64(quantity["word"]), np.int64(other["word"])
                _state(found, out_of_range(ours, quantity, theirs, other), word, word, place, place)


@compiled
def find_conflicts(query: Query, part: Part, kinship: np.ndarray) -> np.ndarray:
    """`CONFLICT` records, at most one at each word. Each amounts to its share of the largest stake."""
    ours = Text(query.words.copy(), query.keys, query.links, query.quantities.copy(), len(query.words))
    theirs = Text(part.words, part.keys, part.links, part.quantities, part.own)
    found, size, largest = np.zeros(ours.own, CONFLICT), 0, 1e-12
    if not _at_ways(ours, theirs, found):
        _at_edges(ours, theirs, kinship, found)
    _at_words(ours, theirs, kinship, found)
    _at_quantities(ours, theirs, found)
    for weight in query.condition:
        largest = max(largest, weight)
    for conflict in found:
        if conflict["kind"] and not query.words[conflict["at"]]["status"] & ASIDE:
            stake = max(query.condition[conflict["question"]], query.condition[conflict["question_other"]])
            conflict["amounts"][conflict["kind"]] = max(stake / largest, _LEAST_STAKE)
            found[size] = conflict
            size += 1
    return found[:size]
