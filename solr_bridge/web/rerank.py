"""Re-rank routes in the shapes of Cohere, Jina, vLLM, Infinity and Text Embeddings Inference."""

import math
import time
import uuid
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import Response

from thicket import limits
from thicket.errors import InputError
from thicket.integrations.notes import Notes

from ..queries import words
from ..scoring import Scorer
from ..trace import current_trace
from .admission import client_gone
from .replies import json_reply
from .shapes import MODEL, Asking, CohereReply, CohereRequest, JinaReply, JinaRequest, TeiRequest, TeiResult

Records = list[dict[str, Any]]
_NEAREST = 1e-12  # A score's least distance from 0 and 1, where the log-odds are infinite and JSON is not.


def check_input(question: str, texts: list[str]) -> None:
    """Input past a limit is refused before any work."""
    limits.check_question(question)
    limits.check_candidates(len(texts))
    for index, text in enumerate(texts):
        limits.check_passage(text, f"Passage {index}")


def rerank_routes(scorer: Scorer, patience: float, min_score: float | None) -> APIRouter:
    router = APIRouter()

    def ranked(asked: Asking, texts: list[str], request: Request, key: str = "relevance_score") -> Records:
        until = time.monotonic() + patience
        trace = current_trace()
        trace.question, trace.facts["passages"] = asked.query, len(texts)
        check_input(asked.query, texts)
        notes = Notes(asked.span, asked.explain)
        least = min_score if asked.min_score is None else asked.min_score
        best = scorer.ranking(
            asked.query, texts, asked.top_n or None, least, notes, until, client_gone(request)
        )
        return [
            {"index": position, key: _log_odds(score) if asked.raw_scores else score} | added
            for position, score, added in best
        ]

    @router.post("/v2/rerank", response_model=CohereReply, summary="Re-rank, as Cohere does")
    def cohere(asked: CohereRequest, request: Request) -> Response:
        return json_reply(_cohere_reply(ranked(asked, asked.read(asked.documents), request), "2"))

    @router.post(
        "/v1/rerank", response_model=JinaReply, summary="Re-rank, as Jina, vLLM and Cohere's version 1 do"
    )
    def jina(asked: JinaRequest, request: Request) -> Response:
        texts = asked.read(asked.documents)
        results = ranked(asked, texts, request)
        for result in results if asked.return_documents else []:
            document = asked.documents[result["index"]]
            result["document"] = {"text": document} if isinstance(document, str) else document
        return json_reply(_jina_reply(results, [asked.query, *texts]))

    @router.post(
        "/rerank",
        response_model=list[TeiResult] | JinaReply,
        summary="Re-rank `texts` as Text Embeddings Inference does, or `documents` as vLLM and Infinity do",
    )
    def tei(asked: TeiRequest, request: Request) -> Response:
        if asked.texts is not None:
            texts, results = asked.texts, ranked(asked, asked.texts, request, "score")
        elif asked.documents is not None:
            results = ranked(asked, texts := asked.read(asked.documents), request)
        else:
            raise InputError("There are no passages. Give a list of them as texts or as documents.")
        # Not as `document`: vLLM's clients take that for an object and Infinity's for a string, on this path.
        for result in results if asked.return_text or asked.return_documents else []:
            result["text"] = texts[result["index"]]
        return json_reply(_jina_reply(results, [asked.query, *texts]) if asked.texts is None else results)

    return router


def _cohere_reply(results: Records, version: str) -> dict[str, Any]:
    meta = {"api_version": {"version": version}, "billed_units": {"search_units": 1}}
    return {"id": str(uuid.uuid4()), "meta": meta, "results": results}


def _jina_reply(results: Records, texts: list[str]) -> dict[str, Any]:
    count = sum(len(words(text)) for text in texts)
    usage = {"prompt_tokens": count, "total_tokens": count}
    return {"model": MODEL, "usage": usage, **_cohere_reply(results, "1")}


def _log_odds(score: float) -> float:
    return math.log(max(score, _NEAREST) / max(1 - score, _NEAREST))
