import gzip
import json

import pytest

from thicket.errors import InputError
from thicket.readers import read_clicks, read_faq, read_qrels, read_query_log

LOG = {"lost my keys, who can help?": 3, "rent": 1}
SOLR_LINE = "2027-01-02 10:00:00.123 INFO  (qtp1-20) [x:faq] o.a.s.c.S.Request webapp=/solr path=/select "


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return tmp_path / name

    return save


def solr_log(*searches):
    lines = [f"{SOLR_LINE}params={{{search}}} hits=3 status=0 QTime=1\n" for search in searches]
    return "2027-01-02 09:59:59.000 INFO  (main) [] o.e.j.s.Server Started\n" + "".join(lines)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("log.txt", "Lost my keys,  who can help?\nrent\n\n" + "lost my keys, who can help?\n" * 2 + "*:*\n"),
        ("log.txt", "      3 lost my keys, who can help?\n      1 rent\n      9 \n"),
        ("log.csv", 'query,count\n"lost my keys, who can help?",3E+00\nrent,1\n,7\nnever,0\n'),
        (
            "log.csv.gz",
            "Report\n\nSearch term;Total searches\r\nlost my keys, who can help?;3,0\r\nrent;\r\n",
        ),
        (
            "log.tsv",
            "session id\tq\tbrowser\n" + "7\tlost my keys, who can help?\ta b c d e f\n" * 3 + "7\trent\t\n",
        ),
        ("log.csv", 'query,count\n"lost my keys, who can help?",3\nrent,1\nTotal,4\n'),
        ("log.csv", 'query,count\nGrand total,90\n"lost my keys, who can help?",3\nrent,1\n'),
        ("log.jsonl", '{"q": "lost my keys, who can help?", "count": 3}\n{"q": "rent"}\n{"q": null}\n'),
        (
            "solr.log",
            solr_log(
                *["q=lost+my+keys,+who+can+help?&wt=json"] * 3,
                *("q=rent&start=0", "q=rent&start=10", "q=rent&isShard=true", "q=*:*", "q={!knn}x", "rows=0"),
            ),
        ),
    ],
)
def test_every_form_of_a_query_log_gives_the_same_counts(saved, name, text):
    assert read_query_log(saved(name, text)) == LOG


def test_a_search_for_the_word_total_is_a_question(saved):
    assert read_query_log(saved("log.csv", "query,count\nrent,9\ntotal,4\n")) == {"rent": 9, "total": 4}


def test_a_ticket_keeps_its_subject_and_its_lines(saved):
    log = saved("tickets.csv", 'id,subject,description\n1,Keys,"I lost them.\n--\nAnn"\n')
    assert read_query_log(log) == {"Keys\n\nI lost them.\n--\nAnn": 1}


def test_skipped_rows_are_counted_and_columns_can_be_chosen(saved):
    readings = []
    log = saved("log.csv", 'asked,n\nrent,"1,234"\n,2\n')
    assert read_query_log(log, text_columns=["asked"], count_column="n", on_read=readings.append) == {
        "rent": 1234
    }
    assert readings[0].remarks == {"no_question_rows": ["line 3"]}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("query,count\nrent,many\n", {}, "line 2: the count 'many' is not a number"),
        ("query,count\nrent,-1\n", {}, "not a whole number"),
        ("query,count\nrent,1\n", {"count_column": "n"}, "there is no column 'n'"),
        ("query,count\n,1\n", {}, "holds no questions"),
        ("", {}, "holds no questions"),
    ],
)
def test_a_bad_query_log_is_named(saved, text, options, message):
    with pytest.raises(InputError, match=message):
        read_query_log(saved("log.csv", text), **options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("clicks.csv", "query,shown,clicked\nrent,a b c,b\nRent,a b c,\nrent,b a,b a\n"),
        ("clicks.csv", 'query,shown ids,clicked ids\nrent,"a, b, c",b\nrent,a|b|c,-\nrent,b;a,a;b\n'),
        (
            "clicks.csv",
            """q,results,clicks\nrent,"['a', 'b', 'c']",['b']\nrent,"{a,b,c}",[]\n"""
            'rent,"[""b"",""a""]","b,a"\n',
        ),
        (
            "clicks.jsonl",
            '{"query": "rent", "shown": ["a", "b", "c"]}\n{"query": "rent", "shown": ["a", "b", "c"], '
            '"clicked": "b"}\n{"query": "rent", "shown": ["b", "a"], "clicked": ["a", "b", "b"]}\n',
        ),
        (
            "clicks.csv",
            "query,shown,clicked,start\nrent,a,,0\nrent,a,,\nrent,b c,b,1\nrent,b c,,1\nrent,b a,a b,0\n",
        ),
        (
            "clicks.csv",
            "query,doc id,position,impressions,clicks\nrent,a,0,2,0\nrent,b,1,2,1\nrent,c,2,2,\n"
            "rent,b,0,1,1\nrent,a,1,1,1\n",
        ),
        (
            "clicks.csv",
            "query,id,rank,clicked,count\nrent,a,1,no,2\nrent,b,2,yes,1\nrent,b,2,0,1\nrent,c,3,FALSE,2\n"
            "rent,b,1,true,1\nrent,a,2,1,1\n",
        ),
    ],
)
def test_every_form_of_a_click_log_gives_the_same_counts(saved, name, text):
    ((question, clicks),) = read_clicks(saved(name, text)).items()
    assert (question, clicks.searches) == ("rent", 3)
    assert clicks.shown == {("a", 1): 2, ("b", 2): 2, ("c", 3): 2, ("b", 1): 1, ("a", 2): 1}
    assert +clicks.clicked == {("b", 2): 1, ("b", 1): 1, ("a", 2): 1}


def test_ids_may_hold_spaces_and_what_does_not_fit_is_counted(saved):
    readings = []
    log = saved(
        "clicks.csv", "query,shown,clicked,count\nrent,a b|c d|e f,c d,4\nrent,,,1\nrent,a b|c d,z,1\n"
    )
    assert +read_clicks(log, on_read=readings.append)["rent"].clicked == {("c d", 2): 4}
    assert readings[0].remarks == {"no_shown_rows": ["line 3"], "unshown_clicks": ["line 4"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("query,clicked\nrent,a\n", "there is no column 'shown'"),
        ("query,shown,clicked\nrent,a b,2\n", "no click on a passage that was shown"),
        ("query,shown\nrent,a b\n", "no click on a passage that was shown"),
        ("query,id,position,clicked\nrent,a,,1\n", "line 2: column 'position' is empty"),
    ],
)
def test_a_bad_click_log_is_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_clicks(saved("clicks.csv", text))


def test_a_faq_has_its_titles_apart_and_never_in_its_bodies(saved):
    rows = [
        {"id": "a", "title": "Keys", "text": "# KEYS\nKeys are cut here."},
        {"id": "b", "question": "Pets?", "answer": "Pets? Yes."},
        {"id": "c", "title": "Bins", "text": "Bins go out on Monday."},
        {"id": "d", "text": "## Rent ##\n\nIt is due."},
        {"id": "e", "text": "Is there a lift?\nThere is."},
        {"id": "f", "text": "No title.\n\nNone at all."},
    ]
    assert read_faq(saved("faq.json", json.dumps(rows))) == {
        "a": ("Keys", "Keys are cut here."),
        "b": ("Pets?", "Yes."),
        "c": ("Bins", "Bins go out on Monday."),
        "d": ("Rent", "It is due."),
        "e": ("Is there a lift?", "There is."),
        "f": ("", "No title.\n\nNone at all."),
    }


def test_a_chosen_title_leaves_the_usual_one_out_of_the_way(saved):
    faq = saved("faq.csv", "id,asked,text\na,Who cuts keys?,The office.\n")
    with pytest.raises(InputError, match="Give --title-column"):
        read_faq(faq)
    assert read_faq(faq, title_column="asked") == {"a": ("Who cuts keys?", "The office.")}


def test_a_line_in_a_quoted_cell_is_no_comment(saved):
    sheet = saved(
        "grades.csv", '# a comment\nquestion,passage id,grade\n"I ran\n# make\nand it failed",a,1\n'
    )
    assert read_qrels(sheet) == {"I ran # make and it failed": {"a": 1}}
