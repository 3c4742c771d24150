"""Windows of predicted parses, labelled from the gold documents of the same text."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from thicket.discourse.contexts.constituent_rules import SEPARATOR, tree_constituents
from thicket.discourse.contexts.constituents import CONSTITUENTS
from thicket.graph import Parse
from thicket.graph.labels import DEPRELS
from thicket.meaning.words import word_vectors
from thicket.syntax.boundaries import Boundary, by_window, possible_spans
from thicket.syntax.clause_rules import Tree, tree_clauses
from thicket.syntax.clauses import CLAUSES
from thicket.syntax.span_features import span_features, windows, word_features

from ...benchmarks.components.gold_spans import Document, characters

UNKNOWN = -1


class Example(NamedTuple):
    """One window. The last four arrays have a row for each layer and possible span."""

    features: np.ndarray
    vectors: np.ndarray
    boundaries: np.ndarray
    relations: np.ndarray  # Gold dependency relations: a second task, which teaches where the parser errs.
    places: np.ndarray  # First word, last word, head and layer.
    span_features: np.ndarray
    kinds: np.ndarray
    proposed: np.ndarray


def _spans(tree: Tree) -> tuple[list[tuple[int, int, str]], list[tuple[int, int, str]]]:
    return [(c.start, c.end, c.kind) for c in tree_clauses(tree)], list(tree_constituents(tree))


def examples(document: Document, parse: Parse, vocabulary: Mapping[str, int]) -> Iterator[Example]:
    if not len(parse):
        return
    gold, tree, layers = document.parse, Tree(parse), (CLAUSES, CONSTITUENTS)
    starting = {offset: word for word, offset in enumerate(parse.starts)}
    ending = {offset: word + 1 for word, offset in enumerate(parse.ends)}
    # Spare last rows take what was tokenized differently.
    boundaries, relations = (
        np.zeros((len(parse) + 1, len(Boundary)), np.int8),
        np.full(len(parse) + 1, UNKNOWN),
    )
    for offset, name in zip(gold.starts, gold.deprels, strict=True):
        relations[starting.get(offset, -1)] = DEPRELS.index(name) if name in DEPRELS else UNKNOWN
    boundaries[:, Boundary.UNIT] = 0 if document.units else UNKNOWN
    boundaries[[starting.get(gold.starts[unit.start], -1) for unit in document.units], Boundary.UNIT] = 1
    wanted = []
    for layer, spans in zip(layers, _spans(Tree(gold)), strict=True):
        kept = []
        for start, end, kind in spans:
            opens, closes = characters(gold, start, end)
            first, stop = starting.get(opens, -1), ending.get(closes, 0)
            if kind == SEPARATOR:
                boundaries[first, Boundary.SEPARATOR] = 1
            else:
                boundaries[first, layer.start] = boundaries[stop - 1, layer.start + 1] = 1
                kept += [(first, stop, kind)] if first >= 0 else []
        wanted.append(by_window(tree, layer, kept))
    proposals = [by_window(tree, layer, spans) for layer, spans in zip(layers, _spans(tree), strict=True)]
    features, vectors = word_features(tree, vocabulary).astype(np.int16), word_vectors(parse.lemmas)
    for number, window in enumerate(windows(parse)):
        starts, lasts = np.nonzero(possible_spans(tree, window))
        tables = []
        for layer in layers:
            heads, rows = span_features(tree, window, starts, lasts + 1, proposals[layer.number][number])
            kinds = np.zeros((2, len(window), len(window)), np.int8)
            for table, spans_of in zip(kinds, (wanted, proposals), strict=True):
                for (start, end), label in spans_of[layer.number][number].items():
                    table[start, end - 1] = label
            places = np.stack([starts, lasts, heads, np.full_like(heads, layer.number)], 1).astype(np.int8)
            tables.append(
                (places, rows.astype(np.int16), kinds[0, starts, lasts], kinds[1, starts, lasts] > 0)
            )
        part = slice(window.start, window.stop)
        words = features[part], vectors[part].astype(np.float16), boundaries[part], relations[part]
        yield Example(*words, *map(np.concatenate, zip(*tables, strict=True)))
