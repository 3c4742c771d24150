"""The evaluation against real Solr, with a real sidecar as the oracle."""

import csv
from pathlib import Path

import pytest
import requests

from thicket import Reranker
from thicket.readers import read_run

from ..solr_bridge.conftest import index
from ..solr_bridge.servers import FAQ, SolrServer, new_name, sidecar
from .conftest import gaps, mean

DEPTH = 8
ASKED = {
    "1": "I paid by card and then the bank sent the rent anyway",
    "2": "The contractor never came for the repair of my flat",
    "3": "rent",
    "4": "Error:rent was paid twice by my bank",
}
TUNED = {"defType": "edismax", "qf": "title^3 text", "bq": "id:rent-arrears^50"}


@pytest.fixture(scope="module")
def solr(tmp_path_factory):
    server = SolrServer("standalone", tmp_path_factory.mktemp("solr"))
    try:
        server.start()
        server.faq = server.create([entry | {"topic_s": entry["id"].split("-")[0]} for entry in FAQ])
        handler = {"name": "/help", "class": "solr.SearchHandler", "defaults": TUNED}
        server.ask(f"{server.faq}/config", {"add-requesthandler": handler})
        yield server
    finally:
        server.stop()


@pytest.fixture
def line(command, solr):
    rows = "".join(f"{key},{text},rent-twice,1\n" for key, text in ASKED.items())
    Path("grades.csv").write_text(f"qid,question,docid,grade\n{rows}")
    return f"--solr {solr.url} --collection {solr.faq} --field title --field text --depth {DEPTH}"


def orders(url, parameters, name="q"):
    replies = {
        key: requests.post(url, {name: text, "rows": DEPTH, **parameters}) for key, text in ASKED.items()
    }
    found = {key: reply.json()["response"]["docs"] for key, reply in replies.items() if reply.ok}
    return {key: [each["id"] for each in documents] for key, documents in found.items() if documents}


def written(system):
    return {question: list(scores) for question, scores in read_run(f"out/runs/{system}.run").items()}


@pytest.mark.parametrize(
    ("handler", "parameters", "raw_q"),
    [
        ("help", {"fq": "-id:rent-due"}, False),
        ("help", {}, True),
        ("select", TUNED | {"fq": "{!collapse field=topic_s}"}, True),
        ("help", {"sort": "id desc"}, False),
        ("select", {"df": "text"}, False),
    ],
)
def test_the_systems_are_solr_as_asked_and_the_sidecar_as_served(
    command, line, solr, reranker, handler, parameters, raw_q
):
    more = [word for name, value in parameters.items() for word in ("--param", f"{name}={value}")]
    ended = command(
        f"run {line} --qrels grades.csv --output out --json --handler {handler}", *more, *["--raw-q"] * raw_q
    )
    assert list(ended.json["systems"]) == ["solr", "thicket"]
    assert written("solr") == orders(f"{solr.url}/{solr.faq}/{handler}", parameters)
    settings = {"fields": ("title", "text"), "handlers": (handler,), "depth": DEPTH, "raw_q": raw_q}
    with sidecar(reranker, solr=solr.url, **settings) as address:
        assert written("thicket") == orders(f"{address}/solr/{solr.faq}/{handler}", parameters)
    assert (written("thicket") == written("solr")) == ("sort" in parameters)


@pytest.mark.parametrize("place", ["store", "companion"])
def test_the_sidecars_vectors_and_least_score_count_once_it_is_indexed(command, line, solr, place):
    name = new_name()
    run = f"run {line} --qrels grades.csv --output out --json --handler help --raw-q --param mm=1"
    assert "no_vectors" in gaps(command(run).json)
    words_only = written("thicket")
    index(solr, solr.faq, f"--{place}", name)
    assert "no_vectors" not in gaps(command(f"{run} --{place} {name}").json)
    assert written("thicket") != words_only
    reranker = Reranker(encoder="none", store=name if place == "store" else None)
    settings = {"fields": ("title", "text"), "handlers": ("help",), "depth": DEPTH, "raw_q": True}
    with sidecar(
        reranker, solr=solr.url, companion=name if place == "companion" else None, **settings
    ) as address:
        assert written("thicket") == orders(f"{address}/solr/{solr.faq}/help", {"mm": 1})
    silence = command(f"{run} --{place} {name} --min-score 1").json["systems"]["thicket"]["silence"]
    assert silence["answerable"] == len(ASKED)


def test_what_the_sidecar_passes_through_and_solr_refuses_is_counted(command, line):
    out = command(f"run {line} --qrels grades.csv --param df=text").out
    assert "keep Solr's order, in thicket (bypassed, short-query): 1 ('3')" in out
    assert "got an error, and so no results, in solr: 1 ('4')" in out


def test_a_handler_that_searches_no_field_gets_a_plain_search_and_a_warning(command, line):
    ended = command(f"run {line} --qrels grades.csv --json --param fq=topic_s:rent")
    assert "names no field to search" in ended.err and "refused" not in gaps(ended.json)
    assert mean(ended.json, "solr") > 0 and mean(ended.json, "thicket") > 0


def test_a_template_and_the_sidecars_own_settings_file(command, line, solr):
    assert (
        command(f"run {line} --qrels grades.csv --output out --handler help --raw-q --blend 0.2").status == 0
    )
    expected = written("solr"), written("thicket")
    Path("sidecar.toml").write_text(
        f'solr = "{solr.url}"\ncollection = ["{solr.faq}"]\nfield = ["title", "text"]\nhandler = ["help"]\n'
        f"depth = {DEPTH}\nraw-q = true\nblend = 0.2\n"
    )
    assert command("run --config sidecar.toml --qrels grades.csv --output out").status == 0
    assert (written("solr"), written("thicket")) == expected
    template = [
        "--param",
        "q={!edismax v=$asked}",
        "--param",
        "asked={question}",
        "--param",
        "defType=lucene",
    ]
    assert command("run --config sidecar.toml --qrels grades.csv --output out", *template).status == 0
    assert written("solr") == expected[0]


def test_from_a_log_to_weights_with_no_corpus_file(command, line, solr):
    from thicket_eval.relevance.dataset import EXAMPLE
    from thicket_eval.relevance.inputs import Inputs

    site = f"{line.replace('://', '://ann:secret@')} --handler help --raw-q --store store"
    ended = command(f"diff {site} --queries {EXAMPLE} --max-questions 16 --output out")
    assert "--handler help --raw-q" in ended.out
    assert "secret" not in ended.out + ended.err + Path("out/diff.html").read_text()
    questions, qrels = Inputs("example").read_judgments()
    grades = {text: qrels[key] for key, text in questions.items()}
    with open("out/to-judge.csv", encoding="utf-8-sig") as pool, open("grades.csv", "w") as graded:
        header, *rows = csv.reader(pool)
        csv.writer(graded).writerows([header[:3], *([q, p, grades[q].get(p, 0)] for q, p, *_ in rows)])
    report = command(f"run {site} --qrels grades.csv --json").json
    assert mean(report, "solr", "Judged@10") == mean(report, "thicket", "Judged@10") == 1
    trained = command(f"train {site} --qrels grades.csv --json").json
    assert mean(trained, "untrained", "nDCG@10") == mean(report, "thicket", "nDCG@10")
    assert mean(trained, "trained") > 0.3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--handler gone", "404"),
        ("--handler ../admin", "not a handler name"),
        ("--param fq", "not NAME=VALUE"),
        ("--handler help --param fq=gone:1", "Every search failed for solr"),
        ("--handler help --param fq=id:gone", "found nothing for any question"),
        ("--handler help --param group=true --param group.field=topic_s", "groups its results"),
        ("--handler help --param thicket.depth=x", "Every search failed for thicket"),
        ("--depth 1001", "Lower --depth"),
        ("--first-stage hybrid", "only one of"),
    ],
)
def test_a_bad_request_gives_one_line(command, line, arguments, message):
    ended = command(f"run {line} --qrels grades.csv {arguments}")
    assert message in ended.status and "\n" not in ended.status
