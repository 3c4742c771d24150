import json
import logging

import pytest

from thicket import InputError
from thicket.readers import read_corpus, read_queries, require_ids

LONG = "Turn the valve under the sink until it stops."
OTHER = "Ask the office to send a plumber to the flat this week."


def passages(path, **options):
    return dict(read_corpus(path, **options))


@pytest.fixture
def records(file):
    return lambda *rows: file("a.json", json.dumps([{"id": f"r{n}"} | row for n, row in enumerate(rows)]))


@pytest.mark.parametrize(
    ("read", "row", "text", "left_out"),
    [
        (
            passages,
            {"title": "Tap", "description": "Drips", "body_txt_en": LONG},
            ["Tap", LONG],
            ["description"],
        ),
        (passages, {"title_s": "Tap", "content_t": LONG}, ["Tap", LONG], []),
        (passages, {"title": "Tap", "text": "", "body": LONG}, ["Tap", LONG], []),
        (passages, {"title": "Tap", "remedy": LONG, "by": "Ann Lee"}, ["Tap", LONG], []),
        (passages, {"text": LONG, "copy": LONG, "notes": OTHER, "on": "3 May 2020"}, [LONG], ["notes"]),
        (passages, {"name": "Tides", "series_t": ["Sea", "Sky"], "price": 4}, ["Tides", "Sea\nSky"], []),
        (read_queries, {"question": "Tap", "body": LONG}, ["Tap", LONG], []),
        (read_queries, {"title": "Tap", "question": LONG}, ["Tap", LONG], []),
        (read_queries, {"question": "Tap", "answer": LONG}, ["Tap"], ["answer"]),
        (read_queries, {"query": "Tap", "doc_id": "d", "body": LONG}, ["Tap"], ["body"]),
    ],
)
def test_the_body_is_read_and_other_text_is_named(records, read, row, text, left_out):
    readings = []
    assert read(records(row), on_read=readings.append) == {"r0": "\n\n".join(text)}
    assert readings[0].left_out == left_out


@pytest.mark.parametrize(
    ("read", "row", "rival"),
    [
        (passages, {"title": "Tap", "fault": OTHER, "remedy": LONG}, "remedy"),
        (passages, {"title": "Tap", "description": "It drips", "remedy": LONG}, "remedy"),
        (read_queries, {"question": "Tap", "text": LONG}, "text"),
    ],
)
def test_a_column_that_may_be_the_body_is_not_passed_over(records, read, row, rival):
    with pytest.raises(InputError, match=f"may or may not include .*'{rival}'.*text-column"):
        read(records(row))
    assert read(records(row), text_columns=[rival]) == {"r0": LONG}


def test_columns_that_first_come_late_are_read_or_named(records):
    readings = []
    path = records(*[{"text": "Early"}] * 150, {"body": LONG, "notes": OTHER})
    assert passages(path, on_read=readings.append)["r150"] == LONG
    assert (readings[0].roles["text"], readings[0].left_out) == (["text", "body"], ["notes"])


def test_text_under_a_blank_or_repeated_name_is_not_lost(file):
    path, readings = file("a.csv", f"id,text,,note,note\n1,Tap,{LONG},{OTHER},x\n"), []
    passages(path, on_read=readings.append)
    assert readings[0].left_out == ["column 3", "note"]


def test_one_line_says_what_was_read(file, caplog, capsys):
    path = file("a.csv", f"Export\nDoc ID,Title,Body,Notes\n1,Tap,{LONG},{OTHER}\n1,Tap,{LONG},\n")
    with caplog.at_level(logging.INFO):
        passages(path)
    assert caplog.messages == [
        f"Read 1 passage from {path}: id from 'Doc ID', text from 'Title' + 'Body'. Text left out: 'Notes'. "
        "Lines above the table, skipped: 1 (line 1). Repeated rows, read once: 1 (line 4)."
    ]
    assert capsys.readouterr() == ("", "")


def test_row_numbers_stand_for_ids_only_on_request(file):
    path = file("a.csv", "sku,title,text\n2,Tap,Drips\n1,Lift,Stuck\n")
    with pytest.raises(InputError, match=r"no id column among 'sku'.*--id-column row"):
        passages(path, on_read=require_ids)
    assert passages(path, id_column="row", on_read=require_ids)["1"] == "Tap\n\nDrips"


def test_a_sheet_may_give_a_question_on_its_first_row_only(file):
    path = file("a.csv", "qid,question,docid,grade\n1,Why?,a,1\n1,,b,0\n")
    assert read_queries(path) == {"1": "Why?"}
