import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest
from thicket_eval.relevance.comparison import compare_runs
from thicket_eval.relevance.fitted import with_fitted_questions
from thicket_eval.relevance.report.advice import advice
from thicket_eval.relevance.report.cases import Material, biggest

from thicket import Reranker

from .conftest import QUESTIONS, gaps, mean, write_run, write_texts

MANY = [f"q{n}" for n in range(12)]


def listed(passages):
    return {passage: -float(rank) for rank, passage in enumerate(passages)}


def verdict(report, system):
    return report["systems"][system]["measures"][report["measure"]]["change"]["verdict"]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [("good other", 0), ("other good", 0), ("good other --max-drop 0.01", 3)],
)
def test_a_run_whose_passages_match_nothing_gets_no_verdict(command, arguments, status):
    Path("qrels").write_text("".join(f"{q} 0 a 1\n" for q in MANY))
    write_run(Path("good"), dict.fromkeys(MANY, "ab"))
    write_run(Path("other"), {q: ["a.html"] for q in MANY})
    ended = command(f"compare --qrels qrels {arguments} --output out")
    assert ended.status == status
    assert "none of other's passage ids is in the judgments. It has 'a.html'" in ended.out
    report = json.loads(Path("out/report.json").read_text())
    assert verdict(report, arguments.split()[1]) == "withheld"
    assert (mean(report, "good"), mean(report, "other")) == (1, 0)
    assert command(f"compare --qrels qrels {arguments} --fail-on-regression").status != 0


def test_a_verdict_that_unjudged_results_reverse_is_withheld(command):
    Path("qrels").write_text("".join(f"{q} 0 a 1\n{q} 0 b 0\n" for q in MANY))
    write_run(Path("judged"), dict.fromkeys(MANY, "ba"))
    write_run(Path("new"), dict.fromkeys(MANY, "yxab"))
    write_run(Path("padded"), dict.fromkeys(MANY, "yxba"))
    report = command("compare --qrels qrels judged new padded --json --output out").json
    assert (verdict(report, "new"), verdict(report, "padded")) == ("withheld", "worse")
    assert "100% of judged's top results are judged, and 50% of padded's" in report["advice"][-1]
    rows = list(csv.reader(Path("out/report-unjudged.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row[:2] for row in rows[1:]] == [[q, passage] for q in MANY for passage in "xy"]


def test_rewordings_of_one_question_are_one_piece_of_evidence(command):
    Path("qrels").write_text("".join(f"{q} 0 a 1\n" for q in MANY))
    write_run(Path("old"), dict.fromkeys(MANY, "ba"))
    write_run(Path("new"), dict.fromkeys(MANY, "ab"))
    line = "compare --qrels qrels old new --queries q.jsonl --json"
    write_texts(Path("q.jsonl"), {q: f"When is the monthly rent due, please, {q}?" for q in MANY})
    report = command(line).json
    assert (verdict(report, "new"), gaps(report)) == ("unclear", {"rewordings": MANY[1:]})
    write_texts(Path("q.jsonl"), {q: f"Rent {q}?" for q in MANY})
    assert verdict(command(line).json, "new") == "better"


def test_questions_that_the_weights_were_fitted_to_are_left_out(command, desk):
    weights = Reranker(encoder="none").weights.to_json()
    Path("w.json").write_text(with_fitted_questions(weights, [QUESTIONS["2"]], None))
    report = command("run desk --weights w.json --json").json
    assert (list(report["per_question"]), gaps(report)) == (["1", "3"], {"fitted": ["2"]})


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"low": 0.01, "p": 0.03, "p_corrected": 0.06}, "corrected for trying"),
        ({"low": 0.01, "p": 0.07, "p_corrected": 0.07}, "the verdict follows p"),
        ({"low": 0.01, "p_corrected": 0.1, "wins": 4}, "differ on only 4 questions"),
        ({"low": -0.01, "p_corrected": 0.04}, "interval reaches 0 although p is below"),
        ({"mean": 0.05, "low": -0.05, "high": 0.15, "p_corrected": 0.3}, "about 320 questions"),
        ({"mean": 0.001, "low": -0.02, "high": 0.022, "p_corrected": 0.9}, "too near 0"),
    ],
)
def test_a_puzzling_verdict_is_explained(change, why):
    qrels = {f"q{n}": {"a": 1} for n in range(40)}
    runs = {"old": dict.fromkeys(qrels, listed("ba")), "new": dict.fromkeys(qrels, listed("ab"))}
    comparison = compare_runs("", qrels, runs, ["MRR"])
    assert advice(comparison) == []
    figures = comparison.rows[1].figures
    figures["MRR"] = replace(figures["MRR"], change=replace(figures["MRR"].change, **change))
    (line,) = advice(comparison)
    assert why in line


@pytest.mark.parametrize(
    ("measure", "grades", "old", "new", "moves"),
    [
        ("nDCG@10", {"a": 1}, "xyza", "xyaz", [("a", 4, 3), ("z", 3, 4)]),
        ("MRR", {"a": 1, "b": 3}, "xayzwb", "axbyzw", [("a", 2, 1), ("x", 1, 2)]),
        ("nDCG@10", {"a": 1, "b": 2}, "xab", "xba", [("b", 3, 2), ("a", 2, 3)]),
        ("nDCG@10", {"a": 1}, "xy", "xa", [("a", None, 2), ("y", 2, None)]),
        ("nDCG@10", {"a": 1}, "x", "xa", [("a", None, 2)]),
        ("Judged@1", {"a": 0}, "xa", "ax", [("a", 2, 1), ("x", 1, 2)]),
    ],
)
def test_a_win_shows_the_passages_that_changed_places(measure, grades, old, new, moves):
    qrels, runs = {"q": grades}, {"old": {"q": listed(old)}, "new": {"q": listed(new)}}
    comparison = compare_runs("", qrels, runs, [measure])
    (case,) = biggest(comparison, comparison.rows[1], Material(qrels, runs), 1, 3)
    assert [(move.passage, move.before, move.after) for move in case.moves] == moves


@pytest.mark.parametrize(("old", "new", "step"), [("ba", "ab", "worth 20 ms"), ("ab", "ba", "Leave new off")])
def test_a_clear_verdict_on_a_reranker_says_what_to_do(old, new, step):
    qrels = {f"q{n}": {"a": 1} for n in range(40)}
    runs = {"old": dict.fromkeys(qrels, listed(old)), "new": dict.fromkeys(qrels, listed(new))}
    (line,) = advice(compare_runs("", qrels, runs, ["MRR"], seconds={"new": dict.fromkeys(qrels, 0.02)}))
    assert step in line
