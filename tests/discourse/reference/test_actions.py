import pytest

from thicket.discourse.actions.verbs import VECTORS, action_arcs, communicative_actions


def replies(parse):
    return [(parse.forms[arc.source], parse.forms[arc.target]) for arc in action_arcs(parse)]


def test_a_listed_verb_has_its_vector(parse):
    assert communicative_actions(parse("They agreed.")) == [(1, "agree", (1, -1, -1, 1, -1))]


def test_verbnet_lends_a_vector_to_a_verb_that_communicates(parse):
    (action,) = communicative_actions(parse("The landlord admitted that the roof leaks."))
    assert (action.verb, action.vector) == ("admit", VECTORS["confirm"])
    assert communicative_actions(parse("We ordered a desk. The fan hums.")) == []


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("I asked the bank for a refund. They refused.", [("refused", "asked")]),
        ("We requested a repair, and the agent confirmed the date.", [("confirmed", "requested")]),
        ("I asked for a refund. I explained the fault.", []),
        ("I asked them to confirm the date.", []),
    ],
)
def test_reported_reply_comes_from_the_other_party(parse, text, links):
    assert replies(parse(text)) == links


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("Can I keep a dog? Pets need written consent.", [("need", "keep")]),
        ("When does it open? Where do I park? We open at nine.", [("open", "open"), ("open", "park")]),
        ("How do I reset it? I have lost the manual.", []),
        ("How do I reset it? Thanks in advance.", []),
        ("Why is it slow? The disk is new. What should I check?", []),
        ("Would you like a receipt? That helps.", []),
    ],
)
def test_dialogue_links_a_reply_to_a_request_for_information(parse, text, links):
    assert replies(parse(text)) == links


def test_quoted_dialogue_links_the_words_and_the_verbs(parse):
    found = replies(parse('"When does it open?" she asked. "It opens at nine," he replied.'))
    assert {("replied", "asked"), ("opens", "open")} <= set(found)
