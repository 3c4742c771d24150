import csv
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from thicket_eval.benchmarks.clicks import gains, simulated, true_grades
from thicket_eval.relevance.clicks import PositionBias, click_grades, position_bias, possible_grades
from thicket_eval.relevance.doubts import doubts
from thicket_eval.relevance.inputs import Inputs
from thicket_eval.relevance.measures import measured, ranked
from thicket_eval.relevance.training import fit_clicks, ranking, train_weights

from thicket.scoring.features import FEATURES

from .conftest import gaps, mean
from .test_train import PRIOR, invented, mrr, taste_for


def world(questions):
    """A poor ranking that users saw, a perfect one, and the truth."""
    shown = {str(n): dict.fromkeys("abcdefghij", 0.0) for n in range(questions)}
    qrels = {question: {"abcdefghij"[int(question) * 7 % 10 // 3 * 3]: 1} for question in shown}
    return shown, {q: dict.fromkeys(qrels[q], 0.0) | shown[q] for q in shown}, qrels


@pytest.mark.parametrize(("questions", "searches"), [(4000, 1), (100, 40)])
def test_corrected_clicks_find_the_true_gain_and_raw_clicks_do_not(questions, searches):
    shown, perfect, qrels = world(questions)
    log = simulated(shown, qrels, searches, 1.0, 0, np.random.default_rng(0))
    truth = gains(true_grades(shown, qrels), shown, perfect).mean()
    assert gains(click_grades(log, position_bias(log)), shown, perfect).mean() == pytest.approx(
        truth, rel=0.2
    )
    assert gains(click_grades(log, PositionBias(0)), shown, perfect).mean() < 0.3 * truth
    assert "mostly assumed" in str(position_bias(log))


@pytest.mark.parametrize("exponent", [0.0, 0.5, 1.8])
def test_the_bias_is_measured_where_ranks_vary(exponent):
    shown, _, qrels = world(100)
    bias = position_bias(simulated(shown, qrels, 60, exponent, 1.5, np.random.default_rng(0)))
    assert abs(bias.exponent - exponent) < 3 * bias.error < 0.25
    assert "measured" in str(bias)


def test_there_is_no_verdict_where_an_assumed_bias_decides_it():
    shown, _, _ = world(300)
    qrels = {question: {"a" if int(question) % 3 == 0 else "e": 1} for question in shown}
    runs = {"seen": shown, "better": {question: {"e": 0.0} | shown[question] for question in shown}}

    def flaws(churn):
        log = simulated(shown, qrels, 30, 2.0, churn, np.random.default_rng(0))
        return list(doubts(possible_grades(log, position_bias(log)), runs, "ClickDCG@10", 0).flaws)

    assert (flaws(0), flaws(1)) == (["better"], [])


def test_a_passage_that_nobody_saw_neither_gains_nor_costs():
    qrels, lists = (
        {"q": {"a": 100, "b": 0}},
        ({"q": dict.fromkeys(order, 0.0)} for order in ("ab", "xyab", "ba")),
    )
    values = [measured(["ClickDCG@10"], qrels, run)["ClickDCG@10"][0] for run in lists]
    assert values == pytest.approx([1, 1, 1 / np.log2(3)])


def test_training_learns_what_users_want_and_not_the_order_that_they_saw():
    task, features = invented(taste_for("stem"), 150)
    shown = ranking(task, features, PRIOR, list(features))
    log = simulated(shown, task.qrels, 30, 1.0, 0, np.random.default_rng(0))
    rank, results = partial(ranking, task, features), []
    for bias in (PositionBias(0), position_bias(log)):
        clicked = replace(task, qrels=click_grades(log, bias))
        results.append(train_weights(clicked, features, PRIOR, 10, 0, rank=rank, fit=fit_clicks))
    raw, corrected = (mrr(task, each.held_out) for each in results)
    assert corrected > max(raw, mrr(task, shown)) + 0.1
    assert list(FEATURES)[results[1].weights.coefficients[2:].argmax() + 2] == "stem"


def test_run_and_train_take_a_click_log(command):
    task, generator = Inputs("example", depth=5).load(), np.random.default_rng(0)
    with Path("clicks.csv").open("w", newline="") as stream:
        rows = csv.writer(stream)
        rows.writerows([["query", "shown", "clicked"], ["Anybody there?", "rent-due", ""]])
        for question, text in task.questions.items():
            ids = list(ranked(task.candidates.run[question]))[:5]
            for _ in range(30):
                seen = (p for rank, p in enumerate(ids, 1) if generator.random() < 1 / rank)
                rows.writerow([text, " ".join(ids), " ".join(p for p in seen if task.qrels[question].get(p))])
    options = "example --clicks clicks.csv --depth 5 --store store --json"
    report = command(f"run {options} --html page.html").json
    assert report["measure"] == "ClickDCG@10" and "Anybody there?" in gaps(report)["no_clicks"]
    assert "1/k^1.00" in report["advice"][0] and "never shown" in Path("page.html").read_text()
    assert "give it as --clicks" in command("run example --qrels clicks.csv").status
    raw = command(f"run {options} --position-bias 0").json
    assert 0 < mean(raw, "bm25", "ClickDCG@10") < mean(report, "bm25", "ClickDCG@10")
    trained = command(f"train {options}").json
    assert mean(trained, "untrained", "ClickDCG@10") == pytest.approx(mean(report, "thicket", "ClickDCG@10"))
    assert (
        "fitted to these"
        in command(f"run {options} --weights weights.json").json["systems"]["thicket"]["flaw"]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--clicks a.csv --qrels b.csv", "Leave out --queries and --qrels"),
        ("--position-bias 1", "Give --clicks too"),
        ("--measure ClickDCG@10", "needs --clicks"),
    ],
)
def test_options_that_do_not_go_together_are_refused(command, arguments, message):
    assert message in command(f"run example {arguments}").status
