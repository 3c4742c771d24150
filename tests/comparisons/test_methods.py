import random

import numpy as np
import pytest

from thicket.comparisons import alignment, kernel, phrases, sentences
from thicket.explain.generalization import generalize

from .sentences import (
    ACTIVE,
    DENIED,
    KETTLE_LEAKS,
    KETTLE_THEN_IT,
    KETTLE_THEN_ROOF,
    PASSIVE,
    SWAPPED,
    UNRELATED,
    clause,
    journey,
    thicket,
)

METHODS = pytest.mark.parametrize("method", [phrases, sentences, kernel, alignment], ids=lambda m: m.__name__)


def random_texts(count):
    generator = random.Random(0)
    nouns, verbs = ["dog", "cat", "kettle", "Anna", "Boris", "car"], ["chase", "buy", "open", "close"]

    def sentence():
        subject, verb, thing = generator.choice(nouns), generator.choice(verbs), generator.choice(nouns)
        return clause(subject, verb, thing, negated=generator.random() < 0.2)

    return [thicket(*(sentence() for _ in range(generator.randint(1, 4)))) for _ in range(count)]


@METHODS
def test_the_same_fact_beats_a_part_which_beats_nothing(method):
    passages = ACTIVE, clause("dog", "ate=eat", "biscuit"), UNRELATED
    whole, part, nothing = (method.similarity(thicket(ACTIVE), thicket(text)) for text in passages)
    assert 1 >= whole > 0.9 > part > nothing == 0


@pytest.mark.parametrize("method", [phrases, sentences, kernel])
def test_structure_counts(method):
    question = thicket(ACTIVE)
    for wrong in (SWAPPED, DENIED):
        assert method.similarity(question, thicket(PASSIVE)) > method.similarity(question, thicket(wrong))
    there, back = thicket(journey("Oslo", "Bergen")), thicket(journey("Bergen", "Oslo"))
    assert method.similarity(there, back) < 0.9


def test_only_the_thicket_methods_follow_a_pronoun():
    question, linked, apart = thicket(KETTLE_LEAKS), thicket(*KETTLE_THEN_IT), thicket(*KETTLE_THEN_ROOF)
    assert phrases.similarity(question, linked) > phrases.similarity(question, apart) + 0.1
    assert kernel.tree_kernel(question, linked) > kernel.tree_kernel(question, linked, across_arcs=False)
    assert sentences.match_sentences(question, linked) == sentences.match_sentences(question, apart)


def test_each_sentence_finds_its_best_partner():
    pairs = sentences.match_sentences(
        thicket(ACTIVE, UNRELATED, KETTLE_LEAKS), thicket(KETTLE_LEAKS, SWAPPED, PASSIVE)
    )
    assert [pair[:2] for pair in pairs] == [(0, 2), (2, 0)]


def test_the_kernel_is_a_kernel():
    texts = random_texts(25)
    gram = np.array([[kernel.tree_kernel(a, b) for b in texts] for a in texts])
    assert np.allclose(gram, gram.T)
    assert np.linalg.eigvalsh(gram).min() > -1e-9


@METHODS
def test_scores_lie_between_zero_and_one(method):
    texts = random_texts(10)
    assert all(0 <= method.similarity(a, b) <= 1 for a in texts for b in texts)


def test_common_phrases_are_one_to_one_and_made_of_real_edges():
    texts = random_texts(16)
    for first in texts:
        for second in texts:
            for phrase in generalize(first, second):
                partners = {word: other for word, other, _ in phrase.words}
                assert len(set(partners.values())) == len(phrase.words) <= len(phrase.edges) + 1
                for edge, other in phrase.edges:
                    assert edge in first.edges and other in second.edges
                    assert {partners[edge.head], partners[edge.dependent]} == {other.head, other.dependent}


@METHODS
@pytest.mark.parametrize("text", ["", " ", "?!", "the of"])
def test_a_text_without_content_scores_zero(method, text, analyse):
    assert method.similarity(analyse(text), thicket(ACTIVE)) == 0
    assert method.similarity(thicket(ACTIVE), analyse(text)) == 0


@pytest.fixture(scope="module")
def haystack():
    return thicket(*[UNRELATED] * 600, ACTIVE)


@METHODS
def test_the_end_of_a_long_passage_is_read(method, haystack):
    assert method.similarity(thicket(ACTIVE), haystack) > 0


def test_repetition_still_matches_fully():
    question, passage = thicket(*[ACTIVE] * 150), thicket(*[ACTIVE] * 150)
    assert phrases.similarity(question, passage) == pytest.approx(1)
    assert sentences.similarity(question, passage) == pytest.approx(1)
