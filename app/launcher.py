"""What `streamlit run` starts: the pages, and the routes that the disk needs."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from apovae.app.guard import Guard
from apovae.app.library import warm_up
from apovae.app.routes import routes


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    threading.Thread(target=warm_up, daemon=True).start()
    yield


app = st.App(
    Path(__file__).with_name("navigation.py"),
    routes=routes(),
    middleware=[Middleware(Guard, allowed_hosts=st.get_option("server.allowedHosts"))],
    lifespan=lifespan,
)
