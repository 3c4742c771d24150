"""A Haystack ranker component."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ..reranker import Reranker
from .adapter import first_stage, needs, notes

with needs("haystack", extra="haystack"):
    from haystack import Document, component, default_to_dict


@component
class ThicketRanker:
    """Returns copies of the documents, best first, with new scores. `options` go to `Reranker`."""

    def __init__(self, *, top_k: int | None = None, explain: bool = False, **options: Any) -> None:
        self.top_k, self.explain, self.options = top_k, explain, options
        self.reranker = Reranker(**options)

    def warm_up(self) -> None:
        self.reranker.warm_up()

    def to_dict(self) -> dict[str, Any]:
        options = {
            name: str(value) if isinstance(value, Path) else value for name, value in self.options.items()
        }
        return default_to_dict(self, top_k=self.top_k, explain=self.explain, **options)

    @component.output_types(documents=list[Document])
    def run(self, query: str, documents: list[Document], top_k: int | None = None) -> dict[str, Any]:
        results = self.reranker.rerank(
            query,
            [document.content or "" for document in documents],
            top_k=self.top_k if top_k is None else top_k,
            first_stage=first_stage([document.score for document in documents]),
        )
        ranked = []
        for result in results:
            document = documents[result.index]
            meta = document.meta | notes(result, explain=self.explain)
            ranked.append(replace(document, score=result.score, meta=meta))
        return {"documents": ranked}
