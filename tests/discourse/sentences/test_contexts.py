"""Contexts from raw text. The hard sentences are of the kinds that Haussmann (2011) lists."""

import json

import pytest
from typer.testing import CliRunner

from thicket.cli import app
from thicket.discourse.contexts.constituent_rules import APPOSITION, tree_constituents
from thicket.discourse.contexts.constituents import chosen_constituents
from thicket.discourse.contexts.recombination import contexts
from thicket.errors import LimitError
from thicket.limits import PASSAGE_CHARACTERS
from thicket.syntax.boundaries import Scored
from thicket.syntax.clause_rules import Tree

KINDS = {
    "relative clause": (
        "Mara Lind, who was born in Bergen, designs bridges.",
        ["Mara Lind designs bridges", "Mara Lind was born in Bergen"],
    ),
    "apposition": (
        "Mara Lind, a well-known engineer, designs bridges.",
        ["Mara Lind designs bridges", "Mara Lind, a well-known engineer"],
    ),
    "list": (
        "Mara Lind wrote books on coastal erosion, the tidal cycle and marine birds.",
        [
            f"Mara Lind wrote books on {item}"
            for item in ("coastal erosion", "the tidal cycle", "marine birds")
        ],
    ),
    "separator and pronoun": (
        "Lind was known as a careful engineer and in 1998 she received a national award.",
        ["Lind was known as a careful engineer", "in 1998 Lind received a national award"],
    ),
    "list before a separating adverb": (
        "The useful parts of elder are the scented flowers and the cooked berries, "
        "however the bark is poisonous.",
        [
            "The useful parts of elder are the scented flowers",
            "The useful parts of elder are the cooked berries",
            "however the bark is poisonous",
        ],
    ),
    "apposition like an item, and a reduced relative clause with a list": (
        "Okafor worked with Mara Lind, one of the main designers of bridges and tunnels, as well as "
        "Tom Reyes, born in Lima and famous for his maps of rivers and lakes.",
        [
            "Okafor worked with Mara Lind",
            "Okafor worked with Tom Reyes",
            "Mara Lind, one of the main designers of bridges",
            "Mara Lind, one of the main designers of tunnels",
            "Tom Reyes born in Lima",
            "Tom Reyes famous for his maps of rivers",
            "Tom Reyes famous for his maps of lakes",
        ],
    ),
    "embedded relative clauses": (
        "The plan follows the tide model, a simple method proposed by Tom Reyes, who studied the cliffs "
        "that protect the town.",
        [
            "The plan follows the tide model",
            "the tide model, a simple method",
            "a simple method proposed by Tom Reyes",
            "Tom Reyes studied the cliffs",
            "the cliffs protect the town",
        ],
    ),
    "embedded lists": (
        "The author describes the harbour, lists the ferries, the buses and the trams, and argues that the "
        "bridge is unsafe.",
        [
            "The author describes the harbour",
            *(f"The author lists the {item}" for item in ("ferries", "buses", "trams")),
            "The author argues that the bridge is unsafe",
        ],
    ),
    "items that start with verbs": (
        "The storm left the town without power and forced the mayor to close the old pier.",
        ["The storm left the town without power", "The storm forced the mayor to close the old pier"],
    ),
    "items that look like sentences": (
        "Three popular soups that need a blender are the bisque made with crab, the gazpacho made with "
        "tomatoes and the potage made with leeks.",
        [
            *(f"Three popular soups are the {item}" for item in ("bisque", "gazpacho", "potage")),
            "Three popular soups need a blender",
            "the bisque made with crab",
            "the gazpacho made with tomatoes",
            "the potage made with leeks",
        ],
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_sentence(reranker, kind):
    text, expected = KINDS[kind]
    thicket = reranker.analyse(text)
    assert [context.text for context in contexts(thicket.parse, thicket.arcs)] == expected


def test_every_noun_and_verb_is_in_some_context(odd_parses):
    for parse in odd_parses:
        tree = Tree(parse)
        wanted = {
            word
            for word, form in enumerate(parse.forms)
            if form.isalpha() and parse.upos[word] in ("NOUN", "PROPN", "VERB") and not tree.is_glue(word)
        }
        for constituents in (None, tree_constituents(tree)):
            assert wanted <= {word for c in contexts(parse, constituents=constituents) for word in c.words}


def command(*arguments, **options):
    return CliRunner().invoke(app, ["contexts", *arguments], catch_exceptions=False, **options).stdout


@pytest.mark.parametrize("identifier", ["learned", "rules"])
def test_the_command_prints_one_context_a_line(identifier):
    printed = command("-", "--identifier", identifier, input="We sell bread\nand cheese.\n")
    assert printed == "We sell bread\nWe sell cheese\n"


def test_the_json_spans_slice_the_text():
    text = "We sell bread and cheese."
    assert [text[slice(*span)] for span in json.loads(command(text, "--json"))[1]["spans"]] == [
        "We",
        "sell",
        "cheese",
    ]


def test_control_characters_do_not_reach_the_terminal():
    printed = command("The pump\x1b[2J leaks.")
    assert "leaks" in printed and "\x1b" not in printed


def test_empty_text_has_no_contexts_and_too_much_is_refused():
    assert command("") == ""
    with pytest.raises(LimitError):
        command("a" * (PASSAGE_CHARACTERS + 1))


def test_of_two_asides_with_one_start_the_likelier_stays(parse):
    tree = Tree(parse("We met Ada, a vet trained in Leeds."))
    short, long = Scored(4, 6, APPOSITION, 0.6), Scored(4, 9, APPOSITION, 0.8)
    assert chosen_constituents(tree, [short, long]) == [(4, 9, APPOSITION)]
