"""The features of a match. Each is one measure, times one property of the pair that says when it counts.

Weights files refer to these names, so a name keeps its meaning.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import tee
from typing import NamedTuple

import numpy as np

from ..graph import Thicket
from ..graph.vectors import unit_length
from ..matching import Measure, Query, measure

# The shares of a score, as an explanation names them.
BASELINE = "baseline"
TEXT_VECTOR = "paragraph vector"
WORDS = "words"
WORD_ORDER = "word order"
STATUS = "status"
CONDITIONS = "conditions"
ANSWER = "answer type"
SUBGRAPH = "common subgraph"
CONFLICTS = "conflicts"

SHORT_QUESTION, LONG_QUESTION = 9, 60  # Words. In between, a question is partly each.
_SAME_WORDS = 0.3, 0.7  # Over this range of overlap, two texts come to have nearly the same words.


class Gate(IntEnum):
    ALWAYS = 0
    SHORT = 1  # The question is short.
    LONG = 2
    SAME_WORDS = 3  # Then only structure can tell two texts apart.
    COSINE = 4  # Of the question's vector and the part's.
    LATER = 5  # The part is not the passage's first.


class Feature(NamedTuple):
    measure: Measure | None  # None for a feature of the two texts as wholes, which is its gate alone.
    gate: Gate
    share: str
    sign: int  # 0 for either. Fixed signs keep a fit from learning one collection's accidents.


FEATURES = {
    "baseline": Feature(None, Gate.ALWAYS, BASELINE, 0),
    "baseline, long question": Feature(None, Gate.LONG, BASELINE, 0),
    "later part": Feature(None, Gate.LATER, BASELINE, -1),
    "text vector": Feature(None, Gate.COSINE, TEXT_VECTOR, 1),
    "meaning": Feature(Measure.MEANING, Gate.ALWAYS, WORDS, 1),
    "meaning, close texts": Feature(Measure.MEANING, Gate.COSINE, WORDS, 1),
    "topic": Feature(Measure.TOPIC, Gate.ALWAYS, WORDS, 1),
    "topic, long question": Feature(Measure.TOPIC, Gate.LONG, WORDS, 1),
    "stem": Feature(Measure.STEM, Gate.ALWAYS, WORDS, 1),
    "opening": Feature(Measure.OPENING, Gate.ALWAYS, WORDS, 1),
    "order": Feature(Measure.ORDER, Gate.ALWAYS, WORD_ORDER, 1),
    "order, same words": Feature(Measure.ORDER, Gate.SAME_WORDS, WORD_ORDER, 1),
    "status": Feature(Measure.STATUS, Gate.ALWAYS, STATUS, 1),
    "status, close texts": Feature(Measure.STATUS, Gate.COSINE, STATUS, 1),
    "condition": Feature(Measure.CONDITION, Gate.ALWAYS, CONDITIONS, 1),
    "condition, close texts": Feature(Measure.CONDITION, Gate.COSINE, CONDITIONS, 1),
    "within threshold": Feature(Measure.WITHIN, Gate.ALWAYS, STATUS, 1),
    "answer type": Feature(Measure.ANSWER, Gate.SHORT, ANSWER, 1),
    "subgraph": Feature(Measure.SUBGRAPH, Gate.ALWAYS, SUBGRAPH, 1),
    "subgraph, same words": Feature(Measure.SUBGRAPH, Gate.SAME_WORDS, SUBGRAPH, 1),
    **{
        kind.name.lower(): Feature(kind, Gate.ALWAYS, CONFLICTS, -1)
        for kind in Measure
        if kind >= Measure.ROLES
    },
    "attachment, same words": Feature(Measure.ATTACHMENT, Gate.SAME_WORDS, CONFLICTS, -1),
}
MEASURE_OF = np.array([len(Measure) if f.measure is None else f.measure for f in FEATURES.values()])
GATE_OF = np.array([feature.gate for feature in FEATURES.values()])


class Measured(NamedTuple):
    """A row for each part of each passage."""

    totals: np.ndarray  # [part, `Measure`]
    gates: np.ndarray  # [part, `Gate`]
    counts: np.ndarray  # How many parts each passage has.

    @property
    def features(self) -> np.ndarray:
        return (
            np.pad(self.totals, [(0, 0), (0, 1)], constant_values=1)[:, MEASURE_OF] * self.gates[:, GATE_OF]
        )


def measured(query: Query, question: Thicket, candidates: Iterable[Thicket], threads: int = 1) -> Measured:
    candidates, kept = tee(candidates)
    (totals, overlaps), passages = measure(query, candidates, threads), list(kept)
    counts = np.array([len(passage.tables.parts) for passage in passages], np.intp)
    gates = np.ones((len(totals), len(Gate)))
    gates[:, Gate.LONG] = np.interp(
        np.log(len(question) or 1), np.log([SHORT_QUESTION, LONG_QUESTION]), [0, 1]
    )
    gates[:, Gate.SHORT] = 1 - gates[:, Gate.LONG]
    gates[:, Gate.SAME_WORDS] = np.interp(overlaps, _SAME_WORDS, [0, 1])
    gates[:, Gate.COSINE] = _cosines(question, passages) if len(question) and len(totals) else 0
    gates[(np.cumsum(counts) - counts)[counts > 0], Gate.LATER] = 0
    return Measured(totals, gates, counts)


def _cosines(question: Thicket, passages: Sequence[Thicket]) -> np.ndarray:
    """From 0 to 1. Not a matrix product, whose rounding would depend on the number of rows."""
    own = unit_length(question.tables.vector.astype(float))
    parts = np.concatenate([passage.tables.part_vectors for passage in passages]).reshape(-1, len(own))
    return (unit_length(parts.astype(float)) * own).sum(1).clip(min=0)
