"""Contexts from written-out parses, with the rule-based identifier."""

from tests.written import written_parse
from thicket.discourse.contexts.constituent_rules import ITEM, Constituent, tree_constituents
from thicket.discourse.contexts.constituents import chosen_constituents
from thicket.discourse.contexts.recombination import MAX_READINGS, contexts
from thicket.graph import Arc, ArcKind
from thicket.syntax.boundaries import Scored
from thicket.syntax.clause_rules import Tree

LIST = "Ada/NNP/2/nsubj grows/VBZ/0/root red/JJ/4/amod beans/NNS/2/obj and/CC/6/cc peas/NNS/4/conj"


def decomposed(*sentences, arcs=()):
    parse = written_parse(*sentences)
    return [context.text for context in contexts(parse, arcs, constituents=tree_constituents(Tree(parse)))]


def test_a_list_is_distributed():
    assert decomposed(LIST) == ["Ada grows red beans", "Ada grows peas"]


def test_two_lists_multiply_and_share_their_preposition():
    assert decomposed(
        "Both/CC/2/cc:preconj Ada/NNP/5/nsubj and/CC/4/cc Bo/NNP/2/conj work/VBP/0/root in/IN/7/case "
        "Oslo/NNP/5/obl or/CC/9/cc Rome/NNP/7/conj"
    ) == ["Ada work in Oslo", "Ada work in Rome", "Bo work in Oslo", "Bo work in Rome"]


def test_a_relative_clause_joins_its_noun():
    assert decomposed(
        "Ada/NNP/7/nsubj ,/,/5/punct whose/WP$/4/nmod:poss roof/NN/5/nsubj leaks/VBZ/1/acl:relcl ,/,/5/punct "
        "called/VBD/0/root ././7/punct"
    ) == ["Ada called", "Ada's roof leaks"]


def test_a_relative_clause_after_a_list_describes_every_item():
    assert decomposed(LIST + " that/WDT/8/nsubj climb/VBP/4/acl:relcl")[2:] == [
        "red beans climb",
        "peas climb",
    ]


def test_an_apposition_takes_its_brackets_with_it():
    assert decomposed(
        "Ada/NNP/6/nsubj (/-LRB-/4/punct our/PRP$/4/nmod:poss cook/NN/1/appos )/-RRB-/4/punct came/VBD/0/root"
    ) == ["Ada came", "Ada, our cook"]


def test_a_separator_splits_and_pronouns_follow_their_chain():
    arcs = [Arc(ArcKind.COREFERENCE, 6, 3), Arc(ArcKind.COREFERENCE, 3, 1)]
    assert decomposed(
        "Our/PRP$/2/nmod:poss pump/NN/3/nsubj broke/VBD/0/root",
        "It/PRP/2/nsubj hums/VBZ/0/root but/CC/6/cc its/PRP$/5/nmod:poss valve/NN/6/nsubj sticks/VBZ/2/conj",
        arcs=arcs,
    ) == ["Our pump broke", "Our pump hums", "Our pump's valve sticks"]


def test_multiplying_lists_are_capped_and_lose_no_word():
    words = ["see/VB/0/root"]
    for n in range(12):
        words += [
            f"a{n}/NN/1/obl",
            f"or/CC/{len(words) + 3}/cc",
            f"b{n}/NN/{len(words) + 1}/conj",
            f"x{n}/RB/1/advmod",
        ]
    found = decomposed(" ".join(words))
    assert len(found) == MAX_READINGS
    assert {word for text in found for word in text.split()} == {word.partition("/")[0] for word in words}


def test_a_lone_item_gains_its_likeliest_partner_or_is_dropped():
    tree, sure = Tree(written_parse(LIST)), Scored(5, 6, ITEM, 0.9)
    doubtful = [Scored(3, 4, ITEM, 0.2), Scored(2, 4, ITEM, 0.3)]
    assert chosen_constituents(tree, [sure, *doubtful]) == [Constituent(2, 4, ITEM), Constituent(5, 6, ITEM)]
    assert chosen_constituents(tree, [sure]) == []
