import csv
import gzip
import io
import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from thicket import InputError
from thicket.readers import format_run, read_corpus, read_qrels, read_queries, read_run

from .test_judgments import QRELS, RUNS
from .test_texts import FORMS, PASSAGES

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
SAMPLES = [
    *((lambda path: list(read_corpus(path)), *form) for form in FORMS.items()),
    *((read_qrels, *form) for form in QRELS.items()),
    *((read_run, *form) for form in RUNS.items()),
    (read_queries, "topics", "<top>\n<num> 1\n<title> Bins\n</top>\n<top>\n<num> 2\n<title> Keys\n</top>"),
]
splices = st.tuples(
    st.floats(0, 1),
    st.integers(0, 40),
    st.binary(max_size=3) | st.text('"\n\t,;[]{}<>:1 ', max_size=4).map(str.encode),
)
texts = st.text('ab é,;|"\n\t', min_size=1).map(lambda text: f"w {text}.".replace("\n", "\n1.\t"))


def spliced(data, edits):
    for place, cut, inserted in edits:
        at = int(place * len(data))
        data = data[:at] + inserted + data[at + cut :]
    return data


@settings(seeded, max_examples=600)
@given(st.sampled_from(SAMPLES), st.lists(splices, min_size=1, max_size=3))
def test_damaged_bytes_are_read_or_refused_in_one_line(file, sample, edits):
    read, name, content = sample
    path = file(name, spliced(content.encode(), edits))
    try:
        assert read(path)
    except InputError as error:
        assert str(error).startswith(str(path))
        assert str(error).isprintable()


@seeded
@given(splices)
def test_damaged_gzip_never_gives_other_passages(tmp_path, edit):
    path = tmp_path / "a.csv.gz"
    path.write_bytes(spliced(gzip.compress(FORMS["plain.csv"].encode(), mtime=0), [edit]))
    try:
        assert list(read_corpus(path)) == PASSAGES
    except InputError as error:
        assert str(error).startswith(str(path))


@pytest.mark.parametrize("name", ["array.json", "solr-update.xml", "solr-update.json", "wrapped.json"])
def test_a_file_cut_short_anywhere_is_refused(file, name):
    for end in range(len(FORMS[name])):
        with pytest.raises(InputError):
            list(read_corpus(file(name, FORMS[name][:end])))


@seeded
@given(
    st.lists(texts, min_size=1, max_size=6),
    st.sampled_from(",;|\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(file, passages, separator, quoting):
    rows = [(f"0{n}", text) for n, text in enumerate(passages)]
    csv.writer(stream := io.StringIO(), delimiter=separator, quoting=quoting).writerows(
        [("id", "text"), *rows]
    )
    assert list(read_corpus(file("a.csv", stream.getvalue()))) == rows


@settings(seeded, max_examples=20)
@given(st.lists(texts, min_size=1, max_size=6), st.sampled_from([None, 2]))
def test_long_json_values_are_read_whole(file, passages, indent):
    passages = [text * 300 for text in passages] * 40
    path = file("a.json", json.dumps([{"text": text, "on": True} for text in passages], indent=indent))
    assert [document.text for document in read_corpus(path)] == passages


@seeded
@given(st.lists(st.floats(-1e9, 1e9) | st.sampled_from([0.0, 0.5, 1.0]), min_size=1, max_size=30))
def test_written_scores_fall_strictly_even_in_single_precision(file, scores):
    run = {"q": {f"d{n}": score for n, score in enumerate(scores)}}
    written = read_run(file("run", format_run(run)))["q"]
    assert list(written) == list(run["q"])
    assert all(a > b for a, b in pairwise(np.float32(list(written.values()))))
