"""`--method phrases`: the weight of the common phrases of a question and a passage."""

from collections import Counter
from functools import lru_cache

from ..explain.generalization.content import Content, share
from ..explain.generalization.levels import whole_match
from ..explain.generalization.pieces import best_credits
from ..graph import Thicket

_REPETITION = 0.75  # What a long question is about, it says more than once.


@lru_cache(maxsize=4)
def _emphasis(question: Content) -> tuple[dict[object, float], float]:
    """How much each word or edge gains by being repeated in the question, and the weight of them all."""
    worth = [(key, weight) for _, key, weight in question.worth()]
    emphasis = {key: count**_REPETITION for key, count in Counter(key for key, _ in worth).items()}
    return emphasis, sum(weight * emphasis[key] for key, weight in best_credits(worth).items())


def similarity(question: Thicket, passage: Thicket) -> float:
    """The share of the question's words and edges, by rarity, that its common phrases hold. From 0 to 1."""
    match = whole_match(question, passage)
    earned = best_credits(credit for piece in match.pieces() for credit in piece.credits.items())
    emphasis, asked = _emphasis(match.a)
    return share(sum(credit * emphasis[key] for key, credit in earned.items()), asked, question, passage)
