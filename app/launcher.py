"""What `streamlit run` starts: the pages, and the routes that the disk needs."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from apovae.app import hosting
from apovae.app.gate import Gate
from apovae.app.guard import Guard
from apovae.app.idling import keep_sweeping
from apovae.app.library import warm_up
from apovae.app.routes import base_path, routes
from apovae_core.text.reading import limits


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    threading.Thread(target=warm_up, daemon=True).start()
    if hosting.is_public():
        limits.lower(hosting.TEXT_MEGABYTES, hosting.TEXT_ROWS)
        threading.Thread(target=keep_sweeping, daemon=True).start()
    yield


middleware = [Middleware(Guard, allowed_hosts=st.get_option("server.allowedHosts"))]
if hosting.is_public():
    middleware.append(Middleware(Gate, base_path=base_path()))

app = st.App(
    Path(__file__).with_name("navigation.py"),
    routes=routes(),
    middleware=middleware,
    lifespan=lifespan,
)
