"""A Haystack ranker component."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..limits import check_share
from ..reranker import Reranker
from .adapter import field_names, first_stage, kept, needs, passage
from .notes import Notes

with needs("haystack", extra="haystack"):
    from haystack import Document, component, default_to_dict


@component
class ThicketRanker:
    """Returns copies of the documents, best first, with new scores. `options` go to `Reranker`."""

    def __init__(
        self,
        *,
        top_k: int | None = None,
        top_n: int | None = None,
        min_score: float | None = None,
        metadata_fields: Sequence[str] = (),
        span: bool = False,
        explain: bool = False,
        **options: Any,
    ) -> None:
        self.top_k, self.span, self.explain, self.options = kept(top_k, top_n), span, explain, options
        self.metadata_fields = field_names(metadata_fields)
        check_share(min_score, "min_score")
        self.min_score = min_score
        self.reranker = Reranker(**options)

    def warm_up(self) -> None:
        self.reranker.warm_up()

    def to_dict(self) -> dict[str, Any]:
        options = {
            name: str(value) if isinstance(value, Path) else value for name, value in self.options.items()
        }
        return default_to_dict(
            self,
            top_k=self.top_k,
            min_score=self.min_score,
            metadata_fields=self.metadata_fields,
            span=self.span,
            explain=self.explain,
            **options,
        )

    @component.output_types(documents=list[Document])
    def run(
        self, query: str, documents: list[Document], top_k: int | None = None, min_score: float | None = None
    ) -> dict[str, Any]:
        documents = _distinct(documents)
        results = self.reranker.rerank(
            query,
            [passage(document.content, document.meta, self.metadata_fields) for document in documents],
            top_k=self.top_k if top_k is None else top_k,
            first_stage=first_stage([document.score for document in documents], self.reranker.blend),
            min_score=self.min_score if min_score is None else min_score,
        )
        ranked = []
        for result in results:
            document = documents[result.index]
            meta = document.meta | Notes(self.span, self.explain).of(result)
            ranked.append(replace(document, score=result.score, meta=meta))
        return {"documents": ranked}


def _distinct(documents: list[Document]) -> list[Document]:
    """One for each id, that with the best score, as Haystack's own rankers keep from joined retrievers."""
    best: dict[str, Document] = {}
    for document in documents:
        known = best.setdefault(document.id, document)
        if document.score is not None and (known.score is None or document.score > known.score):
            best[document.id] = document
    return list(best.values())
