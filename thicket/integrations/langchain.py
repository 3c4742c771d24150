"""A LangChain document compressor."""

from collections.abc import Sequence

from .adapter import ModelAdapter, kept, needs, passage

with needs("langchain_core", extra="langchain"):
    from langchain_core.callbacks import Callbacks
    from langchain_core.documents import BaseDocumentCompressor, Document


class ThicketCompressor(ModelAdapter, BaseDocumentCompressor):
    """Returns copies of the documents, best first, with `relevance_score` added to their metadata."""

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> list[Document]:
        texts = [passage(each.page_content, each.metadata, self.metadata_fields) for each in documents]
        ranked = []
        for result in self.reranker.rerank(
            query, texts, kept(self.top_k, self.top_n), min_score=self.min_score
        ):
            document = documents[result.index]
            added = {"relevance_score": result.score} | self._notes.of(result)
            ranked.append(document.model_copy(update={"metadata": document.metadata | added}))
        return ranked
