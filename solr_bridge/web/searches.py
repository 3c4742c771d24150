"""The route that stands in for Solr's search handlers."""

import json
from itertools import chain

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse

from ..client import Reply
from ..proxy.guard import search_target
from ..proxy.passes import Proxy, Report
from ..proxy.reading import read_parameters
from ..proxy.search import Search
from ..settings import Settings
from ..trace import TRACE_HEADERS

_FORWARDED = ("authorization", "cookie", "user-agent", "origin", *TRACE_HEADERS)
# These describe Solr's connection to us, or bytes that we may change.
_NOT_RELAYED = frozenset(
    "connection keep-alive transfer-encoding upgrade content-length content-encoding date server etag "
    "last-modified".split()
)


def forwarded_headers(request: Request) -> dict[str, str]:
    return {name: request.headers[name] for name in _FORWARDED if name in request.headers}


def search_routes(proxy: Proxy, settings: Settings) -> APIRouter:
    def answer(request: Request, body: bytes) -> Response:
        collection, handler = search_target(request.scope["path"], settings)
        content_type = request.headers.get("content-type", "")
        parameters = read_parameters(request.scope["query_string"], content_type, body)
        return _relayed(*proxy.answer(Search(collection, handler, parameters, forwarded_headers(request))))

    async def route(request: Request) -> Response:
        return await run_in_threadpool(answer, request, await request.body())

    router = APIRouter()
    for root in ("solr", "api"):
        router.add_route(f"/{root}/{{path:path}}", route, ["GET", "POST"], include_in_schema=False)
    return router


def _relayed(reply: Reply, report: Report) -> Response:
    headers = {name: value for name, value in reply.headers.items() if name.lower() not in _NOT_RELAYED}
    headers["X-Thicket"] = "; ".join([report.outcome, *(f"{k}={v}" for k, v in report.details.items())])
    headers["X-Thicket-Order"] = report.order
    body = chain([reply.head], reply.rest or ())
    if report.explanations is not None:
        return Response(_with_report(b"".join(body), report), reply.status, headers)
    if reply.rest:
        return StreamingResponse(body, reply.status, headers)
    return Response(reply.head, reply.status, headers)


def _with_report(reply: bytes, report: Report) -> bytes:
    """Spliced in as bytes: Solr's JSON can repeat a key, which parsing it would lose."""
    return (
        reply.rstrip()[:-1]
        + b',"thicket":'
        + json.dumps({**report.facts, "results": report.explanations}).encode()
        + b"}\n"
    )
