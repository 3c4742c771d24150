"""The arrays behind a thicket, and the check that makes them safe to hand to compiled code."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..compiled import compiled
from .labels import (
    CUES,
    DEPRELS,
    MARKERS,
    RHETORICAL_RELATIONS,
    UPOS,
    XPOS,
    ArcKind,
    Function,
    Role,
    Status,
    WordKind,
)
from .vectors import CODE_BYTES, as_int8, unit_length


def record(**fields: str) -> np.dtype:
    return np.dtype([(name, "<" + kind) for name, kind in fields.items()])


# `gap` is the distance from the previous word's end and `head` is relative, 0 for a root: both compress well.
# `weight` is the encoder's say in how much the word matters in a question, in steps of `WEIGHT_STEP` nats,
# and `attention` the word's share in its part's vector, relative to the largest share.
WORD = record(
    gap="i4",
    length="i4",
    term="i4",
    head="i2",
    marks="u1",
    upos="u1",
    xpos="u1",
    deprel="u1",
    opens="u1",
    kind="u1",
    weight="i1",
    attention="u1",
    status="i8",
    cues="u4",
)
WEIGHT_STEP = 1 / 8
TERM = record(key="u4")  # One for each distinct lemma. `key` identifies its stem, or a number's value.
ARC = record(source="i4", target="i4", kind="u1")
UNIT = record(end="i4", head="i4", parent="i4", relation="u1", satellite="u1", function="u1")
# The other words of an edge are relative to its head.
EDGE = record(
    head="i4", dependent="i4", head_mention="i4", dependent_mention="i4", role="u1", marker="u1", via="u1"
)
QUANTITY = record(word="i4", unit="u4", low="f4", high="f4")
PART = record(end="i4", edge_end="i4")  # A long text is matched part by part. Parts tile its words and edges.

_COUNTS = (
    len(UPOS),
    len(XPOS),
    len(DEPRELS),
    len(RHETORICAL_RELATIONS),
    len(Function),
    len(Role),
    len(MARKERS),
)
_LAST_KIND, _LAST_WORD_KIND, _STATUS_END = int(max(ArcKind)), int(max(WordKind)), 1 << len(Status)


class Tables(NamedTuple):
    words: np.ndarray
    terms: np.ndarray
    arcs: np.ndarray  # Without the rhetorical ones, which follow from the units.
    units: np.ndarray
    edges: np.ndarray
    quantities: np.ndarray
    parts: np.ndarray
    word_vectors: np.ndarray  # `CODE_BYTES` for each word, end to end.
    part_vectors: np.ndarray  # The encoder's vector of each part, end to end.

    @property
    def vector(self) -> np.ndarray:
        """The whole text's: the mean of its parts' directions, by their lengths in words."""
        if len(self.parts) < 2:
            return self.part_vectors
        vectors = unit_length(self.part_vectors.reshape(len(self.parts), -1).astype(np.float32))
        return as_int8((np.diff(self.parts["end"], prepend=0)[:, None] * vectors).sum(0))


DTYPES: tuple[np.dtype, ...] = WORD, TERM, ARC, UNIT, EDGE, QUANTITY, PART, np.dtype("u1"), np.dtype("i1")


def labels_of(words: np.ndarray) -> np.ndarray:
    """[word, label of `LABELS`]."""
    status = words["status"][:, None] >> np.arange(len(Status))
    cues = words["cues"][:, None] >> np.arange(2 * len(CUES))
    return (np.column_stack([status, cues, np.ones(len(words), int)]) & 1).astype(bool)


def weight_steps(weights: np.ndarray) -> np.ndarray:
    return (weights / WEIGHT_STEP).round().clip(-127, 127)


def frozen(*rows: ArrayLike) -> Tables:
    """Read-only tables, from the rows of each."""
    tables = Tables(*(np.array(table, dtype) for table, dtype in zip(rows, DTYPES, strict=True)))
    for table in tables:
        table.flags.writeable = False
    return tables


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
def consistent(tables: Tables, characters: int) -> bool:
    """Whether every index is in range, units and parts tile the words, and the trees are trees."""
    words, terms, arcs, units, edges, quantities, parts, word_vectors, part_vectors = tables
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
        ok &= word["kind"] <= _LAST_WORD_KIND and 0 <= word["status"] < _STATUS_END
    for quantity in quantities:
        ok &= 0 <= quantity["word"] < size
    start = edge_start = 0
    for part in parts:
        ok &= start < part["end"] and edge_start <= part["edge_end"]
        start, edge_start = part["end"], part["edge_end"]
    ok &= start == size and edge_start == len(edges)
    ok &= len(word_vectors) == size * CODE_BYTES and len(part_vectors) % max(len(parts), 1) == 0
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
