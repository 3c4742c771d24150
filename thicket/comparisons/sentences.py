"""`--method sentences`: pairwise matching of parse trees, the rival that follows no arc (Galitsky 2017)."""

from typing import NamedTuple

import numpy as np

from ..explain.generalization.scopes import comparable, overlaps, sentence_scopes
from ..explain.generalization.subgraph import subgraphs
from ..explain.generalization.weighing import best_credits, pieces_of
from ..graph import Thicket
from .coverage import coverage, full_credits


class SentencePair(NamedTuple):
    first: int
    second: int
    weight: float


def match_sentences(first: Thicket, second: Thicket) -> list[SentencePair]:
    """Each sentence of the first text with the sentence of the second that shares most with it, if any."""
    first, second = comparable(first, second)
    others, pairs = sentence_scopes(second), []
    for number, own in enumerate(sentence_scopes(first)):
        if (weights := np.add(*overlaps(own, others))).any():
            (found,) = subgraphs(own, others[best := int(weights.argmax())])
            credits = best_credits(
                credit for piece in pieces_of(first, found) for credit in piece.credits.items()
            )
            pairs += [SentencePair(number, best, sum(credits.values()))] if credits else []
    return pairs


def similarity(question: Thicket, passage: Thicket) -> float:
    """The share of the question that is met when each sentence may use one passage sentence. From 0 to 1."""
    earned = sum(pair.weight for pair in match_sentences(question, passage))
    sentences = sentence_scopes(comparable(question, passage)[0])
    possible = sum(sum(best_credits(full_credits(own.thicket)).values()) for own in sentences)
    return coverage(earned, possible, question, passage)
