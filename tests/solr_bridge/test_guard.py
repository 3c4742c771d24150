"""What must not reach Solr. These need none: a server of our own stands where it would."""

import http.client
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest
import requests

from solr_bridge.web import admission

from .servers import sidecar, wait_until


class Recorder(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.seen.append((self.path, parse_qsl(body, keep_blank_values=True), self.headers))
        if "slowly" in body:
            self.server.release.wait(60)
        self.send_response(200)
        self.send_header("Set-Cookie", "session=first-client")
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, *_):
        pass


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
        "${name}",
        "sh${x:}ards",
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
        requests.get(url, {"json.params": json.dumps({name: value})}),
        requests.get(url, {f"json.params.{name}": value}),
        *(requests.get(url, {"json": body}) for body in bodies),
        *(requests.post(url, body, headers={"Content-Type": "application/json"}) for body in bodies),
        requests.post(url, bodies[0].encode("utf-16"), headers={"Content-Type": "text/json; charset=utf-16"}),
    ]
    assert {response.status_code for response in responses} == {403}
    assert not seen


def test_a_join_to_another_collection_is_refused(address, seen):
    url = f"{address}/solr/faq/select"
    assert requests.get(url, {"fq": "{!join fromIndex=private from=id to=id}*:*"}).status_code == 403
    assert requests.post(url, json={"query": {"join": {"fromIndex": "private"}}}).status_code == 403
    assert not seen


def test_harmless_lookalikes_pass_unchanged(address, seen):
    parameters = [
        ("q", "collection"),
        ("fq", "qt:1"),
        ("fq", ""),
        ("facet.field", "collection"),
        ("f.collection.facet.limit", "3"),
        ("json.facet.collection", "{type:terms,field:collection}"),
        ("json", "{facet: {collection: {type: terms}}, params: {x: 'shards: é'}}"),
        ("shards.tolerant", "true"),
    ]
    assert requests.get(f"{address}/solr/faq,help/select/", parameters).ok
    assert [request[:2] for request in seen] == [("/solr/faq,help/select", parameters)]


def test_an_operator_can_allow_a_parameter(upstream, reranker, seen):
    with sidecar(reranker, solr=upstream.url, fields=("text",), allowed_parameters=("distrib",)) as address:
        assert requests.get(f"{address}/solr/faq/select?distrib=false").ok
        assert requests.get(f"{address}/solr/faq/select?qt=/select").status_code == 403
        assert requests.get(f"{address}/solr/admin/select").status_code == 403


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


def test_a_solr_that_hangs_is_a_504(upstream, reranker, seen):
    with sidecar(reranker, solr=upstream.url, fields=("text",), solr_timeout=0.1) as address:
        response = requests.get(f"{address}/solr/faq/select?q=slowly")
    assert (response.status_code, response.headers["X-Thicket"]) == (504, "failed")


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
