import numpy as np
import pytest

from thicket import Reranker
from thicket.blending import blended
from thicket.integrations.adapter import first_stage

OWN = np.array([0.3, 0.6, 0.5, 0.0, 1.0])
BM25 = np.array([14.0, 9.0, 8.5, 4.0, 3.0])
QUESTION = "Why does the kettle leak?"
PASSAGES = ["The kettle leaks when its seal is worn.", "Descale the kettle.", "Bread rises."]


def test_the_best_hit_keeps_its_score_and_none_rises():
    scores = blended(OWN, BM25)
    assert scores[0] == OWN[0] and (scores[1:3] < OWN[1:3]).all() and scores[3:].tolist() == [0, 1]


@pytest.mark.parametrize("same", [BM25 * 1e300, BM25 * 1e-9, BM25 - 100, 0.7 + BM25 / 100])
def test_the_scale_and_sign_of_the_first_stage_do_not_matter(same):
    assert blended(OWN, same) == pytest.approx(blended(OWN, BM25))


@pytest.mark.parametrize("tie", [0.0, 7.0, -3.0])
@pytest.mark.parametrize("count", [0, 1, 5])
def test_ties_and_a_lone_candidate_change_nothing(tie, count):
    assert blended(OWN[:count], np.full(count, tie)).tolist() == OWN[:count].tolist()


def test_a_near_tie_stays_one():
    assert blended(np.array([0.5, 0.5]), np.array([10.0001, 10])) == pytest.approx(0.5, abs=1e-3)


def test_two_scores_say_less_than_a_hundred():
    few, many = (blended(np.full(2 * half, 0.5), np.repeat([2.0, 1.0], half))[-1] for half in (1, 50))
    assert many < few < 0.5


def test_a_clear_verdict_of_ours_overrules_any_lead():
    scores = blended(np.array([0.1, *[0.9] * 9999]), np.array([1e9, *[1.0] * 9999]))
    assert scores[1] > 0.4 > scores[0]


def test_the_first_stage_decides_between_equals_unless_the_blend_is_zero(reranker):
    twins = PASSAGES[:1] * 2
    assert [r.index for r in reranker.rerank(QUESTION, twins, first_stage=[1, 2])] == [1, 0]
    assert reranker.rerank(QUESTION, twins, first_stage=[1, 2], blend=0) == reranker.rerank(QUESTION, twins)


def test_the_explanation_shows_what_the_first_stage_cost(reranker):
    own = reranker.score(QUESTION, PASSAGES)
    results = sorted(reranker.rerank(QUESTION, PASSAGES, first_stage=[1, 5, 2]), key=lambda r: r.index)
    assert [r.score for r in results] == blended(np.array(own), np.array([1.0, 5, 2])).tolist()
    assert results[0].explanation.shares["first stage"] == pytest.approx(results[0].score - own[0])
    assert results[0].score < own[0] and "first stage" not in results[1].explanation.shares


def test_another_method_is_blended_only_on_request():
    kernel = Reranker(encoder="none", method="kernel")
    assert kernel.rerank(QUESTION, PASSAGES, first_stage=[1, 2, 3]) == kernel.rerank(QUESTION, PASSAGES)


def test_an_adapter_does_not_take_distances_for_scores():
    assert first_stage([0.1, 0.4, 0.9], None) is None and first_stage([0.9, None], None) is None
    assert first_stage([0.9, 0.1, 0.4], None) == [0.9, 0.1, 0.4]
    assert first_stage([0.1, 0.4], 0.5) == [0.1, 0.4]
