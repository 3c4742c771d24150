import numpy as np
import pytest

from thicket.meaning.words import DIMENSIONS, static_vectors, tokenizer, word_pieces, word_vectors


def text_vector(text):
    summed = static_vectors(text.split()).sum(0)
    return summed / np.linalg.norm(summed)


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [("buy", "purchase", "bury"), ("doctor", "physician", "door"), ("laptop", "computer", "laser")],
)
def test_meaning_counts_for_more_than_spelling(word, near, far):
    word, near, far = word_vectors([word, near, far])
    assert word @ near > word @ far + 0.15


def test_words_that_matter_have_long_vectors():
    article, verb, noun = np.linalg.norm(static_vectors(["the", "use", "refund"]), axis=1)
    assert article < verb / 2 < noun / 4


def test_sums_compare_texts_by_their_topic():
    question = text_vector("how do i get my money back")
    near, far = text_vector("refunds come in a week"), text_vector("parcels come in a week")
    assert question @ near > question @ far + 0.1


def test_a_name_is_one_piece_in_any_case():
    assert word_pieces("paris") == word_pieces("PARIS") == [tokenizer().token_to_id("ĠParis")]


def test_every_spelling_has_a_unit_vector_and_only_a_blank_has_none():
    known = [tokenizer().decode([piece]).strip() for piece in range(0, tokenizer().get_vocab_size(), 7)]
    lemmas = [*filter(None, known), "日本語", "İ", "ß", "🙂", "<s>", "x" * 10_000]
    vectors = word_vectors(lemmas)
    assert vectors.shape == (len(lemmas), DIMENSIONS)
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert not word_vectors(["", " "]).any()


def test_the_tokenizer_neither_pads_nor_truncates():
    short, long = tokenizer().encode_batch(["word", "word " * 600], add_special_tokens=False)
    assert (len(short), len(long)) == (1, 601)
