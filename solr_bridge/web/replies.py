"""JSON replies, and errors in the shape that each route's clients read."""

import json

from starlette.responses import Response

_TEI_TYPES = {429: "Overloaded", 500: "Backend", 503: "Backend"}


def json_reply(content: object, status: int = 200) -> Response:
    """ASCII only, because a text can hold half a surrogate pair, which UTF-8 cannot."""
    return Response(json.dumps(content, separators=(",", ":")), status, media_type="application/json")


def route_of(path: str) -> str:
    """One of a few names, so that a client cannot multiply the metrics' labels."""
    if path in ("/rerank", "/v1/rerank", "/v2/rerank"):
        return path
    return next((root for root in ("/solr", "/api", "/playground") if path.startswith(f"{root}/")), "other")


def error_reply(path: str, status: int, message: str) -> Response:
    route = route_of(path)
    if route in ("/solr", "/api"):
        body = {"responseHeader": {"status": status}, "error": {"msg": message, "code": status}}
        reply = json_reply(body, status)
        reply.headers["X-Thicket"] = "refused" if status < 500 else "failed"
    elif route == "/rerank":
        kind = _TEI_TYPES.get(status, "Validation")
        reply = json_reply({"error": message, "error_type": kind, "message": message}, status)
    else:
        reply = json_reply({"message": message, "detail": message}, status)  # Cohere's key, and Jina's.
    if status in (429, 503):
        reply.headers["Retry-After"] = "1"
    return reply
