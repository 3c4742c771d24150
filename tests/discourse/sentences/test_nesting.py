import random
from itertools import combinations

import networkx as nx

from thicket.syntax.nesting import best_nesting


def cross(a, b):
    first, second = sorted([a[:2], b[:2]])
    return first[0] < second[0] < first[1] < second[1]


def test_the_nesting_weighs_as_much_as_the_heaviest_independent_set():
    rng = random.Random(0)
    for _ in range(300):
        weights = {
            tuple(sorted(rng.sample(range(3, 14), 2))): rng.randint(-2, 9) for _ in range(rng.randint(0, 14))
        }
        graph = nx.Graph(pair for pair in combinations(weights, 2) if not cross(*pair))
        graph.add_nodes_from((span, {"weight": max(weight, 0)}) for span, weight in weights.items())
        chosen = best_nesting(weights)
        assert not any(cross(*pair) for pair in combinations(chosen, 2))
        assert sum(weights[span] for span in chosen) == nx.max_weight_clique(graph)[1]
        assert chosen == sorted(set(chosen), key=lambda span: (span[0], -span[1]))
