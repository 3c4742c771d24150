import itertools

import networkx as nx
import numpy as np
import pytest

from thicket.syntax.spanning_tree import best_heads


@pytest.mark.parametrize("seed", range(80))
def test_the_tree_decoder_finds_the_best_tree_with_one_root(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(2, 10)
    scores = rng.normal(size=(size, size)).astype(np.float32)
    heads = best_heads(scores)
    tree = nx.DiGraph((heads[word], word) for word in range(1, size))
    assert nx.is_arborescence(tree) and tree.out_degree(0) == 1
    totals = []
    for root in range(1, size):
        graph = nx.DiGraph()
        graph.add_weighted_edges_from(
            (head, word, float(scores[word, head]) + 100)
            for word, head in itertools.permutations(range(size), 2)
            if word and (head == 0) == (word == root)
        )
        totals.append(nx.maximum_spanning_arborescence(graph).size("weight") - 100 * (size - 1))
    assert scores[np.arange(1, size), heads[1:]].sum() == pytest.approx(max(totals), abs=1e-4)
