"""The playground and the API reference. Neither loads anything from elsewhere."""

import secrets
import time
from typing import Any

from fastapi import APIRouter, Request
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel
from starlette.responses import HTMLResponse, Response

from thicket import limits
from thicket.explain.render import explanation_html
from thicket.retrieval.bm25 import FirstStage

from ..errors import Refusal, SolrError
from ..proxy.guard import search_target
from ..proxy.passes import Proxy
from ..proxy.search import Search
from ..scoring import Scorer
from ..settings import Settings
from .replies import error_reply, json_reply
from .rerank import rerank_texts
from .searches import forwarded_headers

_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


class Comparison(BaseModel):
    question: str
    passages: list[str] = []
    collection: str | None = None


class Pair(BaseModel):
    question: str
    passage: str


def page(template: str, **values: Any) -> Response:
    nonce = secrets.token_urlsafe()
    policy = (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    html = _TEMPLATES.get_template(template).render(nonce=nonce, **values)
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})


def playground_routes(scorer: Scorer, proxy: Proxy | None, settings: Settings) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    def from_solr(question: str, collection: str, request: Request) -> list[tuple[str, str]]:
        if proxy is None:
            raise Refusal("This server has no Solr. Start it with --solr and --field, or paste passages.")
        target = search_target(f"/solr/{collection}/{settings.handlers[0]}", settings)
        search = Search(*target, [], forwarded_headers(request))
        search, _ = proxy.rewriter.with_question(search, question, settings.fields)
        hits = proxy.windows.top(search, settings.fields, settings.depth).hits
        return [(hit.id, hit.text) for hit in hits if len(hit.text) <= limits.PASSAGE_CHARACTERS]

    @router.get("/")
    def playground() -> Response:
        return page("playground.html", solr=proxy is not None, collections=settings.collections)

    @router.post("/playground/compare")
    def compare(asked: Comparison, request: Request) -> Response:
        limits.check_question(asked.question)
        try:
            if asked.collection is None:
                first = _by_bm25(asked.question, asked.passages)
            else:
                first = from_solr(asked.question, asked.collection, request)
        except SolrError as error:
            if error.status != 401:
                raise
            reply = error_reply(request.url.path, 401, "Solr wants a user and a password.")
            reply.headers["WWW-Authenticate"] = 'Basic realm="solr"'  # The browser then asks for them.
            return reply
        until = time.monotonic() + settings.patience
        results = rerank_texts(scorer, asked.question, [text for _, text in first], until)
        rows = [
            {"id": first[r.index][0], "text": r.text, "score": r.score, "was": r.index + 1} for r in results
        ]
        return json_reply(rows)

    @router.post("/playground/explain")
    def explain(pair: Pair) -> Response:
        until = time.monotonic() + settings.patience
        (result,) = rerank_texts(scorer, pair.question, [pair.passage], until)
        return json_reply({"html": scorer.run(lambda: explanation_html(result.explanation), until)})

    return router


def _by_bm25(question: str, passages: list[str]) -> list[tuple[str, str]]:
    limits.check_candidates(len(passages))
    if not passages:
        raise Refusal("There are no passages. Paste some, with an empty line between them.")
    scores = FirstStage(passages).scores(question, range(len(passages)))
    order = sorted(range(len(passages)), key=lambda position: -scores[position])
    return [(f"Passage {position + 1}", passages[position]) for position in order]
