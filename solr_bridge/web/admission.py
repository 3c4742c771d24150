"""Bounds on what a worker takes in: the size of a body, and the requests and bytes in hand at once."""

import asyncio

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import Refusal
from ..metrics import Metrics
from .replies import error_reply, route_of

REQUESTS = 200
_BODIES = 8
_UPLOAD_SECONDS = 60
_PROBES = ("/health", "/ready", "/metrics")


class Admission:
    def __init__(self, app: ASGIApp, max_body: int, metrics: Metrics) -> None:
        self._app = app
        self._max_body = max_body
        self._metrics = metrics
        self._bodies: dict[int, bytearray] = {}  # One for each request in hand.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _PROBES:
            return await self._app(scope, receive, send)

        async def counting(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._metrics.responses.labels(route_of(scope["path"]), message["status"]).inc()
            await send(message)

        async def replay() -> Message:
            return whole.pop() if whole else await receive()

        body = self._bodies[id(scope)] = bytearray()
        try:
            complete = await self._read(scope, receive, body)
        except Refusal as refusal:
            await self._refuse(refusal, scope, receive, counting)
        else:
            whole: list[Message] = [{"type": "http.request", "body": bytes(body)}]
            if complete:
                await self._app(scope, replay, counting)
        finally:
            del self._bodies[id(scope)]

    async def _read(self, scope: Scope, receive: Receive, body: bytearray) -> bool:
        """False if the client went away."""
        declared = Headers(scope=scope).get("content-length", "")
        self._check(int(declared) if declared.isdecimal() else 0)
        try:
            async with asyncio.timeout(_UPLOAD_SECONDS):
                while (message := await receive())["type"] == "http.request":
                    body += message.get("body", b"")
                    self._check(len(body))
                    if not message.get("more_body"):
                        return True
        except TimeoutError:
            raise Refusal(
                f"The request took over {_UPLOAD_SECONDS} s to arrive. Send it again.", 408
            ) from None
        return False

    def _check(self, size: int) -> None:
        if size > self._max_body:
            raise Refusal(f"The body is over the limit of {self._max_body:,} bytes. Send less at once.", 413)
        if len(self._bodies) > REQUESTS or sum(map(len, self._bodies.values())) > _BODIES * self._max_body:
            raise Refusal("The server is full. Try again shortly.", 429)

    async def _refuse(self, refusal: Refusal, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer at once, but discard the rest before ending: many clients read only after they have sent."""
        reply = error_reply(scope["path"], refusal.status, str(refusal))
        await send({"type": "http.response.start", "status": reply.status_code, "headers": reply.raw_headers})
        await send({"type": "http.response.body", "body": reply.body, "more_body": True})
        self._bodies[id(scope)].clear()
        try:
            while (await asyncio.wait_for(receive(), 0.5)).get("more_body"):
                pass
        except TimeoutError:
            pass
        await send({"type": "http.response.body"})
