"""One client cannot stall the rest."""

import http.client
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
import requests

from solr_bridge.metrics import Metrics
from solr_bridge.queues import Queue
from solr_bridge.web import admission
from thicket import Reranker, limits
from thicket.analysis.pipeline import Pipeline
from thicket.syntax.compact import CompactParser

from .conftest import metric
from .servers import FAQ, served, sidecar, wait_until

BUSY = 'thicket_queue_depth{queue="analysis"}'
JSON = {"Content-Type": "application/json"}


def many(count, mark):
    """Texts that no cache holds. The most that a request may have are minutes of work."""
    return [f"{FAQ[n % len(FAQ)]['text']} Note {mark}{n}." for n in range(count)]


def send(address, texts):
    """A request whose reply is not awaited."""
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=120)
    connection.request("POST", "/rerank", json.dumps({"query": "Who pays?", "texts": texts}), JSON)
    return connection


def small(address, text="We pay for the repair."):
    return requests.post(f"{address}/rerank", json={"query": "Who pays?", "texts": [text]}, timeout=120)


def stalled_upload(address):
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=120)
    connection.request("POST", "/rerank", b"{", JSON | {"Content-Length": "100"})
    return closing(connection)


@pytest.fixture
def analysed(monkeypatch):
    """The texts whose analysis has begun."""
    seen, analyse = [], Pipeline.analyse
    monkeypatch.setattr(
        Pipeline, "analyse", lambda self, texts, **more: seen.extend(texts) or analyse(self, texts, **more)
    )
    return seen


def test_small_requests_pass_large_ones_whose_work_ends_when_their_clients_leave():
    with served("--queue", "4", "--patience", "3600") as (process, address):
        clients = [send(address, many(limits.CANDIDATES, mark)) for mark in "ab"]
        wait_until(lambda: metric(address, BUSY) == 2)
        with closing(send(address, many(1000, "c"))) as third:
            assert third.getresponse().status == 429
        assert small(address).ok and requests.get(f"{address}/ready").ok
        assert metric(address, BUSY) == 2
        for client in clients:
            client.close()
        wait_until(lambda: metric(address, BUSY) == 0)
        assert metric(address, 'thicket_responses_total{route="/rerank",status="200"}') == 1
        process.terminate()
        assert process.wait(60) == 0 and process.stderr.read() == ""


def test_a_middling_request_goes_before_a_large_one_that_came_first(analysed):
    with sidecar(Reranker(encoder="none")) as address, closing(send(address, many(5000, "a"))):
        wait_until(lambda: metric(address, BUSY))
        with closing(send(address, middling := many(120, "b"))) as second:
            assert second.getresponse().status == 200
        assert set(middling) <= set(analysed) and len(analysed) < 2500


@pytest.mark.parametrize(("ageing", "order"), [(0, [10, 900]), (10**12, [900, 10])])
def test_a_job_that_has_waited_long_enough_goes_before_a_smaller_one(ageing, order):
    def job(work, *arguments):
        yield from ()
        work(*arguments)

    gates, done = [threading.Event(), threading.Event()], []
    with closing(Queue("scoring", 8, 1000, Metrics(), ageing)) as queue:
        for gate in gates:
            queue.submit(job(gate.wait, 60))
        futures = [queue.submit(job(done.append, size), size) for size in (900, 10)]
        gates[0].set()
        for future in futures:
            future.result(60)
        gates[1].set()
    assert done == order


def test_work_ends_when_the_time_is_up(analysed):
    with sidecar(Reranker(encoder="none"), patience=0.3) as address:
        with closing(send(address, many(5000, "a"))) as client:
            assert client.getresponse().status == 503
        wait_until(lambda: metric(address, BUSY) == 0)
    assert len(analysed) < 2500


def test_one_long_passage_is_given_up_midway(monkeypatch):
    sentences, tree = [], CompactParser._tree
    monkeypatch.setattr(CompactParser, "_tree", lambda *given: sentences.append(1) or tree(*given))
    with sidecar(Reranker(encoder="none")) as address:
        with closing(send(address, ["Hi.\n\n" * (limits.PASSAGE_CHARACTERS // 5)])):
            wait_until(lambda: len(sentences) > 100)
            assert small(address).ok
        wait_until(lambda: metric(address, BUSY) == 0)
    assert len(sentences) < limits.PASSAGE_CHARACTERS // 10


def test_ready_fails_while_a_small_request_would(held):
    with sidecar(held, queue=1) as address, ThreadPoolExecutor() as client:
        wait_until(lambda: requests.get(f"{address}/ready").ok)
        first = client.submit(small, address)
        wait_until(lambda: metric(address, BUSY))
        refused, ready = small(address, "Another text."), requests.get(f"{address}/ready")
        held.gate.set()
        assert (refused.status_code, ready.status_code) == (429, 503) and "queue is full" in ready.text
        assert first.result().ok and requests.get(f"{address}/ready").ok


def test_ready_fails_while_the_worker_holds_all_the_requests_that_it_may(reranker, monkeypatch):
    entered, release = threading.Event(), threading.Event()
    with sidecar(reranker) as address, ThreadPoolExecutor() as client:
        wait_until(lambda: requests.get(f"{address}/ready").ok)
        monkeypatch.setattr(admission, "REQUESTS", 1)
        monkeypatch.setattr(reranker, "rerank", lambda *_, **__: entered.set() or (release.wait(120) and []))
        first = client.submit(small, address)
        assert entered.wait(120)
        statuses = small(address).status_code, requests.get(f"{address}/ready").status_code
        release.set()
        assert statuses == (429, 503) and first.result().ok


def test_stalled_uploads_take_no_place_and_are_timed_out(reranker, monkeypatch):
    monkeypatch.setattr(admission, "_STALL_SECONDS", 2)
    with sidecar(reranker) as address, ExitStack() as stack:
        stalled = [stack.enter_context(stalled_upload(address)) for _ in range(admission.REQUESTS + 10)]
        assert small(address).ok
        assert {connection.getresponse().status for connection in stalled} == {408}


def test_large_bodies_crowd_out_only_large_ones(reranker):
    def unfinished():
        connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=120)
        connection.request("POST", "/rerank", b" " * 199_000, JSON | {"Content-Length": "200000"})
        return closing(connection)

    def large():
        body = json.dumps({"query": "Who pays?", "texts": []}).ljust(150_000)
        return requests.post(f"{address}/rerank", body, headers=JSON).status_code

    with sidecar(reranker, max_body=200_000) as address:
        with ExitStack() as stack:
            wait_until(lambda: stack.enter_context(unfinished()) and large() == 429)
            assert small(address).ok
        wait_until(lambda: large() == 200)
