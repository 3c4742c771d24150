"""Without the encoder, a graph network gives each word its condition."""

import numpy as np
import pytest

from thicket import Reranker
from thicket.analysis.embedding import with_static_vectors
from thicket.analysis.static_conditions import network_inputs, without_encoder
from thicket.graph.vectors import CODE_BYTES, SENSE_BYTES
from thicket.scoring.features import FEATURES

LONG = "The warden locks the gate at dusk, and she opens it at six. " * 80


def codes(thicket):
    return thicket.tables.word_vectors.reshape(-1, CODE_BYTES)


@pytest.mark.parametrize("text", ["", "?", "Cancel", "We cancel the lesson.", LONG])
def test_the_benchmarks_see_what_users_get(text):
    derived = without_encoder(Reranker().analyse(text))
    assert derived.to_bytes() == Reranker(encoder="none").analyse(text).to_bytes()


def test_a_word_keeps_its_sense_and_changes_its_condition():
    analyse = Reranker(encoder="none").analyse
    ours, yours = analyse("We cancel the lesson."), analyse("You cancel the lesson.")
    assert (codes(ours)[:, :SENSE_BYTES] == codes(with_static_vectors(ours))[:, :SENSE_BYTES]).all()
    assert (codes(ours)[1, :SENSE_BYTES] == codes(yours)[1, :SENSE_BYTES]).all()
    assert (codes(ours)[1, SENSE_BYTES:] != codes(yours)[1, SENSE_BYTES:]).any()
    assert not codes(ours)[-1].any(), "Punctuation matches nothing."


def test_neighbours_end_with_the_part():
    thicket = Reranker(encoder="none").analyse("The warden locks the gate.")
    lemmas = thicket.lemma_lines.decode().split("\n")
    inputs = network_inputs(thicket.tables.words[1:4], lemmas)  # The head of "the" is cut off.
    assert inputs["neighbours"].tolist() == [[0, 2, 2], [1, 3, 0], [2, 0, 0]]


def test_the_conditions_alone_tell_who_cancelled():
    passages = ["If you cancel a lesson, you lose the fee.", "If we cancel a lesson, we return the fee."]
    questions = ["I cancelled my lesson. What about the fee?", "You cancelled my lesson. What about the fee?"]
    reranker, column = Reranker(encoder="none"), list(FEATURES).index("condition")
    assert [np.argmax(reranker.features(each, passages)[:, column]) for each in questions] == [0, 1]
