import asyncio
import pickle

import pytest

from thicket import InputError

from .examples import PASSAGES, QUESTION, served

pytest.importorskip("llama_index.core")

from llama_index.core import MockEmbedding, VectorStoreIndex
from llama_index.core.llms import MockLLM
from llama_index.core.query_engine import RetrieverQueryEngine
from llama_index.core.schema import MetadataMode, NodeWithScore, QueryBundle, TextNode

from thicket.integrations.llamaindex import ThicketPostprocessor


def nodes():
    return [
        NodeWithScore(node=TextNode(text=text, id_=str(n), metadata={"topic": "kettle seal"}), score=-n)
        for n, text in enumerate(PASSAGES)
    ]


def test_reorders_the_callers_own_nodes_by_their_text_alone(reranker):
    given = nodes()
    ranked = ThicketPostprocessor(encoder="none").postprocess_nodes(given, query_str=QUESTION)
    assert all(new.node is old.node for new, old in zip(ranked, given[::-1], strict=True))
    assert [node.score for node in ranked] == served(reranker)[::-1]
    assert given == nodes()


def test_runs_in_a_query_engine():
    index = VectorStoreIndex([node.node for node in nodes()], embed_model=MockEmbedding(embed_dim=4))
    postprocessor = ThicketPostprocessor(encoder="none", top_k=1)
    engine = RetrieverQueryEngine.from_args(
        index.as_retriever(similarity_top_k=3), llm=MockLLM(), node_postprocessors=[postprocessor]
    )
    assert [node.node_id for node in engine.retrieve(QueryBundle(QUESTION))] == ["2"]
    assert [node.node_id for node in asyncio.run(engine.aretrieve(QueryBundle(QUESTION)))] == ["2"]


def test_the_explanation_stays_out_of_the_prompt():
    given = nodes()
    best, *_ = ThicketPostprocessor(encoder="none", explain=True).postprocess_nodes(given, query_str=QUESTION)
    assert best.metadata["explanation"]["score"] == best.score
    for mode in (MetadataMode.LLM, MetadataMode.EMBED):
        assert best.get_content(mode) == given[2].get_content(mode)
    assert given == nodes()


def test_blend_uses_the_retrievers_scores():
    ranked = ThicketPostprocessor(encoder="none", blend=1).postprocess_nodes(
        nodes()[::-1], query_str=QUESTION
    )
    assert [node.node_id for node in ranked] == ["0", "1", "2"]


def test_options_survive_saving():
    saved = ThicketPostprocessor(encoder="none", method="phrases", top_k=2)
    for loaded in (ThicketPostprocessor.from_json(saved.to_json()), pickle.loads(pickle.dumps(saved))):
        assert (loaded.top_k, loaded.reranker.method) == (2, "phrases")


def test_no_nodes_and_no_question():
    postprocessor = ThicketPostprocessor(encoder="none")
    assert postprocessor.postprocess_nodes([], query_str=QUESTION) == []
    with pytest.raises(InputError, match="query_str"):
        postprocessor.postprocess_nodes(nodes())
