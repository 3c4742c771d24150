"""Conflicts between two edges that differ in their dependents alone."""

import numpy as np

from ..compiled import inner
from ..graph import Role, Status
from ..graph.labels import MARKERS, UPOS, XPOS
from ..meaning.numbers import word_key
from .frames import ASIDE, WRITER, Text, count, is_rule, one_of, overlap
from .records import Measure

_ROLES, _NAME, _ATTACHMENT = int(Measure.ROLES), int(Measure.NAME), int(Measure.ATTACHMENT)
_SUBJECT, _OBLIQUE, _IDENTITY = int(Role.SUBJECT), int(Role.OBLIQUE), int(Role.IDENTITY)
_ADVERB, _DISCOURSE, _ADJECTIVE = int(Role.ADVERB), int(Role.DISCOURSE), UPOS.index("ADJ")
_PROPER, _NOUN, _WITH = UPOS.index("PROPN"), UPOS.index("NOUN"), MARKERS.index("with")
_UNDER, _BY_THING = int(Status.UNDER_NEGATION), int(Status.BY_THING)
_PRESENT = one_of(XPOS, "VBZ VBP")
_COLOURS = "black white grey gray red orange yellow green blue purple pink brown".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth last".split()
_NUMBERED = [f"{number}{ending}" for number in range(1, 101) for ending in ("st", "nd", "rd", "th")]
_SERIES = np.array([word_key(word) for word in (*_COLOURS, *_ORDINALS, *_NUMBERED)])
_RECIPROCAL = np.array([word_key(verb) for verb in "marry wed divorce meet resemble equal adjoin".split()])
_INITIALS = 3  # Letters. So short a name may stand for a longer one.
_REWORDED = 4  # Two sentences are alike if they share so many words for each one that differs.


@inner
def _tied(text: Text, head: int, dependent: int, slot: np.void) -> bool:
    """Whether an edge with the role and the marker of `slot` joins words with these keys."""
    found = False
    for link in text.links:
        alike = link["role"] == slot["role"] and link["marker"] == slot["marker"]
        found |= alike and text.keys[link["head"]] == head and text.keys[link["dependent"]] == dependent
    return found


@inner
def _joined(text: Text, key: int, other: int) -> bool:
    """Whether any dependency joins words with these keys, either way."""
    found = False
    for link in text.links:
        head, dependent = text.keys[link["head"]], text.keys[link["dependent"]]
        found |= link["role"] != _DISCOURSE and head ^ dependent == key ^ other and head in (key, other)
    return found


@inner
def _among(key: int, keys: np.ndarray) -> bool:
    """With `in`, loading the machine code would import scipy.linalg."""
    found = False
    for member in keys:
        found |= member == key
    return found


@inner
def _is_mutual(link: np.void) -> bool:
    """As in "A is B" and "A wrote it with B". "Alongside" and "besides" leave no marker."""
    return (
        link["role"] == _IDENTITY
        or link["marker"] == _WITH
        or (link["role"] == _OBLIQUE and not link["marker"])
    )


@inner
def _is_repeated(ours: Text, head: int, filler: int, theirs: Text) -> bool:
    """Whether the passage has the very words from the head to the filler. Then only the parses differ."""
    first, size, found = min(head, filler), abs(head - filler) + 1, False
    for start in range(theirs.own - size + 1 if first + size <= ours.own else 0):
        same = 0
        while same < size and ours.keys[first + same] == theirs.keys[start + same]:
            same += 1
        found |= same == size
    return found


@inner
def _changed_places(ours: Text, link: np.void, theirs: Text, rival: int) -> int:
    """The passage has the key `rival` in the slot of `link`. Has it the link's own filler in the rival's?"""
    head, filler = ours.keys[link["head"]], ours.keys[link["dependent"]]
    for second in ours.links:
        elsewhere = ours.keys[second["head"]]
        if ours.keys[second["dependent"]] != rival or second["role"] >= _ADVERB:
            continue
        if not _tied(theirs, elsewhere, filler, second) or _tied(theirs, elsewhere, rival, second):
            continue
        if elsewhere == head:
            return 0 if _among(head, _RECIPROCAL) or _is_mutual(link) or _is_mutual(second) else _ROLES
        kept = _joined(theirs, head, filler) or _joined(theirs, elsewhere, rival)
        if not (kept or _joined(ours, head, rival) or _joined(ours, elsewhere, filler)):
            return _ATTACHMENT
    return 0


@inner
def other_filler(ours: Text, link: np.void, theirs: Text, other: np.void, opposite: bool) -> int:
    """The kind of conflict, or 0. `opposite` is whether the two dependents are antonyms."""
    head, filler = np.int64(link["said_head"]), np.int64(link["said_dependent"])
    near, far = np.int64(other["said_head"]), np.int64(other["said_dependent"])
    word, rival, key, rival_key = ours.words[filler], theirs.words[far], ours.keys[filler], theirs.keys[far]
    if (word["status"] ^ rival["status"]) & _UNDER or rival["status"] & (ASIDE | WRITER):
        return 0
    if _tied(theirs, ours.keys[head], key, link) or _tied(ours, ours.keys[head], rival_key, link):
        return 0
    direct = not (link["via"] or other["via"])
    if count(ours, rival_key):
        around = overlap(ours, filler, theirs, far)
        alike = direct and (around.far + around.absent) * _REWORDED <= around.near
        # Two adjectives can both hold, as of a "current Bulgarian captain", unless they are of one series.
        one_series = _among(key, _SERIES) and _among(rival_key, _SERIES)
        exclusive = opposite or word["upos"] != _ADJECTIVE or one_series
        kind = _changed_places(ours, link, theirs, rival_key) if alike and exclusive else 0
        # A common noun can be tied to two things: "the sound is kept, and its quality is recorded".
        loose = kind == _ATTACHMENT and _NOUN in (word["upos"], rival["upos"])
        return 0 if not kind or loose or _is_repeated(ours, head, filler, theirs) else kind
    if link["role"] != _SUBJECT or word["upos"] != rival["upos"]:
        return 0
    asked = overlap(ours, head, theirs, near)
    if count(theirs, key):
        # "Which kettle whistles?" The passage has a kettle, but says that of its toaster and says no more.
        things = word["upos"] == _NOUN and ours.words[head]["status"] & _BY_THING != 0
        bare = not asked.absent and overlap(theirs, near, ours, head).absent <= 1
        present = _PRESENT >> theirs.words[near]["xpos"] & 1 != 0
        said = things and bare and present and is_rule(theirs) and not _joined(theirs, rival_key, key)
        return _ATTACHMENT if said else 0
    # Two names that go on alike are two spellings of one.
    after, beyond = min(int(filler) + 1, ours.own - 1), min(int(far) + 1, theirs.own - 1)
    spelling = ours.words[after]["upos"] == _PROPER and ours.keys[after] == theirs.keys[beyond]
    names = word["upos"] == _PROPER and min(word["length"], rival["length"]) > _INITIALS and not spelling
    # Any further word may say how the two go together: "Juventus lost, after their keeper was beaten".
    mirrored = asked.absent == 1 and not asked.far and overlap(theirs, near, ours, head).absent == 1
    return _NAME if names and direct and asked.near and mirrored else 0
