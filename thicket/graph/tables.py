"""The arrays behind a thicket, and the check that makes them safe to hand to compiled code."""

from typing import NamedTuple

import numpy as np

from ..compiled import compiled
from .labels import DEPRELS, MARKERS, RHETORICAL_RELATIONS, UPOS, XPOS, ArcKind, Function, Role


def _record(**fields: str) -> np.dtype:
    return np.dtype([(name, "<" + kind) for name, kind in fields.items()])


# `gap` is the distance from the previous word's end and `head` is relative, 0 for a root: both compress well.
WORD = _record(
    gap="i4", length="i4", term="i4", head="i2", marks="u1", upos="u1", xpos="u1", deprel="u1", opens="u1"
)
# One for each distinct lemma. `key` identifies its stem; `pieces` counts its rows in the word-vector table.
TERM = _record(key="u4", pieces="u1")
PIECE = np.dtype("<u2")
ARC = _record(source="i4", target="i4", kind="u1")
UNIT = _record(end="i4", head="i4", parent="i4", relation="u1", satellite="u1", function="u1")
# The other words of an edge are relative to its head.
EDGE = _record(
    head="i4", dependent="i4", head_mention="i4", dependent_mention="i4", role="u1", marker="u1", via="u1"
)
VECTOR = np.dtype("i1")
PIECE_ROWS = 32_000

_COUNTS = (
    len(UPOS),
    len(XPOS),
    len(DEPRELS),
    len(RHETORICAL_RELATIONS),
    len(Function),
    len(Role),
    len(MARKERS),
)
_LAST_KIND = int(max(ArcKind))


class Tables(NamedTuple):
    words: np.ndarray
    terms: np.ndarray
    pieces: np.ndarray
    arcs: np.ndarray  # Without the rhetorical ones, which follow from the units.
    units: np.ndarray
    edges: np.ndarray
    vector: np.ndarray  # The encoder's three vectors of the text, end to end, or empty.


DTYPES: tuple[np.dtype, ...] = WORD, TERM, PIECE, ARC, UNIT, EDGE, VECTOR


@compiled
def _acyclic(parents: np.ndarray) -> bool:
    visitor = np.full(len(parents), -1)
    for start in range(len(parents)):
        node = start
        while node >= 0 and visitor[node] < 0:
            visitor[node] = start
            node = parents[node]
        if node >= 0 and visitor[node] == start:
            return False
    return True


@compiled
def consistent(
    words: np.ndarray,
    terms: np.ndarray,
    pieces: np.ndarray,
    arcs: np.ndarray,
    units: np.ndarray,
    edges: np.ndarray,
    characters: int,
) -> bool:
    """Whether every index is in range, the units tile the words, and the trees are trees."""
    upos, xpos, deprels, relations, functions, roles, markers = _COUNTS
    size, position, heads = len(words), 0, np.empty(len(words), np.int64)
    ok = size == 0 or words[0]["opens"] == 1
    for i, word in enumerate(words):
        position += word["gap"] + word["length"]
        heads[i] = i + word["head"] if word["head"] else -1
        ok &= (
            word["length"] >= 0 and word["length"] <= position <= characters and 0 <= i + word["head"] < size
        )
        ok &= 0 <= word["term"] < len(terms)
        ok &= word["upos"] < upos and word["xpos"] < xpos and word["deprel"] < deprels
    piece_count = 0
    for term in terms:
        piece_count += term["pieces"]
    ok &= piece_count == len(pieces) and (piece_count == 0 or pieces.max() < PIECE_ROWS)
    for arc in arcs:
        ok &= 0 <= arc["source"] < size and 0 <= arc["target"] < size and 1 <= arc["kind"] <= _LAST_KIND
    start, parents = 0, np.empty(len(units), np.int64)
    for i, unit in enumerate(units):
        ok &= start <= unit["head"] < unit["end"] and -1 <= unit["parent"] < len(units)
        ok &= unit["relation"] < relations and unit["function"] < functions
        start, parents[i] = unit["end"], unit["parent"]
    for edge in edges:
        ok &= edge["role"] < roles and edge["marker"] < markers and edge["via"] <= _LAST_KIND
        ok &= 0 <= edge["head"] < size and edge["dependent"] != 0
        for offset in (edge["dependent"], edge["head_mention"], edge["dependent_mention"]):
            ok &= 0 <= edge["head"] + offset < size
    return ok and start == size and _acyclic(heads) and _acyclic(parents)
