import pytest

from thicket.meaning.wordnet import EXTRACT, Entry, common_hypernym, entry, lexical_relation


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("couch", "sofa", "synonym"),
        ("give up", "quit", "synonym"),
        ("oak", "tree", "hyponym"),
        ("tree", "oak", "hypernym"),
        ("wet", "dry", "antonym"),
        ("decide", "decision", "related"),
        ("car", "carpet", None),
    ],
)
def test_lexical_relations(first, second, expected):
    assert lexical_relation(first, second) == expected


def test_the_word_class_narrows_the_senses():
    assert lexical_relation("book", "reserve", "VERB") == "synonym"
    assert lexical_relation("book", "reserve", "NOUN") is None


def test_common_hypernyms_are_near():
    assert common_hypernym("cat", "dog", "NOUN") == "carnivore"
    assert common_hypernym("cat", "kettle", "NOUN") is None


@pytest.mark.parametrize("lemma", ["", "zzzzzz", "猫"])
def test_an_unknown_lemma_has_an_empty_entry(lemma):
    assert entry(lemma) == Entry()


def test_the_licence_travels_with_the_extract():
    assert "Princeton University" in EXTRACT.with_suffix(".LICENSE.txt").read_text()
