"""Real Solr and real sidecars, on loopback ports of their own."""

import asyncio
import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
import uuid
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

from solr_bridge.settings import Settings
from solr_bridge.web.app import create_app
from solr_bridge.web.server import answer_until, listen

ROOT = Path(__file__).parents[2]
INSTALLED = Path(os.environ.get("THICKET_TEST_SOLR", ROOT / ".ci/work"))
PREFIXES = {"standalone": INSTALLED / "solr9", "cloud": INSTALLED / "solr10"}
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
COMMAND = [sys.executable, "-m", "solr_bridge.cli"]
FAQ = [json.loads(line) for line in (ROOT / "examples/faq.jsonl").read_text().splitlines()]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if result := condition():
                return result
        time.sleep(0.1)
    raise AssertionError(f"Still waiting after {seconds} s.")


def new_name():
    return f"c{uuid.uuid4().hex[:8]}"


def _free_port():
    """Solr also takes the ports 1,000 below and above."""
    while True:
        port = random.SystemRandom().randrange(21000, 31000)
        with suppress(OSError), ExitStack() as taken:
            for offset in (-1000, 0, 1000):
                taken.enter_context(socket.create_server(("127.0.0.1", port + offset)))
            return port


class SolrServer:
    """Solr 9.10 "standalone", or Solr 10 as a "cloud" whose collections have two shards."""

    def __init__(self, mode, home, url=None):
        if not (PREFIXES[mode] / "bin/solr").exists():
            pytest.skip("Solr is not installed. Run `.ci/solr install`, which needs micromamba.")
        self.mode, self.home, self.process = mode, home, None
        self.port = urlsplit(url).port if url else _free_port()
        self.node = f"127.0.0.1:{self.port}_solr"
        self.url = url or f"http://127.0.0.1:{self.port}/solr"
        self.http = requests.Session()

    def start(self, **environment):
        self.home.mkdir(parents=True, exist_ok=True)
        with (self.home / "console.log").open("a") as log:
            self.process = subprocess.Popen(
                [ROOT / ".ci/solr", self.mode, str(self.port), self.home, INSTALLED],
                env={**os.environ, "SOLR_OPTS": QUICK_START, **environment},
                stdout=log,
                stderr=log,
            )
        wait_until(self._answers)

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def ask(self, path, body=None, **parameters):
        method = "GET" if body is None else "POST"
        response = self.http.request(method, f"{self.url}/{path}", params=parameters, json=body, timeout=180)
        assert response.ok, response.text
        return response.json()

    def create(self, documents, schema=None, edit=None, nodes=(), **shape):
        """A new collection with a `title` and a `text` field. `edit` may change a core's configuration."""
        name = new_name()
        if self.mode == "cloud":
            places = ",".join([self.node, *nodes])
            self.ask(
                "admin/collections",
                action="CREATE",
                name=name,
                createNodeSet=places,
                **{"numShards": 2} | shape,
            )
        else:
            home = Path(self.ask("admin/info/system")["solr_home"])
            shutil.copytree(home / "configsets/_default", home / name)
            if edit:
                edit(home / name / "conf")
            self.ask("admin/cores", action="CREATE", name=name)
        fields = [{"name": field, "type": "text_en", "stored": True} for field in ("title", "text")]
        self.ask(f"{name}/schema", {"add-field": fields + (schema or [])})
        if nodes:  # Else another node may still be reloading, and its replica can lose documents.
            self.ask("admin/collections", action="RELOAD", name=name)
        self.add(name, documents)
        return name

    def add(self, collection, documents):
        added = self.ask(f"{collection}/update", documents, commit="true", versions="true").get("adds", [])
        if self.mode == "cloud":  # A guessed or added field reaches the other cores a moment later.
            wait_until(lambda: self._schemas_agree(collection) and self._shows(collection, added[1::2]))

    def _shows(self, collection, versions):
        """A core that is reloading for a new field misses the commit, and needs another."""
        query = {"query": f"_version_:[{min(versions, default=0)} TO *]", "limit": 0}
        if self.ask(f"{collection}/query", query)["response"]["numFound"] >= len(versions):
            return True
        self.ask(f"{collection}/update", [], commit="true")
        return False

    def _schemas_agree(self, collection):
        cores = [
            core
            for core in self.ask("admin/cores", indexInfo="false")["status"]
            if core.startswith(f"{collection}_shard")
        ]
        schemas = [self.ask(f"{core}/schema")["schema"] for core in cores]
        return all(schema == schemas[0] for schema in schemas)

    def empty(self, collection):
        self.ask(f"{collection}/update", {"delete": {"query": "*:*"}}, commit="true")

    def _answers(self):
        assert self.process.poll() is None, (self.home / "console.log").read_text()[-2000:]
        if self.mode == "standalone":
            return self.http.get(f"{self.url}/admin/info/health", timeout=60).ok
        status = self.http.get(f"{self.url}/admin/collections?action=CLUSTERSTATUS", timeout=60)
        return status.ok and self.node in status.json()["cluster"]["live_nodes"]


@contextmanager
def sidecar(reranker, **settings):
    """A worker in a thread of this process, so that it can share a loaded model. Yields its address."""
    listener = listen("127.0.0.1", 0)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    app = create_app(Settings(**{"deadline": 120, **settings}), reranker)
    loop, stop = asyncio.new_event_loop(), asyncio.Event()
    thread = threading.Thread(target=loop.run_until_complete, args=[answer_until(stop, app, listener)])
    thread.start()
    try:
        yield address
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()
        loop.close()


@contextmanager
def served(*arguments, env=None):
    """`thicket-solr serve` as an operator runs it. Yields the process and its address once it is ready."""
    command = [*COMMAND, "serve", "--port", "0", "--encoder", "none", *arguments]
    environment = {**os.environ, **(env or {})}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment, cwd=ROOT
    ) as process:
        try:
            process.greeting = process.stderr.readline()
            address = re.search(r"Serving at (http://[\d.:]+)", process.greeting)[1]
            wait_until(lambda: requests.get(f"{address}/ready").ok)
            yield process, address
        finally:
            process.terminate()
