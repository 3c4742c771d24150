"""If we fail, the client gets Solr's own answer."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
import requests

from solr_bridge import SolrError, SolrRetriever
from solr_bridge.client import Solr
from thicket import Reranker
from thicket.explain import Explanation
from thicket.meaning.encoder_files import COMPACT_GRAPH

from .conftest import AWKWARD_IDS, DEPTH, DOCUMENTS, FIELDS, QUESTION, basic, ids, index, metric
from .servers import wait_until


def test_past_the_deadline_solrs_order_is_served_and_the_next_request_is_warm(solr, new_site, held):
    site = new_site(solr, reranker=held, deadline=1)
    late = site.search()
    assert (late.headers["X-Thicket"], late.headers["X-Thicket-Order"]) == (
        "fallback; reason=deadline",
        "solr",
    )
    assert ids(late) == ids(site.direct())
    held.gate.set()
    wait_until(lambda: metric(site.address, 'thicket_queue_depth{queue="analysis"}') == 0)

    assert ids(site.search(start=10)) == ids(site.direct(start=10)), "A later page follows the first one."
    assert ids(site.search(thicket_order="thicket")) == site.expected()[:10]
    assert metric(site.address, 'thicket_analyses_total{state="missing"}') == DEPTH
    assert metric(site.address, 'thicket_analyses_total{state="hit"}') == DEPTH
    assert metric(site.address, 'thicket_searches_total{outcome="fallback",reason="deadline"}') == 1
    wait_until(lambda: site.search().headers["X-Thicket-Order"] == "thicket")


def test_a_pinned_order_outlasts_the_deadline(solr, new_site):
    site = new_site(solr, deadline=0)
    for order, expected in [("thicket", site.expected()), ("solr", ids(site.direct(rows=100)))]:
        pages = [
            site.search(start=start, rows=7, thicket_order=order) for start in range(0, len(expected), 7)
        ]
        assert [id_ for page in pages for id_ in ids(page)] == expected
        assert {page.headers["X-Thicket-Order"] for page in pages} == {order}


def test_a_pinned_order_is_never_swapped_for_the_other(standalone, new_site, held):
    response = new_site(standalone, reranker=held, patience=0.1).search(thicket_order="thicket")
    assert response.status_code == 503
    assert "pinned" in response.json()["error"]["msg"]


def test_a_full_queue_turns_cold_requests_away_but_not_warm_ones(standalone, new_site, held):
    site = new_site(standalone, reranker=held, queue=1)
    wait_until(lambda: requests.get(f"{site.address}/ready").ok)
    held.gate.set()
    warm = site.search(thicket_depth=3)
    held.gate.clear()
    with ThreadPoolExecutor() as clients:
        first = clients.submit(site.search)
        wait_until(lambda: metric(site.address, 'thicket_queue_depth{queue="analysis"}') == 1)
        second, still_warm = site.search(), site.search(thicket_depth=3)
        refused = requests.post(f"{site.address}/rerank", json={"query": "Why?", "texts": ["A new text."]})
        held.gate.set()
    assert second.headers["X-Thicket"] == "fallback; reason=queue-full"
    assert ids(second) == ids(site.direct())
    assert (still_warm.headers["X-Thicket-Order"], ids(still_warm)) == ("thicket", ids(warm))
    assert (refused.status_code, refused.json()["error_type"]) == (429, "Overloaded")
    assert first.result().headers["X-Thicket-Order"] == "thicket"


def test_a_fault_in_the_model_gives_solrs_order(standalone, new_site, monkeypatch, caplog):
    broken = Reranker(encoder="none")
    monkeypatch.setattr(broken, "rerank", lambda *_, **__: 1 / 0)
    site = new_site(standalone, reranker=broken)
    response = site.search(headers={"Authorization": "Bearer hunter2"}, thicket_explain="true")
    assert response.headers["X-Thicket"] == "fallback; reason=error"
    assert ids(response) == ids(site.direct())
    assert response.json()["thicket"] == {
        "outcome": "fallback",
        "order": "solr",
        "reason": "error",
        "results": {},
    }
    assert "ZeroDivisionError" in caplog.text
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize("start", [0, 5])
@pytest.mark.parametrize("reason", ["deadline", "error"])
def test_explanations_never_cost_a_search_its_order(standalone, new_site, monkeypatch, reason, start):
    site, gate, calls = new_site(standalone, deadline=3), threading.Event(), count()
    expected, to_dict = site.expected()[start : start + 4], Explanation.to_dict
    assert site.search().headers["X-Thicket-Order"] == "thicket"

    def only_two(explanation, **options):
        if next(calls) == 2:
            assert reason == "deadline" and gate.wait(60)
        return to_dict(explanation, **options)

    monkeypatch.setattr(Explanation, "to_dict", only_two)
    response = site.search(thicket_explain="true", start=start, rows=4)
    gate.set()
    assert response.headers["X-Thicket"] == f"reranked; window={DEPTH}; unexplained={reason}"
    assert (ids(response), list(response.json()["thicket"]["results"])) == (expected, expected[:2])


@pytest.mark.parametrize("wt", ["json", "xml", "javabin", "cbor", "smile", "python"])
def test_time_that_runs_out_in_the_second_pass_is_not_called_reranked(site, monkeypatch, wt):
    asked = {"wt": wt, "timeAllowed": 100_000, "partialResults": "true", "note": '"partialResults":true'}
    assert site.search(**asked).headers["X-Thicket-Order"] == "thicket"
    relay = Solr.relay

    def hurried(solr, path, parameters, *more):
        return relay(
            solr, path, [*([("timeAllowed", "0")] if "rq" in dict(parameters) else []), *parameters], *more
        )

    monkeypatch.setattr(Solr, "relay", hurried)
    for wish in ("true", "false"):
        response = site.search(
            **asked | {"partialResults": wish}, fq=f"-id:*{wt}{wish}*"
        )  # Not in Solr's cache.
        assert response.headers["X-Thicket"] == "fallback; reason=partial"
        assert b"rerank" not in response.content


def test_time_that_runs_out_in_the_first_pass_or_cannot_be_seen_to(site):
    assert site.search(timeAllowed=0, fq="-id:*x*").headers["X-Thicket"] == "fallback; reason=partial"
    for headless in ({"wt": "csv"}, {"omitHeader": "true"}):
        assert site.search(timeAllowed=100_000, **headless).headers["X-Thicket"] == "bypassed; reason=limit"


def test_a_model_that_cannot_load_is_alive_but_not_ready(standalone, new_site, tmp_path):
    (tmp_path / COMPACT_GRAPH).write_text("A damaged copy.")
    site = new_site(standalone, reranker=Reranker(encoder=tmp_path))
    wait_until(lambda: tmp_path.name in requests.get(f"{site.address}/ready").json()["status"])
    assert requests.get(f"{site.address}/ready").status_code == 503
    assert requests.get(f"{site.address}/health").ok
    assert ids(site.search()) == ids(site.direct())


def test_a_first_page_sees_a_commit_and_later_pages_keep_their_order(standalone, new_site):
    site = new_site(standalone, standalone.create(DOCUMENTS))
    before = site.expected()
    assert ids(site.search()) == before[:10]
    standalone.add(site.collection, [{"id": "new", "text": QUESTION}])
    assert ids(site.search(start=10)) == before[10:20]
    assert ids(site.search())[0] == "new"


def test_a_shard_that_is_down(cloud, new_site):
    collection = cloud.create(DOCUMENTS)
    site = new_site(cloud, collection, collections=(collection,))
    wait_until(lambda: requests.get(f"{site.address}/ready").ok)
    tolerant = {"shards_tolerant": "true", "omitHeader": "true"}
    assert site.search(**tolerant).headers["X-Thicket-Order"] == "thicket"
    cloud.ask(
        "admin/collections",
        action="DELETEREPLICA",
        collection=collection,
        shard="shard2",
        replica=_replica(cloud, collection),
    )
    wait_until(lambda: site.direct().status_code == 503)
    assert site.search().status_code == 503
    assert requests.get(f"{site.address}/ready").status_code == 503
    with pytest.raises(SolrError, match="503"):  # Half of a collection must not pass for all of it.
        index(cloud, collection)
    assert site.search(**tolerant, start=5).headers["X-Thicket"] == "fallback; reason=solr-error", (
        "The second pass."
    )
    first = site.search(**tolerant)
    assert (first.headers["X-Thicket"], ids(first)) == (
        "fallback; reason=partial",
        ids(site.direct(**tolerant)),
    )


def _replica(cloud, collection):
    state = cloud.ask("admin/collections", action="CLUSTERSTATUS", collection=collection)
    return next(iter(state["cluster"]["collections"][collection]["shards"]["shard2"]["replicas"]))


def test_credentials_are_forwarded_never_logged_and_never_shared(secured, new_site, caplog):
    caplog.set_level(logging.INFO)
    site = new_site(secured)
    assert ids(site.search(headers=basic("ann"))) == site.expected()[:10]
    for stranger in ({}, basic("eve")):
        refused = site.search(headers=stranger, start=5, thicket_explain="true")
        assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, 'Basic realm="solr"')
        assert "contractor" not in refused.text

    def first_passes_for_page_two(user):
        before = metric(site.address, count := 'thicket_stage_seconds_count{stage="window"}')
        assert ids(site.search(headers=basic(user), start=10)) == site.expected()[10:20]
        return metric(site.address, count) - before

    assert (first_passes_for_page_two("ann"), first_passes_for_page_two("bob")) == (0, 1)
    assert (
        basic("ann")["Authorization"].split()[1]
        not in caplog.text + requests.get(f"{site.address}/metrics").text
    )
    asked = {"question": QUESTION, "collection": site.collection}
    assert requests.post(f"{site.address}/playground/compare", json=asked).status_code == 401
    assert requests.post(f"{site.address}/playground/compare", json=asked, headers=basic("ann")).ok


def test_the_companion_is_read_with_our_account_and_the_collection_with_the_clients(secured, new_site):
    root = secured.url.replace("//", "//root:root-password@")
    index(secured, secured.faq, "--companion", "notes", env={"THICKET_SOLR_AUTH": "root:root-password"})
    asked = {"q": None, "thicket_q": "repair a flat", "thicket_require": "context"}
    for url in (root, secured.url):
        site = new_site(secured, companion="notes", solr=url)
        wait_until(lambda site=site: requests.get(f"{site.address}/ready").ok)
        assert set(AWKWARD_IDS) <= set(ids(site.search(headers=basic("ann"), **asked)))
        for stranger in ({}, basic("eve")):
            refused = site.search(headers=stranger, **asked)
            assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, 'Basic realm="solr"')


def test_a_companion_that_cannot_be_read_is_not_ready(secured, new_site):
    for password, cause in (("root-password", "no companion nowhere"), ("wrong", "companion cannot be read")):
        site = new_site(secured, companion="nowhere", solr=secured.url.replace("//", f"//root:{password}@"))
        wait_until(lambda site=site: "loading" not in requests.get(f"{site.address}/ready").text)
        response = requests.get(f"{site.address}/ready")
        assert response.status_code == 503 and cause in response.json()["status"]


def test_the_retriever_takes_an_account_and_does_not_show_it(secured, monkeypatch):
    with pytest.raises(SolrError, match="401") as raised:
        SolrRetriever(secured.url.replace("//", "//root:wrong@"), secured.faq, FIELDS).search(QUESTION, 3)
    assert "wrong" not in str(raised.value)
    monkeypatch.setenv("THICKET_SOLR_AUTH", "ann:ann-password")
    assert len(SolrRetriever(secured.url, secured.faq, FIELDS, unique_key="id").search(QUESTION, 3)) == 3


def test_solr_stopped_mid_run_and_started_again(secured, new_site):
    site = new_site(secured)
    expected, statuses = site.expected()[:10], []

    def keep_searching():
        while statuses.count(502) < 4:
            response = site.search(headers=basic("ann"))
            statuses.append(response.status_code)
        return response

    with ThreadPoolExecutor() as clients:
        running = [clients.submit(keep_searching) for _ in range(2)]
        try:
            wait_until(lambda: len(statuses) > 3)
        finally:
            secured.stop()
    assert set(statuses) == {200, 502}
    assert "Solr" in running[0].result().json()["error"]["msg"]
    assert requests.get(f"{site.address}/health").ok
    assert requests.get(f"{site.address}/ready").status_code == 503
    assert requests.post(f"{site.address}/rerank", json={"query": "Why?", "texts": ["Because."]}).ok

    secured.start()
    wait_until(lambda: site.direct().ok and requests.get(f"{site.address}/ready").ok)
    assert ids(site.search(headers=basic("ann"))) == expected
