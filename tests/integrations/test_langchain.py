import asyncio
import json

import pytest

from .examples import PASSAGES, QUESTION

pytest.importorskip("langchain_core")

from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.runnables import RunnableLambda

from thicket.integrations.langchain import ThicketCompressor


class Page(Document):
    shelf: str = ""


def pages():
    return [Page(text, id=str(n), metadata={"n": n}, shelf="top") for n, text in enumerate(PASSAGES)]


def test_reorders_and_keeps_class_id_and_metadata(reranker):
    compressor, given = ThicketCompressor(encoder="none", top_k=2), pages()
    ranked = compressor.compress_documents(given, QUESTION)
    scores = reranker.score(QUESTION, PASSAGES)
    assert isinstance(compressor, BaseDocumentCompressor)
    assert [(page.id, page.shelf, page.metadata) for page in ranked] == [
        (str(n), "top", {"n": n, "relevance_score": scores[n]}) for n in (2, 1)
    ]
    assert given == pages()


def test_runs_in_a_chain_and_asynchronously():
    compressor = ThicketCompressor(encoder="none", explain=True)
    chain = RunnableLambda(lambda question: compressor.compress_documents(pages(), question))
    ranked = chain.invoke(QUESTION)
    assert ranked == asyncio.run(compressor.acompress_documents(pages(), QUESTION))
    assert json.loads(json.dumps(ranked[0].metadata))["explanation"]["passage"] == PASSAGES[2]
    assert compressor.compress_documents([], QUESTION) == []


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="top_m"):
        ThicketCompressor(top_m=3)
