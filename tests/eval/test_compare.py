import csv
import math
from pathlib import Path

import pytest

from .conftest import gaps, mean, write_run, write_texts

QUESTIONS = [f"q{n}" for n in range(12)]


@pytest.fixture(autouse=True)
def _runs(tmp_path):
    (tmp_path / "qrels").write_text("".join(f"{q} 0 a 1\n{q} 0 b 0\n" for q in QUESTIONS))
    write_run(tmp_path / "good", dict.fromkeys(QUESTIONS, "abc"))
    write_run(tmp_path / "bad", dict.fromkeys(QUESTIONS, "bac"))
    write_run(tmp_path / "slip", dict.fromkeys(QUESTIONS, "abc") | {"q0": "cba"})


def test_figures_equal_those_worked_out_by_hand(command):
    report = command("compare --qrels qrels bad good slip --json").json
    expected = {
        "nDCG@10": 1 / math.log2(3),
        "MAP": 0.5,
        "MRR": 0.5,
        "P@10": 0.1,
        "R@10": 1,
        "Judged@10": 2 / 3,
    }
    assert {name: mean(report, "bad", name) for name in expected} == pytest.approx(expected)
    good, slip = (report["systems"][name]["measures"]["MRR"]["change"] for name in ("good", "slip"))
    assert (slip["wins"], slip["ties"], slip["losses"]) == (11, 0, 1)
    assert good["p_corrected"] == pytest.approx(2 * good["p"])
    assert (good["mean"], good["verdict"]) == (0.5, "better")


def test_ties_are_broken_as_trec_eval_does_and_its_names_work(command):
    Path("tied").write_text("".join(f"{q} Q0 a 1 1 x\n{q} Q0 b 2 1 x\n" for q in QUESTIONS))
    assert (
        mean(command("compare --qrels qrels tied --json --measure recip_rank").json, "tied", "recip_rank")
        == 0.5
    )


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("good bad", 0),
        ("good bad --fail-on-regression", 3),
        ("bad good --fail-on-regression --max-drop 0", 0),
        ("good good --fail-on-regression --max-drop 0", 0),
        ("good slip --fail-on-regression", 0),
        ("good slip --max-drop 0.01", 3),
        ("good slip --max-drop 0.1", 0),
    ],
)
def test_a_regression_fails_a_build(command, arguments, status):
    ended = command(f"compare --qrels qrels {arguments}")
    assert ended.status == status
    assert ("Regression" in ended.err) == bool(status)
    assert "nDCG@10" in ended.out


def test_a_missing_question_scores_zero_and_is_shown(command):
    write_run(Path("part"), dict.fromkeys([*QUESTIONS[:9], "Q9", "other"], "ab"))
    report = command("compare --qrels qrels good part --json").json
    assert mean(report, "part") == 0.75
    assert gaps(report) == {"no_results": QUESTIONS[9:], "no_judgments": ["Q9", "other"], "respelled": ["Q9"]}
    assert "scored 0, in part: 3 ('q9', 'q10', 'q11')" in command("compare --qrels qrels good part").out


def test_results_by_question_length(command):
    write_texts(Path("q.jsonl"), dict.fromkeys(QUESTIONS, "word " * 10) | {"q0": "word " * 300})
    report = command("compare --qrels qrels good slip --queries q.jsonl --measure MRR --json").json
    bands = [(band["words"], band["questions"], band["means"]["slip"]) for band in report["by_length"]]
    assert bands == [("1-10", 11, 1), ("over 200", 1, pytest.approx(1 / 3))]


def test_questions_with_one_best_passage_can_count_once(command):
    assert "No clear difference" in command("compare --qrels qrels bad good --group-by-passage").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gone", "gone: No such file"),
        ("good --fail-on-regression", "needs two runs"),
        ("good --measure nDCG@0", "not a measure"),
        ("good --measure P", "not a measure"),
        ("good --measure speed", "not a measure"),
        ("good --html nowhere/report.html", "nowhere/report.html: No such file"),
        ("good foreign --output out", "share no question id: one has 'q0', the other '0'"),
    ],
)
def test_bad_input_gives_one_line_and_no_output(command, arguments, message):
    write_run(Path("foreign"), {"0": "ab"})
    ended = command(f"compare --qrels qrels {arguments}")
    assert message in ended.status
    assert "\n" not in ended.status
    assert not ended.out and not Path("out").exists()


def test_text_stays_text_in_a_spreadsheet(command):
    write_texts(Path("q.jsonl"), dict.fromkeys(QUESTIONS, "Café;=1") | {"q0": "\t=SUM(A1)", "q1": "@x"})
    Path("slip").rename("+slip")
    assert (
        command("compare --qrels qrels good +slip --queries q.jsonl --output out --measure MRR").status == 0
    )
    text = Path("out/report-questions.csv").read_text(encoding="utf-8-sig")
    rows = list(csv.reader(text.splitlines()))
    assert rows[2] == ["q0", "'=SUM(A1)", "'+slip", "0.333333", "-0.666667"]
    assert rows[3][1] == "'@x"
    assert '"Café;=1"' in text
    summary = list(
        csv.DictReader(Path("out/report-summary.csv").read_text(encoding="utf-8-sig").splitlines())
    )
    assert [(row["system"], row["losses"]) for row in summary] == [("good", ""), ("'+slip", "1")]


def test_control_characters_never_reach_the_terminal(command):
    write_run(Path("red\x1b[31m"), {"q0": "a", "\x1b[2J": "a"})
    assert "\x1b" not in command("compare --qrels qrels good", "red\x1b[31m").out
