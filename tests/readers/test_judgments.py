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
    "nested.json": '{"01": {"a": 1, "007": 0}, "2": {"a": 1}}',
    "lines.jsonl": '{"qid": "01", "docno": "a", "label": 1}\n{"label": false, "qid": "01", "docno": "007"}\n'
    '{"qid": 2, "docno": "a", "label": true}',
}
RUNS = {
    "trec": "q Q0 a 1 -2.5 x\nq Q0 c 2 1e1 x\nq Q0 b 3 10 x\n",
    "marco.tsv": "q\tc\t1\nq\tb\t2\nq\ta\t3\n",
    "scores.tsv": "q\ta\t1\nq\tc\t7\nq\tb\t2\n",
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
        (read_run, "q 0 a 1\n", "line 1: found 4 columns"),
    ],
)
def test_an_error_names_the_line(file, read, content, message):
    with pytest.raises(InputError, match=message):
        read(file("bad", content))


def test_ids_with_spaces_survive_a_written_run(file):
    run = {"q 1": {"late fees": 2.0, "bins": 1.0}}
    assert read_run(file("run", format_run(run, "my tag"))) == run
