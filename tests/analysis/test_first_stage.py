import json
import os
import random

import pytest
from rank_bm25 import BM25Plus

from thicket import Reranker, Retriever
from thicket.errors import InputError, StoreError
from thicket.retrieval import corpus_index
from thicket.retrieval.bm25 import FirstStage, bm25_tokens
from thicket.retrieval.corpus import Corpus
from thicket.retrieval.corpus_index import built_index

WORDS = "the kettle kettles leak leaking lid valve steam descale filter café 220 of boil".split()


def random_texts(seed, count):
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=chance.randrange(12))) for _ in range(count)]


def write_corpus(path, texts):
    path.write_text("".join(json.dumps({"id": f"p{n}", "text": text}) + "\n" for n, text in enumerate(texts)))
    return Corpus(str(path))


def shortlist(corpus, question, depth, store=None):
    return Retriever(corpus, Reranker(store=store), first_stage="bm25").candidates(question, depth)


def indexed(corpus):
    with built_index(corpus):
        return corpus


def forbid_reading(monkeypatch):
    monkeypatch.setattr(Corpus, "documents", lambda *_, **__: pytest.fail("the corpus was read"))


def test_tokens_are_stems_without_punctuation_or_function_words():
    assert bm25_tokens("The KETTLE’s lids (leaking!), café_2 🙂") == ["kettl", "lid", "leak", "café", "2"]


def test_an_accent_is_the_same_composed_or_not():
    assert bm25_tokens("Cafe\u0301s re\u0301sume\u0301") == bm25_tokens("Cafés résumé") == ["café", "résumé"]


@pytest.mark.parametrize("size", [1, 2, 3, 10, 200])
def test_scores_equal_those_of_rank_bm25(size):
    texts = ["kettle", *random_texts(size, size - 1)]
    theirs, ours = BM25Plus([bm25_tokens(text) for text in texts], delta=0), FirstStage(texts)
    for question in random_texts(-size, 20):
        expected = theirs.get_scores(bm25_tokens(question + " unseen"))
        assert ours.scores(question + " unseen", range(size)) == pytest.approx(expected, rel=1e-12)
        best = sorted((p for p in range(size) if expected[p] > 0), key=lambda p: -expected[p])[:7]
        assert [score for _, score in ours.search(question, 7)] == pytest.approx(expected[best], rel=1e-12)


def test_tiny_corpora_rank_by_the_rarer_word():
    assert [at for at, _ in FirstStage(["kettle"]).search("kettle", 5)] == [0]
    assert [at for at, _ in FirstStage(["kettle lid", "kettle valve"]).search("kettle valve", 5)] == [1, 0]
    texts = ["steam lid", "steam kettle", "steam boil", "valve boil"]
    assert FirstStage(texts).search("steam valve", 1)[0][0] == 3


def test_ties_keep_corpus_order_and_strangers_are_left_out():
    stage = FirstStage(["boil", *["kettle"] * 50])
    assert [at for at, _ in stage.search("kettle", 3)] == [1, 2, 3]
    assert len(stage.search("kettle", 100)) == 50


@pytest.mark.parametrize("texts", [[], [""], ["the", "?"]])
def test_a_corpus_without_words_finds_nothing(texts):
    assert FirstStage(texts).search("the kettle", 5) == []


def test_the_index_answers_like_memory_without_reading_the_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus_index, "_SEGMENT", 16)
    corpus = write_corpus(tmp_path / "c.jsonl", random_texts(0, 100))
    questions = list(filter(None, random_texts(1, 20)))
    expected = [shortlist(corpus, question, 10) for question in questions]
    indexed(corpus)
    forbid_reading(monkeypatch)
    monkeypatch.setattr(Corpus, "checksum", lambda _: pytest.fail("the corpus was hashed"))
    monkeypatch.chdir(tmp_path)
    assert any(expected)
    assert [shortlist(Corpus("c.jsonl"), question, 10) for question in questions] == expected


def test_an_edit_is_noticed_even_at_the_same_size_and_date(tmp_path, caplog):
    path = tmp_path / "c.jsonl"
    corpus = indexed(write_corpus(path, ["old valve"]))
    before = path.stat()
    write_corpus(path, ["new valve"])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert shortlist(corpus, "valve", 1)[0].text == "new valve"
    assert "has changed" in caplog.text


def test_a_touched_file_keeps_its_index(tmp_path, monkeypatch):
    corpus = indexed(write_corpus(tmp_path / "c.jsonl", ["valve"]))
    os.utime(corpus.source, (1, 1))
    forbid_reading(monkeypatch)
    assert shortlist(corpus, "valve", 1)[0].id == "p0"


def test_a_folder_is_watched_but_not_the_store_inside_it(tmp_path, caplog):
    (tmp_path / "a.txt").write_text("valve")
    corpus, store = Corpus(str(tmp_path)), tmp_path / "store"
    with built_index(corpus, store):
        assert len(shortlist(corpus, "valve", 5, store)) == 1
    assert "has changed" not in caplog.text
    (tmp_path / "b.txt").write_text("another valve")
    assert len(shortlist(corpus, "valve", 5, store)) == 2


def test_other_columns_do_not_use_the_index(tmp_path):
    (tmp_path / "c.csv").write_text("id,text,note\n1,valve,steam\n")
    indexed(Corpus(str(tmp_path / "c.csv")))
    assert shortlist(Corpus(str(tmp_path / "c.csv"), None, ("note",)), "steam", 1)[0].text == "steam"


def test_a_failed_build_keeps_the_old_index(tmp_path, default_store):
    path = tmp_path / "c.csv"
    path.write_text("id,text\n1,valve\n1,valve\n")
    with built_index(Corpus(str(path))) as index:
        assert list(index.texts()) == ["valve"]
    files = {file: file.read_bytes() for file in default_store.glob("corpora/*")}
    path.write_text("id,text\n1,valve\n1,steam\n")
    with pytest.raises(InputError, match="'1'"):
        indexed(Corpus(str(path)))
    assert {file: file.read_bytes() for file in default_store.glob("corpora/*")} == files


def test_a_store_that_cannot_be_made_is_one_line(tmp_path):
    corpus = write_corpus(tmp_path / "c.jsonl", ["valve"])
    with (
        pytest.raises(StoreError, match="another --store"),
        built_index(corpus, tmp_path / "c.jsonl" / "store"),
    ):
        pass


def test_a_pipe_is_read_once_and_leaves_no_index(default_store):
    reading, writing = os.pipe()
    os.write(writing, b"valve\nsteam\n")
    os.close(writing)
    with built_index(Corpus(f"/dev/fd/{reading}")) as index:
        assert list(index.texts()) == ["valve", "steam"]
    os.close(reading)
    assert not list(default_store.glob("corpora/*"))


def test_a_damaged_index_never_changes_the_hits(tmp_path, default_store, caplog):
    corpus, question = indexed(write_corpus(tmp_path / "c.jsonl", random_texts(0, 30))), "leaking kettle lid"
    expected, chance = shortlist(corpus, question, 10), random.Random(0)
    (path,) = default_store.glob("corpora/*")
    sound = path.read_bytes()
    used = [place for place, byte in enumerate(sound) if byte not in b"\0, 0"]
    for _ in range(300):
        damaged = bytearray(sound)
        for place in chance.sample(used, 4):
            damaged[place] = chance.randrange(256)
        path.write_bytes(damaged)
        assert shortlist(corpus, question, 10) == expected
    assert "cannot be read" in caplog.text
