"""Starting and stopping `apovae train`, in processes that outlive the app."""

import os
import secrets
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace

import psutil

from apovae_core.errors import UserError
from apovae_core.runs import shelf
from apovae_core.runs.folder import RunFolder, all_folders
from apovae_core.runs.records import Order
from apovae_core.sources import sentence_table
from apovae_core.text.reading import Reading
from apovae_core.training.recipes import resolve_recipe
from apovae_core.training.request import Request

MOST_RUNS = 10  # running and queued
_SECONDS_TO_SAVE = 20
_NO_TIME = 0.001  # minutes


def start(name: str, request: Request, text: Reading | str, source: str) -> RunFolder:
    """`text` is a user's, or the name of a corpus."""
    resolve_recipe(request.recipe, request.settings)
    corpus = text if isinstance(text, str) else None
    with shelf.changing_shelf():
        _require_room_in_queue()
        with shelf.adding(name) as folder:
            if isinstance(text, Reading):
                sentence_table(text).astype("str").to_parquet(folder.sentences, index=False)
            folder.write_order(Order(request=request, corpus=corpus, source=source))
        resume(shelf.named(name))
    return shelf.named(name)


def resume(folder: RunFolder, finish_now: bool = False) -> None:
    """Joins the queue. `finish_now` trains no further, and makes a model of the last save."""
    with shelf.changing_shelf():
        if (order := folder.order()) is None:
            raise UserError(f"{folder.name} is not a run that this app can resume.")
        if folder.process():
            return
        _require_room_in_queue()
        order.ordered_at, order.ticket, order.pid = time.time(), secrets.token_hex(8), None
        if finish_now:
            order.request = replace(order.request, minutes=_NO_TIME)
        folder.stop_request.unlink(missing_ok=True)
        folder.write_order(order)
        order.pid = _spawn(folder, order)
        folder.write_order(order)


def stop(folder: RunFolder) -> None:
    """Asks the run to save and end. One that does not answer is killed, and keeps its last save."""
    if process := folder.process():
        with suppress(OSError):
            folder.stop_request.touch()
        deadline = time.monotonic() + _SECONDS_TO_SAVE
        while folder.process() and time.monotonic() < deadline:
            time.sleep(0.1)
        if folder.process():
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _require_room_in_queue() -> None:
    if sum(folder.process() is not None for folder in all_folders()) >= MOST_RUNS:
        raise UserError(f"The queue is full: it holds {MOST_RUNS} runs. Wait for one, or stop one.")


def _spawn(folder: RunFolder, order: Order) -> int:
    text = [order.corpus] if order.corpus else [str(folder.sentences.absolute()), "--column=text"]
    # -P keeps the folder, and whatever lies in it, off the import path.
    command = [sys.executable, "-P", "-m", "apovae_core", "train", *text, *order.request.flags()]
    command += [f"--out={folder.path.absolute()}", "--resume", f"--ticket={order.ticket}"]
    with folder.log.open("wb") as log:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            # Threads that spin while they wait are much slower beside a busy browser.
            env={"OMP_WAIT_POLICY": "PASSIVE", **os.environ},
            # Apart from the app's terminal, whose Ctrl+C would end it too.
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
    threading.Thread(target=process.wait, daemon=True).start()
    return process.pid
