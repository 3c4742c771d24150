import math
from pathlib import Path

import pytest
from thicket_eval.relevance.measures import check_measures, per_question

from thicket import InputError

from .conftest import PASSAGES, QUESTIONS, gaps, mean, write_run, write_texts

SECOND = 1 / math.log2(3)


@pytest.mark.parametrize("ids", [("q-1", "x-1"), ("q1", "q2"), ("is it due?", "café"), ("01", "1")])
@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("ERR@10", [3 / 16, 3 / 32]),
        ("nDCG(dcg='exp-log2')@10", [1, SECOND]),
        ("nDCG@10", [1, SECOND]),
        ("RR@10", [1, 0.5]),
        ("Judged@1", [1, 0]),
        ("Accuracy", [1, 0]),
    ],
)
def test_every_evaluator_takes_any_ids(ids, measure, expected):
    qrels = {question: {"late fees": 2} for question in ids}
    run = dict(zip(ids, [{"late fees": 1.0}, {"late rent": 2.0, "late fees": 1.0}], strict=True))
    assert per_question(measure, qrels, run) == pytest.approx(expected, abs=1e-5)


def test_a_measure_that_cannot_be_computed_says_why(command, monkeypatch):
    Path("qrels").write_text("q 0 a 5\n")
    write_run(Path("run"), {"q": "a"})
    assert "grades up to 4" in command("compare --qrels qrels run --measure ERR@10").status
    monkeypatch.setattr("ir_measures.gdeval.is_available", lambda: False)
    with pytest.raises(InputError, match="Install perl"):
        check_measures(["ERR@10"])


def test_run_and_compare_break_ties_alike_in_every_measure(command, desk):
    Path("tied").write_text("".join(f"{q} Q0 {p} 1 1 x\n" for q in QUESTIONS for p in PASSAGES))
    measures = "--measure MRR --measure RR@10 --measure Judged@1 --json"
    ran = command(f"run desk --run tied {measures}").json
    compared = command(f"compare --qrels desk/qrels/dev.tsv tied {measures}").json
    assert ran["systems"]["first-stage"]["measures"] == compared["systems"]["tied"]["measures"]
    assert mean(compared, "tied") == mean(compared, "tied", "RR@10") == pytest.approx((1 / 4 + 1 / 3 + 1) / 3)
    assert gaps(ran) == gaps(compared) == {"tied": list(QUESTIONS)}


def test_the_recall_ceiling_leaves_out_questions_with_nothing_to_find(command):
    Path("qrels").write_text("1 0 a 1\n1 0 b 1\n2 0 a 0\n")
    write_run(Path("run"), {"1": "a", "2": "a"})
    assert command("compare --qrels qrels run --json").json["ceiling"]["recall"] == 0.5


def test_a_question_does_not_find_itself(command, desk):
    write_texts(desk / "corpus.jsonl", PASSAGES | QUESTIONS)
    Path("trec").write_text("1 0 boiler 1\n2 0 keys 1\n3 0 rent 1\n")
    write_run(Path("run"), {"1": ["1", "boiler"], "2": ["2", "keys"], "3": ["3", "rent"]})
    for line, system in (
        ("run desk", "bm25"),
        ("run desk --qrels trec --run run", "first-stage"),
        ("compare --qrels desk/qrels/dev.tsv run", "run"),
    ):
        report = command(f"{line} --json").json
        assert (mean(report, system), gaps(report)) == (1, {"own_passage": list(QUESTIONS)})


@pytest.mark.parametrize(
    ("qrels", "expected"),
    [("query-id,corpus-id,score\n1,1,1\n", 1), ("qid,docid,grade\n1,2,1\n", 0.5)],
    ids=["judged relevant", "not BEIR"],
)
def test_a_passage_that_only_shares_the_questions_number_stays(command, qrels, expected):
    Path("qrels.csv").write_text(qrels)
    write_run(Path("run"), {"1": "12"})
    assert mean(command("compare --qrels qrels.csv run --json").json, "run") == expected
