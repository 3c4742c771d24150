import pytest

from .examples import PASSAGES, QUESTION, served

pytest.importorskip("haystack")

from haystack import Document, Pipeline
from haystack.components.retrievers import InMemoryBM25Retriever
from haystack.document_stores.in_memory import InMemoryDocumentStore

from thicket.integrations.haystack import ThicketRanker


def documents():
    return [Document(id=str(n), content=text, meta={"n": n}, score=-n) for n, text in enumerate(PASSAGES)]


def test_reorders_and_keeps_id_and_metadata(reranker):
    given, scores = documents(), served(reranker)
    ranked = ThicketRanker(encoder="none", top_k=1).run(QUESTION, given, top_k=2)["documents"]
    assert [(each.id, each.meta, each.score) for each in ranked] == [
        (str(n), {"n": n}, scores[n]) for n in (2, 1)
    ]
    assert given == documents()


def test_runs_in_a_pipeline_that_was_saved_and_loaded(tmp_path, monkeypatch):
    monkeypatch.setenv("HAYSTACK_DESERIALIZATION_ALLOWLIST", "thicket.integrations.haystack")
    pipeline = Pipeline()
    pipeline.add_component("ranker", ThicketRanker(encoder="none", store=tmp_path, top_k=1, explain=True))
    loaded = Pipeline.loads(pipeline.dumps())
    store = InMemoryDocumentStore()
    store.write_documents(documents())
    loaded.add_component("retriever", InMemoryBM25Retriever(store))
    loaded.connect("retriever", "ranker")
    (best,) = loaded.run({"query": QUESTION})["ranker"]["documents"]
    assert best.id == "2" and best.meta["explanation"]["score"] == best.score
    assert loaded.get_component("ranker").options == {"encoder": "none", "store": str(tmp_path)}


def test_blend_uses_the_retrievers_scores():
    ranked = ThicketRanker(encoder="none", blend=1).run(QUESTION, documents()[::-1])["documents"]
    assert [document.id for document in ranked] == ["0", "1", "2"]


def test_no_documents_and_a_document_with_no_text():
    ranker = ThicketRanker(encoder="none")
    assert ranker.run(QUESTION, []) == {"documents": []}
    last = ranker.run(QUESTION, [Document(id="picture"), *documents()])["documents"][-1]
    assert (last.id, last.score) == ("picture", 0)


def test_of_documents_with_one_id_the_best_scored_is_kept():
    again = [
        Document(id="2", content=PASSAGES[2], meta={"from": score}, score=score) for score in (5, None, 1)
    ]
    ranked = ThicketRanker(encoder="none").run(QUESTION, [*documents(), *again])["documents"]
    assert sorted(document.id for document in ranked) == ["0", "1", "2"]
    assert ranked[0].meta == {"from": 5}
