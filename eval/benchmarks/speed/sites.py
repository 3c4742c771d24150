"""What the Solr benchmarks measure: a Solr, a collection of their own in it, and a sidecar in front."""

import re
import shutil
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests

from solr_bridge import SolrError
from solr_bridge.client import Solr
from solr_bridge.indexing.creation import exists
from solr_bridge.queries import plain_words
from thicket import ThicketError
from thicket.readers import Document

TEXT = "body_txt_en"  # In Solr's default schema, a stored English field.
PAGE = [("fl", f"id,{TEXT},score"), ("rows", "10")]
_COMMAND = [sys.executable, "-m", "solr_bridge.cli"]
_LAUNCHER = Path(__file__).resolve().parents[3] / ".ci/solr"


@dataclass(frozen=True)
class Site:
    solr: Solr
    collection: str
    model: list[str]

    def command(self, name: str, store: Path, *more: str) -> list[str]:
        source = ["--solr", self.solr.url, "--collection", self.collection, "--field", TEXT]
        return [*_COMMAND, name, *source, *self.model, "--store", str(store), *more]

    def index(self, store: Path, *more: str) -> None:
        if subprocess.run(self.command("index", store, *more)).returncode:
            raise ThicketError("Indexing failed. Its error is above.")

    def plain(self, question: str) -> list[str]:
        """eDisMax, for any of the question's words."""
        reply = self.solr.search(
            f"{self.collection}/select", [*plain_words(question, TEXT).parameters, *PAGE]
        )
        return [document["id"] for document in reply["response"]["docs"]]

    def through(self, front: Solr, question: str, *more: tuple[str, str]) -> requests.Response:
        return front.post(f"{self.collection}/select", [("thicket.q", question), *PAGE, *more])


@contextmanager
def started_solr(mode: str, port: int, home: Path) -> Iterator[Solr]:
    """`mode` is standalone or cloud, as `.ci/solr install` fetched it."""
    if not _LAUNCHER.exists():
        raise ThicketError("This benchmark starts Solr through .ci/solr. Run it from a checkout.")
    solr = Solr(f"http://127.0.0.1:{port}/solr", timeout=300)

    def answers() -> bool:
        with suppress(SolrError):
            if mode == "standalone":
                return bool(solr.get("admin/info/health"))
            return bool(solr.get("admin/collections", {"action": "CLUSTERSTATUS"})["cluster"]["live_nodes"])
        return False

    if answers():
        raise ThicketError(f"Another Solr has port {port}. Choose a free --port.")
    with subprocess.Popen(
        [_LAUNCHER, mode, str(port), home], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            while not answers():
                if process.poll() is not None:
                    raise ThicketError(
                        f"Solr did not start. Run .ci/solr install, and check that port {port} is free."
                    )
                time.sleep(0.5)
            yield solr
        finally:
            process.kill()


@contextmanager
def new_collection(solr: Solr, documents: list[Document], *, cloud: bool) -> Iterator[str]:
    """A collection of its own, deleted afterwards with its companion. A core needs Solr on this machine."""
    name, admin = f"thicket_bench_{uuid.uuid4().hex[:8]}", "admin/collections" if cloud else "admin/cores"
    if not cloud:
        home = Path(solr.get("admin/info/system")["solr_home"])
        shutil.copytree(home / "configsets/_default", home / name)
    solr.get(admin, {"action": "CREATE", "name": name} | ({"numShards": "2"} if cloud else {}))
    try:
        solr.write(
            f"{name}/update", [{"id": each.id, TEXT: each.text} for each in documents], {"commit": "true"}
        )
        yield name
    finally:
        for each in (name, f"{name}_companion") if exists(solr, f"{name}_companion") else (name,):
            unload = {"action": "UNLOAD", "core": each, "deleteInstanceDir": "true"}
            solr.get(admin, {"action": "DELETE", "name": each} if cloud else unload)


@contextmanager
def sidecar(site: Site, store: Path, *more: str) -> Iterator[tuple[str, psutil.Process]]:
    command = site.command("serve", store, "--port", "0", *more)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            greeting = process.stderr.readline()
            if not (found := re.search(r"Serving at (http://[\d.:]+)", greeting)):
                raise ThicketError(f"The sidecar did not start. {greeting}")
            threading.Thread(
                target=shutil.copyfileobj, args=(process.stderr, sys.stderr), daemon=True
            ).start()
            while "loading" in requests.get(f"{found[1]}/ready", timeout=300).text:
                time.sleep(0.2)
            yield found[1], psutil.Process(process.pid)
        finally:
            process.terminate()


def milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)
