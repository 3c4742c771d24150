"""The route that stands in for Solr's search handlers."""

import json
from itertools import chain

import requests
from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response, StreamingResponse

from ..errors import SolrError
from ..proxy.guard import check_parameters, search_target
from ..proxy.passes import Proxy, Report
from ..proxy.search import Search, read_parameters
from ..settings import Settings

_FORWARDED = ("authorization", "cookie", "user-agent", "origin", "traceparent", "tracestate", "x-request-id")
# These describe Solr's connection to us, or bytes that we may change.
_NOT_RELAYED = frozenset(
    "connection keep-alive transfer-encoding upgrade content-length content-encoding date server etag "
    "last-modified".split()
)
_CHUNK_BYTES = 1_000_000


def forwarded_headers(request: Request) -> dict[str, str]:
    return {name: request.headers[name] for name in _FORWARDED if name in request.headers}


def search_routes(proxy: Proxy, settings: Settings) -> APIRouter:
    def answer(request: Request, body: bytes) -> Response:
        collection, handler = search_target(request.scope["path"], settings)
        content_type = request.headers.get("content-type", "")
        parameters = read_parameters(request.scope["query_string"], content_type, body)
        check_parameters(parameters, settings)
        search = Search.of(collection, handler, parameters, forwarded_headers(request))
        upstream, report = proxy.answer(search)
        return _relayed(upstream, report, explain=not search.get("json.wrf"))

    async def route(request: Request) -> Response:
        return await run_in_threadpool(answer, request, await request.body())

    router = APIRouter()
    for root in ("solr", "api"):
        router.add_route(f"/{root}/{{path:path}}", route, ["GET", "POST"], include_in_schema=False)
    return router


def _relayed(upstream: requests.Response, report: Report, explain: bool) -> Response:
    """A long reply is streamed, so that a client's `rows=1000000` does not have to fit in our memory."""
    headers = {name: value for name, value in upstream.headers.items() if name.lower() not in _NOT_RELAYED}
    headers["X-Thicket"] = "; ".join([report.outcome, *(f"{k}={v}" for k, v in report.details.items())])
    headers["X-Thicket-Order"] = report.order
    is_json = "json" in upstream.headers.get("content-type", "")
    chunks, head = upstream.iter_content(_CHUNK_BYTES), bytearray()
    try:
        if explain and report.explanations is not None and upstream.ok and is_json:
            return Response(_with_report(upstream.content, report), upstream.status_code, headers)
        for chunk in chunks:
            head += chunk
            if len(head) >= _CHUNK_BYTES:
                return StreamingResponse(chain([bytes(head)], chunks), upstream.status_code, headers)
    except requests.RequestException as error:
        raise SolrError("Solr's reply broke off. Send the request again.") from error
    return Response(bytes(head), upstream.status_code, headers)


def _with_report(reply: bytes, report: Report) -> bytes:
    """Spliced in as bytes: Solr's JSON can repeat a key, which parsing it would lose."""
    if not (reply := reply.rstrip()).endswith(b"}"):
        return reply
    facts = {"outcome": report.outcome, "order": report.order, **report.details}
    return (
        reply[:-1] + b',"thicket":' + json.dumps({**facts, "results": report.explanations}).encode() + b"}\n"
    )
