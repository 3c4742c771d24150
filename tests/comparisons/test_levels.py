from dataclasses import replace

import numpy as np
import pytest

from thicket import common_subgraph, rhetoric_map
from thicket.errors import InputError
from thicket.explain.generalization import (
    common_phrases,
    generalize,
    generalize_actions,
    generalize_phrases,
    generalize_relations,
    generalize_sentences,
    generalize_thicket_phrases,
    generalize_words,
)
from thicket.graph import ArcKind, Role
from thicket.graph.labels import RHETORICAL_RELATIONS

from .sentences import (
    ACTIVE,
    DENIED,
    KETTLE_LEAKS,
    KETTLE_THEN_IT,
    PASSIVE,
    SWAPPED,
    UNRELATED,
    clause,
    counted,
    journey,
    thicket,
)

DOOR_FORMS = (
    "car/NN/2/compound door/NN/0/root",
    "the/DT/2/det car/NN/4/nmod:poss 's/POS/2/case door/NN/0/root",
    "door/NN/0/root of/IN/4/case the/DT/4/det car/NN/1/nmod",
    "door/NN/0/root for/IN/4/case a/DT/4/det car/NN/1/nmod",
)


def texts(phrases):
    return [phrase.text for phrase in phrases]


def conflicts(first, second):
    return [c.kind for phrase in generalize(thicket(first), thicket(second)) for c in phrase.conflicts]


@pytest.mark.parametrize(
    ("first", "second", "text", "relation"),
    [
        ("cars=car/NNS", "car/NN", "car", "same"),
        ("two/CD", "2/CD", "two", "same"),
        ("buy/VB", "purchase/VB", "buy", "synonym"),
        ("dog/NN", "animal/NN", "animal", "hyponym"),
        ("animal/NN", "dog/NN", "animal", "hypernym"),
        ("apple/NN", "pear/NN", "edible fruit", "sibling"),
        ("hot/JJ", "cold/JJ", "hot/cold", "antonym"),
        ("car/NN", "carpet/NN", "NOUN-*", "tag"),
    ],
)
def test_words(first, second, text, relation):
    common = generalize_words(thicket(f"{first}/0/root"), 0, thicket(f"{second}/0/root"), 0)
    assert (common.text, common.relation) == (text, relation)


def test_words_with_nothing_in_common():
    assert generalize_words(thicket("kettle/NN/0/root"), 0, thicket("slowly/RB/0/root"), 0) is None


def test_a_passive_reads_as_the_active():
    (phrase,) = generalize(thicket(PASSIVE), thicket(ACTIVE))
    assert (phrase.text, phrase.kind, phrase.conflicts) == ("dog chase cat", "verb", ())
    assert [pair[:2] for pair in phrase.words] == [(1, 3), (3, 1), (6, 0)]
    assert (phrase.first_text, phrase.second_text) == ("cat was chased by the dog", "dog chased the cat")


@pytest.mark.parametrize("form", DOOR_FORMS)
def test_compound_possessive_and_preposition_meet(form):
    assert texts(generalize(thicket(DOOR_FORMS[0]), thicket(form))) == ["car door"]


def test_subsumed_phrases_are_dropped():
    passage = thicket(clause("dog", "chased=chase", "ball"), ACTIVE, clause("cat", "ate=eat", "fish"))
    (phrase,) = generalize(thicket(ACTIVE), passage)
    assert (phrase.second, phrase.arcs) == ((5, 6, 8), ())


def test_overlapping_phrases_both_stay():
    passage = thicket(clause("dog", "chased=chase", "ball"), clause("boy", "chased=chase", "cat"))
    assert sorted(texts(generalize(thicket(ACTIVE), passage))) == ["chase cat", "dog chase"]


def test_a_shared_tag_makes_no_phrase():
    assert generalize(thicket(ACTIVE), thicket(UNRELATED)) == []


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        (ACTIVE, SWAPPED, "roles"),
        (PASSIVE, SWAPPED, "roles"),
        (journey("Oslo", "Bergen"), journey("Bergen", "Oslo"), "roles"),
        (ACTIVE, DENIED, "polarity"),
        (clause("guard", "open", "gate"), clause("guard", "close", "gate"), "polarity"),
        (
            "tea/NN/0/root with/IN/3/case sugar/NN/1/nmod",
            "tea/NN/0/root without/IN/3/case sugar/NN/1/nmod",
            "polarity",
        ),
        (counted("two"), counted("three"), "number"),
        (clause("Anna", "sold=sell", "boat"), clause("Boris", "sold=sell", "boat"), "name"),
    ],
)
def test_a_conflict_is_reported_and_costs_weight(first, second, kind):
    assert conflicts(first, second) == [kind]
    own, other = (
        sum(p.weight for p in generalize(thicket(first), thicket(text))) for text in (first, second)
    )
    assert other < own


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (DENIED, DENIED),
        (counted("two"), counted("2")),
        (counted("1,000"), counted("1000")),
        (clause("guard", "open", "gate", negated=True), clause("guard", "close", "gate")),
        ("gate/NN/2/nsubj opened=open/VBD/0/root", clause("guard", "opened=open", "gate")),
        ("Anna/NNP/3/nsubj Berg/NNP/1/flat sings=sing/VBZ/0/root", "Berg/NNP/2/nsubj sings=sing/VBZ/0/root"),
        ("New/NNP/2/compound York/NNP/3/nsubj grows=grow/VBZ/0/root", "NY/NNP/2/nsubj grows=grow/VBZ/0/root"),
    ],
)
def test_agreement_is_no_conflict(first, second):
    assert generalize(thicket(first), thicket(second))
    assert conflicts(first, second) == []


def test_a_conflict_names_its_words():
    (phrase,) = generalize(thicket(counted("two")), thicket(UNRELATED, counted("three")))
    assert phrase.conflicts == (("number", (0,), (5,)),)
    assert str(phrase) == "cats (conflict: number)"


def test_phrases_meet_only_at_like_heads():
    first, second = thicket(ACTIVE), thicket(PASSIVE)
    assert generalize_phrases(first, 1, second, 3).text == "dog chase cat"
    assert generalize_phrases(first, 3, second, 1).text == "cat"
    assert generalize_phrases(first, 1, second, 1) is None


def test_a_thicket_phrase_joins_what_sentences_leave_apart():
    question, passage = thicket(KETTLE_LEAKS), thicket(*KETTLE_THEN_IT)
    assert [texts(generalize_sentences(question, 0, passage, n)) for n in (0, 1)] == [["kettle"], ["leak"]]
    (phrase,) = generalize_thicket_phrases(question, passage)
    assert (phrase.text, phrase.arcs, phrase.second) == ("kettle leak", (ArcKind.COREFERENCE,), (3, 5, 6))
    assert generalize_thicket_phrases(question, question) == []


def with_relation(text, relation):
    """The text with its second sentence attached to its first by `relation`."""
    units = text.tables.units.copy()
    assert len(units) == 2
    units["parent"], units["satellite"] = (-1, 0), (0, 1)
    units["relation"] = 0, RHETORICAL_RELATIONS.index(relation)
    return replace(text, tables=text.tables._replace(units=units))


def test_relations_meet_by_type_nucleus_with_nucleus():
    first = with_relation(thicket(KETTLE_LEAKS, ACTIVE), "causal")
    (common,) = generalize_relations(first, with_relation(thicket(KETTLE_LEAKS, PASSIVE), "causal"))
    assert (common.relation, common.first, common.second) == ("causal", 1, 1)
    assert (texts(common.nucleus), texts(common.satellite)) == (["kettle leak"], ["dog chase cat"])
    assert generalize_relations(first, with_relation(thicket(KETTLE_LEAKS, ACTIVE), "purpose")) == []
    assert generalize_relations(first, with_relation(thicket(ACTIVE, KETTLE_LEAKS), "causal")) == []
    (common,) = generalize_relations(first, with_relation(thicket(KETTLE_LEAKS, UNRELATED), "causal"))
    assert (texts(common.nucleus), common.satellite) == (["kettle leak"], [])


def test_different_actions_lose_the_verb_and_merge_the_attributes():
    confirm, deny = (thicket(clause("clerk", verb, "refund")) for verb in ("confirm", "deny"))
    (own,), (other,) = generalize_actions(confirm, confirm), generalize_actions(deny, deny)
    (common,) = generalize_actions(confirm, deny)
    assert (own.verb, common.verb) == ("confirm", None)
    assert any(a * b < 0 for a, b in zip(own.vector, other.vector, strict=True))
    for a, b, merged in zip(own.vector, other.vector, common.vector, strict=True):
        assert merged == (0 if a * b < 0 else a or b)
    assert "refund" in " ".join(texts(common.subject))
    assert generalize_actions(confirm, thicket(clause("pilot", "deny", "rumour"))) == []


def test_a_given_match_is_put_into_words():
    first, second = thicket(ACTIVE), thicket(PASSIVE)
    ours, theirs = (next(e for e in text.edges if e.role == Role.OBJECT) for text in (first, second))
    phrases = common_phrases(first, second, [(0, 6, 1.0), (1, 3, 1.0), (3, 1, 1.0)], [(ours, theirs, 1.0)])
    assert texts(phrases) == ["chase cat", "dog"]


def test_a_given_edge_may_run_the_other_way():
    first = thicket("tea/NN/0/root and/CC/3/cc toast/NN/1/conj")
    second = thicket("toast/NN/0/root and/CC/3/cc tea/NN/1/conj")
    edges = [(first.edges[0], second.edges[0], 1.0)]
    assert texts(common_phrases(first, second, [(0, 2, 1.0), (2, 0, 1.0)], edges)) == ["tea and toast"]


def test_without_says_its_negation_once():
    text = thicket("tea/NN/0/root without/IN/3/case sugar/NN/1/nmod")
    assert texts(generalize(text, text)) == ["tea without sugar"]


def test_the_common_subgraph_is_that_of_the_best_part_and_weighs_idf_or_given_weights():
    question, passage = thicket(ACTIVE), thicket(*[UNRELATED] * 100, PASSIVE)
    subgraph = common_subgraph(question, passage)
    assert len(passage.parts) > 1
    assert [passage.parse.forms[other] for _, other, _ in subgraph.words] == ["dog", "chased", "cat"]
    assert 0 < subgraph.weight < 2
    ones = np.ones(len(question.tables.terms))
    assert common_subgraph(question, passage, term_weights=ones).weight == pytest.approx(2)


def test_thickets_of_different_encoders_meet_on_the_static_vectors():
    first, second = thicket(ACTIVE), thicket(PASSIVE)
    noise = np.random.default_rng(0).integers(256, size=len(second.tables.word_vectors), dtype=np.uint8)
    foreign = replace(second, tables=second.tables._replace(word_vectors=noise), encoder=1)
    assert generalize(first, foreign) == generalize(first, second)
    assert common_subgraph(first, foreign) == common_subgraph(first, second)


def test_an_empty_text_has_nothing_in_common(analyse):
    for first, second in ((analyse(""), thicket(ACTIVE)), (thicket(ACTIVE), analyse(""))):
        assert common_subgraph(first, second).words == ()
        assert rhetoric_map(first, second).placement == "absent"
        for level in (generalize, generalize_relations, generalize_actions):
            assert level(first, second) == []


def test_a_number_out_of_range_is_refused():
    text = thicket(ACTIVE)
    with pytest.raises(InputError, match="no word 5"):
        generalize_words(text, 5, text, 0)
    with pytest.raises(InputError, match="no sentence -1"):
        generalize_sentences(text, 0, text, -1)
