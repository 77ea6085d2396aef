"""The training process's side of a run: it waits its turn, reports, and heeds a stop."""

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

import psutil

from apovae_core.runs.folder import RunFolder
from apovae_core.training.watcher import Stopped, Watcher, with_check

if TYPE_CHECKING:
    from apovae_core.model.model import Model
    from apovae_core.training.vitals import Check, Vitals

_TICK = 0.5  # seconds between reports
_LEAST_PAUSE = 2.0  # seconds between checks
_PAUSE_FOR_A_CHECK = 5  # times as long as one takes
_PAUSE_SHARE = 0.02  # of the time so far
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


class LiveWatcher(Watcher):
    def __init__(self, folder: RunFolder) -> None:
        super().__init__(self._show_progress, print, print)
        self._folder, self._status = folder, folder.status()
        self._born = time.monotonic()
        self._shown_at = self._check_due = self._stepped_at = 0.0
        self._took = _TICK  # seconds for a check
        self._task_began = self._born, 0.0  # when, and with how much done

    @classmethod
    def after_waiting(cls, path: Path) -> Self:
        with suppress(psutil.Error):
            psutil.Process().nice(_LOW_PRIORITY)  # a drag in the app comes first
        watcher = cls(RunFolder(path))
        watcher.progress("Starting", 0)
        while watcher._folder.runs_ahead():
            time.sleep(_TICK)
            watcher.progress("Starting", 0)
        return watcher

    def began(self, notes: list[str]) -> None:
        self._status.notes = list(dict.fromkeys([*self._status.notes, *notes]))

    def wants_check(self) -> bool:
        return time.monotonic() >= self._check_due

    def checked(self, check: "Check", vitals: "Vitals", model: "Model") -> None:
        from apovae_core.runs.glimpse import forming_disk, sample_rays

        status = self._status
        status.checks = with_check(status.checks, check)
        status.concerns = list(vitals.concerns.values())
        if model._network.shape.has_depth:
            status.rays = sample_rays(model, (vitals.held_out or vitals.seen).texts)
            status.dots = forming_disk(model, vitals.seen.texts, vitals.seen_losses, status.dots)
        self._folder.write_status(status)
        now = time.monotonic()
        # It may only double, because the first check also imports libraries.
        self._took = min(now - self._stepped_at, 2 * self._took)
        pauses = _LEAST_PAUSE, _PAUSE_FOR_A_CHECK * self._took, _PAUSE_SHARE * (now - self._born)
        self._check_due = now + max(pauses)

    def _show_progress(self, task: str, done: float) -> None:
        status = self._status
        now = self._stepped_at = time.monotonic()
        if task != status.task or done < status.done or not self._shown_at:
            self._task_began = now, done
        elif now < self._shown_at + _TICK:
            return
        since, done_then = self._task_began
        known = done > done_then and now > since + 2 * _TICK
        status.seconds_left = (now - since) * (1 - done) / (done - done_then) if known else None
        status.task, status.done, self._shown_at = task, done, now
        self._folder.write_status(status)
        if self._folder.stop_request.exists():
            raise Stopped
