"""The share of a question that a passage covers, for the methods that count matched words and edges."""

from collections.abc import Iterator

from ..explain.generalization.scopes import idf_query
from ..explain.generalization.weighing import EDGE_SHARE
from ..graph import Thicket

_LENGTH_PENALTY = 0.15  # Chosen on dev questions; a long passage holds more of any question by chance.


def full_credits(text: Thicket) -> Iterator[tuple[object, float]]:
    """What a perfect match would earn for each word and each edge."""
    query = idf_query(text)
    keys = query.keys.tolist()
    yield from zip(query.keys[text.content].tolist(), query.topic[text.content].tolist(), strict=True)
    for edge, weight in zip(text.edges, query.link_weights.tolist(), strict=True):
        yield (keys[edge.head], edge.role, keys[edge.dependent]), EDGE_SHARE * weight


def coverage(earned: float, possible: float, question: Thicket, passage: Thicket) -> float:
    """From 0 to 1, and less if the passage is the longer text."""
    if not earned:
        return 0.0
    return min(1.0, earned / possible) * min(1.0, len(question) / len(passage)) ** _LENGTH_PENALTY
