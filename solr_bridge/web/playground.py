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
from ..proxy.orders import Place, passing, shown
from ..scoring import Scorer
from ..settings import Settings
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


def playground_routes(scorer: Scorer, collections: Collections | None, settings: Settings) -> APIRouter:
    router, reranker, patience = APIRouter(include_in_schema=False), scorer.reranker, settings.patience

    def found(asked: Comparison, request: Request, until: float) -> Candidates:
        gone = client_gone(request)
        if asked.collection is None:
            return pasted(scorer, settings, asked.question, asked.passages, until, gone)
        if collections is None:
            raise Refusal("This server has no Solr. Start it with --solr and --field, or paste passages.")
        return collections.window(asked.question, asked.collection, forwarded_headers(request), until, gone)

    def row(place: Place, was: int, until: float) -> Row:
        hit, result, most = place.hit, place.result, limits.PASSAGE_CHARACTERS
        told = {"id": hit.id, "text": hit.text[:most], "oversized": len(hit.text) > most, "was": was}
        if result:
            told |= {"score": result.score, "position": result.index}
            if len(hit.text) > _SHORT_CHARACTERS:
                told |= scorer.run(partial(Notes(span=True).of, result), until, len(hit.text))
        return told

    @router.get("/")
    def playground() -> Response:
        return page("playground.html", solr=collections is not None)

    @router.get("/playground/collections")
    def served(request: Request) -> Response:
        return json_reply(collections.names(forwarded_headers(request)) if collections else [])

    @router.post("/playground/compare")
    def compare(asked: Comparison, request: Request) -> Response:
        limits.check_question(asked.question)
        until = time.monotonic() + patience
        try:
            hits, places, notices = found(asked, request, until)
        except SolrError as error:
            if error.status != 401:
                raise
            reply = error_reply(request.url.path, 401, "Solr wants a user and a password.")
            reply.headers["WWW-Authenticate"] = 'Basic realm="solr"'  # The browser then asks for them.
            return reply
        most = limits.PASSAGE_CHARACTERS
        if oversized := sum(len(hit.text) > most for hit in hits):
            notices.append(f"Not read, and left in place: {oversized:,} of over {most:,} characters.")
        listed = shown(places) or list(map(Place, hits))
        if below := len(listed) - len(passing(listed, settings.min_score)) if places else 0:
            notices.append(f"A search would leave out the {below:,} that score below {settings.min_score}.")
        ranks = {place: rank for rank, place in enumerate(dict.fromkeys(hit.place for hit in hits), 1)}
        by_position = {place.result.index: place.first_stage for place in places if place.result}
        return json_reply(
            {
                "rows": [row(place, ranks[place.hit.place], until) for place in listed],
                "first_stage": [by_position[position] for position in sorted(by_position)],
                "notices": notices,
                "blend": reranker.blend,
            }
        )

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
