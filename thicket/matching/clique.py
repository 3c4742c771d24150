"""The heaviest clique of an edge product, which is the weighted maximal common subgraph.

Two vertices are adjacent when they use different edges on both sides and keep the word mapping one-to-one.
Few pairs are not, so the product falls into small groups of rivals, and each is solved by branch and bound.
The bound on the work counts steps, never time, so the answer is the same on every machine.
"""

import numpy as np

from ..compiled import compiled

STEPS = 20_000  # For each group of rivals. Enough for every group of up to 12 vertices.
_CLAIMS = 6  # A vertex claims its two edges and its four nodes.
_KINDS = 4  # Of slot: an edge or a node, of the question or of the passage.


@compiled
def _claims(vertices: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """Each vertex claims slots for a value. Those that want different values in one slot are rivals."""
    slots, values = np.empty((len(vertices), _CLAIMS), np.int64), np.empty((len(vertices), _CLAIMS), np.int64)
    last = 0
    for i, vertex in enumerate(vertices):
        slots[i, 0], values[i, 0] = _KINDS * vertex["question_edge"], i
        slots[i, 1], values[i, 1] = _KINDS * vertex["passage_edge"] + 1, i
        heads = 2, vertex["question_head"], vertex["passage_head"]
        for at, own, other in (heads, (4, vertex["question_dependent"], vertex["passage_dependent"])):
            slots[i, at], values[i, at] = _KINDS * own + 2, other
            slots[i, at + 1], values[i, at + 1] = _KINDS * other + 3, own
        for at in range(_CLAIMS):
            last = max(last, slots[i, at])
    return slots, values, last + 1


@compiled
def _root_of(parents: np.ndarray, node: int) -> int:
    """The representative of a node in a union-find forest."""
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@compiled
def _rival_groups(slots: np.ndarray, values: np.ndarray, slot_count: int) -> np.ndarray:
    claimant, wanted, contested = (
        np.full(slot_count, -1),
        np.zeros(slot_count, np.int64),
        np.zeros(slot_count, np.int64),
    )
    for i in range(len(slots)):
        for at in range(_CLAIMS):
            slot = slots[i, at]
            contested[slot] |= claimant[slot] >= 0 and wanted[slot] != values[i, at]
            claimant[slot], wanted[slot] = i, values[i, at]
    groups = np.arange(len(slots))
    for i in range(len(slots)):
        for at in range(_CLAIMS):
            if contested[slots[i, at]]:
                groups[_root_of(groups, i)] = _root_of(groups, claimant[slots[i, at]])
    for i in range(len(slots)):
        groups[i] = _root_of(groups, i)
    return groups


@compiled
def _search(
    members: np.ndarray,
    weights: np.ndarray,
    slots: np.ndarray,
    values: np.ndarray,
    holders: np.ndarray,
    held: np.ndarray,
    chosen: np.ndarray,
) -> bool:
    """Depth first, over members sorted by question edge and then by weight: the first descent is greedy."""
    size = len(members)
    next_edge, reach = np.full(size + 1, size), np.zeros(size + 1)
    for i in range(size - 1, -1, -1):
        same_edge = i + 1 < size and slots[members[i], 0] == slots[members[i + 1], 0]
        next_edge[i] = next_edge[i + 1] if same_edge else i + 1
        reach[i] = weights[members[i]] + reach[next_edge[i]]
    path, sums = np.empty(size, np.int64), np.zeros(size + 1)
    best, depth, i, steps = 0.0, 0, 0, 0
    while True:
        steps += 1
        if i < size and sums[depth] + reach[i] > best + 1e-12 and steps < STEPS + size:
            vertex, free = members[i], True
            for at in range(_CLAIMS):
                free &= holders[slots[vertex, at]] == 0 or held[slots[vertex, at]] == values[vertex, at]
            if not free:
                i += 1
                continue
            for at in range(_CLAIMS):
                holders[slots[vertex, at]] += 1
                held[slots[vertex, at]] = values[vertex, at]
            path[depth], sums[depth + 1] = i, sums[depth] + weights[vertex]
            depth, i = depth + 1, next_edge[i]
            continue
        if sums[depth] > best:
            best = sums[depth]
            for vertex in members:
                chosen[vertex] = False
            for level in range(depth):
                chosen[members[path[level]]] = True
        if depth == 0:
            return steps < STEPS + size
        depth -= 1
        for at in range(_CLAIMS):
            holders[slots[members[path[depth]], at]] -= 1
        i = path[depth] + 1


@compiled
def heaviest_clique(vertices: np.ndarray) -> tuple[np.ndarray, bool]:
    """Which `VERTEX` records are in the heaviest clique, and whether it is proven to be the heaviest.

    A clique of the edge product is a common edge subgraph of the two graphs (Levi 1973, Calcolo 9; Koch
    2001, Theoretical Computer Science 250). Finding the heaviest is NP-hard, hence the bound of `STEPS`.

    Here the first vertex maps node 1 to node 5, and the two others both map it to node 7:

    >>> from thicket.matching.records import VERTEX
    >>> rows = [(0, 0, 0, 1, 4, 5, 3.0), (0, 1, 0, 1, 6, 7, 2.0), (1, 2, 1, 2, 7, 8, 2.0)]
    >>> heaviest_clique(np.array(rows, VERTEX))
    (array([False,  True,  True]), True)
    """
    size, weights = len(vertices), np.empty(len(vertices))
    for i in range(size):
        weights[i] = vertices[i]["weight"]
    slots, values, slot_count = _claims(vertices)
    groups = _rival_groups(slots, values, slot_count)
    by_weight = np.argsort(-weights, kind="mergesort")
    edge_rank, keys = np.full(slot_count, -1), np.empty(size)
    for rank, vertex in enumerate(by_weight):
        if edge_rank[slots[vertex, 0]] < 0:
            edge_rank[slots[vertex, 0]] = rank
        keys[vertex] = (groups[vertex] * size + edge_rank[slots[vertex, 0]]) * size + rank
    order = np.argsort(keys, kind="mergesort")
    holders, held = np.zeros(slot_count, np.int64), np.zeros(slot_count, np.int64)
    chosen, exact, start = np.zeros(size, np.bool_), True, 0
    for end in range(1, size + 1):
        if end == size or groups[order[end]] != groups[order[start]]:
            exact &= _search(order[start:end], weights, slots, values, holders, held, chosen)
            start = end
    return chosen, exact
