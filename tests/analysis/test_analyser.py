import gc
import sqlite3
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from thicket.analysis import Analyser
from thicket.errors import InputError, LimitError, StoreError

from .fakes import FakePipeline, passages, right

TEXTS = ["The kettle leaks.", "", "Half an emoji \ud83d and a NUL \0.", "The kettle leaks."]


def test_duplicates_are_analysed_once_and_answered_in_order(analysed):
    analyser = Analyser(FakePipeline())
    assert right(analyser.analyse(TEXTS), TEXTS)
    assert right(analyser.analyse(TEXTS[::-1]), TEXTS[::-1])
    assert analysed == TEXTS[:3]
    assert analyser.analyse([]) == []


def test_without_a_store_only_index_writes_and_others_find_it(default_store, analysed):
    Analyser(FakePipeline()).analyse(TEXTS)
    assert not default_store.parent.exists()
    assert Analyser(FakePipeline()).index(TEXTS) == 3
    assert default_store.stat().st_mode & 0o077 == 0
    written = {path: path.read_bytes() for path in default_store.iterdir()}
    analysed.clear()
    assert right(Analyser(FakePipeline()).analyse([*TEXTS, "new"]), [*TEXTS, "new"])
    assert analysed == ["new"]
    assert {path: path.read_bytes() for path in default_store.iterdir()} == written


def test_a_running_analyser_finds_a_store_that_is_made_later():
    early = Analyser(FakePipeline())
    assert early.missing(["a", "b", "a"]) == ["a", "b"]
    Analyser(FakePipeline()).index(["a"])
    assert early.missing(["a", "b", "a"]) == ["b"]


def test_a_store_folder_keeps_passages_but_never_questions(tmp_path):
    folder = tmp_path / "odd name?#%20"
    analyser = Analyser(FakePipeline(), folder)
    analyser.analyse(["a passage"])
    analyser.analyse(["my secret question"], keep=False)
    assert Analyser(FakePipeline(), folder).missing(["a passage", "my secret question"]) == [
        "my secret question"
    ]
    assert list(analyser.store.stale_texts("any other version")) == ["a passage"]


def test_more_texts_than_one_query_takes(tmp_path, analysed):
    texts = passages(2100)
    Analyser(FakePipeline(), tmp_path).analyse(texts)
    analysed.clear()
    assert right(Analyser(FakePipeline(), tmp_path).analyse(texts), texts)
    assert not analysed


def test_another_version_is_recomputed_and_the_user_is_told_once(tmp_path, caplog):
    Analyser(FakePipeline("old"), tmp_path).index(TEXTS)
    analyser = Analyser(FakePipeline("new"), tmp_path)
    for text in TEXTS:
        assert right(analyser.analyse([text]), [text], FakePipeline("new"))
    assert len(caplog.messages) == 1 and "another model version" in caplog.text
    caplog.clear()
    for version in ("old", "new"):
        assert Analyser(FakePipeline(version), tmp_path).missing(TEXTS) == []
    assert not caplog.messages


def test_upgrade_needs_no_corpus_and_drops_the_old_analyses(tmp_path, caplog):
    texts = [*TEXTS[:3], *passages(1200)]
    Analyser(FakePipeline("old"), tmp_path).index(texts)
    analyser = Analyser(FakePipeline("new"), tmp_path)
    assert analyser.upgrade() == len(texts)
    assert analyser.missing(texts) == []
    assert right(analyser.analyse(texts), texts, FakePipeline("new"))
    assert analyser.store.count_stale("new") == 0
    assert not caplog.messages


def test_a_store_of_a_newer_format_is_refused_and_left_alone(tmp_path):
    analyser = Analyser(FakePipeline(), tmp_path)
    analyser.index(["a"])
    with closing(sqlite3.connect(analyser.store.path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = analyser.store.path.read_bytes()
    for use in (analyser.analyse, analyser.index):
        with pytest.raises(StoreError, match=r"format 99.*Upgrade"):
            use(["a", "b"])
    assert analyser.store.path.read_bytes() == before


def test_bad_input_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="is a file"):
        Analyser(FakePipeline(), tmp_path / "file")
    analyser = Analyser(FakePipeline())
    with pytest.raises(InputError, match="one string"):
        analyser.index("a passage")
    with pytest.raises(InputError, match="must be a string"):
        analyser.index([None])
    with pytest.raises(LimitError):
        analyser.index(["x" * 1_000_000])


def test_adopt_takes_only_this_text_and_version(analysed):
    source = Analyser(FakePipeline())
    blob = source.export(source.analyse(["a text"])[0])
    assert Analyser(FakePipeline("other")).adopt("a text", blob) is None
    analyser = Analyser(FakePipeline())
    assert analyser.adopt("b text", blob) is None
    for place in range(len(blob)):
        assert analyser.adopt("a text", blob[:place]) is None
        assert analyser.adopt("a text", blob[:place] + bytes([blob[place] ^ 1]) + blob[place + 1 :]) is None
    assert analyser.missing(["a text"])
    assert right([analyser.adopt("a text", blob)], ["a text"])
    assert not analyser.missing(["a text"])


def traced_bytes():
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


@pytest.mark.parametrize("from_store", [False, True])
def test_the_cache_holds_to_its_bytes_even_when_views_are_used(tmp_path, from_store):
    texts, pipeline = passages(600), FakePipeline(vector_size=2000)
    if from_store:
        Analyser(pipeline).index(texts)
    analyser = Analyser(pipeline, cache_bytes=1_000_000)
    tracemalloc.start()
    for thicket in analyser.analyse(texts):
        assert thicket.parse.forms and thicket.parse.children and thicket.units
    with_cache = traced_bytes()
    del analyser  # What stays, such as the interpreter's own tables, is not the cache's memory.
    held = with_cache - traced_bytes()
    tracemalloc.stop()
    assert 600_000 < held < 1_150_000


def test_a_thicket_larger_than_the_cache_is_still_returned():
    assert right(Analyser(FakePipeline(), cache_bytes=10).analyse(TEXTS), TEXTS)


class GatedPipeline:
    """Holds the first analysis of "slow" until it is let go, and can then fail it."""

    version = "v1"

    def __init__(self, fails=False):
        self.entered, self.release, self.fails = threading.Event(), threading.Event(), fails

    def analyse(self, texts, **options):
        if "slow" in texts and not self.entered.is_set():
            self.entered.set()
            assert self.release.wait(60)
            if self.fails:
                raise MemoryError
        return FakePipeline().analyse(texts)


@pytest.mark.parametrize("fails", [False, True])
def test_a_slow_analysis_holds_up_only_those_who_need_its_text(analysed, fails):
    pipeline = GatedPipeline(fails)
    analyser = Analyser(pipeline)
    analyser.analyse(["cached"])
    with ThreadPoolExecutor(3) as threads:
        first = threads.submit(analyser.analyse, ["slow"])
        assert pipeline.entered.wait(60)
        second = threads.submit(analyser.analyse, ["slow", "quick"])
        assert right(threads.submit(analyser.analyse, ["cached", "other"]).result(30), ["cached", "other"])
        assert not second.done()
        pipeline.release.set()
        assert right(second.result(), ["slow", "quick"])
        assert isinstance(first.exception(), MemoryError) == fails
    assert analysed.count("slow") == 1


def test_many_threads_share_one_store(tmp_path, analysed):
    analyser, texts = Analyser(FakePipeline(seconds=0.002), tmp_path), passages(120)
    windows = [texts[start : start + 20] for start in range(0, 120, 3)]
    with ThreadPoolExecutor(8) as threads:
        assert all(map(right, threads.map(analyser.analyse, windows), windows))
    assert sorted(analysed) == sorted(texts)
    assert Analyser(FakePipeline(), tmp_path).missing(texts) == []
