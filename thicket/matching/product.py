"""The edge product of two thickets: a vertex for each question edge and passage edge that generalize."""

import numpy as np

from ..compiled import compiled, inner
from ..graph import ArcKind, Role, Status
from .records import VERTEX, Compatibility, Kinship, Likeness, Part, Query

# One word repeated 1,000 times gives a million vertices. A question edge keeps only its best partners.
PARTNERS = 12
_FAINTEST = 0.05  # Words of one stem stay a node, however far apart their contexts have put their vectors.
_DENIED, _OPPOSITE = int(Status.DENIED), int(Kinship.OPPOSITE)
_DISCOURSE, _IDENTITY, _CONJUNCT = int(Role.DISCOURSE), int(Role.IDENTITY), int(Role.CONJUNCT)
_SUBJECT, _OBJECT = int(Role.SUBJECT), int(Role.OBJECT)
_SUB_ENTITY = int(ArcKind.SUB_ENTITY)


@inner
def opposed(word: np.void, other: np.void, kinship: int) -> bool:
    """Whether two kindred words differ in polarity. "Not open" agrees with "closed"."""
    return bool((word["status"] ^ other["status"]) & _DENIED) != (kinship == _OPPOSITE)


@inner
def swapped(link: np.void, other: np.void) -> bool:
    return min(link["role"], other["role"]) == _SUBJECT and max(link["role"], other["role"]) == _OBJECT


@inner
def _agreement(link: np.void, other: np.void, turned: bool, factors: Compatibility) -> float:
    own, theirs = link["role"], other["role"]
    if own == _DISCOURSE or theirs == _DISCOURSE:
        return 1.0 if own == theirs and not turned else factors.discourse_path
    if swapped(link, other):
        factor = factors.swapped_roles
    elif turned and not (own == theirs and own in (_IDENTITY, _CONJUNCT)):
        factor = factors.other_direction
    else:
        factor = 1.0 if own == theirs else factors.other_role
    if other["via"] == _SUB_ENTITY and link["via"] != _SUB_ENTITY:
        factor *= factors.sub_entity_path
    return factor * (factors.other_marker if link["marker"] != other["marker"] else 1.0)


@inner
def _lightest(vertices: np.ndarray, first: int) -> int:
    slot = first
    for rival in range(first + 1, first + PARTNERS):
        if vertices[rival]["weight"] < vertices[slot]["weight"]:
            slot = rival
    return slot


@compiled
def edge_product(query: Query, part: Part, likeness: Likeness) -> tuple[np.ndarray, bool]:
    """The `VERTEX` records, and whether none had to be left out.

    Two edges make a vertex if their ends are kin, either way round. Its weight is the question edge's, times
    the two similarities, times a factor of `Compatibility` for each way in which the edges differ. It
    is the modular product of the two line graphs, less its edges (Koch 2001), which `clique` infers.
    """
    similarity, kinship, factors = likeness.similarity, likeness.kinship, query.compatibility
    links, words, others = query.links, query.words, part.words
    has_kin = np.zeros(len(others), np.uint8)
    for place in range(len(others)):
        for word in range(len(words)):
            has_kin[place] |= kinship[place, word]
    vertices, complete = np.zeros(len(links) * PARTNERS, VERTEX), True
    lightest = np.arange(0, len(vertices), PARTNERS)  # Of each question edge's partners.
    for number, other in enumerate(part.links):
        if not (has_kin[other["said_head"]] and has_kin[other["said_dependent"]]):
            continue
        for turned in (False, True):
            near = other["said_dependent"] if turned else other["said_head"]
            far = other["said_head"] if turned else other["said_dependent"]
            for own in range(len(links)):
                link = links[own]
                if not (kinship[near, link["said_head"]] and kinship[far, link["said_dependent"]]):
                    continue
                weight = query.link_weights[own] * _agreement(link, other, turned, factors)
                for word, place in ((link["said_head"], near), (link["said_dependent"], far)):
                    weight *= max(similarity[place, word], _FAINTEST)
                    if opposed(words[word], others[place], kinship[place, word]):
                        weight *= factors.other_polarity
                vertex = vertices[lightest[own]]
                complete &= weight == 0 or vertex["weight"] == 0
                if weight > vertex["weight"]:
                    vertex["question_edge"], vertex["passage_edge"], vertex["weight"] = own, number, weight
                    vertex["question_head"], vertex["question_dependent"] = link["head"], link["dependent"]
                    vertex["passage_head"] = other["dependent"] if turned else other["head"]
                    vertex["passage_dependent"] = other["head"] if turned else other["dependent"]
                    lightest[own] = _lightest(vertices, own * PARTNERS)
    size = 0
    for vertex in vertices:
        if vertex["weight"] > 0:
            vertices[size] = vertex
            size += 1
    return vertices[:size], complete
