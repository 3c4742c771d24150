import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from thicket import InputError, LimitError, Reranker, limits
from thicket.scoring.model import Model
from thicket.settings import METHODS

QUESTION = "I bought a kettle last week. It leaks around the lid. Can I return it without a receipt?"
PASSAGES = [
    "Our shops open at nine and close at six.",
    "If your kettle leaks, return it to any shop. You do not need a receipt.",
    "Descale the kettle every month with citric acid.",
]


@pytest.fixture(scope="module", params=["none", "default"])
def either(request, reranker):
    return reranker if request.param == "none" else Reranker()


def test_the_answer_comes_first(either):
    results = either.rerank(QUESTION, PASSAGES, top_k=2)
    assert (len(results), results[0].index, results[0].text) == (2, 1, PASSAGES[1])
    assert 1 >= results[0].score > results[1].score >= 0


def test_a_score_does_not_depend_on_the_other_candidates_or_on_threads(either):
    alone = Reranker(encoder=either.analyser.pipeline.encoder, threads=1)
    assert either.score(QUESTION, PASSAGES * 150)[-3:] == [
        alone.score(QUESTION, [text])[0] for text in PASSAGES
    ]


def test_stored_cached_given_and_new_passages_keep_their_places(tmp_path):
    long = " ".join(f"{text} It is number {number}." for number, text in enumerate(PASSAGES * 70))
    texts = [long, *PASSAGES, "", long[20:], PASSAGES[0], long[40:]]
    expected = Reranker(threads=1).score(QUESTION, texts)
    Reranker(store=tmp_path).index(texts[:2] + texts[-1:])
    mixed = Reranker(store=tmp_path, threads=3)
    mixed.analyse(texts[2])
    results = mixed.rerank(QUESTION, [*texts[:3], mixed.analyse(texts[3]), *texts[4:]])
    assert sorted((r.index, r.text, r.score) for r in results) == list(
        zip(range(8), texts, expected, strict=True)
    )


@pytest.mark.parametrize("blend", [None, 0.3])
def test_shares_add_up_to_the_score(either, blend):
    for result in either.rerank(QUESTION, [*PASSAGES, ""], first_stage=[3, 1, 2, 5], blend=blend):
        explanation = result.explanation
        assert explanation.score == result.score
        assert sum(explanation.shares.values()) == pytest.approx(result.score, abs=1e-12)


def test_blank_passages_score_zero_and_keep_their_order(either):
    results = either.rerank(QUESTION, ["", PASSAGES[0], " \n", PASSAGES[0], "<br>"])
    assert [result.index for result in results] == [1, 3, 0, 2, 4]
    assert [result.score for result in results[2:]] == [0, 0, 0]


@pytest.mark.parametrize("question", ["?", "😀", "it", "WHY", "\ud83d x"])
def test_a_question_without_content_still_gives_scores(either, question):
    assert all(
        0 <= result.score <= 1 and result.explanation.to_dict()
        for result in either.rerank(question, PASSAGES)
    )


def test_min_score_keeps_the_results_that_reach_it(reranker):
    every = reranker.rerank(QUESTION, PASSAGES)
    least = every[1].score
    assert reranker.rerank(QUESTION, PASSAGES, min_score=least) == every[:2]
    assert reranker.rerank(QUESTION, PASSAGES, 1, min_score=least) == every[:1]
    assert reranker.rerank_many([QUESTION], [PASSAGES], min_score=least) == [every[:2]]
    assert asyncio.run(reranker.arerank(QUESTION, PASSAGES, min_score=1)) == []


def test_one_match_serves_the_span_and_the_explanation(reranker, monkeypatch):
    matched, scored = [], Model.scored
    monkeypatch.setattr(Model, "scored", lambda *given: matched.append(1) or scored(*given))
    best = reranker.rerank(QUESTION, PASSAGES)[0]
    assert not matched
    assert best.span == best.explanation.span and len(matched) == 1


def test_an_empty_list_loads_no_model():
    assert Reranker(parser="nonesuch").rerank(QUESTION, []) == []


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_answer(method):
    assert Reranker(encoder="none", method=method).rerank(QUESTION, [*PASSAGES, ""])[0].index == 1


def test_a_full_blend_is_the_first_stage(reranker):
    results = reranker.rerank(QUESTION, PASSAGES, first_stage=[30, 10, 20], blend=1)
    assert [(result.index, result.score) for result in results] == [(0, 1), (2, 0.5), (1, 0)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.rerank(" ", PASSAGES), "question is empty"),
        (lambda r: r.rerank(QUESTION, "one string"), "list of strings"),
        (lambda r: r.rerank(QUESTION, ["a", None]), "Passage 1 must be a string"),
        (lambda r: r.rerank(QUESTION, PASSAGES, top_k=-1), "top_k"),
        (lambda r: r.rerank(QUESTION, PASSAGES, blend=2), "blend"),
        (lambda r: r.rerank(QUESTION, PASSAGES, first_stage=[1, float("nan"), 2]), "finite"),
        (lambda r: r.rerank(QUESTION, PASSAGES, min_score=30), "min_score is 30"),
        (lambda r: r.rerank(QUESTION, PASSAGES, min_score=float("nan")), "from 0 to 1"),
        (lambda r: r.rerank_many([QUESTION], [PASSAGES, PASSAGES]), "one list of passages for each"),
        (lambda r: Reranker(method="magic"), "Choose from thicket"),
        (lambda r: Reranker(device="tpu"), "cpu or cuda"),
        (lambda r: Reranker(encoder="none", weights=Reranker().weights), "thicket-eval train --encoder none"),
        (lambda r: Reranker(weights=r.weights), "fitted with the encoder none"),
        (lambda r: Reranker(encoder="some/other-model"), "thicket-eval train --encoder some/other-model"),
    ],
)
def test_bad_input_names_its_cause(reranker, call, message):
    with pytest.raises(InputError, match=message):
        call(reranker)


@pytest.mark.parametrize(
    ("question", "passages"),
    [
        ("a" * (limits.QUESTION_CHARACTERS + 1), ["b"]),
        ("a", ["b" * (limits.PASSAGE_CHARACTERS + 1)]),
        ("a", ["b"] * (limits.CANDIDATES + 1)),
    ],
    ids=["question", "passage", "candidates"],
)
def test_input_past_a_limit_is_refused_before_any_model_loads(question, passages):
    with pytest.raises(LimitError, match="the limit is"):
        Reranker(parser="nonesuch").rerank(question, passages)


def test_the_end_of_a_long_passage_is_read(either):
    filler = "The shop sells bread, cheese and apples. " * 300
    with_answer, without = either.score(QUESTION, [filler + PASSAGES[1], filler + PASSAGES[0]])
    assert with_answer > without


def test_many_pairs_async_and_threads_agree_with_one_call(reranker):
    other = "When do the shops open?"
    expected = [reranker.rerank(question, PASSAGES) for question in (QUESTION, other)]
    assert reranker.rerank_many([QUESTION, other], [PASSAGES, PASSAGES]) == expected
    assert asyncio.run(reranker.arerank(QUESTION, PASSAGES)) == expected[0]
    pairs = [(other, PASSAGES[0]), (QUESTION, PASSAGES[1]), (other, PASSAGES[0])]
    assert reranker.score_pairs(pairs) == [expected[1][0].score, expected[0][0].score, expected[1][0].score]
    fresh = Reranker(encoder="none")
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(fresh.rerank, [QUESTION, other] * 8, [PASSAGES] * 16)) == expected * 8


def test_the_default_path_is_silent_and_leaves_heavy_libraries_and_logging_alone():
    program = """
import logging, sys
from thicket import Reranker
Reranker().rerank("Why does it leak?", ["It leaks."])
assert not logging.root.handlers
assert not {"torch", "stanza", "sklearn", "pandas"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
