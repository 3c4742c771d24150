"""Generalization of rhetorical relations and of communicative actions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...discourse.actions.verbs import Action, communicative_actions
from ...graph import Parse, Thicket, Unit
from .common import CommonPhrase
from .levels import surviving_phrases, whole_match
from .pieces import Match, Pair, best_credits
from .words import WordPairs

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


class _Parts:
    """A match divided by the parts of each text, which are given as a number for each word."""

    def __init__(self, first: Thicket, parts: Sequence[int], second: Thicket, others: Sequence[int]) -> None:
        self._match = match = whole_match(first, second, across_arcs=False)
        self._pairs: dict[Pair, WordPairs] = defaultdict(dict)
        for (word, other), similarity in match.pairs.items():
            self._pairs[parts[word], others[other]][word, other] = similarity
        self.weights = {
            part: sum(
                best_credits((match.a.keys[pair[0]], match.word_credit(pair)) for pair in pairs).values()
            )
            for part, pairs in self._pairs.items()
        }

    def phrases(self, part: int, other: int) -> list[CommonPhrase]:
        return surviving_phrases(Match(self._match.a, self._match.b, self._pairs.get((part, other), {})))


def _best_partners(weights: dict[Pair, float]) -> Iterable[Pair]:
    """For each first member its heaviest pair, heaviest first."""
    best: dict[int, int] = {}
    for first, second in sorted(weights, key=lambda pair: (-weights[pair], pair)):
        best.setdefault(first, second)
    return best.items()


def _unit_of_words(units: Sequence[Unit]) -> list[int]:
    return [number for number, unit in enumerate(units) for _ in range(unit.start, unit.end)]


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
    parts = _Parts(first, _unit_of_words(ours), second, _unit_of_words(theirs))
    on_ours, on_theirs = _first_attached(ours), _first_attached(theirs)
    candidates = set(parts.weights)
    for nucleus, other in parts.weights:
        shared = on_ours[nucleus].keys() & on_theirs[other].keys()
        candidates.update((on_ours[nucleus][name], on_theirs[other][name]) for name in shared)
    weights = {
        (u, v): parts.weights.get((u, v), 0.0) + parts.weights.get((ours[u].parent, theirs[v].parent), 0.0)
        for u, v in candidates
        if ours[u].relation == theirs[v].relation and ours[u].relation not in _NO_RELATION
    }
    found = (
        CommonRelation(
            ours[u].relation, u, v, parts.phrases(ours[u].parent, theirs[v].parent), parts.phrases(u, v)
        )
        for u, v in _best_partners(weights)
    )
    return [relation for relation in found if relation.nucleus or relation.satellite]


def _action_of_words(parse: Parse, actions: dict[int, Action]) -> list[int]:
    """For each word the nearest action verb at or above it, or -1."""
    owners = [-1] * len(parse)
    words = [word for word, head in enumerate(parse.heads) if head < 0]
    for word in words:
        if word in actions:
            owners[word] = word
        for child in parse.children[word]:
            owners[child] = owners[word]
        words += parse.children[word]
    return owners


def _merged(vector: Sequence[int], other: Sequence[int]) -> tuple[int, ...]:
    """Equal values stay, opposite ones cancel, and zero yields to the other value."""
    return tuple(max(-1, min(1, a + b)) for a, b in zip(vector, other, strict=True))


def generalize_actions(first: Thicket, second: Thicket) -> list[CommonAction]:
    """Each communicative action of the first text with the second's that shares most, heaviest first."""
    ours, theirs = ({a.word: a for a in communicative_actions(text.parse)} for text in (first, second))
    parts = _Parts(first, _action_of_words(first.parse, ours), second, _action_of_words(second.parse, theirs))
    weights = {pair: weight for pair, weight in parts.weights.items() if min(pair) >= 0}
    return [
        CommonAction(
            ours[word].verb if ours[word].verb == theirs[other].verb else None,
            _merged(ours[word].vector, theirs[other].vector),
            word,
            other,
            parts.phrases(word, other),
        )
        for word, other in _best_partners(weights)
    ]
