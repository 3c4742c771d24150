import json
from pathlib import Path

from thicket_eval.relevance.selftest import self_test

from thicket.readers.faq import Entry

from .conftest import ANSWERS, PASSAGES, QUESTIONS, gaps, mean


def write_faq(*more):
    rows = [{"question": QUESTIONS[key], "answer": PASSAGES[name]} for key, name in ANSWERS.items()]
    Path("faq.json").write_text(json.dumps([*rows, *more]))


def test_titles_find_their_bodies_and_the_report_says_what_that_shows(command):
    write_faq({"answer": PASSAGES["pets"]}, {"question": "Is this empty?", "answer": ""})
    ended = command("selftest --corpus faq.json --output out")
    report = json.loads(Path("out/report.json").read_text())
    assert set(report["per_question"]) == set(QUESTIONS.values())
    assert mean(report, "bm25") == mean(report, "thicket") == 1
    assert gaps(report) == {"untitled": ["'4'"], "no_body": ["5"]}
    for said in (ended.out, Path("out/report.html").read_text()):
        assert "This can show" in said and "It cannot show" in said
        assert "Turn thicket on" not in said and "Grade the passages" not in said


def test_a_title_is_not_searched(command):
    write_faq({"question": "Zebra crossing?", "answer": f"Zebra crossing?\n\n{PASSAGES['bins']}"})
    assert gaps(command("selftest --corpus faq.json --json").json) == {"no_results": ["Zebra crossing?"]}


def test_shared_titles_and_bodies_are_all_right_answers():
    entries = {
        "a": ("Pets", "Dogs."),
        "b": ("pets", "Cats."),
        "c": ("Our dogs", "Dogs."),
        "d": ("The lift", "the lift"),
    }
    test = self_test({name: Entry(*entry) for name, entry in entries.items()}, 10, seed=0)
    assert {title: set(grades) for title, grades in test.qrels.items()} == {
        "Pets": {"a", "b", "c"},
        "Our dogs": {"a", "c"},
        "The lift": {"d"},
    }
    assert [(gap.kind, gap.ids) for gap in test.gaps] == [("quoted", ["The lift"])]


def test_a_corpus_without_titles_is_refused(command, desk):
    assert "no passage with both a title and a body" in command("selftest --corpus desk").status
