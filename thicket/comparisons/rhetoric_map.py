"""The rhetoric map: where in an answer's discourse tree the question falls (Galitsky et al. 2015)."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..graph import Thicket
from ..matching.clique import root_of
from ..meaning.idf import default_rarity, stem_keys

_NEARLY_ALL = 0.8  # Of the matched weight. One stray common word does not unconnect an answer.


class Placement(StrEnum):
    CONNECTED = "connected"  # On units that nucleus-satellite or multinuclear relations join.
    SATELLITES = "satellites only"
    UNCONNECTED = "unconnected"
    ABSENT = "absent"


@dataclass(frozen=True)
class RhetoricMap:
    placement: Placement
    chain: tuple[int, ...]  # The units of the connected part that holds most of the question.
    connected: float  # The share of the question's weight in that part.
    nuclear: float  # The share in units that are no satellites.


def rhetoric_map(question: Thicket, passage: Thicket) -> RhetoricMap:
    asked = question.tables.terms["key"][question.tables.terms["pieces"] > 0]
    weights = dict(zip(asked.tolist(), default_rarity().of_keys(asked).tolist(), strict=True))
    keys, units = stem_keys(passage), passage.units
    hits = [weights.keys() & keys[unit.start : unit.end] for unit in units]
    parents = np.arange(len(units))
    for number, unit in enumerate(units):
        if hits[number] and unit.parent >= 0 and hits[unit.parent]:
            parents[root_of(parents, number)] = root_of(parents, unit.parent)
    parts = defaultdict(list)
    for number, hit in enumerate(hits):
        if hit:
            parts[root_of(parents, number)].append(number)
    if not parts:
        return RhetoricMap(Placement.ABSENT, (), 0.0, 0.0)
    total = sum(weights.values()) or 1.0

    def share(numbers: list[int]) -> float:
        return sum(weights[key] for key in sorted(set().union(*(hits[number] for number in numbers)))) / total

    chain = max(parts.values(), key=share)
    nuclei = [number for number, unit in enumerate(units) if hits[number] and not unit.satellite]
    if not nuclei:
        placement = Placement.SATELLITES
    elif share(chain) < _NEARLY_ALL * share(list(range(len(units)))):
        placement = Placement.UNCONNECTED
    else:
        placement = Placement.CONNECTED
    return RhetoricMap(placement, tuple(chain), share(chain), share(nuclei))
