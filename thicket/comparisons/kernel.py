"""`--method kernel`: a tree kernel over dependency trees extended across arcs, as a direct similarity.

Galitsky (2017) trains a classifier on this kind of kernel for each query. This variant compares the question
with the passage directly, and so needs neither labels nor the other candidates.

The kernel sums over the connected fragments of up to three words that two texts share. The fragments are
listed, not counted by recursion over node pairs, so the cost is linear in the length of the texts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from math import sqrt

from ..explain.generalization.scopes import scope
from ..explain.generalization.weighing import stems_and_idf
from ..graph import Edge, Mark, Thicket

_DECAY = 0.5  # For each edge in a fragment.
_DEGREE = 64  # Coreference can hang thousands of edges on one word. Within a sentence, none has this many.
_BRANCHES = 8  # Three-word fragments use this many of a word's edges.


def _label(edge: Edge) -> object:
    """The role. A preposition counts only if it turns the meaning round, so the others meet a compound."""
    return edge.marker if edge.marker in ("from", "without", "against") else edge.role


def _below(edges: Iterable[Edge], keys: list[int]) -> dict[int, list[Edge]]:
    """The distinct edges from each head, its own dependencies before the paths across arcs."""
    distinct: dict[int, dict[tuple, Edge]] = defaultdict(dict)
    for edge in sorted(edges, key=lambda edge: edge.via is not None):
        if len(distinct[edge.head]) < _DEGREE:
            distinct[edge.head].setdefault((edge.role, edge.marker, keys[edge.dependent]), edge)
    return {head: list(own.values()) for head, own in distinct.items()}


def _fragments(text: Thicket) -> Iterator[tuple[tuple, float]]:
    keys, weights = stems_and_idf(text)
    below, negated = _below(text.edges, keys), (text.tables.words["marks"] & int(Mark.NEGATED)).tolist()
    for word in text.content.nonzero()[0].tolist():
        yield (keys[word],), weights[word]
    for head, edges in below.items():
        root, weight = (keys[head], negated[head]), weights[head]
        branches = [
            (edge.dependent, (_label(edge), keys[edge.dependent], negated[edge.dependent])) for edge in edges
        ]
        for word, branch in branches:
            yield (root, branch), _DECAY * (weight + weights[word]) / 2
            for edge in below.get(word, ())[:_BRANCHES]:
                if (leaf := edge.dependent) != head:
                    mean = (weight + weights[word] + weights[leaf]) / 3
                    yield (root, branch, _label(edge), keys[leaf]), _DECAY**2 * mean
        for (word, branch), (other, sibling) in combinations(branches[:_BRANCHES], 2):
            mean = (weight + weights[word] + weights[other]) / 3
            yield (root, frozenset((branch, sibling))), _DECAY**2 * mean


@lru_cache(maxsize=8)
def _features(thicket: Thicket, across_arcs: bool) -> dict[tuple, float]:
    text = thicket if across_arcs or not len(thicket) else scope(thicket, range(len(thicket))).thicket
    fragments = list(_fragments(text))
    weights = dict(fragments)
    # A fragment's tenth occurrence says less than its first.
    return {key: weights[key] * sqrt(count) for key, count in Counter(key for key, _ in fragments).items()}


def tree_kernel(first: Thicket, second: Thicket, *, across_arcs: bool = True) -> float:
    """The inner product of two texts' fragments, weighted by IDF. Symmetric and positive semidefinite."""
    a, b = sorted((_features(first, across_arcs), _features(second, across_arcs)), key=len)
    return sum(value * b[key] for key, value in a.items() if key in b)


def similarity(question: Thicket, passage: Thicket) -> float:
    """The normalised kernel, from 0 to 1."""
    norm = sqrt(tree_kernel(question, question) * tree_kernel(passage, passage))
    return min(1.0, tree_kernel(question, passage) / norm) if norm else 0.0
