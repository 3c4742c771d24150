"""What the four adapters do alike."""

import copy
import pickle

import pytest

from .examples import PASSAGES, QUESTION

BLANKS = ["See the leaflet."] * len(PASSAGES)


def langchain():
    pytest.importorskip("langchain_core")
    from langchain_core.documents import Document

    from thicket.integrations.langchain import ThicketCompressor

    def order(adapter, texts, metadata, key="n"):
        documents = [Document(text, metadata=more) for text, more in zip(texts, metadata, strict=True)]
        return [document.metadata[key] for document in adapter.compress_documents(documents, QUESTION)]

    return ThicketCompressor, order


def llamaindex():
    pytest.importorskip("llama_index.core")
    from llama_index.core.schema import NodeWithScore, TextNode

    from thicket.integrations.llamaindex import ThicketPostprocessor

    def order(adapter, texts, metadata, key="n"):
        nodes = [
            NodeWithScore(node=TextNode(text=t, metadata=m)) for t, m in zip(texts, metadata, strict=True)
        ]
        return [node.metadata[key] for node in adapter.postprocess_nodes(nodes, query_str=QUESTION)]

    return ThicketPostprocessor, order


def haystack():
    pytest.importorskip("haystack")
    from haystack import Document

    from thicket.integrations.haystack import ThicketRanker

    def order(adapter, texts, metadata, key="n"):
        documents = [Document(content=text, meta=more) for text, more in zip(texts, metadata, strict=True)]
        return [document.meta[key] for document in adapter.run(QUESTION, documents)["documents"]]

    return ThicketRanker, order


def pyterrier():
    pytest.importorskip("pyterrier")
    import pandas as pd

    from thicket.integrations.pyterrier import ThicketTransformer

    def order(adapter, texts, metadata, key="n"):
        frame = pd.DataFrame(metadata).assign(qid="1", query=QUESTION, text=texts, docno=list("abc"))
        return adapter(frame)[key].tolist()

    return ThicketTransformer, order


@pytest.fixture(params=[langchain, llamaindex, haystack, pyterrier])
def framework(request):
    return request.param()


def numbered(*metadata):
    return [{"n": n, **more} for n, more in enumerate(metadata or [{}] * len(PASSAGES))]


def test_top_n_is_top_k(framework):
    adapter, order = framework
    for name in ("top_n", "top_k"):
        assert order(adapter(encoder="none", **{name: 1}), PASSAGES, numbered()) == [2]
    with pytest.raises(ValueError, match="Give one of them"):
        adapter(top_n=1, top_k=2)


def test_min_score_drops_the_rest(framework):
    adapter, order = framework
    best = max(adapter(encoder="none").reranker.score(QUESTION, PASSAGES))
    assert order(adapter(encoder="none", min_score=best), PASSAGES, numbered()) == [2]
    assert order(adapter(encoder="none", min_score=1), PASSAGES, numbered()) == []
    with pytest.raises(ValueError, match="from 0 to 1"):
        adapter(min_score=50)


def test_only_chosen_metadata_is_read(framework):
    adapter, order = framework
    metadata = numbered({}, {"title": 7}, {"title": ["Kettles", PASSAGES[2]]})
    assert order(adapter(encoder="none"), BLANKS, metadata) == [0, 1, 2]
    assert order(adapter(encoder="none", metadata_fields=["title"]), BLANKS, metadata)[0] == 2


def test_spans_on_request(framework):
    adapter, order = framework
    texts = [*PASSAGES[:2], f"{PASSAGES[0]} {PASSAGES[2]}"]
    span = {"text": PASSAGES[2], "start": len(PASSAGES[0]) + 1, "end": len(texts[2])}
    assert order(adapter(encoder="none", top_n=1, span=True), texts, numbered(), "span") == [span]
    with pytest.raises(KeyError):
        order(adapter(encoder="none"), texts, numbered(), "span")


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda adapter: pickle.loads(pickle.dumps(adapter))])
def test_a_used_adapter_can_be_copied(framework, copied, tmp_path):
    adapter, order = framework
    original = adapter(encoder="none", store=tmp_path, top_n=2)
    expected = order(original, PASSAGES, numbered())
    twin = copied(original)
    assert order(twin, PASSAGES, numbered()) == order(original, PASSAGES, numbered()) == expected
    assert twin.reranker is not original.reranker and twin.reranker.analyser.store.path.parent == tmp_path
