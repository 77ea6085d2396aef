"""Frees what a public server's visitors have left behind, in memory and on disk."""

import shutil
import threading
import time
from contextlib import suppress
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from apovae.app import hosting
from apovae.app.access import workspace
from apovae.app.library import last_asked_about
from apovae.app.viewer import Viewer, viewer
from apovae_core.runs.folder import RunFolder
from apovae_core.runs.workspace import all_visitors

_SECONDS_BETWEEN_SWEEPS = 60

_noting = threading.Lock()
_seen: WeakKeyDictionary[Viewer, float] = WeakKeyDictionary()


def note_visit() -> None:
    with _noting:
        _seen[viewer()] = time.monotonic()
    workspace().mark_used()
    if viewer().timed_out:
        viewer().timed_out = False
        st.toast(
            f"Your text was forgotten after {hosting.IDLE_MINUTES} idle minutes. Load it again.",
            duration="infinite",
        )


def release_uploads() -> None:
    """Streamlit would keep its own copy of an upload for as long as the tab is open."""
    viewer().intake += 1
    if (context := get_script_run_ctx()) and runtime.exists():
        runtime.get_instance().uploaded_file_mgr.remove_session_files(context.session_id)


def keep_sweeping() -> None:
    while True:
        sweep(time.monotonic())
        time.sleep(_SECONDS_BETWEEN_SWEEPS)


def sweep(now: float) -> None:
    with _noting:
        for each, seen in list(_seen.items()):
            dragged = map(last_asked_about, each.own_maps())  # a drag reruns no page
            if now - max([seen, *dragged]) > 60 * hosting.IDLE_MINUTES:
                each.time_out()
                del _seen[each]
    for space in all_visitors():
        with suppress(OSError):
            expired = space.unused_for() > hosting.KEPT_DAYS * 24 * 3600
            if expired and not any(RunFolder(path).process() for path in space.run_paths()):
                shutil.rmtree(space.path)
