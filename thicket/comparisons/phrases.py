"""`--method phrases`: the weight of the common phrases of a question and a passage."""

from collections import Counter
from functools import lru_cache

from ..explain.generalization.levels import paragraph_subgraphs
from ..explain.generalization.weighing import Credits, best_credits, pieces_of
from ..graph import Thicket
from .coverage import coverage, full_credits

_REPETITION = 0.75  # What a long question is about, it says more than once.


@lru_cache(maxsize=4)
def _emphasis(question: Thicket) -> tuple[Credits, float]:
    """How much each word or edge gains by being repeated in the question, and the weight of them all."""
    worth = list(full_credits(question))
    emphasis = {key: count**_REPETITION for key, count in Counter(key for key, _ in worth).items()}
    return emphasis, sum(weight * emphasis[key] for key, weight in best_credits(worth).items())


def similarity(question: Thicket, passage: Thicket) -> float:
    """The share of the question's words and edges, by IDF, that its common phrases hold. From 0 to 1."""
    pieces = [
        piece for found in paragraph_subgraphs(question, passage) for piece in pieces_of(question, found)
    ]
    if not pieces:
        return 0.0
    earned = best_credits(credit for piece in pieces for credit in piece.credits.items())
    emphasis, possible = _emphasis(question)
    return coverage(
        sum(credit * emphasis[key] for key, credit in earned.items()), possible, question, passage
    )
