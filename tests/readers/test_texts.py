import json
import os
import sys
import threading
import tracemalloc

import pytest

from thicket import InputError
from thicket.readers import corpus_files, read_corpus, read_qrels, read_queries

PASSAGES = [("007", "Fobs, keys; and locks."), ("12", 'Say "hello".')]
CSV = 'id,text\n007,"Fobs, keys; and locks."\n12,"Say ""hello""."\n'
OBJECTS = ['{"_id": "007", "text": "Fobs, keys; and locks."}', r'{"_id": 12, "text": "Say \"hello\"."}']
IDS, TEXTS = zip(*PASSAGES, strict=True)
SOLR_PAGES = [f'{{"responseHeader": {{}}, "response": {{"docs": [{item}]}}}}' for item in OBJECTS]
FORMS = {
    "plain.csv": CSV,
    "zipped.csv.gz": CSV,
    "no-extension": CSV,
    "blank-rows.csv": "\n,\n" + CSV.replace("\n12", "\n\n , \n12") + ",\n\n",
    "title.csv": "Passages,\nExported,on Monday\n\n" + CSV,
    "title-is-a-column-name.csv": "Text\n" + CSV,
    "repeated-header.csv": CSV + CSV,
    "fenced.csv": f"```csv\n{CSV}```\n",
    "semicolons.csv": 'Doc ID;TEXT\n007;"Fobs, keys; and locks."\n12;Say "hello".\n',
    "excel-hint.csv": 'sep=|\nid|text|\n007|Fobs, keys; and locks.|\n12|Say "hello".|\n',
    "tabs.csv": 'Passage\tPID\nFobs, keys; and locks.\t007\n"Say ""hello""."\t12\n',
    "no-header.tsv": '007\tFobs, keys; and locks.\n12\tSay "hello".\n',
    "no-header.txt": '007\tFobs, keys; and locks.\n12\tSay "hello".\n',
    "title-no-header.tsv": 'All passages\n007\tFobs, keys; and locks.\n12\tSay "hello".\n',
    "unknown-header.tsv": 'Code\tWording\n007\tFobs, keys; and locks.\n12\tSay "hello".\n',
    "lines.jsonl": "\n\n".join(OBJECTS),
    "lines.json": "\n".join(OBJECTS),
    "array.json": "[\n" + "\n,\n".join(OBJECTS) + "\n]",
    "wrapped.json": '{"version": 2, "documents": [' + ",".join(OBJECTS) + "]}",
    "any-key.json": '{"title": "FAQ", "tags": ["a"], "data": {"entries": [' + ",".join(OBJECTS) + "]}}",
    "pages.jsonl": "\n".join(f'{{"page": 1, "found": [{item}], "users": [{{"n": 1}}]}}' for item in OBJECTS),
    "pandas.json": json.dumps({"id": dict(enumerate(IDS)), "text": dict(enumerate(TEXTS))}),
    "pandas-ids-as-labels.json": json.dumps({"text": dict(PASSAGES)}),
    "pandas-index.json": json.dumps({n: {"doc_id": i, "text": t} for n, (i, t) in enumerate(PASSAGES)}),
    "pandas-split.json": json.dumps({"columns": ["id", "text"], "index": [0, 1], "data": PASSAGES}),
    "pandas-table.json": '{"schema": {"fields": [{"name": "id"}]}, "data": [' + ",".join(OBJECTS) + "]}",
    "not-a-number.json": json.dumps([{"id": i, "title": float("nan"), "text": t} for i, t in PASSAGES]),
    "columns.json": json.dumps({"id": IDS, "text": TEXTS}),
    "columns-of-objects.json": json.dumps({"id": IDS, "text": TEXTS, "meta": [{"n": 1}, {"n": 2}]}),
    "sections.json": '{"parts": ['
    + ",".join(f'{{"title": "A", "faq": [{item}]}}' for item in OBJECTS)
    + "]}",
    "empty-last-page.jsonl": f'{{"title": "A", "faq": [{",".join(OBJECTS)}]}}\n{{"title": "A", "faq": []}}',
    "keyed-records.json": json.dumps({i: {"text": t, "by": [{"name": "A"}]} for i, t in PASSAGES}),
    "elasticsearch.json": json.dumps(
        {"took": 1, "hits": {"hits": [{"_id": i, "_source": {"body": t}} for i, t in PASSAGES]}}
    ),
    "solr-pages.json": "\n".join(SOLR_PAGES),
    "solr-pages-in-a-list.json": f"[{','.join(SOLR_PAGES)}]",
    "solr-groups.json": '{"responseHeader": {}, "grouped": {"topic": {"groups": ['
    + ",".join(f'{{"groupValue": "x", "doclist": {{"docs": [{item}]}}}}' for item in OBJECTS)
    + "]}}}",
    "keyed.json": json.dumps(dict(PASSAGES)),
    "solr-response.json": '{"responseHeader": {}, "response": {"docs": [' + ",".join(OBJECTS) + ']}, "x": 1}',
    "solr-update.json": "{" + "".join(f'"add": {{"doc": {item}}},' for item in OBJECTS) + '"commit": {}}',
    "solr-update.xml": '<!-- c -->\n<add><doc><field name="id">007</field><field name="text">Fobs, keys; and '
    'locks.</field></doc>\n<doc><field name="id">12</field><field name="text">Say &quot;hello&quot;.</field>'
    "</doc></add>",
    "solr-response.xml": '<response><result><doc><str name="id">007</str><arr name="text"><str>Fobs, keys; '
    'and locks.</str></arr></doc><doc><int name="id">12</int><str name="text"><![CDATA[Say "hello".]]></str>'
    "</doc></result></response>",
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_every_form_gives_the_same_passages(file, name, start, newline):
    assert list(read_corpus(file(name, start + FORMS[name].replace("\n", newline)))) == PASSAGES


def test_an_faq_sheet_joins_question_and_answer_and_numbers_its_rows(file):
    path = file(
        "faq.csv", 'question,answer,name\nPets?,"One dog.\r\n\r\nOr two cats.",Site\nLifts?,Two.,Site\n'
    )
    assert dict(read_corpus(path)) == {"1": "Pets?\n\nOne dog.\n\nOr two cats.", "2": "Lifts?\n\nTwo."}


def test_a_lone_quote_in_a_tsv_swallows_no_rows(file):
    texts = ['"open', "answer", 'a 5"', '"Both" ends "here"']
    path = file("collection.tsv", "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert [document.text for document in read_corpus(path)] == texts


def test_flags_choose_columns_by_name_or_number(file):
    named = file("a.csv", "Report\nSKU,text,Fault,Remedy\nx1,no,Leak,Tighten it\n")
    assert list(read_corpus(named, id_column="sku", text_columns=["fault", "Remedy"])) == [
        ("x1", "Leak\n\nTighten it")
    ]
    bare = file("b.tsv", "D1\turl\tLeak\tTighten it\nD2\turl\tDrip\tWait\n")
    assert next(read_corpus(bare, text_columns=["3", "4"])) == ("D1", "Leak\n\nTighten it")


def test_a_blank_passage_keeps_its_place_and_is_reported(file, caplog):
    path = file("a.jsonl", '{"id": 1, "text": null}\n{"id": 2, "text": "half \\ud83d"}\n{"id": 3}')
    assert list(read_corpus(path)) == [("1", ""), ("2", "half ?"), ("3", "")]
    assert "Passages with no text: 2 (line 1, ...)" in caplog.text


def test_a_list_inside_a_record_is_not_taken_for_the_records(file):
    path = file(
        "a.jsonl", '{"title": "Tides", "by": [{"id": 1, "name": "Al"}]}\n{"title": "Sky", "items": ["x"]}'
    )
    assert dict(read_corpus(path)) == {"1": "Tides", "2": "Sky"}


def test_plain_lines_are_passages(file):
    path = file("a.txt", "Yes, we do.\n\nNo, we don't.\n")
    assert dict(read_corpus(path)) == {"1": "Yes, we do.", "2": "No, we don't."}


def test_a_folder_of_text_files(file, tmp_path, caplog):
    read = [file("kb/b.md", "Bins"), file("kb/rent/late fees.v2.txt.gz", "Fees")]
    file("kb/.git/x.txt", "hidden")
    file("kb/logo.png", b"\x89PNG")
    assert dict(read_corpus(tmp_path / "kb")) == {"b": "Bins", "rent/late fees.v2": "Fees"}
    assert "skipped: 1 ('logo.png')" in caplog.text
    assert next(read_corpus(tmp_path / "kb", id_column="file")).id == "b.md"
    assert corpus_files(tmp_path / "kb") == read


def test_a_data_file_among_pages_is_not_taken_for_the_corpus(file, tmp_path):
    file("kb/collection.json", '[{"id": "x", "text": "Settings"}]')
    file("kb/README.md", "About this data")
    assert dict(read_corpus(tmp_path / "kb")) == {"x": "Settings"}
    file("kb/rent.md", "Rent is due monthly.")
    with pytest.raises(InputError, match=r"both collection.json and text files, such as 'rent.md'"):
        list(read_corpus(tmp_path / "kb"))


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_accents_are_composed_in_texts_and_ids(file, name):
    word = "cafe\u0301"
    content = f"id,text\n{word},{word}\n" if name == "a.csv" else json.dumps([{"id": word, "text": word}])
    assert list(read_corpus(file(name, content))) == [("caf\xe9", "caf\xe9")]


def test_json_that_python_wrote_keeps_its_words(file):
    text = '": NaN, \\udc00 \U0001f600'
    path = file("a.json", json.dumps([{"text": text}, {"text": ": NaN, too"}, {"text": "\ude00 half"}]))
    assert [document.text for document in read_corpus(path)] == [text, ": NaN, too", "? half"]
    assert dict(read_corpus(file("b.json", json.dumps([{"id": 2**64, "text": "a"}])))) == {str(2**64): "a"}
    deep = file("deep.json", '[{"text": ' + "[" * 3000 + '"core"' + "]" * 3000 + "}]")
    indented = file("long.json", json.dumps([{"text": "a", "vector": [0.5] * 4000}] * 3, indent=1))
    assert dict(read_corpus(indented)) == dict.fromkeys("123", "a")
    assert dict(read_corpus(deep)) == {"1": "core"}


def test_a_beir_folder(file, tmp_path):
    corpus = file(
        "set/corpus.jsonl.gz", '{"_id": "d", "title": "Bins", "text": "On Monday.", "metadata": {}}'
    )
    file("set/queries.jsonl", '{"_id": "q", "text": "When?"}')
    assert dict(read_corpus(str(tmp_path / "set"))) == {"d": "Bins\n\nOn Monday."}
    assert read_queries(tmp_path / "set") == {"q": "When?"}
    assert corpus_files(tmp_path / "set") == [corpus]


def test_trec_topics_old_and_new(file):
    old = "<top>\n<num> Number: 051\n<title> Topic: Lift faults\n"
    old += "<desc> Description:\nIs 1 < 2\nsafe?\n<narr> No.\n</top>"
    new = (
        '<topics><topic number="7"><query>damp &amp; mould</query><narrative>No.</narrative></topic></topics>'
    )
    path = file("topics.txt", old)
    assert read_queries(path) == {"051": "Lift faults\n\nIs 1 < 2 safe?"}
    assert read_queries(path, text_columns=["title"]) == {"051": "Lift faults"}
    assert read_queries(file("topics.xml", new)) == {"7": "damp & mould"}


def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[CSV], daemon=True).start()
    assert list(read_corpus(pipe)) == PASSAGES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\n1,fine\n2,one, two\n", "line 3: expected 2 columns but found 3"),
        ("a.csv", 'id,text\n1,"two\nlines"\n2,"open\n3,x\n', "line 4: a quoted cell is broken"),
        ("a.csv", "id,text\n1,a\n1,b\n", "line 3: the id '1' already has another text"),
        ("a.csv", "id,text\n1,a\n,b\n", "line 3: the id, in column 'id', is empty"),
        ("a.csv", "id,text,text\n1,a,b\n", "line 1: 2 columns are named 'text'"),
        ("a.csv", "id,fault,remedy\n1,a,b\n", "Give --text-column one of 'id', 'fault', 'remedy'"),
        ("a.csv", b"id,text\n1,tea\n2,caf\xe9\n", "line 3: found bytes that are not UTF-8"),
        ("a.csv", "id,text\n", "holds no passages"),
        ("a.tsv", "1\ta\n2\tb\n3\n", "line 3: expected 2 columns but found 1"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b}\n{"text": "c"}\n', "line 3: this is not valid JSON"),
        (
            "a.jsonl",
            '{"text": "a"}\n{"text": "b"\n{"text": "c"}\n',
            "line 3: .* or what comes just before",
        ),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', "line 2: the JSON is not closed"),
        ("a.json", '[{"text": "a"},\n[1]]', "line 2: expected an object"),
        ("a.json", "[" * 5000, "the JSON is not closed"),
        ("a.json", '[{"text": "a"}]\n{"text": "b"}', "line 2: this follows the end"),
        ("a.json", '{"new": [{"text": "a"}], "old": [{"text": "b"}]}', "lists of records: 'new', 'old'"),
        ("a.json", '{"text": "a", "replies": [{"text": "b"}]}', "one record, or the list 'replies'"),
        ("a.json", '{"en": [{"text": "a"}], "items": [{"text": "b"}]}', "several lists of records"),
        ("a.json", '{"set": "May", "faq": ["a", "b"]}', "'faq' could list the texts"),
        ("a.json", '{"id": ["a", "b"], "text": ["c", "d"], "n": 2}', "the id 'a b' is a list"),
        ("a.json", '{"fault": {"0": "a"}, "remedy": {"0": "b"}}', "one of 'key', 'fault', 'remedy'"),
        ("a.json", '{"rent": "a", "content": "b", "pets": "c"}', "the keys could be ids"),
        ("a.json", '{"fault": ["a", "b"], "remedy": ["c", "d"], "n": [1, 2]}', "Give --text-column"),
        ("a.json", SOLR_PAGES[0] + '\n{"error": {"msg": "down"}}', "line 2: this page is an error"),
        ("a.xml", "<add>\n<doc>\n</add>", "line 3: this is not well-formed XML"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY e "x">]><a/>', "entity declarations"),
        ("a.xlsx", "PK", "Save it as CSV"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_names_the_file_the_line_and_the_cause(file, name, content, message):
    with pytest.raises(InputError, match=message) as raised:
        list(read_corpus(path := file(name, content)))
    assert str(raised.value).startswith(str(path))


def test_missing_files_columns_and_questions(file, tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: No such file"):
        list(read_corpus(tmp_path / "gone.csv"))
    with pytest.raises(InputError, match="no column 'body'"):
        list(read_corpus(file("a.csv", CSV), text_columns=["body"]))
    with pytest.raises(InputError, match="line 3: question 'b' is empty"):
        read_queries(file("q.csv", "id,query\na,Why?\nb, \n"))


def test_a_passage_at_the_length_limit_is_read_whole(file):
    text = "a, b\n" * 59_999 + "c"
    assert next(read_corpus(file("a.csv", f'id,text\n1,x\n2,"{text}"\n'), unique=False)) == ("1", "x")
    assert dict(read_corpus(file("a.csv", f'id,text\n1,"{text}"\n'))) == {"1": text}
    assert dict(read_corpus(file("a.json", json.dumps([{"text": text}])))) == {"1": text}


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [
        ("a.csv", "id,text\n0,first\n", "1,%s\n", ""),
        ("one-line.json", '[{"text": "first"}', ',{"text": "%s", "price": NaN}', "]"),
        ("solr.json", '{"response": {"docs": [{"text": "first"}', ',{"text": "%s"}', "]}}"),
        (
            "a.xml",
            "<add><doc><text>first</text></doc>",
            '<doc><field name="text">%s</field></doc>\n',
            "</add>",
        ),
    ],
)
def test_corpora_are_streamed(file, name, start, row, end):
    path = file(name, start + row % ("word " * 2000) * 6000 + end)
    tracemalloc.start()
    count = sum(1 for _ in read_corpus(path, unique=False))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 6001
    assert peak < path.stat().st_size / 2


def test_ir_datasets_names(file, tmp_path, monkeypatch):
    monkeypatch.setenv("IR_DATASETS_HOME", str(tmp_path))
    ir_datasets = pytest.importorskip("ir_datasets")
    files = file("d.tsv", "d1\tBins\n"), file("q.tsv", "q1\tWhen?\n"), file("qrels", "q1 0 d1 2\n")
    ir_datasets.registry.register("help-desk", ir_datasets.create_dataset(*map(str, files)))
    assert dict(read_corpus("irds:help-desk")) == {"d1": "Bins"}
    assert read_queries("irds:help-desk") == {"q1": "When?"}
    assert read_qrels("irds:help-desk") == {"q1": {"d1": 2}}
    with pytest.raises(InputError, match="no such name"):
        read_queries("irds:help-dusk")
    monkeypatch.setitem(sys.modules, "ir_datasets", None)
    with pytest.raises(InputError, match=r"parse-thicket\[datasets\]"):
        read_queries("irds:help-desk")
