import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thicket import Reranker, common_subgraph
from thicket.explain import Span
from thicket.explain.render import explanation_html
from thicket.graph import Arc, ArcKind, Function

from .examples import (
    IT_WHISTLES,
    KETTLE_BY_TOASTER,
    KETTLE_WHISTLES,
    LONG_PASSAGE,
    TO_TOASTER,
    WHICH_KETTLE,
    buried,
    explained,
    linked_by_pronoun,
    thicket,
)


def texts(spans):
    return [span.text for span in spans]


def unmet(question, passage):
    return [(c.reason, texts(c.question), texts(c.passage)) for c in explained(question, passage).unmet]


def test_a_phrase_across_sentences_has_a_span_in_each():
    (phrase,) = linked_by_pronoun().phrases
    assert phrase.question == (Span("kettle whistles", 6, 21),)
    assert phrase.passage == (Span("kettle", 4, 10), Span("It whistles", 31, 42))
    assert [(link.role, texts(link.passage)) for link in phrase.links] == [
        ("subject", ["whistles", "kettle"])
    ]


def test_the_arc_that_carried_the_match_is_named():
    explanation = linked_by_pronoun()
    (bridge,) = explanation.bridges
    assert (bridge.side, bridge.kind, bridge.source.text, bridge.target.text) == (
        "passage",
        "coreference",
        "It",
        "kettle",
    )
    assert bridge.carries == explanation.phrases[0].links
    assert not explanation.unmet


def test_an_arc_in_the_question_is_named_too():
    question = thicket(KETTLE_BY_TOASTER, IT_WHISTLES, arcs=[Arc(ArcKind.COREFERENCE, 6, 1)])
    assert [bridge.side for bridge in explained(question, thicket(KETTLE_WHISTLES)).bridges] == ["question"]


def test_a_chain_of_pronouns_is_told_as_one_arc():
    chain = [Arc(ArcKind.COREFERENCE, 6, 1), Arc(ArcKind.COREFERENCE, 9, 6)]
    passage = thicket(
        KETTLE_BY_TOASTER, "It/PRP/2/nsubj shines/VBZ/0/root ././2/punct", IT_WHISTLES, arcs=chain
    )
    (bridge,) = explained(thicket(WHICH_KETTLE), passage).bridges
    assert (bridge.source.start, bridge.target.text) == (passage.text.rindex("It"), "kettle")


def test_a_repeated_noun_is_shown_where_it_matched():
    passage = thicket(KETTLE_BY_TOASTER, KETTLE_WHISTLES, arcs=[Arc(ArcKind.SAME_ENTITY, 7, 1)])
    explanation = explained(thicket(WHICH_KETTLE), passage)
    assert texts(explanation.phrases[0].passage) == ["kettle whistles"]
    assert not explanation.bridges


def test_a_property_of_another_thing_is_unlinked():
    passage = thicket(
        "Welcome/UH/0/root", KETTLE_BY_TOASTER, IT_WHISTLES, arcs=[Arc(ArcKind.COREFERENCE, 7, 5)]
    )
    (constraint,) = explained(thicket(WHICH_KETTLE), passage).unmet
    assert (constraint.reason, texts(constraint.question)) == ("unlinked", ["kettle whistles"])
    assert constraint.note == "the passage ties “whistles” to “toaster”"


def test_a_compound_is_not_named_as_the_other_thing():
    question = thicket("neighbour/NN/3/nmod:poss 's/POS/1/case kettle/NN/0/root")
    passage = thicket(
        "Neighbours=neighbour/NNS/2/nsubj buy/VBP/0/root steel/NN/4/compound kettles=kettle/NNS/2/obj"
    )
    assert not [c for c in explained(question, passage).unmet if "steel" in c.note]


def test_a_loose_rhetorical_match_does_not_hide_that_the_property_is_another_things():
    explanation = explained(thicket(WHICH_KETTLE), thicket(KETTLE_BY_TOASTER, IT_WHISTLES, arcs=[TO_TOASTER]))
    assert [(bridge.kind, bridge.label) for bridge in explanation.bridges] == [("rhetoric", "elaboration")]
    assert [constraint.reason for constraint in explanation.unmet] == ["unlinked"]
    assert explanation.phrases[0].relation == "intersects"


def test_a_rhetorical_arc_does_not_weld_two_phrases_together():
    text = thicket("Kettles=kettle/NNS/2/nsubj whistle/VBP/0/root", "Bread/NN/2/nsubj rises=rise/VBZ/0/root")
    explanation, subgraph = explained(text, text), common_subgraph(text, text)
    assert {phrase.text for phrase in explanation.phrases[:2]} == {"Kettles whistle", "Bread rises"}
    assert sum(len(phrase.links) for phrase in explanation.phrases) == len(subgraph.edges) > 2


def test_missing_words_are_grouped_and_told_once():
    wanted = "I/PRP/2/nsubj want/VBP/0/root a/DT/5/det cordless/JJ/5/amod drill/NN/2/obj ././2/punct"
    question = thicket(wanted, "Drills=drill/NNS/0/root", WHICH_KETTLE)
    assert unmet(question, thicket(KETTLE_WHISTLES)) == [("missing", ["cordless drill"], [])]


@pytest.mark.parametrize("function", [Function.GREETS, Function.THANKS, Function.SIGNS])
def test_courtesies_are_not_constraints(function):
    sentences, passage = ("Dear/JJ/2/amod landlord/NN/0/root", WHICH_KETTLE), thicket(KETTLE_WHISTLES)
    assert unmet(thicket(*sentences), passage) == [("missing", ["Dear landlord"], [])]
    assert unmet(thicket(*sentences, functions=[function, Function.ASKS]), passage) == []


def test_negation_contradicts():
    passage = thicket("The/DT/2/det kettle/NN/4/nsubj never/RB/4/advmod whistles=whistle/VBZ/0/root")
    assert unmet(thicket(WHICH_KETTLE), passage) == [("contradicted", ["whistles"], ["never whistles"])]


def test_another_number_contradicts():
    holds = "Kettles=kettle/NNS/2/nsubj hold/VBP/0/root {}/CD/4/nummod litres=litre/NNS/2/obj"
    found = unmet(thicket(holds.format("two")), thicket(holds.format("three")))
    assert found == [("contradicted", ["two litres"], ["three litres"])]
    assert unmet(thicket(holds.format("two")), thicket(holds.format("2"))) == []


def test_pairs_and_phrases_have_relation_labels():
    big, large = (thicket(f"{word}/JJ/2/amod kettle/NN/0/root") for word in ("big", "large"))
    (phrase,) = explained(big, large).phrases
    assert [pair.relation for pair in phrase.pairs] == ["synonym", "same"]
    assert explained(big, big).phrases[0].relation == "equals"
    bare, red = thicket("kettle/NN/0/root"), thicket("red/JJ/2/amod kettle/NN/0/root")
    assert explained(bare, red).phrases[0].relation == "specifies"
    assert explained(red, bare).phrases[0].relation == "generalizes"


def test_a_bounded_search_says_so():
    repeated = thicket(*[KETTLE_WHISTLES] * 30)
    bounded = explained(repeated, repeated)
    assert bounded.to_dict()["exact"] is False
    assert "was bounded" in str(bounded) and "was bounded" in explanation_html(bounded)
    exact = explained(thicket(WHICH_KETTLE), thicket(KETTLE_WHISTLES))
    assert "was exact" in explanation_html(exact) and "was bounded" not in str(exact)


def test_a_modifier_that_does_not_match_is_not_quoted_as_matching():
    holds = "{}/JJ/2/amod kettles=kettle/NNS/3/nsubj hold/VBP/0/root {}/CD/5/nummod litres=litre/NNS/3/obj"
    (phrase,) = explained(
        thicket(holds.format("Cordless", "two")), thicket(holds.format("Old", "three"))
    ).phrases
    assert (phrase.text, texts(phrase.passage)) == ("kettles hold … litres", ["Old kettles hold", "litres"])


def test_a_word_of_another_part_is_not_said_to_be_absent():
    rain = [IT_WHISTLES.replace("whistle", "rain")] * 200
    passage = thicket(rain[0], KETTLE_WHISTLES, *rain, "Bread/NN/0/root")
    explanation = explained(thicket(WHICH_KETTLE, "Bread/NN/0/root", "Ladders/NNS/0/root"), passage)
    assert {(c.question[0].text, c.kind) for c in explanation.unmet} == {
        ("Bread", "elsewhere"),
        ("Ladders", "absent"),
    }


def test_the_part_that_gave_the_score_is_named():
    explanation = buried()
    start, end = explanation.part
    assert 0 < start <= explanation.span.start < explanation.span.end <= end < len(explanation.passage)
    assert all(start <= s.start < s.end <= end for s in explanation.vector_sentences)


def test_the_vector_rests_on_the_sentences_with_weighty_words(reranker):
    weighty = "Descale the kettle with citric acid or vinegar."
    explanation = reranker.explain("Is it?", f"So it is. {weighty} That is that.")
    (sentence,) = explanation.vector_sentences
    assert sentence.text == weighty and 0.5 < sentence.weight < 1
    assert "Descale the kettle with citric" in str(explanation).partition("rests most on")[2]


def test_a_brief_form_cuts_only_for_a_long_passage_and_counts_what_it_cuts(reranker):
    short = reranker.explain(LONG_PASSAGE, LONG_PASSAGE)
    assert short.to_dict(brief=True) == short.to_dict()
    question = " ".join(reversed(LONG_PASSAGE.split()))
    explanation = reranker.explain(question, " ".join([LONG_PASSAGE] * 4))
    whole, brief = explanation.to_dict(), explanation.to_dict(brief=True)
    assert len(json.dumps(brief)) < 8000 < len(json.dumps(whole))
    assert brief["passage"] is None and brief["phrases"] and brief["span"] == whole["span"]
    for key, count in brief["omitted"].items():
        assert len(brief[key]) + count == len(whole[key])
        assert all(entry in whole[key] for entry in brief[key])


@pytest.mark.parametrize("method", ["thicket", "bm25"])
@pytest.mark.parametrize("blend", [None, 0.0, 0.4])
def test_shares_add_up_to_the_score_as_computed(method, blend):
    passages = ["The tent leaks.", LONG_PASSAGE, "", "Bread rises."]
    reranker = Reranker(encoder="none", method=method, blend=blend)
    for result in reranker.rerank("Is the tent waterproof?", passages, first_stage=[3, 2, 1, 0]):
        told = json.loads(result.explanation.to_json())
        assert told["score"] == pytest.approx(result.score, abs=1e-9)
        assert sum(told["shares"].values()) == pytest.approx(result.score, abs=1e-6)
        items = [item["share"] for key in ("phrases", "unmet", "faint") for item in told[key]]
        of_wholes = sum(
            told["shares"].get(name, 0) for name in ("baseline", "paragraph vector", "first stage", "bm25")
        )
        assert sum(items) + of_wholes == pytest.approx(result.score, abs=1e-6)


def spans_in(value):
    if isinstance(value, list):
        return [span for member in value for span in spans_in(member)]
    return [value] if isinstance(value, dict) and "start" in value else []


WORDS = [*LONG_PASSAGE.split()[:45], "It", "its", "not", "?", "\n\n", "🙂", "<b>", "\x1b", "naïve", "Thanks!"]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=40).map(" ".join)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(question=TEXTS.filter(str.strip), passage=TEXTS)
def test_every_span_slices_its_own_text(reranker, question, passage):
    explanation = reranker.explain(question, passage)
    told = json.loads(explanation.to_json())
    assert told == explanation.to_dict()
    links = [link for phrase in told["phrases"] for link in (*phrase["links"], *phrase["pairs"])]
    for side, text in (("question", question), ("passage", passage)):
        ends = [[bridge["source"], bridge["target"]] for bridge in told["bridges"] if bridge["side"] == side]
        for span in spans_in(
            [ends, *(part[side] for part in (*told["phrases"], *told["unmet"], *told["faint"], *links))]
        ):
            assert text[span["start"] : span["end"]] == span["text"]
    for span in (explanation.span, *explanation.vector_sentences):
        assert passage[span.start : span.end] == span.text
    shown = sum(item.share for item in (*explanation.phrases, *explanation.unmet, *explanation.faint))
    of_wholes = explanation.shares["baseline"] + explanation.shares["paragraph vector"]
    assert shown + of_wholes == pytest.approx(explanation.score, abs=1e-6)
    assert f"{explanation.score:.3f}" in explanation_html(explanation)
