import pytest

from thicket import InputError
from thicket.readers import format_run, read_qrels, read_run

QRELS = {
    "trec": "01 0 a 1\n01 0 007 0\n\n2  0  a  1\n",
    "trec-mixed.txt": "01\t0 a 1\n01\t0 007 0\n2\t0 a 1\n",
    "trec-commented.txt.gz": "# Round one\n01 Q0 a 1\n01 Q0 007 0\n2 Q0 a 1\n",
    "beir.tsv": "query-id\tcorpus-id\tscore\n01\ta\t1\n01\t007\t0\n2\ta\t1\n",
    "words.tsv": "Query Id\tDoc Id\tGrade\n01\ta\t1.0\n01\t007\t0\n2\ta\t1\n2\ta\t1\n",
    "bare.csv": "01,a,1\n01,007,0\n2,a,1\n",
    "sheet.csv": "\ufeffMay;;\r\nRelevant?;Passage ID;Question ID\r\n"
    "Yes;a;01\r\nno;007;01\r\n;b;2\r\nTRUE;a;2\r\n",
    "pandas.json": '{"qid": {"0": "01", "1": "01", "2": 2}, "docno": {"0": "a", "1": "007", "2": "a"}, '
    '"label": {"0": 1, "1": 0, "2": 1}}',
    "wrapped.json": '{"set": "May", "marks": [{"qid": "01", "doc": "a", "grade": 1}, '
    '{"qid": "01", "doc": "007", "grade": 0}, {"qid": 2, "doc": "a", "grade": 1}]}',
    "nested.json": '{"01": {"a": 1, "007": 0}, "2": {"a": 1}}',
    "lines.jsonl": '{"qid": "01", "docno": "a", "label": 1}\n{"label": false, "qid": "01", "docno": "007"}\n'
    '{"qid": 2, "docno": "a", "label": true}',
}
RUNS = {
    "trec": "q Q0 a 3 -2.5 x\nq Q0 c 1 1e1 x\nq Q0 b 2 10 x\n",
    "stale-ranks": "q Q0 b 1 2 x\nq Q0 c 2 3 x\nq Q0 a 3 1 x\n",
    "marco.tsv": "q\tc\t1\nq\tb\t2\nq\ta\t3\n",
    "ranks-with-a-gap.tsv": "q\tc\t1\nq\tb\t2\nq\ta\t4\np\ta\t2\n",
    "shuffled-ranks.tsv": "q\tb\t2\nq\ta\t3\nq\tc\t1\n",
    "scores.tsv": "q\ta\t1\nq\tc\t7.5\nq\tb\t2\n",
    "whole-scores.tsv": "q\tc\t97\nq\tb\t85\nq\ta\t12\n",
    "named-scores.tsv": "qid\tdocid\tscore\nq\tc\t3\nq\tb\t2\nq\ta\t1\n",
    "decimal-commas.csv": "qid;docid;score\nq;a;0,125\nq;b;0,5\nq;c;2,25\n",
    "no-hit.csv": "query,doc,rank\nq,c,1\nq,b,2\nq,a,3\np,,\n",
    "columns.json": '{"qid": ["q", "q", "q"], "docno": ["a", "b", "c"], "score": [1, 2, 3]}',
    "ranks.csv": "query,doc,position\nq,a,9\nq,c,2\nq,b,4\n",
    "frame.csv": ",qid,docno,rank,score\n0,q,c,0,3\n1,q,b,1,2\n2,q,a,2,1\n",
}


@pytest.mark.parametrize("name", QRELS)
def test_every_form_gives_the_same_judgments(file, name):
    assert read_qrels(file(name, QRELS[name])) == {"01": {"a": 1, "007": 0}, "2": {"a": 1}}


@pytest.mark.parametrize("name", RUNS)
def test_a_run_comes_best_first(file, name):
    assert list(read_run(file(name, RUNS[name]))["q"]) == ["c", "b", "a"]


def test_bare_pairs_are_relevant_but_an_unknown_column_is_not_guessed(file):
    assert read_qrels(file("a.csv", "qid,docid\nq,a\n")) == {"q": {"a": 1}}
    path = file("b.csv", "Ticket,docid,Stars\nq,a,0\n")
    with pytest.raises(InputError, match="--grade-column"):
        read_qrels(path, query_column="ticket")
    assert read_qrels(path, query_column="ticket", grade_column="stars") == {"q": {"a": 0}}


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_qrels, "q 0 a 1\nq 0 a 2\n", "line 2: .* graded both 1 and 2"),
        (read_qrels, "q 0 a 1\nq 0 b 0.5\n", "line 2: the grade '0.5' is not a whole number"),
        (read_qrels, "q 0 a 1\nq 0 b 99999999999\n", "line 2: .* up to 1000"),
        (read_qrels, "q 0 a 1\nq 0 b 1\nq 0 c\n", "line 3: expected 4 columns"),
        (read_qrels, "q Q0 a 1 2.5 x\n", "line 1: found 6 columns"),
        (read_qrels, "", "holds no judgments"),
        (read_run, "q Q0 a 1 2 x\nq Q0 b 2 nan x\n", "line 2: the score 'nan' is not a number"),
        (read_run, "q Q0 a 1 2 x\nq Q0 a 2 1 x\n", "line 2: passage 'a' comes twice"),
        (read_qrels, "qid,doc,grade\nq,a,1\nq,,2\n", "line 3: the grade '2' has no passage id"),
        (read_run, "q a 3\nq b 2\nq c 1\n", "could hold ranks .* or scores"),
        (read_run, "q a 11\nq b 12\nq c 13\n", "could hold ranks .* or scores"),
        (read_run, "q a 0.1\nq b 0.4\n", "could hold ranks .* or scores"),
        (read_run, "q a 1\nq b 7\nq c 2\n", "could hold ranks .* or scores"),
        (read_run, "q Q0 a 1 0.1 x\nq Q0 b 2 0.4 x\n", "the scores rise"),
        (read_run, "q 0 a 1\n", "line 1: found 4 columns"),
    ],
)
def test_an_error_names_the_line(file, read, content, message):
    with pytest.raises(InputError, match=message):
        read(file("bad", content))


def test_a_first_row_with_a_number_in_it_is_no_header(file):
    assert read_qrels(file("a.csv", "Bins,a,1\nq2,b,0\n")) == {"Bins": {"a": 1}, "q2": {"b": 0}}


def test_ids_with_spaces_survive_a_written_run(file):
    run = {"q 1": {"late fees": 2.0, "bins": 1.0}}
    assert read_run(file("run", format_run(run, "my tag"))) == run


def test_rows_without_a_grade_or_a_hit_are_skipped_and_counted(file):
    path = file("a.csv", "query,doc,rating\n# of rooms,a,2.0\n# of rooms,b,\nlift,,\nbins,,0\npets,c,\n")
    readings = []
    assert read_qrels(path, on_read=readings.append) == {"# of rooms": {"a": 2}}
    assert readings[0].remarks == {
        "ungraded_rows": ["line 3", "line 6"],
        "no_passage_rows": ["line 4", "line 5"],
    }
    assert readings[0].questions_left_out == ["lift", "bins", "pets"]


def test_a_scale_that_starts_at_one_is_not_taken_for_all_relevant(file):
    path = file("stars.csv", "qid,doc,rating\nq,a,1\nq,b,2\nq,c,3\nq,d,5\n")
    with pytest.raises(InputError, match=r"from 1 to 5.*--relevant-from"):
        read_qrels(path)
    assert read_qrels(path, relevant_from=3) == {"q": {"a": 0, "b": 0, "c": 1, "d": 3}}
    assert read_qrels(path, relevant_from=1) == {"q": {"a": 1, "b": 2, "c": 3, "d": 5}}
    assert read_qrels(file("trec", "q 0 a 1\nq 0 b 3\n")) == {"q": {"a": 1, "b": 3}}
