"""The routes beside Streamlit's: the disk's scripts, a map's dots, and the decode socket."""

import json
from pathlib import Path

import anyio
import numpy as np
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.status import WS_1003_UNSUPPORTED_DATA, WS_1009_MESSAGE_TOO_BIG
from starlette.websockets import WebSocket, WebSocketDisconnect

from apovae.app.library import published
from apovae.app.questions import answer

STATIC = Path(__file__).with_name("static")
LONGEST_MESSAGE = 32_000  # characters


def base_path() -> str:
    """With a slash in front, or else empty."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def root() -> str:
    """Streamlit does not put its base path before a route of ours."""
    return f"{base_path()}/apovae"


def routes() -> list[BaseRoute]:
    return [
        Route(f"{root()}/static/{{name}}", _script),
        Route(f"{root()}/cloud/{{token}}", _cloud),
        WebSocketRoute(f"{root()}/decode", _decode),
    ]


def _script(request: Request) -> Response:
    path = {path.name: path for path in STATIC.glob("*.js")}.get(request.path_params["name"])
    if path is None:
        return PlainTextResponse("There is no such script.", 404)
    # The type is stated because Windows may guess another, and a browser then refuses a module.
    return FileResponse(path, media_type="text/javascript", headers={"Cache-Control": "no-cache"})


def _cloud(request: Request) -> Response:
    """Every depth, then every angle, as little-endian float32."""
    if (atlas := published(request.path_params["token"])) is None:
        return PlainTextResponse("The server no longer holds this map. Reload the page.", 404)
    numbers = np.concatenate([atlas.depths, atlas.angles]).astype("<f4").tobytes()
    return Response(numbers, 200, {"Cache-Control": "no-store"}, "application/octet-stream")


async def _decode(socket: WebSocket) -> None:
    """Answers one question at a time. Of those that arrive meanwhile, only the latest is kept."""
    await socket.accept()
    latest, arrived = "", anyio.Event()

    async def reply() -> None:
        nonlocal arrived
        while True:
            await arrived.wait()
            arrived = anyio.Event()
            text = json.dumps(await answer(latest))
            try:
                await socket.send_text(text)
            except WebSocketDisconnect:
                return

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(reply)
        while (message := await socket.receive())["type"] == "websocket.receive":
            if message.get("text") is None or len(message["text"]) > LONGEST_MESSAGE:
                break
            latest = message["text"]
            arrived.set()
        tasks.cancel_scope.cancel()
    if message["type"] == "websocket.receive":
        code = WS_1009_MESSAGE_TOO_BIG if message.get("text") else WS_1003_UNSUPPORTED_DATA
        await socket.close(code, f"A question is text, of {LONGEST_MESSAGE:,} characters at most.")
