"""Deleted text is deleted, and nothing else is."""

import json
import os
import random
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from thicket import Reranker
from thicket.analysis import Analyser
from thicket.analysis.seal import text_key
from thicket.analysis.store import Store
from thicket.errors import InputError
from thicket.retrieval.corpus import Corpus
from thicket.retrieval.corpus_index import built_index, index_path

from .fakes import FakePipeline, passages, start_script, wait_until

RELEASED = Path(__file__).with_name("released_store")
GROUPS = json.loads((RELEASED / "texts.json").read_text(encoding="utf-8"))
EVERY_TEXT = {text for texts in GROUPS.values() for text in texts}
SECRET, KEPT, OTHER = "Zebulon owes the canteen money.", "The canteen opens at noon.", "Soup is served daily."


def stored(folder=None):
    return set(Store(folder).stale_texts("any other version"))


def traces(folder, texts):
    """Those texts of which a file holds the bytes, the compressed bytes or the hash."""
    data = b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())
    forms = {text: (text.encode(), zlib.compress(text.encode())[-16:], text_key(text)) for text in texts}
    return {text for text in texts if any(form in data for form in forms[text])}


def write_corpus(name, texts):
    Path(name).write_text("".join(json.dumps({"id": f"p{n}", "text": t}) + "\n" for n, t in enumerate(texts)))
    return name


@pytest.fixture
def released(tmp_path):
    """The release's store, as if it had been made from `ferry.jsonl` in this folder."""
    folder = shutil.copytree(RELEASED / "store", tmp_path / "store")
    (index,) = folder.glob("corpora/*")
    index.rename(index_path(Corpus(str(write_corpus(tmp_path / "ferry.jsonl", GROUPS["corpus"]))), folder))
    return folder


def test_an_owner_drops_only_what_nobody_else_needs(tmp_path):
    analyser, removed = Analyser(FakePipeline(), tmp_path), []
    Analyser(FakePipeline("old"), tmp_path).index(["gone"], owner="a")
    analyser.analyse(["gone", "met by a query"])
    analyser.index(["gone", "stays", "shared", "from Python"], owner="a")
    analyser.index(["shared"], owner="b")
    analyser.index(["from Python"])
    assert analyser.index(["stays", "new"], owner="a", removed=removed.append) == 1
    assert stored(tmp_path) == {"stays", "new", "shared", "from Python", "met by a query"}
    analyser.index([], owner="b", removed=removed.append)
    assert "shared" not in stored(tmp_path) and removed == [1, 1]


def test_a_run_that_breaks_off_drops_nothing_and_the_next_drops_its_texts_too(tmp_path):
    def interrupted():
        yield from passages(100, size=2000)
        raise KeyboardInterrupt

    analyser = Analyser(FakePipeline(), tmp_path)
    analyser.index(["first", "second"], owner="a")
    with pytest.raises(KeyboardInterrupt):
        analyser.index(interrupted(), owner="a", workers=1)
    assert {"first", "second"} < stored(tmp_path)
    analyser.index(["second"], owner="a")
    assert stored(tmp_path) == {"second"}


def test_overlapping_runs_keep_what_each_has_seen(tmp_path):
    analyser, texts = Analyser(FakePipeline(), tmp_path), passages(40, size=2000)
    analyser.index(texts, owner="a")

    def slow():
        yield from texts
        analyser.index([], owner="a")  # Ends while the first batches are already claimed.

    analyser.index(slow(), owner="b", workers=1)
    assert stored(tmp_path) == set(texts)


@pytest.mark.parametrize("owner", ["", 7, "two\nlines"])
def test_an_owner_is_a_name(owner, default_store):
    with pytest.raises(InputError, match="printable name"):
        Analyser(FakePipeline()).index(["a"], owner=owner)
    assert not default_store.exists()


def test_no_byte_of_a_dropped_text_stays_in_the_file(tmp_path):
    chance, held, dropped = random.Random(0), [], []
    analyser = Analyser(FakePipeline(), tmp_path)
    for _ in range(5):
        chance.shuffle(held)
        dropped += held[100:]
        held[100:] = [chance.randbytes(chance.randrange(10, 600)).hex() for _ in range(200)]
        analyser.index(held, owner="a", workers=1)
    assert traces(tmp_path, held + dropped) == set(held)


def test_index_erases_what_left_the_corpus(thicket, default_store):
    thicket("index", write_corpus("c.jsonl", [SECRET, KEPT, OTHER]))
    thicket("index", write_corpus("d.jsonl", [OTHER]))
    assert traces(default_store, [SECRET])
    thicket("index", write_corpus("c.jsonl", [KEPT]))
    assert "Erased 1 " in thicket.messages
    assert stored() == {KEPT, OTHER} and not traces(default_store, [SECRET, "zebulon"])


@pytest.mark.parametrize("how", ["edited", "deleted", "forgotten", "searched"])
def test_prune_does_the_rest(thicket, how):
    thicket("index", write_corpus("d.jsonl", [KEPT]), "--store", "s")
    write_corpus("c.jsonl", [SECRET, KEPT])
    thicket(
        *(["search", "c.jsonl", "canteen"] if how == "searched" else ["index", "c.jsonl"]), "--store", "s"
    )
    if how == "edited":
        write_corpus("c.jsonl", [KEPT])
    if how == "deleted":
        os.unlink("c.jsonl")
    assert ("c.jsonl  (gone)" in thicket("prune", "--store", "s", "--list")) == (how == "deleted")
    assert traces("s", [SECRET])
    listed = thicket("prune", "--store", "s", *(["--forget", "c.jsonl"] if how == "forgotten" else []))
    assert "Erased 1 " in thicket.messages and f"1  {Path('d.jsonl').resolve()}\n" in listed
    assert stored("s") == {KEPT} and not traces("s", [SECRET, "zebulon"])


def test_prune_keeps_collections_unreadable_corpora_and_unowned_texts_until_told(thicket, caplog):
    thicket("index", write_corpus("c.jsonl", [KEPT]))
    Path("c.jsonl").write_text('{"id": "half a li')
    Analyser(FakePipeline()).index([OTHER], owner="a collection")
    Analyser(FakePipeline()).index([SECRET])
    Analyser(FakePipeline()).prepare(["a candidate"])
    assert "1  (no owner)" in thicket("prune") and "--unowned" in thicket.messages
    assert stored() == {KEPT, OTHER, SECRET} and "cannot be read" in caplog.text
    thicket("prune", "--unowned")
    assert stored() == {KEPT, OTHER}
    assert thicket("prune", "--forget", "a collection", "--forget", "c.jsonl") == ""
    assert stored() == set()


def test_prune_makes_no_store(thicket, default_store):
    assert thicket("prune") == "" and not default_store.exists()


def test_prune_removes_a_killed_build_but_not_a_running_one(thicket, tmp_path, default_store):
    write_corpus("c.jsonl", [SECRET])
    builder = start_script(
        tmp_path,
        """
import time
from thicket.retrieval.corpus_index import Corpus, built_index
built_index(Corpus("c.jsonl"), None, lambda _: (Path("building").touch(), time.sleep(600))).__enter__()
""",
    )
    try:
        wait_until(Path("building").exists)
        thicket("prune")
        assert list(default_store.glob("corpora/*"))
    finally:
        builder.kill()
        builder.communicate()
    thicket("prune")
    assert not list(default_store.glob("corpora/*"))


@pytest.mark.parametrize("folder", ["new/store", "."])
def test_a_new_store_is_private_wherever_it_lies(thicket, tmp_path, folder):
    write_corpus("c.jsonl", [KEPT])
    before, mask = set(tmp_path.rglob("*")), os.umask(0)
    try:
        thicket("index", "c.jsonl", "--store", folder)
    finally:
        os.umask(mask)
    made = set(tmp_path.rglob("*")) - before - {tmp_path / "new"}
    assert len(made) >= 3 and not [path for path in made if path.stat().st_mode & 0o077]


def test_a_store_that_its_user_shared_stays_shared(tmp_path):
    Analyser(FakePipeline(), tmp_path).index([KEPT])
    (tmp_path / "analyses.sqlite").chmod(0o640)
    with built_index(Corpus(str(write_corpus(tmp_path / "c.jsonl", [KEPT]))), tmp_path):
        assert [path.stat().st_mode & 0o777 for path in tmp_path.glob("corpora/*")] == [0o640]


def test_a_released_store_is_read_whole_and_left_as_it_is(released):
    before = (released / "analyses.sqlite").read_bytes()
    with closing(sqlite3.connect(released / "analyses.sqlite")) as database:
        ((version,),) = database.execute("SELECT DISTINCT version FROM analyses")
    assert set(Store(released).read(list(EVERY_TEXT), version)) == stored(released) == EVERY_TEXT
    assert (released / "analyses.sqlite").read_bytes() == before


def test_a_released_store_upgrades_and_is_pruned_with_every_text(thicket, released):
    thicket("index", "--upgrade", "--store", "store")
    assert "(place unknown)" in thicket("prune", "--store", "store")
    assert Reranker(store=released, encoder="none").analyser.missing(list(EVERY_TEXT)) == []
    (hit,) = json.loads(thicket("search", "ferry.jsonl", "dogs", "--json", "--store", "store"))
    assert hit["text"] == GROUPS["corpus"][2]


def test_a_released_store_gives_up_what_its_user_removes(thicket, released):
    first, *rest = GROUPS["corpus"]
    thicket("index", write_corpus("ferry.jsonl", rest), "--store", "store")
    assert stored(released) == EVERY_TEXT - {first} and not traces(released, [first])
    claimed = GROUPS["kept by a query"]
    for texts in (claimed, []):
        Analyser(FakePipeline(), released).index(texts, owner="a collection")
    assert stored(released) == EVERY_TEXT - {first, *claimed}
    thicket("prune", "--unowned", "--store", "store")
    assert stored(released) == set(rest) and not traces(released, GROUPS["removed from the corpus"])
