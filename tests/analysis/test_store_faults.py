"""Whatever happens to the store, an analysis that comes back is the right one."""

import logging
import os
import random
import resource
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager

import pytest

from thicket.analysis import Analyser
from thicket.analysis.seal import _seal, text_key
from thicket.errors import StoreError

from .fakes import FakePipeline, passages, right, start_script, wait_until


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "analyses.sqlite")) as database, database:
        return database.execute(statement).fetchall()


def test_a_writer_killed_inside_a_transaction_loses_only_that_transaction(tmp_path, analysed):
    # A batch outgrows SQLite's page cache, so that half of it is in the file when the writer dies.
    pipeline, texts = FakePipeline(vector_size=10_000), passages(3000, size=30)
    store, journal = tmp_path / "analyses.sqlite", tmp_path / "analyses.sqlite-journal"
    Analyser(pipeline, tmp_path).index(texts[:10])
    writer = start_script(
        tmp_path, "Analyser(FakePipeline(vector_size=10_000), '.').index(passages(3000, size=30), workers=1)"
    )

    def stopped_half_way():
        assert writer.poll() is None
        if not journal.exists():
            return False
        writer.send_signal(signal.SIGSTOP)
        os.waitpid(writer.pid, os.WUNTRACED)
        # SQLite completes the journal's header just before it first changes the store.
        if journal.exists() and journal.read_bytes()[:1].strip(b"\0") and store.stat().st_size > 1_000_000:
            return True
        writer.send_signal(signal.SIGCONT)
        return False

    try:
        wait_until(stopped_half_way)
    finally:
        writer.kill()
        writer.communicate()
    assert journal.exists()
    analyser = Analyser(pipeline, tmp_path)
    lost = analyser.missing(texts)
    assert lost and lost == texts[-len(lost) :] and len(lost) <= len(texts) - 10
    assert sql(tmp_path, "PRAGMA integrity_check") == [("ok",)]
    assert analyser.index(texts) == len(lost)
    assert right(Analyser(pipeline, tmp_path).analyse(texts[::7]), texts[::7], pipeline)


def test_two_writers_create_and_fill_one_store_while_a_third_reads(tmp_path, caplog):
    body = """
from tests.analysis.fakes import wait_until
Path("ready{step}").touch()
wait_until(lambda: len(list(Path().glob("ready*"))) == 2)
Analyser(FakePipeline(), ".").index(passages(1000, size=1000)[::{step}], workers=1)
"""
    texts = passages(1000, size=1000)
    writers = [start_script(tmp_path, body.format(step=step)) for step in (1, -1)]
    wait_until((tmp_path / "analyses.sqlite").exists)
    while any(writer.poll() is None for writer in writers):
        assert right(Analyser(FakePipeline(), tmp_path).analyse(texts[::50], keep=False), texts[::50])
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [("", 0)] * 2
    assert sql(tmp_path, "SELECT count(*) FROM analyses") == [(1000,)]
    assert Analyser(FakePipeline(), tmp_path).missing(texts) == []
    assert all(record.levelno < logging.WARNING for record in caplog.records)


def test_a_query_passes_a_store_that_is_being_rewritten_and_no_write_is_lost(tmp_path, monkeypatch):
    Analyser(FakePipeline(), tmp_path).index(["old"])
    querying, waits, connect = Analyser(FakePipeline(), tmp_path), [], sqlite3.connect
    with ThreadPoolExecutor() as others, closing(connect(tmp_path / "analyses.sqlite")) as eraser:
        eraser.execute("BEGIN EXCLUSIVE")  # The lock that VACUUM holds.
        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", lambda *a, **k: waits.append(k["timeout"]) or connect(*a, **k))
            for texts in (["old", "met"], ["met later"]):
                assert right(querying.analyse(texts), texts)
        indexing = others.submit(Analyser(FakePipeline(), tmp_path).index, ["indexed"])
        assert len(waits) > 2 and sum(waits) <= 1
        assert not wait([indexing], timeout=1).done
        eraser.rollback()
        assert indexing.result() == 1
    querying.analyse(["met"])
    assert Analyser(FakePipeline(), tmp_path).missing(["old", "met", "met later", "indexed"]) == []


@contextmanager
def full_disk(size):
    """Writes past `size` bytes fail, as Python ignores SIGXFSZ."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_stops_indexing_but_not_queries(tmp_path, caplog):
    texts = passages(1000, size=1000)
    analyser = Analyser(FakePipeline(), tmp_path)
    analyser.index(texts[:1])
    analyser.analyse(texts[:1])  # Anything that is compiled at first use is written now.
    with full_disk(100_000):
        with pytest.raises(StoreError, match="disk space") as failure:
            analyser.index(texts, workers=1)
        assert right(analyser.analyse(texts), texts)
    assert "\n" not in str(failure.value)
    assert len(caplog.messages) == 1 and "Going on without it" in caplog.text
    assert sql(tmp_path, "PRAGMA integrity_check") == [("ok",)]
    assert 0 < Analyser(FakePipeline(), tmp_path).index(texts, workers=1) < 900


@pytest.mark.parametrize(
    "damage",
    [
        "substr(thicket, 1, 40)",
        "zeroblob(length(thicket))",
        "NULL",
        "7",
        "CAST(x'ff' AS TEXT)",
        "(SELECT thicket FROM analyses WHERE rowid = 4)",  # Another text's.
        "(SELECT thicket FROM analyses WHERE rowid = 1)",  # Another version's.
    ],
)
@pytest.mark.parametrize("use", ["analyse", "index"])
def test_a_corrupt_entry_is_recomputed_and_repaired(tmp_path, analysed, caplog, damage, use):
    for version in ("v0", "v1"):
        Analyser(FakePipeline(version), tmp_path).index(["a", "b"])
    sql(tmp_path, f"UPDATE analyses SET thicket = {damage} WHERE rowid = 3")
    analysed.clear()
    caplog.clear()
    getattr(Analyser(FakePipeline(), tmp_path), use)(["a", "b"])
    assert right(Analyser(FakePipeline(), tmp_path).analyse(["a", "b"]), ["a", "b"])
    assert analysed == ["a"]
    assert len(caplog.messages) == 1 and "damaged" in caplog.text


def test_a_sealed_entry_that_is_no_thicket_is_recomputed(tmp_path, analysed):
    analyser = Analyser(FakePipeline(), tmp_path)
    analyser.index(["a", "b"])
    analyser.store.write([("a", _seal(text_key("a"), analyser.version, b"junk") + b"junk")], analyser.version)
    analysed.clear()
    assert analyser.missing(["a", "b", "a"]) == ["a"]
    assert right(analyser.analyse(["a", "b", "a"]), ["a", "b", "a"]) and analysed == ["a"]
    assert Analyser(FakePipeline(), tmp_path).missing(["a", "b"]) == []


def test_upgrade_does_not_analyse_a_damaged_text(tmp_path, analysed):
    Analyser(FakePipeline("old"), tmp_path).index(["a", "b", "c"])
    sql(tmp_path, "UPDATE analyses SET text = x'ff' WHERE rowid = 1")
    sql(tmp_path, "UPDATE analyses SET text = NULL WHERE rowid = 2")
    analysed.clear()
    Analyser(FakePipeline("new"), tmp_path).upgrade()
    assert analysed == ["c"]


def test_a_file_that_is_no_database_is_passed_over_and_kept(tmp_path, caplog):
    (tmp_path / "analyses.sqlite").write_text("notes " * 100)
    analyser = Analyser(FakePipeline(), tmp_path)
    assert right(analyser.analyse(["a"]), ["a"])
    assert len(caplog.messages) == 1
    with pytest.raises(StoreError, match="Delete the file"):
        analyser.index(["a"])
    assert (tmp_path / "analyses.sqlite").read_text() == "notes " * 100


def test_random_damage_to_the_file_never_gives_a_wrong_analysis(tmp_path, analysed):
    texts, chance = passages(40, size=600), random.Random(0)
    Analyser(FakePipeline(), tmp_path).index(texts)
    path = tmp_path / "analyses.sqlite"
    sound = path.read_bytes()
    used = [place for place, byte in enumerate(sound) if byte != 0 and not 60 <= place < 64]
    analysed.clear()
    for _ in range(150):
        damaged = bytearray(sound)
        for place in chance.sample(used, chance.choice([1, 5, 30])):
            damaged[place] = chance.randrange(256)
        path.write_bytes(damaged[: chance.choice([None, None, chance.randrange(len(sound))])])
        assert right(Analyser(FakePipeline(), tmp_path).analyse(texts), texts)
    assert 150 < len(analysed) < 150 * 40
