import os
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, islice

import psutil
import pytest

from thicket.analysis import Analyser, analyse_stream
from thicket.analysis.workers import dask_cluster, usable_cores
from thicket.errors import InputError, ModelError, ThicketError

from .fakes import FakePipeline, passages, right, start_script, wait_until

LARGE = passages(400, size=2000)  # 25 batches.


@pytest.fixture
def diary(tmp_path):
    (tmp_path / "diary").mkdir()
    return tmp_path / "diary"


def test_a_small_job_stays_in_this_process(analysed):
    texts = passages(50)
    assert right(analyse_stream(FakePipeline(), texts, workers=4), texts)
    assert analysed == texts


def test_a_stream_is_read_only_a_little_ahead_and_nothing_is_stored(default_store):
    numbers = count()
    endless = (f"{number} ".ljust(2000, "x") for number in numbers)
    with ThreadPoolExecutor(2) as threads:
        first = list(islice(analyse_stream(FakePipeline(), endless, executor=threads, workers=2), 100))
    assert right(first, [f"{number} ".ljust(2000, "x") for number in range(100)])
    assert next(numbers) < 250
    assert not default_store.exists()


def test_repeats_are_analysed_once_and_progress_counts_every_text(analysed):
    texts, steps = [*LARGE[:100], *LARGE[60:100], *LARGE[:200], *LARGE[:20]], []
    with ThreadPoolExecutor(2) as threads:
        assert Analyser(FakePipeline()).index(iter(texts), executor=threads, progress=steps.append) == 200
    assert sorted(analysed) == sorted(LARGE[:200])
    assert sum(steps) == len(texts)


def test_an_interrupted_job_resumes(analysed):
    def interrupted():
        yield from LARGE[:200]
        raise KeyboardInterrupt

    analyser = Analyser(FakePipeline())
    with pytest.raises(KeyboardInterrupt):
        analyser.index(interrupted(), workers=1)
    assert 200 <= analyser.index(LARGE, workers=1) < 250
    assert analysed == LARGE


def test_cores_follow_affinity():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, cores)


def test_processes_need_no_main_guard_and_run_one_thread_each(tmp_path, diary, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    body = "print(Analyser(FakePipeline(diary=Path('diary'))).index(passages(400, size=2000), workers=2))"
    script = start_script(tmp_path, body)
    assert script.communicate(timeout=120) == ("400\n", "")
    assert {path.read_text() for path in diary.iterdir()} == {"1 1"}
    assert not (diary / str(script.pid)).exists()
    assert Analyser(FakePipeline()).missing(LARGE) == []
    assert right(Analyser(FakePipeline()).analyse(LARGE), LARGE)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_workers_end_with_their_parent(tmp_path, diary, ending):
    body = """
import signal
signal.signal(signal.SIGINT, lambda *_: exit())
Analyser(FakePipeline(diary=Path("diary"), seconds=600)).index(passages(400, size=2000), workers=2)
"""
    script = start_script(tmp_path, body)
    try:
        wait_until(lambda: any(diary.iterdir()))
    finally:
        script.send_signal(ending)
    _, messages = script.communicate(timeout=60)  # The pipes close only when every worker has gone.
    assert (script.returncode, messages) == (0, "") or script.returncode == -signal.SIGKILL


def test_a_dead_worker_gives_one_line_and_no_hang():
    with pytest.raises(ThicketError, match=r"^A worker process died[^\n]*$"):
        Analyser(FakePipeline()).index([*LARGE, "fatal"], workers=2)
    assert not [child for child in psutil.Process().children() if "LokyProcess" in str(child.cmdline())]


def test_a_worker_with_other_models_is_refused():
    class Elsewhere(ThreadPoolExecutor):
        def submit(self, task, pipeline, *arguments):
            return super().submit(task, replace(pipeline, version="theirs"), *arguments)

    analyser = Analyser(FakePipeline())
    with Elsewhere(1) as executor, pytest.raises(ModelError, match="other models"):
        analyser.index(["a"], executor=executor)
    assert analyser.missing(["a"]) == ["a"]


def test_no_workers_is_an_error():
    with pytest.raises(InputError, match="1 or more"):
        Analyser(FakePipeline()).index(["a"], workers=0)


def test_a_dask_cluster_finishes_after_a_worker_is_killed(diary, analysed):
    distributed = pytest.importorskip("distributed")
    analyser, killed = Analyser(FakePipeline(seconds=0.1, diary=diary)), []

    def kill_one(steps):
        if steps and not killed:
            killed.append(int(next(diary.iterdir()).name))
            os.kill(killed[0], signal.SIGKILL)

    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )
    with cluster, dask_cluster(cluster.scheduler_address) as (executor, workers):
        assert workers == 2
        assert analyser.index(LARGE, executor=executor, workers=workers, progress=kill_one) == len(LARGE)
    assert not psutil.pid_exists(killed[0])
    assert right(analyser.analyse(LARGE), LARGE)
    assert not analysed
