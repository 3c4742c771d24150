from itertools import combinations

import pytest

from tests.discourse.sentences.test_nesting import cross
from tests.written import written_parse
from thicket.syntax.boundaries import Scored
from thicket.syntax.clause_rules import Tree, tree_clauses
from thicket.syntax.clauses import find_clauses, repaired_clauses

NESTED = written_parse(
    "Ada/NNP/2/nsubj says/VBZ/0/root the/DT/4/det pump/NN/7/nsubj she/PRP/6/nsubj bought/VBD/4/acl:relcl "
    "leaks/VBZ/2/ccomp ././2/punct"
)


def quoted(parse, clauses):
    return [(parse.quote(clause.start, clause.end), clause.kind) for clause in clauses]


def test_the_tree_gives_nested_clauses_with_their_kinds():
    assert quoted(NESTED, tree_clauses(Tree(NESTED))) == [
        ("Ada says the pump she bought leaks", "main"),
        ("the pump she bought leaks", "complement"),
        ("she bought", "relative"),
    ]


def test_coordinate_clauses_need_their_own_subjects():
    parse = written_parse(
        "It/PRP/2/nsubj hums/VBZ/0/root and/CC/5/cc it/PRP/5/nsubj leaks/VBZ/2/conj",
        "It/PRP/2/nsubj hums/VBZ/0/root and/CC/4/cc starts/VBZ/2/conj to/TO/6/mark leak/VB/4/xcomp",
    )
    assert quoted(parse, tree_clauses(Tree(parse)))[1:] == [
        ("It hums", "coordinate"),
        ("it leaks", "coordinate"),
        ("It hums and starts to leak", "main"),
    ]


def test_rules_repair_what_was_learned():
    candidates = [
        Scored(2, 8, "complement", 0.9),  # Takes in the full stop.
        Scored(1, 6, "adverbial", 0.6),  # Crosses a likelier one.
        Scored(2, 4, "subject", 0.9),  # Has no predicate.
        Scored(4, 6, "relative", 0.1),
    ]
    assert quoted(NESTED, repaired_clauses(Tree(NESTED), candidates)) == [
        ("Ada says the pump she bought leaks", "main"),
        ("the pump she bought leaks", "complement"),
    ]


@pytest.mark.parametrize(
    ("text", "inner"),
    [
        ("The woman who fixed our roof is my neighbour.", [("who fixed our roof", "relative")]),
        ("If the light turns red, call the office.", [("If the light turns red", "adverbial")]),
        (
            "We cooked and they washed the dishes.",
            [("We cooked", "coordinate"), ("they washed the dishes", "coordinate")],
        ),
        (
            "I think that the pipe burst because it froze.",
            [("that the pipe burst because it froze", "complement"), ("because it froze", "adverbial")],
        ),
        ("The rent is due on Monday.", []),
    ],
)
def test_clauses_from_raw_text(parse, text, inner):
    parsed = parse(text)
    assert quoted(parsed, find_clauses(parsed)) == [(text[:-1], "main"), *inner]


def test_clauses_nest_inside_one_sentence_and_hold_their_heads(odd_parses):
    for parse in odd_parses:
        clauses = find_clauses(parse)
        assert not any(cross(*pair) for pair in combinations(clauses, 2))
        for start, end, head, _ in clauses:
            assert start <= head < end
            assert parse.sentence_of[start] == parse.sentence_of[end - 1]
