"""Starting and stopping `apovae train` and `apovae compare`, in processes that outlive the app."""

import os
import secrets
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace

import pandas as pd
import psutil

from apovae_core.comparison.plan import Plan
from apovae_core.errors import UserError
from apovae_core.runs import shelf
from apovae_core.runs.folder import RunFolder, live_runs
from apovae_core.runs.records import Order
from apovae_core.runs.workspace import Workspace
from apovae_core.sources import training_table
from apovae_core.text.examples import Task
from apovae_core.text.reading import Reading
from apovae_core.training.recipes import resolve_recipe
from apovae_core.training.request import Request

MOST_RUNS = 10  # running and queued
_SECONDS_TO_SAVE = 20
_NO_TIME = 0.001  # minutes


def start(
    space: Workspace, name: str, request: Request, text: Reading | str, source: str
) -> RunFolder:
    """`text` is a user's, or the name of a corpus."""
    table = _table(text, resolve_recipe(request.recipe, request.settings).task)
    with shelf.changing_shelf():
        _require_room_in_queue()
        with shelf.adding(space.models, name) as folder:
            _place_order(folder, Order(request=request, source=source), table)
        resume(folder := shelf.named(space.models, name))
    return folder


def start_comparison(space: Workspace, plan: Plan, text: Reading | str, source: str) -> RunFolder:
    table = _table(text, plan.task())
    with shelf.changing_shelf():
        _require_room_in_queue()
        name = f"{time.strftime('%Y-%m-%d %H.%M.%S')} {shelf.name_from(source)}"
        folder = RunFolder(space.comparisons / name)
        if folder.path.exists():
            raise UserError("A comparison of this text began a moment ago.")
        folder.path.mkdir(parents=True)
        _place_order(folder, Order(plan=plan, source=source), table)
        resume(folder)
    return folder


def resume(folder: RunFolder, finish_now: bool = False) -> None:
    """Joins the queue. `finish_now` trains no further, and makes a model of the last save."""
    with shelf.changing_shelf():
        if (order := folder.order()) is None:
            raise UserError(f"{folder.name} is not a run that this app can resume.")
        if folder.process():
            return
        _require_room_in_queue()
        order.ordered_at, order.ticket, order.pid = time.time(), secrets.token_hex(8), None
        if finish_now and order.request:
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


def _table(text: Reading | str, task: Task) -> pd.DataFrame | str:
    return text if isinstance(text, str) else training_table(text, task).astype("str")


def _place_order(folder: RunFolder, order: Order, text: pd.DataFrame | str) -> None:
    if isinstance(text, str):
        order.corpus = text
    else:
        text.to_parquet(folder.sentences, index=False)
    folder.write_order(order)


def _require_room_in_queue() -> None:
    if len(live_runs()) >= MOST_RUNS:
        raise UserError(f"The queue is full: it holds {MOST_RUNS} runs. Wait for one, or stop one.")


def _spawn(folder: RunFolder, order: Order) -> int:
    text = [order.corpus] if order.corpus else [str(folder.sentences.absolute()), "--column=text"]
    # -P keeps the folder, and whatever lies in it, off the import path.
    command = [sys.executable, "-P", "-m", "apovae_core"]
    if order.request:
        command += ["train", *text, *order.request.flags(), "--resume"]
    elif order.plan:
        command += ["compare", *text, *order.plan.flags()]
    command += [f"--out={folder.path.absolute()}", f"--ticket={order.ticket}"]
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
