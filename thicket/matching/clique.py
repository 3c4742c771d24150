"""The heaviest clique of an edge product, which is the weighted maximal common subgraph.

Two vertices are adjacent when they use different edges on both sides and keep the word mapping one-to-one.
Few pairs are not, so the product falls into small groups of rivals, and each is solved by branch and bound.
The bound on the work counts steps, never time, so the answer is the same on every machine.
"""

import numpy as np

from ..compiled import compiled
from .product import (
    PASSAGE_DEPENDENT,
    PASSAGE_EDGE,
    PASSAGE_HEAD,
    QUESTION_DEPENDENT,
    QUESTION_EDGE,
    QUESTION_HEAD,
)

STEPS = 20_000  # For each group of rivals. Enough for every group of up to 12 vertices.


@compiled
def _claims(vertices: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """Each vertex claims six slots for a value. Those that want different values in a slot are rivals."""
    slots, values = np.empty(vertices.shape, np.int64), np.empty(vertices.shape, np.int64)
    last = 0
    for i, vertex in enumerate(vertices):
        slots[i, 0], values[i, 0] = 4 * vertex[QUESTION_EDGE], i
        slots[i, 1], values[i, 1] = 4 * vertex[PASSAGE_EDGE] + 1, i
        for at, own, other in ((2, QUESTION_HEAD, PASSAGE_HEAD), (4, QUESTION_DEPENDENT, PASSAGE_DEPENDENT)):
            slots[i, at], values[i, at] = 4 * vertex[own] + 2, vertex[other]
            slots[i, at + 1], values[i, at + 1] = 4 * vertex[other] + 3, vertex[own]
        for at in range(6):
            last = max(last, slots[i, at])
    return slots, values, last + 1


@compiled
def root_of(parents: np.ndarray, node: int) -> int:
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
        for at in range(6):
            slot = slots[i, at]
            contested[slot] |= claimant[slot] >= 0 and wanted[slot] != values[i, at]
            claimant[slot], wanted[slot] = i, values[i, at]
    groups = np.arange(len(slots))
    for i in range(len(slots)):
        for at in range(6):
            if contested[slots[i, at]]:
                groups[root_of(groups, i)] = root_of(groups, claimant[slots[i, at]])
    for i in range(len(slots)):
        groups[i] = root_of(groups, i)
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
            for at in range(6):
                free &= holders[slots[vertex, at]] == 0 or held[slots[vertex, at]] == values[vertex, at]
            if not free:
                i += 1
                continue
            for at in range(6):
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
        for at in range(6):
            holders[slots[members[path[depth]], at]] -= 1
        i = path[depth] + 1


@compiled
def heaviest_clique(vertices: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, bool]:
    """Which vertices are in the clique, and whether it is proven to be the heaviest."""
    size = len(vertices)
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
