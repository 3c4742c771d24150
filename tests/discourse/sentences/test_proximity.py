import pytest

from thicket.discourse.contexts.proximity import together
from thicket.errors import InputError

PLANT = "The useful parts of elder are the flowers and the berries, but its bark is poisonous."


@pytest.fixture
def share(reranker):
    return lambda question, passage, *within: together(
        reranker.analyse(question), reranker.analyse(passage), *within
    )


def test_words_of_one_sentence_may_lie_in_different_contexts(share):
    assert share("useful berries", PLANT) == 1
    assert share("poisonous berries", PLANT) == 0.5


def test_a_pronoun_brings_its_antecedent_into_the_context(share):
    assert share("Does the kettle leak?", "I bought a kettle. It leaks.") == 1


def test_a_connected_part_spans_only_linked_sentences(share):
    passage = "I bought a kettle in Leeds. The kettle leaks.\n\nBuses run hourly."
    assert share("leaks in Leeds", passage, "context") == 0.5
    assert share("leaks in Leeds", passage, "connected") == 1
    assert share("buses in Leeds", passage, "connected") == 0.5


def test_nothing_to_seek_or_nowhere_to_look(share):
    assert share("Is it?", PLANT) == share("berries", "") == 0


def test_an_unknown_scope_names_the_known_ones(share):
    with pytest.raises(InputError, match="context or connected"):
        share("berries", PLANT, "page")
