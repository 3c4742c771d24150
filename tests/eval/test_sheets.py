from pathlib import Path

import pytest

from .conftest import ANSWERS, PASSAGES, QUESTIONS, gaps, mean, write_run

UNGRADED = "Where is the lift?"


def write_sheet(questions):
    rows = "".join(f"{QUESTIONS[q]},{ANSWERS[q]},2\n{QUESTIONS[q]},pets,\n" for q in questions)
    Path("sheet.csv").write_text(f"question,passage id,grade\n{rows}{UNGRADED},,\n")


def test_the_page_counts_what_was_skipped_and_shows_questions_as_text(command, desk):
    write_sheet("123")
    ended = command("run --corpus desk --qrels sheet.csv --json --html page.html")
    assert gaps(ended.json) == {
        "ungraded_questions": [UNGRADED],
        "ungraded_rows": ["line 3", "line 5", "line 7"],
        "no_passage_rows": ["line 8"],
    }
    assert list(ended.json["per_question"]) == list(QUESTIONS.values())
    page = Path("page.html").read_text()
    assert "Rows with no grade, left unjudged, in sheet.csv: <b>3</b>" in page and UNGRADED in page
    for said in (page, ended.err):
        assert "Read 3 judgments from sheet.csv" in said and "Read 5 passages from desk/corpus.jsonl" in said


def test_compare_takes_the_sheet_that_run_took_even_after_it_is_sorted(command, desk):
    write_sheet("123")
    ran = command("run --corpus desk --qrels sheet.csv --json --output out").json
    assert all(len(line.split()) == 6 for line in Path("out/runs/bm25.run").read_text().splitlines())
    write_sheet("312")
    compared = command("compare --qrels sheet.csv out/runs/bm25.run --json").json
    for text in QUESTIONS.values():
        assert compared["per_question"][text]["bm25.run"] == ran["per_question"][text]["bm25"]
    assert mean(compared, "bm25.run") == 1


@pytest.mark.parametrize("header", ["query,doc,rating", "topic,query,doc,rating"])
def test_a_run_may_name_questions_by_their_text(command, desk, header):
    Path("sheet.csv").write_text(f"{header}\n{'t7,' * ('topic' in header)}lost keys,keys,1\n")
    Path("mine.csv").write_text("query,doc,rank\nlost keys,pets,1\nlost keys,keys,2\n")
    assert (
        mean(command("run --corpus desk --qrels sheet.csv --run mine.csv --json").json, "first-stage") == 0.5
    )
    assert mean(command("compare --qrels sheet.csv mine.csv --json").json, "mine.csv") == 0.5


def test_judgments_are_not_joined_to_row_numbers_by_chance(command, desk):
    Path("faq.txt").write_text("\n".join(PASSAGES.values()))
    Path("asked.txt").write_text("\n".join(QUESTIONS.values()))
    Path("qrels").write_text("1 0 1 1\n2 0 2 1\n3 0 4 1\n")
    line = "run --corpus faq.txt --queries asked.txt --qrels qrels --json"
    assert "--query-id-column row" in command(line).status
    assert "--id-column row" in command(f"{line} --query-id-column row").status
    assert mean(command(f"{line} --query-id-column row --id-column row").json, "bm25") == 1


def test_one_star_is_not_relevant(command):
    Path("stars.csv").write_text("qid,doc,rating\nq,a,1\nq,b,5\n")
    write_run(Path("run"), {"q": "ab"})
    assert "--relevant-from" in command("compare --qrels stars.csv run").status
    assert mean(command("compare --qrels stars.csv run --relevant-from 3 --json").json, "run") == 0.5
