"""Thickets of format 1. They keep their trees, arcs, units and edges, and have no vectors or status."""

import numpy as np

from .labels import WordKind
from .tables import ARC, EDGE, UNIT, WORD, Tables, frozen, record
from .vectors import CODE_BYTES

_WORD = record(
    gap="i4", length="i4", term="i4", head="i2", marks="u1", upos="u1", xpos="u1", deprel="u1", opens="u1"
)
FORMAT_1_DTYPES = _WORD, record(key="u4", pieces="u1"), np.dtype("<u2"), ARC, UNIT, EDGE, np.dtype("i1")


def from_format_1(*arrays: np.ndarray) -> Tables:
    old, terms, _, arcs, units, edges, _ = arrays
    words = np.zeros(len(old), WORD)
    for name in _WORD.names or ():
        words[name] = old[name]
    words["kind"] = np.where(terms["pieces"][old["term"]] > 0, WordKind.CONTENT, WordKind.FUNCTION)
    parts = [(len(words), len(edges))] if len(words) else []
    return frozen(words, terms["key"], arcs, units, edges, [], parts, np.zeros(len(words) * CODE_BYTES), [])
