"""The best dependency tree for a matrix of arc scores (Chu and Liu 1965; Edmonds 1967), compiled."""

import numpy as np

from ..compiled import compiled

_FORBIDDEN = -1e18
# Charged on every arc from the root, so that the best tree has only one (Stanojević and Cohen 2021).
_ROOT_PENALTY = 1e6


@compiled
def best_heads(scores: np.ndarray) -> np.ndarray:
    """`scores[word, head]` with the root as word 0. Returns each word's head; entry 0 is 0. O(n²) memory."""
    size = len(scores)
    # Nodes from `size` on are contracted cycles. An arc into one is known by the word that it enters.
    weight = np.empty((2 * size, size))
    entered = np.empty((2 * size, size), np.int64)
    for word in range(size):
        for head in range(size):
            weight[word, head] = max(scores[word, head], _FORBIDDEN) - (_ROOT_PENALTY if head == 0 else 0.0)
            entered[word, head] = word
    top = np.arange(size)
    cycle_of = np.full(2 * size, -1)
    source = np.zeros(2 * size, np.int64)
    nodes, node = size, 1
    while node < nodes:
        for head in range(size):
            if top[head] != node and weight[node, head] > weight[node, source[node]]:
                source[node] = head
        ancestor = top[source[node]]
        while 0 < ancestor < node:
            ancestor = top[source[ancestor]]
        if ancestor == node:
            for head in range(size):
                weight[nodes, head] = -np.inf
            while cycle_of[ancestor] < 0:
                cycle_of[ancestor] = nodes
                for head in range(size):
                    gain = weight[ancestor, head] - weight[ancestor, source[ancestor]]
                    if gain > weight[nodes, head]:
                        weight[nodes, head], entered[nodes, head] = gain, entered[ancestor, head]
                ancestor = top[source[ancestor]]
            for word in range(size):
                if cycle_of[top[word]] == nodes:
                    top[word] = nodes
            nodes += 1
        node += 1
    heads = np.zeros(size, np.int64)
    settled = np.zeros(2 * size, np.int64)
    for node in range(nodes - 1, 0, -1):
        if not settled[node]:
            member = entered[node, source[node]]
            heads[member] = source[node]
            while member != node:  # The arc from outside replaces the choice of each cycle that it enters.
                settled[member] = 1
                member = cycle_of[member]
    return heads
