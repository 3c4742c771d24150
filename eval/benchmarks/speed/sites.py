"""What the Solr benchmarks measure: a Solr, a collection of their own in it, and a sidecar in front."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import psutil
import requests
import typer

from solr_bridge import SolrError
from solr_bridge.client import Solr
from solr_bridge.queries import plain_words
from thicket import ThicketError
from thicket.readers import Document

from ...markdown import print_table

TEXT = "body_txt_en"  # In Solr's default schema, a stored English field.
PAGE = [("fl", f"id,{TEXT},score"), ("rows", "10")]
_LAUNCHER = Path(__file__).resolve().parents[3] / ".ci/solr"

Row = dict[str, str]
Port = Annotated[int, typer.Option(help="Solr's. It also takes those 1,000 below and above.")]


@dataclass(frozen=True)
class Site:
    solr: Solr
    collection: str
    model: list[str]
    program: Sequence[str] = (sys.executable, "-m", "solr_bridge.cli")
    environment: Mapping[str, str] | None = None

    def released(self, program: Path) -> "Site":
        """The same collection behind another release's `thicket-solr`, which must not import our code."""
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return Site(self.solr, self.collection, [], [str(program)], environment)

    def command(self, name: str, store: Path, *more: str) -> list[str]:
        source = ["--solr", self.solr.url, "--collection", self.collection, "--field", TEXT]
        return [*self.program, name, *source, *self.model, "--store", str(store), *more]

    def index(self, store: Path, *more: str) -> None:
        if subprocess.run(self.command("index", store, *more), env=self.environment).returncode:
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
def started_solr(mode: str, port: int) -> Iterator[Solr]:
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
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            [_LAUNCHER, mode, str(port), home], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process,
    ):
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


def new_collection(solr: Solr, name: str, documents: list[Document], *, cloud: bool = False) -> str:
    """In a Solr from `started_solr`, which takes it along when it ends."""
    if cloud:
        solr.get("admin/collections", {"action": "CREATE", "name": name, "numShards": "2"})
    else:
        home = Path(solr.get("admin/info/system")["solr_home"])
        shutil.copytree(home / "configsets/_default", home / name)
        solr.get("admin/cores", {"action": "CREATE", "name": name})
    solr.write(f"{name}/update", [{"id": each.id, TEXT: each.text} for each in documents], {"commit": "true"})
    return name


@contextmanager
def sidecar(site: Site, store: Path, *more: str) -> Iterator[tuple[str, psutil.Process]]:
    command = site.command("serve", store, "--port", "0", *more)
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, env=site.environment
    ) as process:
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


def print_rows(rows: list[Row]) -> None:
    if rows:
        print_table([list(rows[0]), *(list(row.values()) for row in rows)])
