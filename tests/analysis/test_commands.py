import json
import shutil
import subprocess
import sys

import pytest

from thicket import Reranker, limits
from thicket.analysis.pipeline import Pipeline
from thicket.analysis.store import Store
from thicket.readers import read_run

PASSAGES = {
    "leak": "The kettle leaks from its lid. Replace the rubber seal.",
    "apart": "The kettle is made of steel. Our showroom roof leaks in winter.",
    "scale": "Descale the kettle with vinegar once a month.",
    "toaster": "The toaster has a crumb tray.",
    "copy": "Descale the kettle with vinegar once a month.",
    "blank": "",
}
QUESTION = "I bought a kettle last week. Why does it leak?"
RUN = "".join(f"q1 Q0 {name} {rank} {10 - rank} bm25\n" for rank, name in enumerate(reversed(PASSAGES), 1))
RERANK = "rerank", "--corpus", "corpus.jsonl", "--queries", "queries.tsv", "--run", "in.run"


@pytest.fixture(autouse=True)
def _files(tmp_path):
    rows = [json.dumps({"id": name, "text": text}) for name, text in PASSAGES.items()]
    (tmp_path / "corpus.jsonl").write_text("\n".join(rows))
    (tmp_path / "queries.tsv").write_text(f"q1\t{QUESTION}\nq2\tIs there a tray?\n")
    (tmp_path / "in.run").write_text(RUN)


def hits(thicket, question, *options):
    return json.loads(thicket("search", "corpus.jsonl", question, "--json", *options))


def test_help_and_version_import_nothing_heavy():
    code = "import sys, thicket.cli; print({'numpy', 'numba', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    version = subprocess.check_output([sys.executable, "-m", "thicket", "--version"], text=True)
    assert version.startswith("parse-thicket ") and version.split()[1][0].isdigit()


def test_search_gives_the_rerankers_scores_and_writes_nothing(thicket, default_store):
    found = hits(thicket, QUESTION, "--blend", "0")
    assert {hit["id"] for hit in found} == {"leak", "apart", "scale", "copy"}
    scores = Reranker(encoder="none").score(QUESTION, [hit["text"] for hit in found])
    assert [hit["score"] for hit in found] == scores == sorted(scores, reverse=True)
    assert [hit["rank"] for hit in found] == sorted(hit["bm25_rank"] for hit in found) == [1, 2, 3, 4]
    assert hits(thicket, QUESTION, "--blend", "0", "--top-k", "2") == found[:2]
    assert [hit["bm25_rank"] for hit in hits(thicket, QUESTION, "--depth", "1", "-k", "1")] == [1]
    assert [hit["bm25_rank"] for hit in hits(thicket, QUESTION, "--method", "bm25")] == [1, 2, 3, 4]
    assert not default_store.exists()


def test_search_explains(thicket):
    plain = thicket("search", "corpus.jsonl", QUESTION, "-k", "1")
    (hit,) = hits(thicket, QUESTION, "-k", "1", "--explain")
    assert plain.startswith(f"1. {hit['id']}  (score {hit['score']:.3f}, BM25 rank {hit['bm25_rank']})\n")
    explained = thicket("search", "corpus.jsonl", QUESTION, "-k", "1", "--explain")
    assert explained.startswith(plain) and "kettle" in explained.removeprefix(plain)
    assert hit["explanation"]["score"] == pytest.approx(hit["score"], abs=1e-3)


def test_no_hit_is_no_error(thicket):
    assert hits(thicket, "zebra") == []
    assert "No passage" in thicket.messages


@pytest.mark.parametrize("part", ["context", "connected"])
def test_words_can_be_required_or_preferred_together(thicket, part):
    assert [hit["id"] for hit in hits(thicket, "kettle leaks", "--require", part)] == ["leak"]
    assert len(hits(thicket, "kettle leaks", "--require", part, "--min-share", "0.5")) == 4
    assert [hit["together"] for hit in hits(thicket, "kettle leaks", "--prefer", part)] == [1, 0.5, 0.5, 0.5]


def test_require_goes_on_past_the_depth_until_it_has_its_hits(thicket, tmp_path, monkeypatch):
    apart = [f"Kettle {n} is red. Roofs leak." for n in range(2, 7)]
    deep = [
        f"The kettle leaks {'now and then, ' * n}mostly on cold dark winter mornings." for n in (1, 9, 20)
    ]
    rows = [json.dumps({"id": f"p{n}", "text": text}) for n, text in enumerate(apart + deep)]
    (tmp_path / "corpus.jsonl").write_text("\n".join(rows))
    asked = "kettle leaks", "--require", "context", "--depth", "1"
    assert [hit["bm25_rank"] for hit in hits(thicket, *asked, "-k", "1")] == [6]
    assert {hit["id"] for hit in hits(thicket, *asked, "-k", "4")} == {"p5", "p6", "p7"}
    assert "checked" not in thicket.messages
    monkeypatch.setattr(limits, "CANDIDATES", 6)
    assert [hit["id"] for hit in hits(thicket, *asked, "-k", "2")] == ["p5"]
    assert "first 6 were checked" in thicket.messages


def test_search_shows_a_long_passage_by_its_best_span(thicket, tmp_path):
    filler, answer = "Tulips bloom beside quiet ponds. " * 12, "A new kettle leaks when its seal is loose."
    text = f"{filler}{answer} {filler}".strip()
    (tmp_path / "corpus.jsonl").write_text(json.dumps({"id": "page", "text": text}))
    assert thicket("search", "corpus.jsonl", QUESTION).splitlines()[1:] == [f"   ... {answer} ..."]
    (hit,) = hits(thicket, QUESTION)
    assert hit["span"] == {"text": answer, "start": len(filler), "end": len(filler + answer)}


def test_rerank_does_not_hold_the_texts_that_it_stores(thicket):
    thicket(*RERANK, "--store", "kept")
    assert set(Store("kept").stale_texts("any other version")) == set(PASSAGES.values())
    thicket("prune", "--store", "kept")
    assert not list(Store("kept").stale_texts("any other version"))


@pytest.mark.parametrize("option", ["--explain", "--json"])
def test_a_passage_cannot_steer_the_terminal(thicket, tmp_path, option):
    row = {"id": "a\x1b[2Jb", "text": "The kettle \x1b]0;owned\x07 leaks \x9b31m [bold] \u202e badly."}
    (tmp_path / "corpus.jsonl").write_text(json.dumps(row))
    shown = thicket("search", "corpus.jsonl", "kettle \x1b[31m leaks", option)
    assert "[bold]" in shown and not set(shown) & set("\x1b\x07\x9b\u202e")


def test_search_after_index_analyses_only_the_question(thicket, monkeypatch):
    before = hits(thicket, QUESTION, "--first-stage", "hybrid")
    assert thicket("index", "corpus.jsonl") == ""
    assert "6 passages" in thicket.messages and "5 newly" in thicket.messages
    seen, analyse = [], Pipeline.analyse
    monkeypatch.setattr(
        Pipeline, "analyse", lambda self, texts, **more: seen.extend(texts) or analyse(self, texts, **more)
    )
    thicket("index", "corpus.jsonl")
    assert hits(thicket, QUESTION) == before
    assert seen == [QUESTION]
    assert set(Store().stale_texts("any other version")) == set(PASSAGES.values())


def test_an_oversized_passage_is_reported_and_skipped(thicket, tmp_path, caplog):
    before = hits(thicket, QUESTION)
    with (tmp_path / "corpus.jsonl").open("a") as corpus:
        corpus.write("\n" + json.dumps({"id": "manual", "text": "kettle leak " * 30_000}))
    assert hits(thicket, QUESTION) == before
    thicket("index", "corpus.jsonl")
    assert "6 passages" in thicket.messages
    assert hits(thicket, QUESTION, "--first-stage", "bm25") == before
    assert sum("left out 1 " in message and "'manual'" in message for message in caplog.messages) == 3


def test_upgrade_renews_a_store_without_its_corpus(thicket, tmp_path, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(Pipeline, "version", "older")
        thicket("index", "corpus.jsonl", "--store", "kept")
    (tmp_path / "corpus.jsonl").unlink()
    thicket("index", "--upgrade", "--store", "kept")
    assert "Replaced 5 " in thicket.messages
    assert Reranker(store="kept", encoder="none").analyser.missing(list(PASSAGES.values())) == []


def test_columns_are_chosen_by_flags(thicket, tmp_path):
    (tmp_path / "faq.csv").write_text("code,ask,reply\nk7,Leaking kettle,Replace the seal.\n")
    flags = "--id-column", "code", "--text-column", "ask", "--text-column", "reply"
    thicket("index", "faq.csv", *flags)
    (hit,) = json.loads(thicket("search", "faq.csv", "seal", "--json", *flags))
    assert (hit["id"], hit["text"]) == ("k7", "Leaking kettle\n\nReplace the seal.")


def test_rerank_writes_every_candidate_with_falling_scores(thicket, tmp_path, monkeypatch):
    monkeypatch.setenv("THICKET_BLEND", "0")
    assert thicket(*RERANK, "--output", "out.run") == ""
    assert "1 of 2 questions" in thicket.messages
    (scores,) = read_run("out.run").values()
    order = list(scores)
    results = Reranker(encoder="none").rerank(QUESTION, reversed(PASSAGES.values()))
    assert [PASSAGES[name] for name in order] == [result.text for result in results]
    assert len(set(scores.values())) == len(PASSAGES)
    assert order.index("copy") + 1 == order.index("scale")
    assert thicket(*RERANK) == thicket(*RERANK, "--store", "kept") == (tmp_path / "out.run").read_text()


def test_rerank_keeps_what_lies_below_the_depth(thicket):
    thicket(*RERANK, "--depth", "2", "--output", "out.run")
    assert list(read_run("out.run")["q1"]) == ["copy", "blank", "toaster", "scale", "apart", "leak"]


@pytest.mark.parametrize("line", ["q1 Q0 stranger 9 0 bm25", "stranger Q0 leak 1 0 bm25"])
def test_an_unknown_id_leaves_the_output_as_it_was(thicket, tmp_path, line):
    (tmp_path / "in.run").write_text(RUN + line)
    files = set(tmp_path.iterdir())
    assert "'stranger'" in thicket(*RERANK, "--output", "out.run", fails=True)
    assert set(tmp_path.iterdir()) == files
    (tmp_path / "out.run").write_text("earlier")
    thicket(*RERANK, "--output", "out.run", fails=True)
    assert (tmp_path / "out.run").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "corpus.jsonl", " "], "question is empty"),
        (["search", "corpus.jsonl", "word " * 10_000], "limit"),
        (["search", "absent.jsonl", "kettle"], "absent.jsonl"),
        (["search", "corpus.jsonl", "kettle", "--top-k", "0"], "--top-k"),
        (["search", "corpus.jsonl", "kettle", "--method", "magic"], "magic"),
        (["search", "corpus.jsonl", "kettle", "--store", "in.run"], "is a file"),
        (["index"], "CORPUS"),
        (["index", "absent.jsonl"], "absent.jsonl"),
        (["index", "corpus.jsonl", "--workers", "0"], "--workers"),
        (["index", "corpus.jsonl", "--text-column", "body"], "body"),
        (["index", "corpus.jsonl", "--parser", "absent"], "absent"),
        (["index", "corpus.jsonl", "--scheduler", "nonsense://"], "Dask"),
        ([*RERANK, "--output", "absent/out.run"], "absent/out.run"),
        (["prune", "--store", "absent"], "no store"),
        (["prune", "--forget", "stranger"], "stranger"),
        (["prune", "--list", "--unowned"], "--list"),
        (["fetch", "copy"], "no files"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(thicket, default_store, arguments, cause):
    assert cause in thicket(*arguments, fails=True)
    assert not default_store.exists()


def test_a_copy_of_the_encoder_finds_its_analyses_without_the_hub(thicket, monkeypatch):
    monkeypatch.delenv("THICKET_ENCODER")
    thicket("index", "corpus.jsonl")
    before = hits(thicket, QUESTION, "--first-stage", "hybrid")
    thicket("fetch", "copy")
    shutil.move("copy", "carried")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: pytest.fail("the hub was asked"))
    assert Reranker(encoder="carried").analyser.missing(list(PASSAGES.values())) == []
    assert hits(thicket, QUESTION, "--encoder", "carried") == before
