from collections import Counter
from pathlib import Path

import pytest

from thicket import Reranker
from thicket.analysis.pipeline import Pipeline
from thicket.readers import read_run

from .conftest import ANSWERS, PASSAGES, QUESTIONS, gaps, mean, write_run, write_texts


def candidates(desk, lists):
    (desk / "candidates").mkdir(exist_ok=True)
    write_run(desk / "candidates" / "dev.run", lists)


def test_the_example_runs_from_any_folder_and_compare_agrees_with_it(command):
    from thicket_eval.relevance.dataset import EXAMPLE

    report = command("run example --json --output out").json
    assert (report["questions"], report["gaps"]) == (25, [])
    assert report["systems"]["thicket"]["latency"]["median_ms"] > 0
    again = command(
        "compare out/runs/bm25.run out/runs/thicket.run --json --qrels", EXAMPLE / "judgments.csv"
    ).json
    for name in ("bm25", "thicket"):
        assert again["systems"][f"{name}.run"]["measures"] == report["systems"][name]["measures"]
        assert mean(report, name) > 0.5


def test_a_given_run_is_the_first_stage(command, desk, reranker):
    lists = {q: [*(p for p in PASSAGES if p != ANSWERS[q]), ANSWERS[q]] for q in QUESTIONS}
    write_run(Path("mine.run"), lists)
    report = command("run desk --run mine.run --json --output out").json
    assert (mean(report, "first-stage"), mean(report, "thicket")) == (pytest.approx(0.2), 1)
    results = reranker.rerank(QUESTIONS["1"], map(PASSAGES.get, lists["1"]), first_stage=range(-1, -6, -1))
    scores = {lists["1"][result.index]: result.score for result in results}
    assert read_run("out/runs/thicket.run")["1"] == pytest.approx(scores, abs=1e-5)
    assert mean(command("run desk --run mine.run --json --blend 1").json, "thicket") == pytest.approx(0.2)
    assert command("run desk --run mine.run --json --depth 4").json["ceiling"] == {"recall": 0, "best": 0}


def test_the_order_of_a_data_sets_candidates_reaches_no_system(command, desk):
    twins = [f"twin{n}" for n in range(12)]
    write_texts(desk / "corpus.jsonl", dict.fromkeys([*twins, *ANSWERS.values()], "The same words."))
    reports = []
    for order in (1, -1):
        candidates(desk, {q: [answer, *twins][::order] for q, answer in ANSWERS.items()})
        reports.append(command("run desk --split dev --json --blend 0.5").json)
    assert reports[0]["per_question"] == reports[1]["per_question"]
    assert mean(reports[0], "bm25") == mean(reports[0], "thicket") < 1
    assert command("run desk --json --seed 1").json["per_question"] != reports[0]["per_question"]


def test_depth_and_mixed_only_choose_the_questions(command, desk):
    candidates(desk, {"1": ["bins", "boiler"], "2": ["bins", "pets", "keys"], "3": ["rent"]})
    report = command("run desk --mixed-only --depth 2 --json").json
    assert (list(report["per_question"]), gaps(report)) == (["1"], {"not_mixed": ["2", "3"]})
    assert "BM25's top 100" in command("run desk --bm25").out


def test_what_does_not_join_is_counted(command, desk):
    write_texts(desk / "queries.jsonl", QUESTIONS | {"4": "Unjudged?", "5": "Hopeless?"})
    with (desk / "qrels" / "dev.tsv").open("a") as qrels:
        qrels.write("04\tpets\t1\n5\tBINS\t0\n")
    write_run(Path("mine.run"), {"1": ["gone", "boiler"], "2": ["keys"], "5": ["pets"], "9": ["pets"]})
    report = command("run desk --run mine.run --json").json
    assert [(gap["kind"], gap["ids"]) for gap in report["gaps"]] == [
        ("no_judgments", ["4"]),
        ("no_text", ["04"]),
        ("respelled", ["04"]),
        ("unknown_candidates", ["gone"]),
        ("unknown_questions", ["9"]),
        ("unknown_judged", ["BINS"]),
        ("respelled", ["BINS"]),
        ("no_relevant", ["5"]),
        ("no_results", ["3"]),
    ]
    assert mean(report, "thicket") == 0.5


@pytest.mark.parametrize("with_ids", [True, False])
def test_one_sheet_holds_questions_and_judgments(command, desk, with_ids):
    rows = [("Question ID", "Question", "Article ID", "Relevant?")]
    rows += [
        (q, QUESTIONS[q], p, grade) for q in QUESTIONS for p, grade in ((ANSWERS[q], "yes"), ("pets", "no"))
    ]
    Path("sheet.csv").write_text("".join(";".join(row[not with_ids :]) + "\n" for row in rows))
    for queries in ("", "--queries sheet.csv"):
        report = command(f"run --corpus desk --qrels sheet.csv --json {queries}").json
        assert (report["questions"], report["gaps"], mean(report, "thicket")) == (3, [], 1)


def test_each_passage_is_analysed_once_for_all_methods(command, desk, monkeypatch):
    seen, analyse = Counter(), Pipeline.analyse
    monkeypatch.setattr(
        Pipeline, "analyse", lambda self, texts, **more: seen.update(texts) or analyse(self, texts, **more)
    )
    candidates(desk, dict.fromkeys(QUESTIONS, PASSAGES))
    line = "run desk --method thicket --method bm25 --method phrases --store store --json"
    assert list(command(line).json["systems"]) == ["bm25", "thicket", "bm25-method", "phrases"]
    assert command(line).status == 0
    assert [seen[text] for text in PASSAGES.values()] == [1] * 5
    assert command(line.replace("--store store", "")).status == 0
    assert [seen[text] for text in PASSAGES.values()] == [2] * 5


def test_an_interrupted_run_resumes_and_changes_are_scored_again(command, desk, monkeypatch):
    asked, rerank = [], Reranker.rerank

    def interrupted_once(self, question, *arguments, **options):
        asked.append(question)
        if len(asked) == 2:
            raise KeyboardInterrupt
        return rerank(self, question, *arguments, **options)

    fresh = command("run desk --json").json["per_question"]
    monkeypatch.setattr(Reranker, "rerank", interrupted_once)
    assert command("run desk --output out").status
    assert not Path("out/report.json").exists()
    with Path("out/checkpoint.jsonl").open("a") as checkpoint:
        checkpoint.write('\n["cut sho')
    assert command("run desk --output out --json").json["per_question"] == fresh
    assert asked == [QUESTIONS[n] for n in "1223"]
    write_texts(desk / "queries.jsonl", QUESTIONS | {"2": "Where are my keys?"})
    assert command("run desk --output out").status == 0
    assert asked[4:] == ["Where are my keys?"]
    assert command("run desk --output out --blend 0.3").status == 0
    assert len(asked) == 8


def test_an_indexed_corpus_gives_hybrid_candidates_and_bm25_stays_the_baseline(command, desk, monkeypatch):
    from typer.testing import CliRunner

    from thicket.cli import app

    monkeypatch.delenv("THICKET_ENCODER")
    write_texts(desk / "queries.jsonl", QUESTIONS | {"1": "No hot showers, faulty furnace"})
    line = "run desk --store store --json"
    assert gaps(command(line).json) == {"no_results": ["1"]}
    asked_for = command(f"{line} --first-stage hybrid").json
    assert CliRunner().invoke(app, ["index", "desk", "--store", "store", "--workers", "1"]).exit_code == 0
    report = command(line).json
    assert list(report["systems"]) == ["bm25", "hybrid", "thicket"]
    assert report["per_question"] == asked_for["per_question"]
    assert [figures["R@10"] for figures in report["per_question"]["1"].values()] == [0, 1, 1]
    assert report["ceiling"]["recall"] == 1
    assert list(command(f"{line} --first-stage bm25").json["systems"]) == ["bm25", "thicket"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give a data set's folder"),
        ("dusk", "dusk is not a folder"),
        ("desk --split test", "Give --split one of: dev"),
        ("example --split dev", "There are no splits"),
        ("desk --bm25 --run x", "only one of"),
        ("desk --first-stage knn", "Give bm25 or hybrid"),
        ("desk --collection faq", "needs all of"),
        ("desk --method magic", "no method 'magic'"),
        ("desk --corpus desk/queries.jsonl", "share no passage id: one has 'boiler', the other '1'"),
        ("desk --queries desk/corpus.jsonl", "share no question id"),
        ("--qrels desk/qrels/dev.tsv --corpus desk", "give --queries"),
        ("--qrels desk/qrels/dev.tsv --queries desk", "--corpus"),
        ("desk --queries long.jsonl", "Question '1': The question has"),
    ],
)
def test_bad_input_gives_one_line_and_no_output(command, desk, arguments, message):
    write_texts(Path("long.jsonl"), {"1": "why " * 9000})
    ended = command(f"run {arguments} --output out")
    assert message in ended.status
    assert "\n" not in ended.status
    assert not ended.out and not Path("out").exists()
