import numpy as np
import pytest
from scipy import stats
from thicket_eval.bootstrap import holm, paired_bootstrap, stratified_bootstrap


def test_interval_and_p_agree_with_scipy():
    differences = np.random.default_rng(1).normal(0.03, 0.2, 150)
    ours = paired_bootstrap(differences)
    interval = stats.bootstrap(
        [differences], np.mean, method="percentile", random_state=2
    ).confidence_interval
    test = stats.permutation_test([differences], np.mean, permutation_type="samples", random_state=2)
    assert (ours.low, ours.high) == pytest.approx(interval, abs=0.003)
    assert ours.p == pytest.approx(test.pvalue, abs=0.03)


def test_few_questions_are_never_significant():
    assert paired_bootstrap([0.5, 0.4, 0.6]).p == pytest.approx(0.25, abs=0.02)
    assert paired_bootstrap([0.0] * 20).p == 1


def test_false_alarms_stay_near_five_percent():
    samples = np.random.default_rng(0).normal(size=(400, 12))
    alarms = [paired_bootstrap(sample, seed=n, resamples=400).p < 0.05 for n, sample in enumerate(samples)]
    assert 0.02 < np.mean(alarms) < 0.08


def test_intervals_on_few_questions_hold_the_mean_as_often_as_they_claim():
    samples = np.random.default_rng(0).normal(size=(600, 10))
    intervals = [paired_bootstrap(sample, seed=n, resamples=1000) for n, sample in enumerate(samples)]
    assert 0.925 < np.mean([interval.low < 0 < interval.high for interval in intervals]) < 0.975


def test_copies_of_a_question_are_no_more_evidence_when_grouped():
    differences = np.random.default_rng(3).normal(0.1, 0.3, 15)
    copied, alone = np.repeat(differences, 10), paired_bootstrap(differences)
    grouped = paired_bootstrap(copied, np.repeat(range(15), 10).tolist())
    assert (grouped.low, grouped.high, grouped.p) == pytest.approx((alone.low, alone.high, alone.p))
    assert paired_bootstrap(copied).high < alone.high - 0.05


def test_each_set_of_a_suite_counts_equally():
    suite = stratified_bootstrap([([0.1] * 1000, None), ([0.3] * 10, None)], resamples=100)
    assert (suite.mean, suite.low, suite.high) == pytest.approx((0.2, 0.2, 0.2))


def test_the_seed_decides():
    values = np.linspace(-1, 2, 30)
    assert paired_bootstrap(values) == paired_bootstrap(values) != paired_bootstrap(values, seed=1)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([]) == []
