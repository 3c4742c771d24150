"""The learned half of clause, constituent and discourse-unit identification.

One small recurrent network reads words, tags and the predicted tree, and says where spans begin and end.
A second one classifies the spans between likely boundaries (filtering and ranking; Carreras and Màrquez).
"""

import json
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..meaning.words import word_vectors
from ..onnx_models import open_session
from ..settings import MODELS
from .clause_rules import Tree
from .span_features import Span, span_features, windows, word_features

NETWORKS, VOCABULARY = ("boundary_words.onnx", "boundary_spans.onnx"), "boundary_vocabulary.json"
# A word is tried as a span's start or end from this probability on.
CANDIDATE = 0.02


class Boundary(IntEnum):
    """The columns of the word network's output. Each END follows its START."""

    UNIT = 0
    SEPARATOR = 1
    CLAUSE_START = 2
    CLAUSE_END = 3
    CONSTITUENT_START = 4
    CONSTITUENT_END = 5


class Layer(NamedTuple):
    """One family of spans. `number` is its place in the span network's output."""

    number: int
    kinds: tuple[str, ...]

    @property
    def start(self) -> int:
        return Boundary.CLAUSE_START + 2 * self.number


class Scored(NamedTuple):
    """A span, its likeliest kind, and the probability that it is a span of that kind's layer at all."""

    start: int
    end: int
    kind: str
    probability: float


class Reading(NamedTuple):
    window: range
    states: np.ndarray
    boundaries: np.ndarray  # A probability for each word and `Boundary`.


class BoundaryModel:
    def __init__(self, folder: Path) -> None:
        self._words, self._spans = (open_session(folder / name, "cpu") for name in NETWORKS)
        words = json.loads((folder / VOCABULARY).read_bytes())
        self._vocabulary = {word: number for number, word in enumerate(words, 1)}

    def read(self, tree: Tree) -> Iterator[Reading]:
        """The text, window by window."""
        if not len(tree.parse):
            return
        features = word_features(tree, self._vocabulary)
        for window in windows(tree.parse):
            part = slice(window.start, window.stop)
            vectors = word_vectors(tree.parse.lemmas[part])  # A whole long text's would take much memory.
            inputs = {"features": features[None, part], "vectors": vectors[None]}
            yield Reading(window, *self._words.run(None, inputs))

    def spans(self, tree: Tree, reading: Reading, layer: Layer, proposed: dict[Span, int]) -> list[Scored]:
        """The candidates of one window: the spans between likely boundaries, and those that rules propose."""
        window, likely = reading.window, reading.boundaries >= CANDIDATE
        candidates = likely[:, layer.start, None] & likely[:, layer.start + 1] & possible_spans(tree, window)
        for start, end in proposed:
            candidates[start, end - 1] = True
        starts, lasts = np.nonzero(candidates)
        if not len(starts):
            return []
        heads, features = span_features(tree, window, starts, lasts + 1, proposed)
        inputs = {
            "states": reading.states,
            "words": np.stack([starts, lasts, heads], 1),
            "features": features,
        }
        shares = self._spans.run(None, inputs | {"layers": np.full(len(starts), layer.number)})[0]
        kinds = shares[:, 1 : len(layer.kinds) + 1].argmax(1)
        rows = zip(starts.tolist(), lasts.tolist(), kinds.tolist(), shares[:, 0].tolist(), strict=True)
        return [
            Scored(window[start], window[last] + 1, layer.kinds[kind], 1 - none)
            for start, last, kind, none in rows
        ]


def possible_spans(tree: Tree, window: range) -> np.ndarray:
    """For each first and last word of the window, whether they stand in that order in one sentence."""
    sentences = np.array(tree.parse.sentence_of[window.start : window.stop])
    return np.triu(sentences[:, None] == sentences)


def by_window(tree: Tree, layer: Layer, spans: Sequence[tuple[int, int, str]]) -> list[dict[Span, int]]:
    """For each window, the spans inside it, counted from its start, with the numbers of their kinds."""
    owners = [(number, window) for number, window in enumerate(windows(tree.parse)) for _ in window]
    found: list[dict[Span, int]] = [{} for _ in windows(tree.parse)]
    for start, end, kind in spans:
        number, window = owners[start] if start < end else (0, range(0))
        if start < end <= window.stop:
            found[number][start - window.start, end - window.start] = layer.kinds.index(kind) + 1
    return found


@cache
def boundary_model() -> BoundaryModel:
    return BoundaryModel(MODELS / "discourse")
