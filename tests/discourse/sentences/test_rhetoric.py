import networkx as nx
import pytest

from tests.written import written_parse
from thicket.discourse.rhetoric.tree import discourse_units
from thicket.graph.labels import RHETORICAL_RELATIONS


def assert_one_tree_over_all_words(parse):
    units = discourse_units(parse)
    assert [word for unit in units for word in range(unit.start, unit.end)] == list(range(len(parse)))
    graph = nx.DiGraph((unit.parent, number) for number, unit in enumerate(units))
    assert not units or (nx.is_arborescence(graph) and graph.out_degree(-1) == 1)
    for unit in units:
        assert unit.start <= unit.head < unit.end
        assert parse.sentence_of[unit.start] == parse.sentence_of[unit.end - 1]
        assert unit.relation in RHETORICAL_RELATIONS
        assert (unit.relation == "root") == (unit.parent < 0)


def test_units_tile_any_text_and_form_one_tree(odd_parses):
    for parse in odd_parses:
        assert_one_tree_over_all_words(parse)


def test_a_sentence_longer_than_the_networks_window_is_read_whole():
    assert_one_tree_over_all_words(written_parse("Hi/UH/0/root", "go/VB/0/root" + " far/RB/1/advmod" * 300))


@pytest.mark.parametrize(
    ("text", "satellite", "relation", "nucleus"),
    [
        (
            "If the light turns red, call the office.",
            "If the light turns red,",
            "contingency",
            "call the office.",
        ),
        ("The pipe burst because the water froze.", "because the water froze.", "causal", "The pipe burst"),
        ("We opened the window to dry the floor.", "to dry the floor.", "purpose", "We opened the window"),
        (
            "The agent said that the flat was free.",
            "The agent said",
            "attribution",
            "that the flat was free.",
        ),
        (
            "Although the room is small, it is bright.",
            "Although the room is small,",
            "adversative",
            "it is bright.",
        ),
    ],
)
def test_a_satellite_supports_its_nucleus(parse, text, satellite, relation, nucleus):
    parsed = parse(text)
    units = discourse_units(parsed)
    texts = [parsed.quote(unit.start, unit.end) for unit in units]
    links = [(texts[i], unit.relation, texts[unit.parent]) for i, unit in enumerate(units) if unit.satellite]
    assert links == [(satellite, relation, nucleus)]


def test_a_sequence_has_two_nuclei(parse):
    first, second = discourse_units(parse("She painted the door and then she fixed the lock."))
    assert (first.parent, second.parent, second.relation, second.satellite) == (-1, 0, "joint", False)
