"""Re-rank routes in the shapes of Cohere, Jina and Text Embeddings Inference. Unknown fields are ignored."""

from __future__ import annotations

import time
import uuid
from functools import partial
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter
from pydantic import BaseModel, Field
from starlette.responses import Response

from thicket import limits
from thicket.errors import InputError

from ..documents import passage
from ..queries import words
from ..scoring import Scorer
from .replies import json_reply

if TYPE_CHECKING:
    from thicket.result import Result

MODEL = "parse-thicket"
_EXAMPLE = ["The lamp flickers when the fridge starts.", "Our shop opens at nine."]


class Asking(BaseModel):
    query: str = Field(description="The question, read whole.", examples=["Why does my lamp flicker?"])
    top_n: int | None = Field(None, ge=0, description="How many results to return. By default, all.")
    explain: bool = Field(False, description="Add an `explanation` to each result.")


class CohereRequest(Asking):
    documents: list[str | dict[str, Any]] = Field(
        description="Strings, or objects with `text`. Each is read whole.", examples=[_EXAMPLE]
    )
    rank_fields: list[str] | None = Field(None, description="The keys that hold an object's text.")
    model: str | None = Field(None, description="Ignored: the server has one model.")

    def texts(self) -> list[str]:
        fields = self.rank_fields or ["text"]
        for index, document in enumerate(self.documents):
            if isinstance(document, dict) and document.keys().isdisjoint(fields):
                raise InputError(
                    f"Document {index} has no {' or '.join(fields)}. Name its keys in rank_fields."
                )
        return [each if isinstance(each, str) else passage(each, fields) for each in self.documents]


class JinaRequest(CohereRequest):
    return_documents: bool | None = Field(True, description="Repeat each document in its result.")


class TeiRequest(Asking):
    texts: list[str] = Field(description="The passages. Each is read whole.", examples=[_EXAMPLE])
    return_text: bool = Field(False, description="Repeat each passage in its result.")


class Ranked(BaseModel):
    index: int = Field(description="The passage's position in the request.")
    explanation: dict[str, Any] | None = Field(None, description="With `explain`: the reason for the score.")


class CohereResult(Ranked):
    relevance_score: float = Field(description="From 0 to 1, whatever the other passages are.")


class JinaResult(CohereResult):
    document: dict[str, Any] | None = Field(None, description="With `return_documents`: the document.")


class TeiResult(Ranked):
    score: float = Field(description="From 0 to 1, whatever the other passages are.")
    text: str | None = Field(None, description="With `return_text`: the passage.")


class CohereReply(BaseModel):
    id: str = Field(description="A new identifier for each reply.")
    results: list[CohereResult] = Field(description="Best first.")
    meta: dict[str, Any] = Field(description="The version of the API.")


class JinaReply(BaseModel):
    model: str = Field(description=f"Always `{MODEL}`.")
    usage: dict[str, int] = Field(description="`total_tokens`: the words that were read.")
    results: list[JinaResult] = Field(description="Best first.")


def rerank_texts(scorer: Scorer, question: str, texts: list[str], until: float) -> list[Result]:
    """Input past a limit is refused before any work."""
    limits.check_question(question)
    limits.check_candidates(len(texts))
    for index, text in enumerate(texts):
        limits.check_passage(text, f"Passage {index}")
    thickets = scorer.thickets(texts, until)
    return scorer.run(lambda: scorer.reranker.rerank(question, thickets), until)


def _explanation(result: Result) -> dict[str, Any]:
    return result.explanation.to_dict()


def rerank_routes(scorer: Scorer, patience: float) -> APIRouter:
    router = APIRouter()

    def ranked(request: Asking, texts: list[str], score_key: str) -> list[dict[str, Any]]:
        until = time.monotonic() + patience
        results = rerank_texts(scorer, request.query, texts, until)[: request.top_n]
        records: list[dict[str, Any]] = [{"index": each.index, score_key: each.score} for each in results]
        if request.explain:
            for record, result in zip(records, results, strict=True):  # Other requests get turns in between.
                record["explanation"] = scorer.run(partial(_explanation, result), until)
        return records

    @router.post("/v2/rerank", response_model=CohereReply, summary="Re-rank, as Cohere does")
    def cohere(request: CohereRequest) -> Response:
        results = ranked(request, request.texts(), "relevance_score")
        return json_reply(
            {"id": str(uuid.uuid4()), "results": results, "meta": {"api_version": {"version": "2"}}}
        )

    @router.post("/v1/rerank", response_model=JinaReply, summary="Re-rank, as Jina and Cohere's version 1 do")
    def jina(request: JinaRequest) -> Response:
        texts = request.texts()
        results = ranked(request, texts, "relevance_score")
        for result in results if request.return_documents else []:
            document = request.documents[result["index"]]
            result["document"] = {"text": document} if isinstance(document, str) else document
        usage = {"total_tokens": sum(len(words(text)) for text in [request.query, *texts])}
        return json_reply({"model": MODEL, "usage": usage, "results": results})

    @router.post(
        "/rerank", response_model=list[TeiResult], summary="Re-rank, as Text Embeddings Inference does"
    )
    def tei(request: TeiRequest) -> Response:
        results = ranked(request, request.texts, "score")
        for result in results if request.return_text else []:
            result["text"] = request.texts[result["index"]]
        return json_reply(results)

    return router
