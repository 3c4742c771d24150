"""The discourse tree, in the dependency form of Rhetorical Structure Theory (Mann and Thompson 1988).

Units attach within their sentence, what is left attaches within its paragraph, and the rest within the text.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice, pairwise

import numpy as np
from networkx.utils import UnionFind

from ...graph import Parse, Unit
from ...syntax.clause_rules import Tree
from ...syntax.linear import Features, shipped
from .features import (
    LEVELS,
    PARAGRAPH,
    SENTENCE,
    Profile,
    attachment_features,
    leaving_features,
    profiles,
    relation_features,
)
from .units import segment

ATTACHMENT, RELATION = "discourse/rhetoric_attachment", "discourse/rhetoric_relation"
NUCLEUS = "+nucleus"  # Ends the label of a multinuclear relation.
# How many of its group's members a unit looks back and ahead for a parent. This keeps the work linear.
BEHIND, AHEAD = 5, 3
_BATCH = 500  # Units whose choices are scored at once, which bounds memory.


def discourse_units(parse: Parse) -> list[Unit]:
    """Units tile the words and never cross a sentence. They form one tree, whose root has parent -1."""
    tree = Tree(parse)
    units = profiles(tree, segment(tree))
    parents = _parents(units)
    rows = (
        relation_features(tree, units, number, parent) for number, parent in enumerate(parents) if parent >= 0
    )
    labels = iter(shipped(RELATION).predict(rows))
    described = []
    for unit, parent in zip(units, parents, strict=True):
        relation, nucleus, _ = (next(labels) if parent >= 0 else "root" + NUCLEUS).partition(NUCLEUS)
        described.append(Unit(unit.words.start, unit.words.stop, unit.head, parent, relation, not nucleus))
    return described


def choices(
    units: Sequence[Profile], unattached: Sequence[int], level: str
) -> Iterator[tuple[int, dict[int, Features]]]:
    """Each unit that has a rival in its group, with the features of each parent it could take; -1 is none."""
    scopes: dict[str, Callable[[int], int]] = {
        SENTENCE: lambda number: units[number].sentence,
        PARAGRAPH: lambda number: units[number].paragraph,
    }
    for _, members in groupby(unattached, scopes.get(level, lambda _: 0)):
        group = list(members)
        for place in range(len(group)) if len(group) > 1 else ():
            others = range(max(place - BEHIND, 0), min(place + AHEAD + 1, len(group)))
            options: dict[int, Features] = {
                group[other]: attachment_features(units, group, place, other, level)
                for other in others
                if other != place
            }
            yield group[place], options | {-1: leaving_features(units, group, place, level)}


def _parents(units: Sequence[Profile]) -> list[int]:
    """The likeliest links first, passing over any that would close a cycle."""
    parents, trees = [-1] * len(units), UnionFind()
    unattached = list(range(len(units)))
    for level in LEVELS:
        settled = set()
        for _, number, parent in sorted(_link_costs(units, unattached, level)):
            if number not in settled and (parent < 0 or trees[parent] != trees[number]):
                settled.add(number)
                if parent >= 0:
                    parents[number] = parent
                    trees.union(number, parent)
        unattached = [number for number in unattached if parents[number] < 0]
    for earlier, later in pairwise(unattached):
        parents[later] = earlier
    return parents


def _link_costs(
    units: Sequence[Profile], unattached: Sequence[int], level: str
) -> Iterator[tuple[float, int, int]]:
    """Each possible link after its negative log-probability."""
    waiting = choices(units, unattached, level)
    while batch := list(islice(waiting, _BATCH)):
        scores = shipped(ATTACHMENT).scores([row for _, options in batch for row in options.values()])[:, 0]
        sizes = np.array([len(options) for _, options in batch])
        costs = np.logaddexp.reduceat(scores, sizes.cumsum() - sizes).repeat(sizes) - scores
        links = ((number, parent) for number, options in batch for parent in options)
        yield from ((cost, *link) for cost, link in zip(costs.tolist(), links, strict=True))
