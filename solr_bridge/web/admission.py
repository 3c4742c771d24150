"""Bounds on what a worker takes in: the size of a body, and the requests and bytes in hand at once."""

import asyncio
from concurrent.futures import Future
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import Refusal
from ..metrics import Metrics
from .replies import error_reply, route_of

REQUESTS = 200
_BODIES = 8
_SMALL_BODY = 100_000  # Bytes. Large bodies never crowd out one of this size.
_UPLOAD_SECONDS, _STALL_SECONDS = 60, 10
PROBES = ("/health", "/ready", "/metrics")
_FULL = "The server is full. Try again shortly."


@dataclass
class Load:
    """What a worker has in hand. An upload counts as a request only once it is whole."""

    requests: int = 0
    bytes: int = 0

    def trouble(self) -> str | None:
        return _FULL if self.requests >= REQUESTS else None


def client_gone(request: Request) -> Future[None]:
    """Ends when the client has left."""
    return request.scope["thicket.gone"]


class Admission:
    def __init__(self, app: ASGIApp, max_body: int, load: Load, metrics: Metrics) -> None:
        self._app = app
        self._max_body = max_body
        self._load = load
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in PROBES:
            return await self._app(scope, receive, send)

        async def counting(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._metrics.responses.labels(route_of(scope["path"]), message["status"]).inc()
            await send(message)

        try:
            body = await self._read(scope, receive)
        except Refusal as refusal:
            await self._refuse(refusal, scope, receive, counting)
        else:
            if body is not None:
                await self._answer(body, scope, receive, counting)

    async def _answer(self, body: bytes, scope: Scope, receive: Receive, send: Send) -> None:
        whole: list[Message] = [{"type": "http.request", "body": body}]
        gone = scope["thicket.gone"] = Future[None]()
        leaving = asyncio.ensure_future(receive())  # After the body, only the disconnection can come.
        leaving.add_done_callback(lambda _: gone.set_result(None))

        async def replay() -> Message:
            return whole.pop() if whole else await asyncio.shield(leaving)

        self._load.requests += 1
        self._load.bytes += len(body)
        try:
            await self._app(scope, replay, send)
        finally:
            self._load.requests -= 1
            self._load.bytes -= len(body)
            leaving.cancel()

    async def _read(self, scope: Scope, receive: Receive) -> bytes | None:
        """None if the client went away."""
        declared, body = Headers(scope=scope).get("content-length", ""), bytearray()
        self._check(int(declared) if declared.isdecimal() else 0)
        try:
            async with asyncio.timeout(_UPLOAD_SECONDS):
                while True:
                    message = await asyncio.wait_for(receive(), _STALL_SECONDS)
                    if message["type"] != "http.request":
                        return None
                    body += (chunk := message.get("body", b""))
                    self._load.bytes += len(chunk)
                    self._check(len(body))
                    if not message.get("more_body"):
                        return bytes(body)
        except TimeoutError:
            raise Refusal(
                f"The request stalled for {_STALL_SECONDS} s, or took over {_UPLOAD_SECONDS} s to arrive. "
                "Send it again.",
                408,
            ) from None
        finally:
            self._load.bytes -= len(body)
            body.clear()  # A refusal's traceback would hold it while the rest is discarded.

    def _check(self, size: int) -> None:
        if size > self._max_body:
            raise Refusal(f"The body is over the limit of {self._max_body:,} bytes. Send less at once.", 413)
        if self._load.trouble() or (size > _SMALL_BODY and self._load.bytes > _BODIES * self._max_body):
            raise Refusal(_FULL, 429)

    async def _refuse(self, refusal: Refusal, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer at once, but discard the rest before ending: many clients read only after they have sent."""
        reply = error_reply(scope["path"], refusal.status, str(refusal))
        await send({"type": "http.response.start", "status": reply.status_code, "headers": reply.raw_headers})
        await send({"type": "http.response.body", "body": reply.body, "more_body": True})
        try:
            async with asyncio.timeout(_UPLOAD_SECONDS):
                while (await asyncio.wait_for(receive(), 0.5)).get("more_body"):
                    pass
        except TimeoutError:
            pass
        await send({"type": "http.response.body"})
