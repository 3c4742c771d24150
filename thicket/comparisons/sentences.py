"""`--method sentences`: pairwise matching of parse trees, the rival that follows no arc (Galitsky 2017)."""

from collections import defaultdict
from typing import NamedTuple

from ..explain.generalization.content import share
from ..explain.generalization.levels import whole_match
from ..explain.generalization.pieces import Match, best_credits
from ..graph import Thicket


class SentencePair(NamedTuple):
    first: int
    second: int
    weight: float


def _best_pairs(match: Match) -> list[SentencePair]:
    ours, theirs = match.a.parse.sentence_of, match.b.parse.sentence_of
    earned: dict[tuple[int, int], list[tuple[object, float]]] = defaultdict(list)
    for word, other in match.pairs:
        earned[ours[word], theirs[other]].append((match.a.keys[word], match.word_credit((word, other))))
    for edge, rival, agreement in match.edge_pairs():
        credit = match.a.edge_key(edge), match.edge_credit(edge, rival, agreement)
        earned[ours[edge.head], theirs[rival.head]].append(credit)
    best: dict[int, SentencePair] = {}
    for (first, second), credits in sorted(earned.items()):
        weight = sum(best_credits(credits).values())
        if first not in best or weight > best[first].weight:
            best[first] = SentencePair(first, second, weight)
    return list(best.values())


def match_sentences(first: Thicket, second: Thicket) -> list[SentencePair]:
    """Each sentence of the first text with the sentence of the second that shares most with it, if any."""
    return _best_pairs(whole_match(first, second, across_arcs=False))


def similarity(question: Thicket, passage: Thicket) -> float:
    """The share of the question that is met when each sentence may use one passage sentence. From 0 to 1."""
    match = whole_match(question, passage, across_arcs=False)
    sentence_of = match.a.parse.sentence_of
    asked = best_credits(((sentence_of[word], key), weight) for word, key, weight in match.a.worth())
    return share(sum(pair.weight for pair in _best_pairs(match)), sum(asked.values()), question, passage)
