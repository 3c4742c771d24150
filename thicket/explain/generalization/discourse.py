"""Generalization of rhetorical relations and of communicative actions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...discourse.actions.verbs import Action, communicative_actions
from ...graph import Parse, Thicket, Unit
from .common import CommonPhrase
from .levels import surviving_phrases
from .scopes import comparable, overlaps, scope
from .subgraph import subgraphs

Pair = tuple[int, int]
Groups = Mapping[int, Sequence[int]]
_NO_RELATION = ("root", "same-unit")


class CommonRelation(NamedTuple):
    """One rhetorical relation in both texts. `first` and `second` number the units that it attaches.

    In a multinuclear relation, `satellite` is about the further nucleus.
    """

    relation: str
    first: int
    second: int
    nucleus: list[CommonPhrase]
    satellite: list[CommonPhrase]


class CommonAction(NamedTuple):
    """Two communicative actions about the same thing. `verb` is None if theirs differ."""

    verb: str | None
    vector: tuple[int, ...]
    first: int
    second: int
    subject: list[CommonPhrase]


class _Groups:
    """Every numbered group of the first text's words against every group of the second's."""

    def __init__(self, first: Thicket, ours: Groups, second: Thicket, theirs: Groups) -> None:
        self._texts = first, second = comparable(first, second)
        self._ours = {number: scope(first, words) for number, words in ours.items()}
        self._theirs = {number: scope(second, words) for number, words in theirs.items()}
        self.weights: dict[Pair, float] = {}  # Of those that share something.
        for number, own in self._ours.items():
            weights = np.add(*overlaps(own, list(self._theirs.values()))).tolist()
            self.weights |= {(number, n): weight for n, weight in zip(theirs, weights, strict=True) if weight}

    def phrases(self, number: int, other: int) -> list[CommonPhrase]:
        if (number, other) not in self.weights:
            return []
        return surviving_phrases(*self._texts, subgraphs(self._ours[number], self._theirs[other]))


def _best_partners(weights: dict[Pair, float]) -> Iterable[Pair]:
    """For each first member its heaviest pair, heaviest first."""
    best: dict[int, int] = {}
    for first, second in sorted(weights, key=lambda pair: (-weights[pair], pair)):
        best.setdefault(first, second)
    return best.items()


def _unit_words(units: Sequence[Unit]) -> Groups:
    return {number: range(unit.start, unit.end) for number, unit in enumerate(units)}


def _first_attached(units: Sequence[Unit]) -> dict[int, dict[str, int]]:
    attached: dict[int, dict[str, int]] = defaultdict(dict)
    for number, unit in enumerate(units):
        attached[unit.parent].setdefault(unit.relation, number)
    return attached


def generalize_relations(first: Thicket, second: Thicket) -> list[CommonRelation]:
    """Each relation of the first text with its best partner of the same type, heaviest first.

    Nucleus meets nucleus and satellite meets satellite; one of the two must have something in common.
    """
    ours, theirs = first.units, second.units
    groups = _Groups(first, _unit_words(ours), second, _unit_words(theirs))
    on_ours, on_theirs = _first_attached(ours), _first_attached(theirs)
    candidates = set(groups.weights)
    for nucleus, other in groups.weights:
        shared = on_ours[nucleus].keys() & on_theirs[other].keys()
        candidates.update((on_ours[nucleus][name], on_theirs[other][name]) for name in shared)
    weights = {
        (u, v): groups.weights.get((u, v), 0.0) + groups.weights.get((ours[u].parent, theirs[v].parent), 0.0)
        for u, v in candidates
        if ours[u].relation == theirs[v].relation and ours[u].relation not in _NO_RELATION
    }
    found = (
        CommonRelation(
            ours[u].relation, u, v, groups.phrases(ours[u].parent, theirs[v].parent), groups.phrases(u, v)
        )
        for u, v in _best_partners(weights)
    )
    return [relation for relation in found if relation.nucleus or relation.satellite]


def _action_words(parse: Parse, actions: Mapping[int, Action]) -> Groups:
    """For each action verb, itself and the words below it that are below no other."""
    groups = {verb: [verb] for verb in actions}
    for words in groups.values():
        for word in words:
            words += [child for child in parse.children[word] if child not in actions]
    return groups


def _merged(vector: Sequence[int], other: Sequence[int]) -> tuple[int, ...]:
    """Equal values stay, opposite ones cancel, and zero yields to the other value."""
    return tuple(max(-1, min(1, a + b)) for a, b in zip(vector, other, strict=True))


def generalize_actions(first: Thicket, second: Thicket) -> list[CommonAction]:
    """Each communicative action of the first text with the second's that shares most, heaviest first."""
    ours, theirs = ({a.word: a for a in communicative_actions(text.parse)} for text in (first, second))
    groups = _Groups(first, _action_words(first.parse, ours), second, _action_words(second.parse, theirs))
    return [
        CommonAction(
            ours[word].verb if ours[word].verb == theirs[other].verb else None,
            _merged(ours[word].vector, theirs[other].vector),
            word,
            other,
            groups.phrases(word, other),
        )
        for word, other in _best_partners(groups.weights)
    ]
