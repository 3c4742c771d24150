import pytest

from tests.written import written_parse
from thicket.syntax.roles import content_edges


def edges(sentence):
    parse = written_parse(sentence)
    return {(parse.lemmas[e.head], e.role.name, parse.lemmas[e.dependent]) for e in content_edges(parse)}


@pytest.mark.parametrize(
    "wording",
    [
        "car/NN/2/compound door/NN/0/root",
        "car/NN/3/nmod:poss 's/POS/1/case door/NN/0/root",
        "door/NN/0/root of/IN/4/case the/DT/4/det car/NN/1/nmod",
        "car/NN/2/nsubj has=have/VBZ/0/root doors=door/NNS/2/obj",
    ],
)
def test_compound_possessive_of_and_have_meet(wording):
    assert edges(wording) == {("door", "NOMINAL", "car")}


def test_a_predicate_adjective_meets_a_modifier():
    assert edges("car/NN/3/nsubj is=be/VBZ/3/cop red/JJ/0/root") == edges("red/JJ/2/amod car/NN/0/root")


def test_a_relative_clause_takes_its_noun_as_an_argument():
    assert edges("tap/NN/0/root that/WDT/3/nsubj drips=drip/VBZ/1/acl:relcl") == {("drip", "SUBJECT", "tap")}
    assert ("fix", "OBJECT", "tap") in edges("tap/NN/0/root we/PRP/3/nsubj fixed=fix/VBD/1/acl:relcl")


def test_conjuncts_share_their_arguments():
    found = edges(
        "Goats=goat/NNS/2/nsubj eat/VBP/0/root hay/NN/2/obj or/CC/5/cc oats=oat/NNS/3/conj "
        "and/CC/7/cc sleep/VBP/2/conj"
    )
    assert {("eat", "OBJECT", "oat"), ("sleep", "SUBJECT", "goat")} <= found
