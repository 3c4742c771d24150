"""What must not reach Solr. These need none: a server of our own stands where it would."""

import http.client
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest
import requests

from solr_bridge import SolrError
from solr_bridge.client import Solr, Wait
from solr_bridge.queries import NOTHING
from solr_bridge.web import admission

from .servers import sidecar, wait_until


class Recorder(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.seen.append((self.path, parse_qsl(body, keep_blank_values=True), self.headers))
        if "slowly" in body:
            self.server.release.wait(60)
        if "trickling" in body:
            return self._trickle(b"HTTP/1.0 200 OK\r\n" + (b"\r\n{" if "trickling-body" in body else b"A:"))
        self.send_response(200)
        self.send_header("Set-Cookie", "session=first-client")
        self.end_headers()
        self.wfile.write(b"{}")

    def handle(self):
        with suppress(ConnectionError):  # The sidecar has stopped waiting.
            super().handle()

    def _trickle(self, start):
        self.wfile.write(start)
        for _ in range(1200):
            if self.server.release.wait(0.05):
                break
            self.wfile.write(b" ")

    def log_message(self, *_):
        pass


def searches(seen):
    """Without the sidecar's own question for the handler's settings."""
    return [request for request in seen if ("q", NOTHING) not in request[1]]


@pytest.fixture(scope="module")
def upstream():
    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.url, server.seen = f"http://127.0.0.1:{server.server_port}/solr", []
        server.release = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def address(upstream, reranker):
    with sidecar(reranker, solr=upstream.url, fields=("text",), collections=("faq", "help")) as address:
        yield address


@pytest.fixture
def seen(upstream):
    upstream.seen.clear()
    upstream.release.clear()
    yield upstream.seen
    upstream.release.set()


@pytest.mark.parametrize(
    "path",
    [
        "/solr/faq/update",
        "/solr/faq/schema",
        "/solr/faq/config",
        "/solr/faq/stream",
        "/solr/faq/sql",
        "/solr/faq/export",
        "/solr/faq/admin/luke",
        "/solr/admin/cores",
        "/solr/faq/select/../schema/uniquekey",
        "/solr/faq/select/%2e%2e/update",
        "/solr/faq/select%2F..%2Fupdate",
        "/solr/faq/select/%252e%252e/update",
        "/solr/faq/select;x/../../private/select",
        "/solr/faq/update;/select",
        "/solr/private/select",
        "/solr/faq,private/select",
        "/api/c/faq/update",
        "/api/cluster",
    ],
)
def test_only_searches_of_allowed_collections_are_proxied(address, seen, path):
    connection = http.client.HTTPConnection(address.removeprefix("http://"))  # It sends a path as it is.
    connection.request("GET", f"{path}?q=a")
    assert connection.getresponse().status == 403
    assert not seen


@pytest.mark.parametrize(
    "name",
    [
        "shards",
        "qt",
        "shards.qt",
        "collection",
        "distrib",
        "isShard",
        "stream.url",
        "stream.body",
        "stream.file",
        "sub.collection",
        "sub.shards",
        "sub.json",
        "sub.json.params.collection",
        "fromIndex",
        "useParams",
    ],
)
def test_routing_parameters_are_refused_wherever_they_appear(address, upstream, seen, name):
    url, value = f"{address}/solr/faq/select", upstream.url
    escaped = "".join(f"\\u{ord(character):04x}" for character in name)
    bodies = [
        json.dumps({"params": {name: value}}),
        f'{{"p\\u0061rams": {{"{escaped}": "{value}"}}}}',
        f"{{query: 'it\\'s', /* \" */ params: {{'{name}' // why\n : '{value}',}}}}",
        f"{{params {{a: b/c, '{name}': '{value}'}}}}",
        f'{{"params": {{"{name}": "{value}"}}, "params": {{}}}}',
    ]
    responses = [
        requests.get(url, {name: value}),
        requests.post(url, {name: value}),
        requests.get(url, {"json.queries": json.dumps({name: value})}),
        requests.get(url, {"json.params": json.dumps({name: value})}),
        requests.get(url, {f"json.params.{name}": value}),
        *(requests.get(url, {"json": body}) for body in bodies),
        *(requests.post(url, body, headers={"Content-Type": "application/json"}) for body in bodies),
        requests.post(url, bodies[0].encode("utf-16"), headers={"Content-Type": "text/json; charset=utf-16"}),
    ]
    assert {response.status_code for response in responses} == {403}
    assert not seen


@pytest.mark.parametrize(
    "parameters",
    [
        {"fq": "{!join method=crossCollection fromIndex=faq from=id to=id}*:*"},
        {"fq": "{!join fromIndex=help from=id to=id}*:*"},
        {"fq": "{!xmlparser}<MatchAllDocsQuery/>"},
        {"fq": "{!type=$parser}a", "parser": "custom"},
        {"defType": "custom"},
        {"hl.qparser": "custom"},
        {"fl": "[custom]"},
        {"fl": "[child fl=$list]"},
        {"fl": "x:[subquery]", "x.custom": "1"},
        {"fl": "x:[subquery]", "x.q": "{!query v=$row.a}"},
        {"fl": "x:[subquery]", "x.q": "{!func}query($ row.a)"},
        {"fl": "x:[subquery]", "x.q": "${row.a}", "expandMacros": "false"},
        {"q": "${a}{b}", "a": "$"},
        {"q": r"_query_:\{\!join a:b fromIndex=private\}"},
        {"json": '{"sort": {"!join fromIndex": "private"}}'},
        {"json": '{"query": {"join fromIndex=private": {}}}'},
        {"json": '{"query": {"#a fromIndex=private": "b"}}'},
        {"json": '{"query": {"param": "a type=join fromIndex=private"}}'},
    ],
)
def test_what_is_not_known_to_stay_inside_is_refused(address, seen, parameters):
    assert requests.post(f"{address}/solr/faq/select", parameters).status_code == 403
    assert not searches(seen)


@pytest.mark.parametrize(
    ("parameters", "status"),
    [
        ({"q": "${q}"}, 400),
        ({"q": "${a0}", **{f"a{n}": f"${{a{n + 1}}}" * 9 for n in range(20)}}, 400),
        ({"json": "[" * 10_000}, 400),
        ({"json": "{query: 'open"}, 400),
        ({"json": "{query}"}, 400),
        ({"json": "3"}, 400),
        ({"json.filter": "[" + "a," * 100_000 + "]"}, 400),
        ({"fl": ",".join(f"x{n}:[subquery]" for n in range(101))}, 413),
        ({"json..query": "a"}, 400),
        ({"q": "{!a=" * 100_000}, 413),
        ({"q": "\\" + "u005c" * 100_000}, 413),
    ],
)
def test_a_request_that_cannot_be_read_with_bounded_work_is_refused(address, seen, parameters, status):
    assert requests.post(f"{address}/solr/faq/select", parameters).status_code == status
    assert not searches(seen)


def test_harmless_lookalikes_pass_unchanged(address, seen):
    parameters = [
        ("q", r"why does {!loading && x} in C:\new\users throw fromIndex = -1 at $row.id or [x] and ${1}"),
        ("fq", "qt:1"),
        ("fq", ""),
        ("fq", "{!tag=a}{!edismax}fromIndex=private"),
        ("facet.field", "{!ex=a key=collection}collection"),
        ("f.collection.facet.limit", "3"),
        ("f.json.facet.limit", "3"),
        ("json.facet.collection", '{"type": "terms", "field": "collection"}'),
        ("shards.tolerant", "true"),
        ("qt", "/query"),
        ("shards.qt", "select"),
    ]
    assert requests.get(f"{address}/solr/faq,help/select/", parameters).ok
    assert [request[:2] for request in seen] == [("/solr/faq,help/select", parameters)]


def test_an_operator_can_allow_more_but_never_the_companion(upstream, reranker, seen):
    more = {"allowed_parameters": ("distrib", "fromIndex"), "allowed_plugins": ("ltr", "features")}
    with sidecar(reranker, solr=upstream.url, fields=("text",), companion="notes", **more) as address:
        url, join = f"{address}/solr/faq/select", "{{!join fromIndex={} from=id to=id}}*:*".format
        assert requests.get(url, {"distrib": "false", "rq": "{!ltr}", "fl": "[features]", "fq": join("b")}).ok
        for parameters in ({"qt": "/export"}, *({"fq": join(x)} for x in ("notes", "notes_shard1_x", "$a"))):
            assert requests.get(url, parameters).status_code == 403
        for collection in ("admin", "notes", "faq,notes", "notes_shard1_replica_n1"):
            assert requests.get(f"{address}/solr/{collection}/select").status_code == 403
        assert requests.get(f"{address}/solr/notes_of_mine/select").ok


def test_a_ping_cannot_take_solr_out_of_service(upstream, reranker, seen):
    with sidecar(reranker, solr=upstream.url, fields=("text",), handlers=("admin/ping",)) as address:
        url = f"{address}/solr/faq/admin/ping?action="
        assert [requests.get(url + action).status_code for action in ("status", "disable")] == [200, 403]


def test_a_subquery_runs_only_in_a_served_handler(upstream, reranker, seen):
    with sidecar(reranker, solr=upstream.url, fields=("text",), handlers=("tenant",)) as address:
        url = f"{address}/solr/faq/tenant?fl=x:[subquery]&x.q=*:*"
        assert [requests.get(url + more).status_code for more in ("", "&x.qt=/tenant")] == [403, 200]


@pytest.mark.parametrize(
    ("content_type", "status"),
    [("multipart/form-data; boundary=x", 415), ("application/x-www-form-urlencoded; charset=runes", 400)],
)
def test_a_body_that_we_cannot_check_is_refused(address, seen, content_type, status):
    response = requests.post(f"{address}/solr/faq/select", "q=a", headers={"Content-Type": content_type})
    assert response.status_code == status
    assert not seen


def test_a_client_has_its_own_credentials_or_none(upstream, reranker, seen):
    with_account = upstream.url.replace("//", "//operator:secret@")
    with sidecar(reranker, solr=with_account, fields=("text",)) as address:
        requests.get(f"{address}/solr/faq/select?q=a", headers={"Authorization": "Bearer mine"})
        requests.get(f"{address}/solr/faq/select?q=a")
    assert [headers["Authorization"] for _, _, headers in seen] == ["Bearer mine", None]
    assert [headers["Cookie"] for _, _, headers in seen] == [None, None]


@pytest.mark.parametrize("manner", ["slowly", "trickling-head", "trickling-body"])
def test_all_passes_share_one_timeout_and_the_504_gives_the_true_time(upstream, reranker, seen, manner):
    settings = {"solr": upstream.url, "fields": ("text",), "unique_key": "id", "solr_timeout": 1}
    with sidecar(reranker, **settings) as address:
        response = requests.get(f"{address}/solr/faq/select", {"q": f"a question answered {manner}"})
    assert (response.status_code, response.headers["X-Thicket"]) == (504, "failed")
    assert len(searches(seen)) == 2, "Our own pass leaves time for the client's request."
    assert (
        1 <= float(re.search(r"in ([\d.]+) s", response.text)[1]) <= response.elapsed.total_seconds() + 0.05
    )


def test_a_call_gets_only_the_time_that_earlier_ones_have_left(upstream, seen):
    with pytest.raises(SolrError, match=r"in 6\d\d\.\d s"):  # The server would answer after a minute.
        Solr(upstream.url, timeout=600).search("faq/select", [("q", "slowly")], wait=Wait(599.8))


def test_a_full_worker_answers_429_and_still_answers_its_probes(address, upstream, seen, monkeypatch):
    monkeypatch.setattr(admission, "REQUESTS", 2)
    url = f"{address}/solr/faq/select?q=slowly"
    with ThreadPoolExecutor() as clients:
        held = [clients.submit(requests.get, url) for _ in range(2)]
        wait_until(lambda: len(seen) == 2)
        refused, alive = requests.get(url), requests.get(f"{address}/health")
        upstream.release.set()
    assert (refused.status_code, refused.headers["Retry-After"], alive.status_code) == (429, "1", 200)
    assert all(response.result().ok for response in held)
