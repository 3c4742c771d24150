"""An id for each request, and one line of JSON about it once it is answered."""

import json
import logging
import re
import time
import uuid
from datetime import UTC, datetime

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..trace import CURRENT, Trace
from .admission import PROBES

LOG = logging.getLogger("solr_bridge.requests")
_ID = re.compile(r"[!-~]{1,200}")
_TRACEPARENT = re.compile(r"[\da-f]{2}-([\da-f]{32})-", re.ASCII)
_PATH_CHARACTERS = 200
_CLIENT_LEFT = 499  # As nginx logs it.


class RequestLog:
    """The line holds no parameter and no error's message, because either could quote the question."""

    def __init__(self, app: ASGIApp, questions: bool) -> None:
        self._app = app
        self._questions = questions

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in PROBES:
            return await self._app(scope, receive, send)
        headers, trace, started = MutableHeaders(scope=scope), Trace(), time.perf_counter()
        if not _ID.fullmatch(headers.get("x-request-id", "")):
            headers["x-request-id"] = uuid.uuid4().hex
        status = _CLIENT_LEFT

        async def identified(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message)["x-request-id"] = headers["x-request-id"]
            await send(message)

        token = CURRENT.set(trace)
        try:
            await self._app(scope, receive, identified)
        except Exception:
            status = 500
            raise
        finally:
            CURRENT.reset(token)
            LOG.info("%s", self._line(scope, headers, status, trace, time.perf_counter() - started))

    def _line(self, scope: Scope, headers: Headers, status: int, trace: Trace, seconds: float) -> str:
        parent = _TRACEPARENT.match(headers.get("traceparent", ""))
        stages = {"total": seconds, **trace.seconds}
        return json.dumps(
            {
                "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
                "id": headers["x-request-id"],
                **({"trace_id": parent[1]} if parent else {}),
                "method": scope["method"],
                "path": scope["path"][:_PATH_CHARACTERS],
                "status": status,
                "outcome": "answered" if status < 400 else "refused" if status < 500 else "failed",
                **trace.facts,
                "ms": {stage: round(1000 * spent, 1) for stage, spent in stages.items()},
                **({"question": trace.question} if self._questions and trace.question else {}),
            }
        )
