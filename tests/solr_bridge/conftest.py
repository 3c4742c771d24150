import base64
import hashlib
import json
import os
import threading
from dataclasses import dataclass

import pytest
import requests
from typer.testing import CliRunner

from solr_bridge.cli import app
from thicket import Reranker

from .servers import FAQ, SolrServer, new_name, sidecar

QUESTION = (
    "I waited at home all morning for the repair and the contractor never came to my flat. "
    "Do you pay me for the day of work that I lost"
)
ANSWER = "If the contractor never came for the repair, we pay you for the day of work that you lost."
FIELDS = ("title", "text")
DEPTH = 20
AWKWARD_IDS = ['say "hi"', "back\\slash", "${rows}", "a b:c,d", "ünï/cödé", "OR"]
DOCUMENTS = [
    *({**entry, "topic_s": entry["id"].split("-")[0], "n_i": n} for n, entry in enumerate(FAQ)),
    *(
        {
            "id": id_,
            "text": f"A contractor came to repair flat {n}. We pay for work lost in the morning.",
            "n_i": 0,
        }
        for n, id_ in enumerate(AWKWARD_IDS)
    ),
]
HANDLERS = {
    "by_number": {"defaults": {"sort": "n_i asc"}},
    "ten_rows": {"invariants": {"rows": "10"}},
    "number_first": {"invariants": {"sort": "n_i asc"}},
    "tenant": {"appends": {"fq": "topic_s:rent"}},
    "titles": {"defaults": {"qf": "title", "mm": "100%", "fl": "id,title", "rows": "3", "pf2": "title"}},
    "usually_rent": {"defaults": {"fq": "topic_s:rent"}},
    "only_rent": {"invariants": {"fq": "topic_s:rent"}},
    "templated": {"defaults": {"topic": "rent", "fq": "topic_s:${topic}"}},
    "tuned": {"defaults": {"defType": "edismax", "qf": "title text", "boost": "if(eq(n_i,7),1000,1)"}},
    "by_topic": {"appends": {"fq": "{!collapse field=topic_s}"}},
    "locked": {
        "appends": {"fq": "{!collapse field=topic_s}"},
        "invariants": {"bq": "topic_s:none", "q.alt": "*:*"},
    },
    **{parser: {"invariants": {"defType": parser}} for parser in ("edismax", "dismax")},
}


@dataclass
class Site:
    """A collection, and a sidecar in front of it."""

    solr: SolrServer
    collection: str
    address: str
    reranker: Reranker

    def url(self, handler="select"):
        return f"{self.address}/solr/{self.collection}/{handler}"

    def search(self, handler="select", headers=None, **parameters):
        return requests.post(self.url(handler), self.parameters(**parameters), headers=headers)

    def direct(self, handler="select", **parameters):
        return self.solr.http.post(
            f"{self.solr.url}/{self.collection}/{handler}", self.parameters(**parameters)
        )

    def expected(self, question=QUESTION, depth=DEPTH, fields=FIELDS, blend=None, **parameters):
        """Every hit: the window as the Python API orders it, then the rest as Solr does."""
        hits = self.direct(**parameters | {"fl": "*,score", "rows": 1000}).json()["response"]["docs"]
        window = hits[:depth]
        values = [[hit[field] for field in fields if field in hit] for hit in window]
        texts = ["\n\n".join(v if isinstance(v, str) else "\n\n".join(v) for v in each) for each in values]
        results = self.reranker.rerank(
            question, texts, first_stage=[hit["score"] for hit in window], blend=blend
        )
        key = self.solr.ask(f"{self.collection}/schema/uniquekey")["uniqueKey"]
        return [hit[key] for hit in [window[result.index] for result in results] + hits[depth:]]

    @staticmethod
    def parameters(**given):
        """`thicket_q=...` stands for `thicket.q`, and None leaves a parameter out."""
        dotted = {name.replace("_", "."): value for name, value in given.items()}
        return {"q": QUESTION, "defType": "edismax", "qf": "title text", **dotted}


def ids(response, key="id"):
    assert response.status_code == 200, response.text
    return [document[key] for document in response.json()["response"]["docs"]]


def buried(sentence, words):
    """A page of about so many words, with the sentence in its middle."""
    half = " ".join(f"Tulips bloom beside {n} quiet ponds in spring." for n in range(2, 2 + words // 16))
    return f"{half} {sentence} {half}"


def metric(address, line):
    """The value of one sample, given as Prometheus writes it."""
    samples = dict(row.rsplit(" ", 1) for row in requests.get(f"{address}/metrics").text.splitlines())
    return float(samples.get(line, 0))


def analyses(site):
    """Where the sidecar has found its candidates' analyses so far."""
    states = ("hit", "field", "stale", "missing")
    counts = {state: metric(site.address, f'thicket_analyses_total{{state="{state}"}}') for state in states}
    return {state: count for state, count in counts.items() if count}


def index(solr, collection, *more, env=None):
    """What `thicket-solr index` prints."""
    source = ["--solr", solr.url, "--collection", collection, "--field", "title", "--field", "text"]
    arguments = ["index", *source, "--encoder", "none", "--workers", "1", *map(str, more)]
    return " ".join(CliRunner().invoke(app, arguments, env=env, catch_exceptions=False).output.split())


def _server(mode, tmp_path_factory):
    running = os.environ.get(f"THICKET_TEST_SOLR_{mode.upper()}")  # Saves the start while developing.
    server = SolrServer(mode, tmp_path_factory.mktemp(mode), running)
    try:
        if not running:
            server.start()
        server.faq = server.create(DOCUMENTS)
        handlers = [
            {"name": f"/{name}", "class": "solr.SearchHandler", **more} for name, more in HANDLERS.items()
        ]
        server.ask(f"{server.faq}/config", {"add-requesthandler": handlers})
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="package")
def standalone(tmp_path_factory):
    yield from _server("standalone", tmp_path_factory)


@pytest.fixture(scope="package")
def cloud(tmp_path_factory):
    yield from _server("cloud", tmp_path_factory)


@pytest.fixture(scope="package", params=["standalone", "cloud"])
def solr(request):
    return request.getfixturevalue(request.param)


def basic(user):
    return {"Authorization": "Basic " + base64.b64encode(f"{user}:{user}-password".encode()).decode()}


@pytest.fixture(scope="package")
def secured(tmp_path_factory):
    """A Solr of its own, that a test may stop and start again. Its readers may search, and nothing else."""

    def credential(user):
        digest = hashlib.sha256(hashlib.sha256(b"salt" + f"{user}-password".encode()).digest()).digest()
        return f"{base64.b64encode(digest).decode()} {base64.b64encode(b'salt').decode()}"

    roles = {"root": "admin", "ann": "reader", "bob": "reader"}
    permissions = [{"name": "read", "role": ["reader", "admin"]}, {"name": "all", "role": "admin"}]
    security = {
        "authentication": {
            "class": "solr.BasicAuthPlugin",
            "credentials": {user: credential(user) for user in roles},
        },
        "authorization": {
            "class": "solr.RuleBasedAuthorizationPlugin",
            "user-role": roles,
            "permissions": permissions,
        },
    }
    server = SolrServer("standalone", tmp_path_factory.mktemp("secured"))
    (server.home / "data").mkdir()
    (server.home / "data/security.json").write_text(json.dumps(security))
    server.http.headers.update(basic("root"))
    try:
        server.start()
        server.faq = server.create(DOCUMENTS)
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="package")
def scratch(solr):
    """A collection that any test may empty and fill."""
    return solr.create([])


@pytest.fixture(scope="package")
def companion(solr):
    """It holds the FAQ, and whatever the tests index beside it."""
    index(solr, solr.faq, "--companion", name := new_name())
    return name


@pytest.fixture(scope="package")
def whole_groups(solr):
    """A filter under which no topic of the FAQ spans two shards, as Solr's collapse requires."""
    found = solr.ask(f"{solr.faq}/select", q="topic_s:*", fl="id,topic_s,[shard]", rows=100)["response"][
        "docs"
    ]
    homes = {each["topic_s"]: each["[shard]"] for each in found}
    return "*:*" + "".join(
        f" -id:{each['id']}" for each in found if each["[shard]"] != homes[each["topic_s"]]
    )


@pytest.fixture
def new_site(reranker):
    """Starts sidecars with other settings, and stops them after the test."""
    running = []

    def start(solr, /, collection=None, reranker=reranker, **settings):
        server = sidecar(reranker, **{"solr": solr.url, "fields": FIELDS, "depth": DEPTH, **settings})
        running.append(server)
        return Site(solr, collection or solr.faq, server.__enter__(), reranker)

    yield start
    for server in running:
        server.__exit__(None, None, None)


@pytest.fixture
def site(solr, new_site):
    return new_site(solr, handlers=("select", "query", *HANDLERS))


@pytest.fixture
def held(monkeypatch, reranker):
    """A re-ranker with an empty cache that analyses no passage until `held.gate` is set."""
    reranker.warm_up()
    cold = Reranker(encoder="none")
    cold.gate, stream = threading.Event(), cold.analyser.stream

    def gated(texts, found, keep=True, **options):
        if keep and cold.analyser.missing(texts):
            assert cold.gate.wait(120)
        return stream(texts, found, keep=keep, **options)

    monkeypatch.setattr(cold.analyser, "stream", gated)
    yield cold
    cold.gate.set()
