"""The folder of a user's model or comparison, and the state of the run that fills it."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil
from pydantic import ValidationError

from apovae_core.catalog import CHECKPOINT_FILE, MAP_FILE, SENTENCES_FILE
from apovae_core.files import write_atomically
from apovae_core.runs.records import FORMAT, Order, Status
from apovae_core.runs.workspace import ORDER_FILE, Workspace, all_visitors

State = Literal["queued", "running", "stopping", "stopped", "interrupted", "failed", "finished"]
ACTIVE = ("queued", "running", "stopping")

_ERROR = "Error: "
_LEAST_DISK = 50 * 2**20


@dataclass(frozen=True)
class RunFolder:
    """It holds nothing in memory, so every tab and every later server sees the same."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def sentences(self) -> Path:
        return self.path / SENTENCES_FILE

    @property
    def log(self) -> Path:
        return self.path / "log.txt"

    @property
    def stop_request(self) -> Path:
        return self.path / "stop"

    @property
    def finish_mark(self) -> Path:
        """A comparison's. A model's is its map."""
        return self.path / "finished"

    def has_checkpoint(self) -> bool:
        return (self.path / CHECKPOINT_FILE).exists()

    def order(self) -> Order | None:
        """None for a model that was imported or trained by the command, or by a newer version."""
        with suppress(OSError, ValidationError):
            order = Order.model_validate_json((self.path / ORDER_FILE).read_bytes())
            return order if order.format <= FORMAT else None
        return None

    def write_order(self, order: Order) -> None:
        write_atomically(self.path / ORDER_FILE, order.model_dump_json(indent=2).encode())

    def status(self) -> Status:
        with suppress(OSError, ValidationError):
            return Status.model_validate_json((self.path / "status.json").read_bytes())
        return Status()

    def write_status(self, status: Status) -> None:
        with suppress(OSError):  # the next one will do, and a full disk is reported by a save
            write_atomically(self.path / "status.json", status.model_dump_json().encode())

    def process(self) -> psutil.Process | None:
        order = self.order()
        if order and order.pid:
            with suppress(psutil.Error):
                process = psutil.Process(order.pid)
                return process if f"--ticket={order.ticket}" in process.cmdline() else None
        return None

    def runs_ahead(self) -> int:
        mine = self.order()
        return sum(
            bool(mine and (theirs := other.order()) and theirs.ordered_at < mine.ordered_at)
            for other in live_runs()
        )

    def state(self) -> State:
        if self.process():
            if self.stop_request.exists():
                return "stopping"
            return "queued" if self.runs_ahead() else "running"
        if (self.path / MAP_FILE).exists() or self.finish_mark.exists():
            return "finished"
        if self.stop_request.exists():
            return "stopped"
        return "failed" if self.failure() else "interrupted"

    def failure(self) -> str | None:
        with suppress(OSError):
            lines = self.log.read_text(encoding="utf-8", errors="replace").splitlines()
            if lines and lines[-1].startswith(_ERROR):
                return lines[-1].removeprefix(_ERROR)
            if any(line.startswith("Traceback") for line in lines):
                return f"Training crashed: {lines[-1]} The details are in {self.log}."
            if shutil.disk_usage(self.path).free < _LEAST_DISK:  # then not even the log is written
                return "The disk is full. Make room, then resume."
        return None


def live_runs() -> list[RunFolder]:
    """Everyone's, since they share one queue."""
    paths = (path for space in (Workspace(), *all_visitors()) for path in space.run_paths())
    return [folder for folder in map(RunFolder, paths) if folder.process()]


def model_folders(space: Workspace) -> list[RunFolder]:
    return list(map(RunFolder, space.model_paths()))
