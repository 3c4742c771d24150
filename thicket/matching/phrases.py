"""`--method phrases`: the weight of the common phrases of a question and a passage."""

from ..graph import Thicket
from .generalization.content import share
from .generalization.levels import whole_match
from .generalization.pieces import best_credits


def similarity(question: Thicket, passage: Thicket) -> float:
    """The share of the question's words and edges, by rarity, that its common phrases hold. From 0 to 1."""
    match = whole_match(question, passage)
    earned = best_credits(credit for piece in match.pieces() for credit in piece.credits.items())
    asked = best_credits((key, weight) for _, key, weight in match.a.worth())
    return share(sum(earned.values()), sum(asked.values()), question, passage)
