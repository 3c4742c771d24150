import itertools
import random

import networkx as nx
import numpy as np
import pytest

from tests.written import written_parse
from thicket import common_subgraph
from thicket.analysis.pipeline import thicket_from, without_arcs
from thicket.graph import ArcKind, Role
from thicket.matching import clique
from thicket.matching.records import VERTEX


def random_product(rng, size, words):
    """Vertices as the matcher makes them: pairs of edges from two random graphs, either way round."""
    own, other = ([tuple(rng.sample(range(words), 2)) for _ in range(words + 2)] for _ in range(2))
    rows = {}
    while len(rows) < size:
        i, j, turned = rng.randrange(len(own)), rng.randrange(len(other)), rng.choice([1, -1])
        rows[i, j, turned] = (i, j, *own[i], *other[j][::turned])
    return np.array(list(rows.values()), np.int32), np.array([float(rng.randint(1, 9)) for _ in rows])


def heaviest_clique(vertices, weights):
    rows = zip(vertices.tolist(), weights, strict=True)
    return clique.heaviest_clique(np.array([(*vertex, weight) for vertex, weight in rows], VERTEX))


def adjacent(a, b):
    pairs = {(a[2], a[4]), (a[3], a[5]), (b[2], b[4]), (b[3], b[5])}
    one_to_one = len({x for x, _ in pairs}) == len({y for _, y in pairs}) == len(pairs)
    return a[0] != b[0] and a[1] != b[1] and one_to_one


def exact_weight(vertices, weights):
    graph = nx.Graph()
    graph.add_nodes_from((i, {"weight": int(weight)}) for i, weight in enumerate(weights))
    rows = vertices.tolist()
    graph.add_edges_from((i, j) for i, j in itertools.combinations(graph, 2) if adjacent(rows[i], rows[j]))
    return nx.max_weight_clique(graph)[1]


@pytest.mark.parametrize("seed", range(150))
def test_a_small_product_is_solved_exactly(seed):
    rng = random.Random(seed)
    vertices, weights = random_product(rng, rng.randint(1, 12), rng.randint(3, 12))
    chosen, exact = heaviest_clique(vertices, weights)
    assert exact
    assert all(adjacent(a, b) for a, b in itertools.combinations(vertices[chosen].tolist(), 2))
    assert weights[chosen].sum() == exact_weight(vertices, weights)


def test_a_large_product_gives_a_valid_clique_and_says_whether_it_is_the_best():
    claims = set()
    for seed in range(12):
        rng = random.Random(seed)
        vertices, weights = random_product(rng, 20 + 12 * seed, 22)
        chosen, exact = heaviest_clique(vertices, weights)
        best = exact_weight(vertices, weights)
        assert all(adjacent(a, b) for a, b in itertools.combinations(vertices[chosen].tolist(), 2))
        assert weights[chosen].sum() == best if exact else 0.6 * best <= weights[chosen].sum() <= best
        claims.add(exact)
    assert claims == {True, False}


def random_thicket(rng):
    sentences = []
    for _ in range(rng.randint(1, 3)):
        words = [f"{rng.choice(['buy', 'purchase', 'paint'])}/VB/0/root"]
        for i in range(1, rng.randint(2, 6)):
            noun, relation = (
                rng.choice(["car", "automobile", "door", "tree"]),
                rng.choice(["nsubj", "obj", "nmod"]),
            )
            words.append(f"{noun}/NN/{rng.randint(1, i)}/{relation}")
        sentences.append(" ".join(words))
    return thicket_from(written_parse(*sentences))


@pytest.mark.parametrize("seed", range(60))
def test_the_result_is_a_common_subgraph_of_both_thickets(seed):
    rng = random.Random(seed)
    question, passage = random_thicket(rng), random_thicket(rng)
    subgraph = common_subgraph(question, passage)
    mapping = {own: other for own, other, _ in subgraph.words}
    assert len(set(mapping.values())) == len(mapping) == len(subgraph.words)
    assert (
        len({own for own, _, _ in subgraph.edges})
        == len({other for _, other, _ in subgraph.edges})
        == len(subgraph.edges)
    )
    for own, other, _ in subgraph.edges:
        assert own in question.edges and other in passage.edges
        assert {mapping[own.head], mapping[own.dependent]} == {other.head, other.dependent}
    assert subgraph.weight == pytest.approx(sum(weight for _, _, weight in subgraph.edges))


def weight(question, *passage):
    return common_subgraph(
        thicket_from(written_parse(question)), thicket_from(written_parse(*passage))
    ).weight


ACTIVE = "Dogs=dog/NNS/2/nsubj chase/VBP/0/root cats=cat/NNS/2/obj"


def test_a_passive_matches_as_well_as_the_same_sentence_and_swapped_roles_do_not():
    passive = (
        "Cats=cat/NNS/3/nsubj:pass are=be/VBP/3/aux:pass chased=chase/VBN/0/root "
        "by/IN/5/case dogs=dog/NNS/3/obl:agent"
    )
    swapped = "Cats=cat/NNS/2/nsubj chase/VBP/0/root dogs=dog/NNS/2/obj"
    assert weight(ACTIVE, passive) == weight(ACTIVE, ACTIVE) > 2 * weight(ACTIVE, swapped)


def test_opposite_polarity_counts_against_a_match():
    negated = "Dogs=dog/NNS/3/nsubj never/RB/3/advmod chase/VBP/0/root cats=cat/NNS/3/obj"
    assert weight(ACTIVE, negated) < weight(ACTIVE, ACTIVE)


def test_words_match_by_meaning_but_never_by_tag_alone():
    question = "buy/VB/0/root cars=car/NNS/1/obj"
    assert weight(question, "purchase/VB/0/root automobiles=automobile/NNS/1/obj") > 0
    assert weight(question, "peel/VB/0/root onions=onion/NNS/1/obj") == 0


def test_different_numbers_do_not_match():
    assert weight("3/CD/2/nummod doors=door/NNS/0/root", "4/CD/2/nummod doors=door/NNS/0/root") == 0


def test_a_question_edge_matches_a_path_through_a_pronoun():
    question = thicket_from(written_parse("The/DT/2/det kettle/NN/3/nsubj leaks=leak/VBZ/0/root"))
    passage = written_parse(
        "I/PRP/2/nsubj own/VBP/0/root a/DT/4/det kettle/NN/2/obj ././2/punct",
        "It/PRP/2/nsubj leaks=leak/VBZ/0/root ././2/punct",
    )
    ((_, edge, _),) = common_subgraph(question, thicket_from(passage)).edges
    assert (edge.role, edge.via, passage.forms[edge.dependent_mention]) == (
        Role.SUBJECT,
        ArcKind.COREFERENCE,
        "It",
    )
    assert not common_subgraph(question, without_arcs(thicket_from(passage))).edges


def test_a_repeated_sentence_is_bounded_and_reported_as_inexact():
    thicket = without_arcs(thicket_from(written_parse(*["chase/VB/0/root quickly/RB/1/advmod"] * 2000)))
    subgraph = common_subgraph(thicket, thicket)
    assert subgraph.edges and not subgraph.exact
