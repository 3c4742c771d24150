"""What views of a `Match` share: where its edges are said, what they connect, and names for its pairs."""

from collections.abc import Iterable, Sequence

import networkx as nx
import numpy as np

from ..graph import Thicket
from ..matching import Match
from ..matching.parts import links_of
from ..meaning import wordnet

Words = tuple[int, int]  # One of the question, and its partner in the passage.
Ends = tuple[Words, Words]  # Of an edge pair: at the question's head, and at its dependent.


def said_ends(match: Match) -> list[Ends]:
    """For each of `match.edges`, the mentions that it uses. Its own words are each noun's first mention."""
    pairs = match.found.edges
    ours, theirs = (
        links_of(text.tables.edges, text.keys.astype(np.int64)).take(pairs[side])
        for text, side in ((match.question, "question"), (match.passage, "passage"))
    )
    columns = (links[end].tolist() for links in (ours, theirs) for end in ("said_head", "said_dependent"))
    return [
        ((head, far), (dependent, near)) if turned else ((head, near), (dependent, far))
        for head, dependent, near, far, turned in zip(*columns, pairs["turned"].tolist(), strict=True)
    ]


def connected(ends: Sequence[Ends], numbers: Iterable[int]) -> list[tuple[list[Words], list[int]]]:
    """The connected pieces that these edge pairs make: each one's word pairs, and its edges' numbers."""
    numbers, graph = list(numbers), nx.Graph()
    graph.add_edges_from(ends[number] for number in numbers)
    return [
        (sorted(words), [number for number in numbers if ends[number][0] in words])
        for words in nx.connected_components(graph)
    ]


def lexical_relation(first: Thicket, word: int, second: Thicket, other: int) -> str | None:
    """What the first word is of the second, by WordNet."""
    a, b = first.parse, second.parse
    if a.upos[word] != b.upos[other] or a.upos[word] not in wordnet.CLASSES:
        return None
    return wordnet.lexical_relation(a.lemmas[word], b.lemmas[other], a.upos[word])


def inclusion(says_more: bool, says_less: bool) -> str:
    """The relation of Marsi and Krahmer (2010) between two phrases that agree but are not equal."""
    return ("restates", "specifies", "generalizes", "intersects")[says_more + 2 * says_less]
