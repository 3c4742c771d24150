import subprocess
import sys

import pytest

from thicket import Reranker
from thicket.explain import Span
from thicket.explain.sentences import SPAN_TOKENS

from .examples import LONG_PASSAGE


def span(reranker, question, passage):
    (result,) = reranker.rerank(question, [passage])
    assert result.span == result.explanation.span
    assert passage[result.span.start : result.span.end] == result.span.text
    return result.span.text


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many days does delivery take?", "Delivery takes three working days."),
        ("Is the groundsheet sold separately?", "The groundsheet is not sold separately."),
    ],
)
def test_the_span_is_the_sentence_that_answers(reranker, question, expected):
    assert span(reranker, question, LONG_PASSAGE) == expected


def test_a_word_counts_at_a_later_mention_too(reranker):
    passage = "Our kettles are made in Leeds. Shops open at nine. For limescale in a kettle, use vinegar."
    assert span(reranker, "kettle? vinegar? limescale?", passage) == "For limescale in a kettle, use vinegar."


def test_a_span_follows_the_match_across_sentences(reranker):
    passage = "Shops open at nine. We sell the Brook kettle. It switches off automatically. Parking is free."
    found = span(reranker, "Does the Brook kettle switch off automatically?", passage)
    assert found == "We sell the Brook kettle. It switches off automatically."


def test_a_span_stays_short_when_everything_matches(reranker):
    assert 0 < len(reranker.analyse(span(reranker, LONG_PASSAGE, LONG_PASSAGE))) <= SPAN_TOKENS


def test_the_end_of_a_long_page_is_found(reranker):
    passage = "The shop opens at nine on weekdays. " * 120 + "Descale the kettle monthly."
    assert span(reranker, "How do I descale a kettle?", passage) == "Descale the kettle monthly."


def test_only_a_passage_without_words_has_an_empty_span(reranker):
    spans = {result.text: result.span for result in reranker.rerank("Why?", [" ", "?!", "Bread rises."])}
    assert spans == {" ": Span("", 0, 0), "?!": Span("?!", 0, 2), "Bread rises.": Span("Bread rises.", 0, 12)}


def test_another_method_has_a_span_too():
    reranker = Reranker(encoder="none", method="bm25")
    assert span(reranker, "How long is delivery?", LONG_PASSAGE) == "Delivery takes three working days."


def test_an_explanation_loads_none_of_the_other_methods():
    code = (
        "import sys, thicket;"
        "thicket.Reranker(encoder='none').explain('Is it red?', 'It is red.')._repr_html_();"
        "print([name for name in sys.modules if name.startswith('thicket.comparisons')])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
