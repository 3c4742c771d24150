"""One worker's application: its routes, its probes, and what each error becomes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio.to_thread
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.responses import Response

from thicket import Reranker
from thicket.errors import InputError, LimitError, ThicketError

from ..client import Solr
from ..companion import Companion
from ..errors import Refusal, SolrError, Unranked
from ..metrics import Metrics
from ..proxy.passes import Proxy
from ..scoring import Scorer
from ..settings import Settings
from .admission import REQUESTS, Admission, Load
from .candidates import Collections
from .lag import Lag
from .models import model_routes
from .playground import playground_routes
from .reference import reference_page
from .replies import error_reply, json_reply
from .request_log import RequestLog
from .rerank import rerank_routes
from .searches import search_routes


def create_app(settings: Settings, reranker: Reranker | None = None) -> FastAPI:
    metrics, load = Metrics(), Load()
    scorer = Scorer(reranker or Reranker(**settings.model), settings.queue, metrics)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # A thread for every admitted request, and some over, so that the probes answer under any load.
        anyio.to_thread.current_default_thread_limiter().total_tokens = REQUESTS + 16
        scorer.unready()
        yield
        scorer.close()

    # The version is that of the routes. FastAPI's own docs pages would load their scripts from elsewhere.
    app = FastAPI(title="Parse Thicket", version="1", docs_url=None, redoc_url=None, lifespan=lifespan)
    app.add_middleware(Admission, max_body=settings.max_body, load=load, metrics=metrics)
    app.add_middleware(RequestLog, questions=settings.log_questions)
    for kind in (ThicketError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _on_error)

    solr = collections = lag = None
    if settings.solr:
        solr = Solr(settings.solr, timeout=settings.solr_timeout, connect_timeout=settings.connect_timeout)
        proxy = Proxy(solr, scorer, settings, metrics)
        app.include_router(search_routes(proxy, settings))
        collections = Collections(solr, proxy, settings)
        lag = Lag(settings, scorer.reranker.analyser.store)
    app.include_router(rerank_routes(scorer, settings.patience, settings.min_score))
    app.include_router(model_routes(settings))
    if settings.playground:
        app.include_router(playground_routes(scorer, collections, settings))

    @app.get("/health", summary="Liveness: 200 while the process answers")
    async def health() -> Response:
        return json_reply({"status": "ok"})

    @app.get("/ready", summary="Readiness: 200 while a request would be served, otherwise 503 and the cause")
    def ready() -> Response:
        trouble = scorer.unready() or load.trouble() or (_solr_trouble(solr, settings) if solr else None)
        return json_reply({"status": trouble or "ok"}, 503 if trouble else 200)

    @app.get("/metrics", summary="Prometheus metrics", response_class=Response)
    def prometheus() -> Response:
        return Response(metrics.text(lag.seconds() if lag else {}), media_type=CONTENT_TYPE_LATEST)

    @app.get("/docs", include_in_schema=False)
    def docs(request: Request) -> Response:
        return reference_page(app.openapi(), str(request.base_url).rstrip("/"), settings)

    return app


def _solr_trouble(solr: Solr, settings: Settings) -> str | None:
    """A real search, because Solr's own health checks stay green with a shard down."""
    paths = [f"{collection}/{settings.handlers[0]}" for collection in settings.collections]
    for path in paths or ["admin/info/system"]:
        try:
            solr.search(path, [("q", "*:*"), ("defType", "lucene"), ("rows", "0")])
        except SolrError as error:
            if error.status not in (401, 403):  # It answers, and clients bring their own credentials.
                return str(error)
    return Companion(solr, settings.companion).trouble() if settings.companion else None


async def _on_error(request: Request, error: Exception) -> Response:
    message = str(error)
    match error:
        case Refusal() | SolrError():
            status = error.status
        case Unranked():
            status = 429 if error.reason == "queue-full" else 503
        case InputError():
            status = 413 if isinstance(error, LimitError) else 400
        case ThicketError():
            status = 503
        case RequestValidationError():
            first = error.errors()[0]
            status, message = 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}. See /docs."
            if isinstance(error.body, bytes):
                message = "The body is not marked as JSON. Send the header Content-Type: application/json."
        case HTTPException():
            status, message = error.status_code, f"{error.detail}. See /docs for the routes."
        case _:
            status, message = 500, "Something went wrong. The server's log has the cause."
    reply = error_reply(request.scope["path"], status, message)
    if id_ := request.headers.get("x-request-id"):  # The reply to a crash does not pass through `RequestLog`.
        reply.headers["X-Request-Id"] = id_
    return reply
