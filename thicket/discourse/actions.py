"""Communicative actions, and the arcs from a reply to its request."""

from itertools import pairwise
from typing import NamedTuple

from ..graph import Arc, ArcKind, Parse
from .question_forms import asks_in

_VECTORS = {"ask": (0, 1, -1, -1, -1), "explain": (0, -1, 1, 1, -1), "agree": (1, -1, -1, 1, -1)}


class Action(NamedTuple):
    word: int
    verb: str
    vector: tuple[int, ...]


def communicative_actions(parse: Parse) -> list[Action]:
    return [Action(w, lemma, _VECTORS[lemma]) for w, lemma in enumerate(parse.lemmas) if lemma in _VECTORS]


def action_arcs(parse: Parse) -> list[Arc]:
    roots = [(word, bool(asks_in(parse, s))) for s in parse.sentences for word in s if parse.heads[word] < 0]
    return [Arc(ArcKind.ACTION, b, a) for (a, asks), (b, also) in pairwise(roots) if asks and not also]
