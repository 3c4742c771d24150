"""From stored tables to the part of a passage that the matcher works on."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..compiled import compiled
from ..graph import Role, Thicket
from ..graph.tables import EDGE, QUANTITY, TERM, WORD, record
from .records import LINK, Part

_DISCOURSE = int(Role.DISCOURSE)
# Where one part lies. The first four fields are the rows of a `Batch` that hold its whole passage.
BOUNDS = record(
    first_word="i8",
    last_word="i8",
    first_quantity="i8",
    last_quantity="i8",
    start="i8",
    end="i8",
    first_edge="i8",
    last_edge="i8",
)


class Batch(NamedTuple):
    """The tables of many passages end to end, so that one compiled call serves all the candidates."""

    words: np.ndarray
    keys: np.ndarray
    word_vectors: np.ndarray
    quantities: np.ndarray
    edges: np.ndarray
    bounds: np.ndarray  # A row for each part of each passage.

    @classmethod
    def of(cls, passages: Sequence[Thicket]) -> "Batch":
        tables = [passage.tables for passage in passages]
        bounds, word, quantity, edge = [], 0, 0, 0
        for own in tables:
            rows = word, word + len(own.words), quantity, quantity + len(own.quantities)
            for (start, edge_start), (end, edge_end) in pairwise([(0, 0), *own.parts.tolist()]):
                bounds.append((*rows, start, end, edge + edge_start, edge + edge_end))
            word, quantity, edge = rows[1], rows[3], edge + len(own.edges)
        words, terms = _joined((own.words for own in tables), WORD), [own.terms for own in tables]
        first_terms = np.cumsum([0, *map(len, terms)])[:-1].repeat([len(own.words) for own in tables])
        return cls(
            words,
            _joined(terms, TERM)["key"][first_terms + words["term"]].astype(np.int64),
            _joined((own.word_vectors for own in tables), np.dtype("u1")),
            _joined((own.quantities for own in tables), QUANTITY),
            _joined((own.edges for own in tables), EDGE),
            np.array(bounds, BOUNDS),
        )


def _joined(arrays: Iterable[np.ndarray], dtype: np.dtype) -> np.ndarray:
    """`np.concatenate` is slow on records, and so is their buffer protocol."""
    return np.frombuffer(b"".join([array.tobytes() for array in arrays]), dtype)


@compiled
def links_of(edges: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """`keys` has one for each word of the text."""
    links = np.empty(len(edges), LINK)
    for number, edge in enumerate(edges):
        link, head, dependent = links[number], edge["head"], edge["head"] + edge["dependent"]
        head_mention, dependent_mention = head + edge["head_mention"], head + edge["dependent_mention"]
        # A discourse edge's mentions are its arc's ends, not other names of its words.
        repeats_head = keys[head_mention] == keys[head] and edge["role"] != _DISCOURSE
        link["head"], link["said_head"] = head, head_mention if repeats_head else head
        link["dependent"] = dependent
        link["said_dependent"] = (
            dependent_mention if keys[dependent_mention] == keys[dependent] else dependent
        )
        link["role"], link["marker"], link["via"] = edge["role"], edge["marker"], edge["via"]
    return links


@compiled
def _place(word: int, start: int, own: int, positions: np.ndarray, size: int) -> tuple[int, int]:
    """A word's number within the part, and the new count of its words. One from outside joins the end."""
    if start <= word < start + own:
        return word - start, size
    for place in range(own, size):
        if positions[place] == word:
            return place, size
    positions[size] = word
    return size, size + 1


@compiled
def part_of(batch: Batch, bounds: np.void) -> Part:
    start, own = bounds["start"], bounds["end"] - bounds["start"]
    edges = batch.edges[bounds["first_edge"] : bounds["last_edge"]]
    passage_keys = batch.keys[bounds["first_word"] : bounds["last_word"]]
    links, positions, size = (
        links_of(edges, passage_keys),
        np.arange(start, start + own + 4 * len(edges)),
        own,
    )
    for link in links:
        link["head"], size = _place(link["head"], start, own, positions, size)
        link["dependent"], size = _place(link["dependent"], start, own, positions, size)
        link["said_head"], size = _place(link["said_head"], start, own, positions, size)
        link["said_dependent"], size = _place(link["said_dependent"], start, own, positions, size)
    words, keys = np.empty(size, WORD), np.empty(size, np.int64)
    for place in range(size):
        words[place], keys[place] = (
            batch.words[bounds["first_word"] + positions[place]],
            passage_keys[positions[place]],
        )
    quantities, count = np.empty(own, QUANTITY), 0
    for quantity in batch.quantities[bounds["first_quantity"] : bounds["last_quantity"]]:
        if start <= quantity["word"] < start + own and count < len(quantities):
            quantities[count] = quantity
            quantities[count]["word"] -= start
            count += 1
    return Part(positions[:size], own, words, keys, links, quantities[:count])
