import json
from itertools import permutations

import numpy as np
import pytest
from typer.testing import CliRunner

from thicket.cli import app
from thicket.comparisons.alignment import align, relation
from thicket.comparisons.alignment.network import assign
from thicket.comparisons.alignment.phrase_pairs import chunks
from thicket.errors import InputError

from .sentences import ACTIVE, DENIED, PASSIVE, SWAPPED, UNRELATED, clause, counted, thicket


def coloured(colour):
    return f"a/DT/3/det {colour}/JJ/3/amod car/NN/0/root"


def labelled(links, level):
    return {(link.first_text, link.relation, link.second_text) for link in links if link.level == level}


def test_assignment_equals_brute_force():
    generator = np.random.default_rng(0)
    for _ in range(50):
        probabilities = generator.random((4, 5))
        best = max(
            sum(max(probabilities[i, j] - 0.4, 0) for i, j in enumerate(order))
            for order in permutations(range(5), 4)
        )
        assert sum(probabilities[cell] - 0.4 for cell in assign(probabilities, 0.4)) == pytest.approx(best)


def test_chunks_keep_prepositions_and_auxiliaries():
    parse = thicket(PASSIVE).parse
    assert chunks(parse, range(len(parse))) == [[0, 1], [2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("first", "expected", "second"),
    [
        (coloured("red"), "equals", coloured("red")),
        (counted("two"), "restates", counted("2")),
        ("buy/VB/0/root", "restates", "purchase/VB/0/root"),
        (coloured("red"), "specifies", "a/DT/2/det car/NN/0/root"),
        ("a/DT/2/det car/NN/0/root", "generalizes", coloured("red")),
        ("dog/NN/0/root", "specifies", "animal/NN/0/root"),
        (coloured("red"), "intersects", coloured("blue")),
        (counted("two"), "intersects", counted("three")),
        (ACTIVE, "intersects", SWAPPED),
        (ACTIVE, "none", DENIED),
        ("kettle/NN/0/root", "none", "slowly/RB/0/root"),
    ],
)
def test_relation_of_two_groups(first, expected, second):
    a, b = thicket(first), thicket(second)
    assert relation(a, range(len(a)), b, range(len(b))) == expected


@pytest.mark.parametrize("words", [[], [5], [-1]])
def test_a_group_must_be_words_of_its_text(words):
    with pytest.raises(InputError):
        relation(thicket(ACTIVE), words, thicket(ACTIVE), [0])


def test_words_phrases_and_subtrees_are_linked():
    links = align(
        thicket(clause("Anna", "bought=buy", "car")), thicket(clause("Anna", "purchased=purchase", "vehicle"))
    )
    assert {("Anna", "equals", "Anna"), ("bought", "restates", "purchased")} <= labelled(links, "word")
    assert labelled(links, "phrase") == {("the car", "specifies", "the vehicle")}
    assert labelled(links, "subtree") == {("Anna bought the car", "specifies", "Anna purchased the vehicle")}


@pytest.mark.parametrize(
    ("other", "expected"), [(PASSIVE, ["restates"]), (SWAPPED, ["intersects"]), (DENIED, [])]
)
def test_a_clause_is_restated_only_by_the_same_fact(other, expected):
    links = align(thicket(ACTIVE), thicket(other))
    assert [link.relation for link in links if link.level == "subtree"] == expected


def test_context_chooses_between_equal_words():
    links = align(thicket(ACTIVE), thicket(clause("dog", "ate=eat", "biscuit"), ACTIVE))
    assert [link.second for link in links if link.level == "word"] == [(5,), (6,), (7,), (8,), (9,)]


def test_long_texts_align_one_to_one_across_windows():
    first = thicket(*[clause("clerk", "sent=send", f"form{n}") for n in range(100)])
    second = thicket(*[UNRELATED] * 100, *[clause("clerk", "sent=send", f"form{n}") for n in range(100)])
    links = align(first, second)
    for level in ("word", "phrase", "subtree"):
        for side in (0, 1):
            groups = [link[side] for link in links if link.level == level]
            assert len(groups) == len(set(groups)) > 0
    forms = [link for link in links if link.level == "word" and link.first_text.startswith("form")]
    assert sum(link.relation == "equals" for link in forms) == 100


def test_an_empty_text_aligns_with_nothing(analyse):
    assert align(analyse(""), thicket(ACTIVE)) == align(thicket(ACTIVE), analyse("")) == []


def command(*arguments, **options):
    return CliRunner().invoke(app, ["align", *arguments], **options)


def test_command_prints_the_chosen_level():
    result = command("A small dog barked.", "-", "--level", "phrase", input="A dog barked.")
    assert result.stdout.split()[2:] == ["A", "small", "dog", "specifies", "A", "dog"]


def test_json_offsets_slice_the_texts():
    texts = "Zoë  bought a café.", "Zoë purchased a café."
    records = json.loads(command(*texts, "--json").stdout)
    assert len(records) >= 4
    for record in records:
        for side, text in zip(("first", "second"), texts, strict=True):
            assert [text[start:end] for start, end in record[side]["spans"]] == record[side]["text"].split()


def test_control_characters_do_not_reach_the_terminal():
    result = command("The dog \x1b[2J barked.", "The dog \x1b[2J barked.")
    assert "barked" in result.stdout and "\x1b" not in result.stdout


def test_command_refuses_an_empty_text():
    assert "Text B is empty" in str(command("A dog.", " ").exception)
