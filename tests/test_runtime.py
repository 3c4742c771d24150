"""It runs where services run, and nothing leaves the machine."""

import copy
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import thicket
from thicket import Reranker

PACKAGE = Path(thicket.__file__).resolve().parent
QUESTION, PASSAGES = "Why does my kettle leak?", ["The kettle leaks when its seal wears out.", "Bread rises."]
SCORE = f"""
from thicket import Reranker
reranker = Reranker(encoder="none")
scores = reranker.score({QUESTION!r}, {PASSAGES!r})
"""
# Every attempt to send, a DNS look-up too, finds no route in the namespace and is counted there.
ATTEMPTS = """
names, counts = [line.split() for line in open("/proc/net/snmp") if line.startswith("Ip:")]
print(counts[names.index("OutNoRoutes")])
"""


def run(script, home, *prefix, **environment):
    """In a user's environment: with none of the switches that the tests or CI set."""
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    done = subprocess.run(
        [*prefix, sys.executable, "-c", script],
        env=kept | {"HOME": str(home), **environment},
        cwd=home,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture
def unshare():
    command = ["unshare", "--map-root-user", "--net", "--mount"]
    if sys.platform != "linux" or subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip("This system gives no user namespaces.")
    return command


@pytest.fixture
def scores(reranker):
    """Also leaves the compiled code for other processes."""
    return reranker.score(QUESTION, PASSAGES)


def test_no_file_and_no_look_up_from_a_process_its_fork_or_its_workers(tmp_path, unshare, scores):
    attempt = "import socket; socket.socket(type=socket.SOCK_DGRAM).connect_ex(('127.0.0.1', 9))"
    assert run(attempt + ATTEMPTS, tmp_path, *unshare).stdout == "1\n"
    script = f"""{SCORE}
import os, sys, time
from thicket.analysis import analyse_stream
started = time.monotonic()
if not (child := os.fork()):
    sys.exit(reranker.score({QUESTION!r}, {PASSAGES!r}) != scores)
assert os.waitpid(child, 0)[1] == 0
assert len(list(analyse_stream(reranker.analyser.pipeline, ["Hi.".ljust(32_000)] * 8, workers=2))) == 8
time.sleep(max(0, started + 10 - time.monotonic()))  # onnxruntime's first upload would come after 9 s.
"""
    done = run(script + ATTEMPTS, tmp_path, *unshare)
    assert (done.stdout, done.stderr) == ("0\n", "")
    assert [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix[:3] != ".nb"] == []


@pytest.mark.parametrize("switch", [{}, {"ORT_DISABLE_TELEMETRY": "1"}])
def test_a_user_who_imported_onnxruntime_first_is_told(tmp_path, unshare, switch):
    script = """
import onnxruntime
stop = onnxruntime.disable_telemetry_events
onnxruntime.disable_telemetry_events = lambda: print("stopped", stop())
import thicket
"""
    done = run(script, tmp_path, *unshare, **switch)
    assert ("stopped" in done.stdout) == ("import thicket before it" in done.stderr) == (not switch)


def test_read_only_packages_and_home(tmp_path, unshare, scores):
    mounts = 'for d in "$HOME" "$PACKAGE" "$PREFIX"; do mount --bind -o ro "$d" "$d" || exit; done; exec "$@"'
    script = f"import os; assert not os.access({str(PACKAGE)!r}, os.W_OK){SCORE}print(scores)"
    done = run(script, tmp_path, *unshare, "sh", "-c", mounts, "sh", PACKAGE=str(PACKAGE), PREFIX=sys.prefix)
    assert done.stdout == f"{scores}\n"


class Package:
    """Two modules with a compiled function each, of which one calls the other."""

    def __init__(self, home):
        self.home = home
        self.write("inner", "", "1")
        self.write("outer", "from inner import inner", "inner()")

    def write(self, name, imports, value):
        code = f"from thicket.compiled import compiled\n{imports}\n@compiled\ndef {name}(): return {value}\n"
        (self.home / f"{name}.py").write_text(code)

    def call(self, *prefix, **environment):
        shown = "outer.native(), 'loaded' if outer.native.stats.cache_hits else 'compiled'"
        script = f"from outer import outer; print({shown})"
        self.done = run(script, self.home, *prefix, PYTHONDONTWRITEBYTECODE="1", **environment)
        return self.done.stdout.strip()


def test_compiled_code_is_kept_and_read_on_a_read_only_disk(tmp_path, unshare):
    package = Package(tmp_path)
    read_only = *unshare, "sh", "-c", 'mount --bind -o ro "$HOME" "$HOME" && exec "$@"', "sh"
    assert package.call(*read_only) == "1 compiled"
    assert package.done.stderr.count("NUMBA_CACHE_DIR") == 1
    assert [package.call(), package.call(*read_only)] == ["1 compiled", "1 loaded"]
    package.write("inner", "", "2")
    assert package.call() == "2 compiled"


@pytest.mark.parametrize("open_to_all", ["__pycache__", "__pycache__/outer*.nbc"])
def test_compiled_code_that_others_can_write_is_never_loaded(tmp_path, unshare, open_to_all):
    """The package lies in /mnt, since pytest's own folders let nobody else in."""
    tmp_path.chmod(0o755)
    package = Package(tmp_path)
    in_public = *unshare, "sh", "-c", 'mount --bind "$HOME" /mnt && cd /mnt && exec "$@"', "sh"
    assert package.call(*in_public) == "1 compiled"
    (path,) = tmp_path.glob(open_to_all)
    path.chmod(0o777)
    assert [package.call(*in_public), package.call(*in_public)] == ["1 compiled", "1 loaded"]
    assert list(tmp_path.glob(".cache/parse-thicket/*/outer*.nbc"))


def test_a_fork_beside_a_busy_thread(tmp_path, scores):
    script = f"""{SCORE}
import os, signal, threading, time
from thicket.analysis.pipeline import Pipeline
kept, entered, analyse = Reranker(encoder="none", store="store"), threading.Event(), Pipeline.analyse
def slowly(self, texts, **options):
    entered.set()
    time.sleep(0.5)
    return analyse(self, texts)
Pipeline.analyse = slowly
threading.Thread(target=kept.analyser.analyse, args=[{PASSAGES!r}]).start()
entered.wait()
if not (child := os.fork()):
    signal.alarm(60)
    os._exit(kept.score({QUESTION!r}, {PASSAGES!r}) != scores or kept.index(["A new text."]) != 1)
assert os.waitpid(child, 0)[1] == 0
assert kept.analyser.missing(["A new text."]) == []
"""
    run(script, tmp_path)


def test_a_used_reranker_can_be_copied_or_sent_to_another_process(tmp_path, scores):
    used = Reranker(encoder="none", store=tmp_path / "store")
    used.rerank(QUESTION, PASSAGES)
    assert copy.deepcopy(used).score(QUESTION, PASSAGES) == scores
    sent = pickle.dumps(used)
    assert b"kettle" not in sent and used.analyser.version.encode() not in sent
    (tmp_path / "sent").write_bytes(sent)
    script = f"""
import pickle
reranker = pickle.load(open("sent", "rb"))
print(reranker.analyser.missing({PASSAGES!r}), reranker.score({QUESTION!r}, {PASSAGES!r}))
"""
    assert run(script, tmp_path).stdout == f"[] {scores}\n"
