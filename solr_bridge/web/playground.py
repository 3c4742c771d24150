"""The playground: the first stage's order beside the one that this server serves, and why."""

import time
from functools import partial
from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel
from starlette.responses import Response

from thicket import limits
from thicket.errors import InputError
from thicket.explain.render import explanation_html
from thicket.integrations.notes import Notes

from ..errors import Refusal, SolrError
from ..scoring import Scorer
from .admission import client_gone
from .candidates import Candidates, Collections, pasted
from .pages import page
from .replies import error_reply, json_reply
from .rerank import check_input
from .searches import forwarded_headers

Row = dict[str, Any]
_SHORT_CHARACTERS = 200  # About what a result's two lines hold. A longer passage shows its best span.


class Comparison(BaseModel):
    question: str
    passages: list[str] = []
    collection: str | None = None


class Choice(BaseModel):
    question: str
    passage: str
    first_stage: list[float]  # Of every passage that was re-ranked, since the blend scales them together.
    position: int


def playground_routes(scorer: Scorer, collections: Collections | None, patience: float) -> APIRouter:
    router, reranker = APIRouter(include_in_schema=False), scorer.reranker

    def found(asked: Comparison, request: Request) -> Candidates:
        if asked.collection is None:
            return pasted(asked.question, asked.passages)
        if collections is None:
            raise Refusal("This server has no Solr. Start it with --solr and --field, or paste passages.")
        return collections.window(asked.question, asked.collection, forwarded_headers(request))

    def reordered(question: str, rows: list[Row], request: Request) -> list[Row]:
        """As in a search, a passage past the limit keeps its rank."""
        until = time.monotonic() + patience
        read = [row for row in rows if not row["oversized"]]
        texts, scores = [row["text"] for row in read], [row["first_score"] for row in read]
        thickets = scorer.thickets(texts, until, gone=client_gone(request))
        results = scorer.run(
            lambda: reranker.rerank(question, thickets, first_stage=scores), until, sum(map(len, texts))
        )
        for result in results:
            if len(result.text) > _SHORT_CHARACTERS:
                read[result.index] |= scorer.run(
                    partial(Notes(span=True).of, result), until, len(result.text)
                )
        best = (read[result.index] | {"score": result.score} for result in results)
        return [row if row["oversized"] else next(best) for row in rows]

    @router.get("/")
    def playground() -> Response:
        return page("playground.html", solr=collections is not None)

    @router.get("/playground/collections")
    def served(request: Request) -> Response:
        return json_reply(collections.names(forwarded_headers(request)) if collections else [])

    @router.post("/playground/compare")
    def compare(asked: Comparison, request: Request) -> Response:
        limits.check_question(asked.question)
        try:
            hits, notices, served = found(asked, request)
        except SolrError as error:
            if error.status != 401:
                raise
            reply = error_reply(request.url.path, 401, "Solr wants a user and a password.")
            reply.headers["WWW-Authenticate"] = 'Basic realm="solr"'  # The browser then asks for them.
            return reply
        most = limits.PASSAGE_CHARACTERS
        rows = [
            {"id": id_, "text": text[:most], "oversized": len(text) > most, "was": rank, "first_score": score}
            for rank, (id_, text, score) in enumerate(hits, 1)
        ]
        if oversized := sum(len(hit.text) > most for hit in hits):
            notices.append(f"Not read, and left in place: {oversized:,} of over {most:,} characters.")
        if served:
            rows = reordered(asked.question, rows, request)
        return json_reply({"rows": rows, "notices": notices, "blend": reranker.blend})

    @router.post("/playground/explain")
    def explain(chosen: Choice, request: Request) -> Response:
        until = time.monotonic() + patience
        check_input(chosen.question, [chosen.passage])
        limits.check_candidates(len(chosen.first_stage))
        if not 0 <= chosen.position < len(chosen.first_stage):
            raise InputError("The position is not one of the first stage's. Search again.")
        passage, blank = scorer.thickets([chosen.passage, ""], until, gone=client_gone(request))
        passages = [passage if at == chosen.position else blank for at in range(len(chosen.first_stage))]

        def html() -> str:
            results = reranker.rerank(chosen.question, passages, first_stage=chosen.first_stage)
            return explanation_html(next(r for r in results if r.index == chosen.position).explanation)

        return json_reply({"html": scorer.run(html, until, len(chosen.passage))})

    return router
