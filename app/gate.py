"""A public server's door: it tells visitors apart, and holds each to the stated rates."""

import secrets
from collections import Counter
from contextlib import suppress

import limits
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.status import (
    WS_1008_POLICY_VIOLATION,
    WS_1009_MESSAGE_TOO_BIG,
    WS_1013_TRY_AGAIN_LATER,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from apovae.app import hosting

_RATES = {
    "questions": limits.parse(hosting.QUESTION_RATE),
    "messages": limits.parse(hosting.PAGE_RATE),
    "uploads": limits.parse(hosting.UPLOAD_RATE),
}
_OFFENCES = limits.RateLimitItemPerSecond(1, hosting.BARRED_SECONDS)


class Gate:
    def __init__(self, app: ASGIApp, base_path: str) -> None:
        self._app, self._cookie_path = app, base_path or "/"
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._sockets = Counter[str]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        address = connection.client.host if connection.client else ""
        visitor = connection.cookies.get(hosting.COOKIE) or address
        if scope["type"] == "websocket":
            await self._serve_socket(visitor, scope, receive, send)
        elif scope["method"] == "PUT" and not self._admits("uploads", visitor):
            await PlainTextResponse(_too_many("uploads"), 429)(scope, receive, send)
        elif "text/html" in connection.headers.get("accept", ""):
            await self._app(scope, receive, self._with_cookie(connection, send))
        else:
            await self._app(scope, receive, send)

    def _admits(self, kind: str, visitor: str) -> bool:
        return self._limiter.hit(_RATES[kind], kind, visitor)

    def _with_cookie(self, connection: HTTPConnection, send: Send) -> Send:
        """On every visit to a page, so that it lasts as long as the visitor's folder does."""
        baked = Response()
        baked.set_cookie(
            hosting.COOKIE,
            connection.cookies.get(hosting.COOKIE) or secrets.token_urlsafe(24),
            max_age=hosting.KEPT_DAYS * 24 * 3600,
            path=self._cookie_path,
            secure=connection.url.is_secure,
            httponly=True,
        )

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", baked.headers["set-cookie"])
                headers["cache-control"] = "private, no-cache"  # or a proxy might hand it on
            await send(message)

        return sending

    async def _serve_socket(self, visitor: str, scope: Scope, receive: Receive, send: Send) -> None:
        kind = "questions" if scope["path"].endswith("/apovae/decode") else "messages"
        crowded = self._sockets.total() >= hosting.ALL_SOCKETS
        crowded |= self._sockets[visitor] >= hosting.MOST_SOCKETS
        barred = not self._limiter.test(_OFFENCES, "offences", kind, visitor)
        if crowded or barred or not self._admits(kind, visitor):
            await WebSocketClose(WS_1013_TRY_AGAIN_LATER)(scope, receive, send)
            return
        refused = False

        async def receiving() -> Message:
            nonlocal refused
            message = await receive()
            if message["type"] != "websocket.receive" or self._admits(kind, visitor):
                return message
            refused = True
            self._limiter.hit(_OFFENCES, "offences", kind, visitor)
            with suppress(OSError):  # the client may have gone already
                await WebSocketClose(WS_1008_POLICY_VIOLATION, _too_many(kind))(
                    scope, receive, send
                )
            return {"type": "websocket.disconnect", "code": WS_1008_POLICY_VIOLATION}

        async def sending(message: Message) -> None:
            if message.get("code") == WS_1009_MESSAGE_TOO_BIG:
                self._limiter.hit(_OFFENCES, "offences", kind, visitor)
            if not refused:
                await send(message)

        self._sockets[visitor] += 1
        try:
            await self._app(scope, receiving, sending)
        finally:
            self._sockets -= Counter([visitor])  # which also drops a count of 0


def _too_many(kind: str) -> str:
    return f"Too many {kind}: the limit is {_RATES[kind]}."
