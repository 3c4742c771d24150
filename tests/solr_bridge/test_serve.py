"""`thicket-solr serve` as a process."""

import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from .conftest import DOCUMENTS, Site, ids, metric
from .servers import COMMAND, ROOT, served, wait_until

BUSY = 'thicket_queue_depth{queue="analysis"}'


def workers_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return {int(pid) for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()}


def test_settings_come_from_a_file_and_the_environment_and_sigterm_drains(standalone, reranker, tmp_path):
    (config := tmp_path / "thicket.toml").write_text('field = ["title", "text"]\ndepth = 3\ndeadline = 0')
    env = {
        "THICKET_SOLR_URL": standalone.url.replace("//", "//operator:hunter2@"),
        "THICKET_SOLR_CONFIG": str(config),
        "THICKET_SOLR_DEPTH": "7",
    }
    with served("--deadline", "100", env=env) as (process, address), ThreadPoolExecutor() as client:
        assert address.startswith("http://127.0.0.1:")
        site = Site(standalone, standalone.faq, address, reranker)
        assert ids(site.search()) == site.expected(depth=7)[:10]
        texts = [f"{document['text']} Note {n}." for n in range(4) for document in DOCUMENTS]
        slow = client.submit(requests.post, f"{address}/rerank", json={"query": "Who pays?", "texts": texts})
        wait_until(lambda: metric(address, BUSY))
        process.terminate()
        assert len(slow.result().json()) == len(texts)
        assert process.wait(60) == 0
        assert "hunter2" not in process.greeting
        assert process.stderr.read() == ""
        assert [json.loads(line)["outcome"] for line in process.stdout] == ["reranked", "answered"]


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the workers through /proc.")
def test_workers_share_their_metrics_are_replaced_and_end_with_their_parent():
    with served("--workers", "2") as (process, address):
        for _ in range(12):
            assert requests.post(f"{address}/rerank", json={"query": "Why?", "texts": ["So."]}).ok
        assert metric(address, 'thicket_responses_total{route="/rerank",status="200"}') == 12
        victim, _ = workers_of(process)
        os.kill(victim, signal.SIGKILL)
        wait_until(lambda: len(workers_of(process) - {victim}) == 2)
        assert requests.get(f"{address}/health").ok
        workers = workers_of(process)
        process.terminate()
        assert process.wait(120) == 0
        assert not any(Path(f"/proc/{pid}").exists() for pid in workers)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("serve --solr http://127.0.0.1:{port}/solr", "needs --field"),
        ("serve --solr 127.0.0.1:{port} --field text", "must be its base"),
        ("serve --field text", "need --solr"),
        ("serve --port {port}", "Cannot listen"),
        ("index --solr http://127.0.0.1:{port}/solr --collection faq --field text", "cannot be reached"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        command = [*COMMAND, *arguments.format(port=taken.getsockname()[1]).split()]
        done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=120)
    assert done.returncode == 1
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1


def test_help_imports_nothing_heavy():
    script = "import sys, solr_bridge.cli; print(*{'numpy', 'requests', 'fastapi'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip() == b""
