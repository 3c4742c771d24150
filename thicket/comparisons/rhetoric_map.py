"""The rhetoric map: where in an answer's discourse tree the question falls (Galitsky et al. 2015)."""

from dataclasses import dataclass
from enum import StrEnum

import networkx as nx

from ..explain.generalization.scopes import Scope, comparable, scope
from ..explain.generalization.subgraph import subgraphs
from ..explain.generalization.weighing import stems_and_idf
from ..graph import Thicket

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
    """A unit holds the question's words that match in it, each stem once and by its IDF."""
    question, passage = comparable(question, passage)
    (keys, idf), units = stems_and_idf(question), passage.units
    weights = {keys[word]: idf[word] for word in question.content.nonzero()[0]}
    found = (subgraphs(Scope(question), scope(passage, range(unit.start, unit.end))) for unit in units)
    hits = [{keys[word] for subgraph in own for word, _, _ in subgraph.words} for own in found]
    tree = nx.Graph([(number, unit.parent) for number, unit in enumerate(units)])
    held = tree.subgraph(number for number, hit in enumerate(hits) if hit)
    parts = sorted(map(sorted, nx.connected_components(held)))
    if not parts:
        return RhetoricMap(Placement.ABSENT, (), 0.0, 0.0)
    total = sum(weights.values()) or 1.0

    def share(numbers: list[int]) -> float:
        return sum(weights[key] for key in sorted(set().union(*(hits[number] for number in numbers)))) / total

    chain = max(parts, key=share)
    nuclei = [number for number, unit in enumerate(units) if hits[number] and not unit.satellite]
    if not nuclei:
        placement = Placement.SATELLITES
    elif share(chain) < _NEARLY_ALL * share(list(range(len(units)))):
        placement = Placement.UNCONNECTED
    else:
        placement = Placement.CONNECTED
    return RhetoricMap(placement, tuple(chain), share(chain), share(nuclei))
