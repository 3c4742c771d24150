"""One line of JSON for each request, and the trace headers that go on to Solr."""

import json
import logging

import pytest
import requests

from solr_bridge.web.request_log import LOG
from thicket import Reranker

from .conftest import DEPTH, QUESTION
from .servers import sidecar, wait_until

TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736"
TRACING = {"traceparent": f"00-{TRACE_ID}-00f067aa0ba902b7-01", "x-b3-traceid": TRACE_ID, "baggage": "a=b"}


@pytest.fixture
def lines(caplog):
    """Waits for so many lines, since each is written after its reply."""
    caplog.set_level(logging.INFO, LOG.name)

    def written():
        return [json.loads(record.message) for record in caplog.records if record.name == LOG.name]

    return lambda count: wait_until(lambda: len(written()) == count and written(), 20)


def test_a_search_is_one_line_without_its_question(standalone, new_site, lines, caplog):
    site = new_site(standalone)
    requests.get(f"{site.address}/health")
    response = requests.get(site.url(), site.parameters(), headers={**TRACING, "Cookie": "key=hunter2"})
    (line,) = lines(1)
    assert line["id"] == response.headers["X-Request-Id"]
    assert (line["trace_id"], line["path"]) == (TRACE_ID, f"/solr/{site.collection}/select")
    assert (line["status"], line["outcome"], line["window"]) == (200, "reranked", DEPTH)
    assert {"total", "window", "scoring", "render"} <= line["ms"].keys()
    site.search(sort="id asc")
    lines(2)
    site.search(thicket_order=QUESTION)
    told = [(line["status"], line["outcome"], line.get("reason")) for line in lines(3)[1:]]
    assert told == [(200, "bypassed", "sort"), (400, "refused", None)]
    assert "contractor" not in caplog.text and "hunter2" not in caplog.text


def test_questions_are_logged_on_request_and_stay_on_their_line(reranker, lines, caplog):
    question = 'Why "so"?\n{"status": 500}\x1b[2J'
    with sidecar(reranker, log_questions=True) as address:
        requests.post(f"{address}/rerank", json={"query": question, "texts": ["So."]})
    (line,) = lines(1)
    assert (line["question"], line["passages"], line["outcome"]) == (question, 1, "answered")
    assert caplog.records[-1].message.isprintable()


@pytest.mark.parametrize(("given", "kept"), [("ticket-17", True), ("x" * 300, False), ("a b", False)])
def test_a_clients_id_is_kept_if_it_is_plain(reranker, lines, given, kept):
    with sidecar(reranker) as address:
        told = requests.get(f"{address}/info", headers={"X-Request-Id": given}).headers["X-Request-Id"]
    assert lines(1)[0]["id"] == told
    assert (told == given) == kept


def test_a_crash_has_its_line_and_its_id(reranker, lines, monkeypatch):
    monkeypatch.setattr("solr_bridge.web.rerank.check_input", lambda *_: 1 / 0)
    with sidecar(reranker) as address:
        response = requests.post(f"{address}/rerank", json={"query": "Why?", "texts": ["So."]})
    (line,) = lines(1)
    assert (line["status"], line["outcome"], line["id"]) == (500, "failed", response.headers["X-Request-Id"])


def test_trace_headers_reach_solr_with_every_request_of_a_search(standalone, new_site, monkeypatch):
    site = new_site(
        standalone,
        reranker=Reranker(encoder="none"),
        solr=standalone.url.replace("//", "//own:account@"),
        companion="nowhere",
    )
    sent, send = [], requests.Session.send
    monkeypatch.setattr(
        requests.Session, "send", lambda self, each, **more: sent.append(each) or send(self, each, **more)
    )
    response = site.search(q=None, thicket_q=QUESTION, headers=TRACING)
    upstream = [each for each in sent if each.url.startswith(standalone.url)]
    assert all(any(part in each.url for each in upstream) for part in ("schema", "select", "nowhere"))
    for each in upstream:
        assert {name: each.headers[name] for name in TRACING} == TRACING
        assert each.headers["X-Request-Id"] == response.headers["X-Request-Id"]
        assert ("Authorization" in each.headers) == ("select" not in each.url)
