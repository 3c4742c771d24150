import json

import pytest

from thicket.analysis import pipeline
from thicket.readers import read_run

PASSAGES = {"seal": "The kettle leaks.", "money": "We refund purchases.", "tray": "The toaster has a tray."}
QUESTION = "Why does my kettle drip?"


def write(path, passages):
    (path / "c.jsonl").write_text("\n".join(json.dumps({"id": i, "text": t}) for i, t in passages.items()))


@pytest.fixture(autouse=True)
def _corpus(tmp_path):
    write(tmp_path, PASSAGES)


def hits(thicket, *options):
    return json.loads(thicket("search", "c.jsonl", QUESTION, "--json", *options))


def test_hybrid_is_the_default_once_the_corpus_is_indexed(thicket, default_store):
    plain, hybrid = hits(thicket), hits(thicket, "--first-stage", "hybrid")
    assert [hit["bm25_rank"] for hit in plain] == [1] and not default_store.exists()
    assert [hit["bm25_rank"] for hit in hybrid] == [1, None, None]
    thicket("index", "c.jsonl")
    assert hits(thicket) == hybrid and "again" not in thicket.messages
    assert hits(thicket, "--first-stage", "bm25") == plain
    assert len(hits(thicket, "--method", "bm25")) == 1
    assert "found by meaning" in thicket("search", "c.jsonl", QUESTION)
    assert "bm25 or hybrid" in thicket("search", "c.jsonl", QUESTION, "--first-stage", "knn", fails=True)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data.replace(b"\x7f", b"\x01")],
)
def test_damaged_vectors_leave_bm25_until_the_next_index(thicket, default_store, damage):
    thicket("index", "c.jsonl")
    (path,) = default_store.glob("corpora/*.npz")
    path.write_bytes(damage(path.read_bytes()))
    assert len(hits(thicket)) == 1 and "only BM25" in thicket.messages
    thicket("index", "c.jsonl")
    assert "0 newly analysed" in thicket.messages and len(hits(thicket)) == 3


def test_vectors_of_other_models_are_not_used_and_an_upgrade_renews_them(thicket, monkeypatch):
    thicket("index", "c.jsonl")
    monkeypatch.setattr(pipeline, "ANALYSIS_VERSION", -1)
    assert len(hits(thicket)) == 1 and "only BM25" in thicket.messages
    thicket("index", "--upgrade")
    assert len(hits(thicket)) == 3


def test_vectors_follow_the_corpus(thicket, tmp_path, default_store):
    thicket("index", "c.jsonl")
    thicket("prune")
    assert len(hits(thicket)) == 3
    write(tmp_path, {"lid": "The lid is loose.", "seal": PASSAGES["seal"]})
    assert [hit["id"] for hit in hits(thicket)] == ["seal"]
    thicket("prune")
    assert not list(default_store.glob("corpora/*.npz"))
    thicket("index", "c.jsonl")
    assert "1 newly analysed" in thicket.messages
    assert [hit["id"] for hit in hits(thicket)] == ["seal", "lid"]
    thicket("prune", "--forget", "c.jsonl")
    assert not list(default_store.glob("corpora/*"))


def test_min_score(thicket, tmp_path):
    every = hits(thicket, "--first-stage", "hybrid")
    least = str(every[0]["score"])
    assert hits(thicket, "--first-stage", "hybrid", "--min-score", least) == every[:1]
    assert hits(thicket, "--min-score", "1") == [] and "No hit scores 1.0" in thicket.messages
    assert "from 0 to 1" in thicket("search", "c.jsonl", QUESTION, "--min-score", "40", fails=True)
    (tmp_path / "q.tsv").write_text(f"q1\t{QUESTION}\nq2\tWhere do zebras live?\n")
    (tmp_path / "in.run").write_text(
        "".join(f"{q} Q0 {name} {n} {9 - n} x\n" for q in ("q1", "q2") for n, name in enumerate(PASSAGES, 1))
    )
    files = "--corpus", "c.jsonl", "--queries", "q.tsv", "--run", "in.run", "-o", "out.run"
    thicket("rerank", *files, "--depth", "2", "--min-score", least)
    assert "1 of 2 questions" in thicket.messages
    assert {q: list(found) for q, found in read_run(tmp_path / "out.run").items()} == {"q1": ["seal"]}
