"""Whoever follows a training run."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from apovae_core.evaluation.figures import Figures
from apovae_core.progress import Progress, silent

if TYPE_CHECKING:
    from apovae_core.model.model import Model
    from apovae_core.training.vitals import Check, Vitals


class Stopped(Exception):
    """Raised by a watcher, at any call. In mid-training the run saves before it passes this on."""


def with_check(curve: list[Figures], check: "Check") -> list[Figures]:
    """Without the checks after the save that a run resumed from, since those have been undone."""
    return [*(old for old in curve if (old["step"] or 0) < check["step"]), dict(check)]


class Watcher:
    """Hears of progress, of what the user should know, and of a check at every save."""

    def __init__(
        self, progress: Progress, remark: Callable[[str], None], report: Callable[["Check"], None]
    ) -> None:
        self.progress, self._remark, self._report = progress, remark, report
        self._warned: set[str] = set()
        self.preface: list[str] = []  # held back, since a refusal must be the one message

    def began(self, notes: list[str]) -> None:
        """Nothing about the request can be refused any more."""
        for note in (*self.preface, *notes):
            self._remark(note)

    def wants_check(self) -> bool:
        """Asked after every step, for checks between saves."""
        return False

    def checked(self, check: "Check", vitals: "Vitals", model: "Model") -> None:
        self._report(check)
        for kind in vitals.concerns.keys() - self._warned:
            self._remark(f"Warning: {vitals.concerns[kind]}")
            self._warned.add(kind)


UNWATCHED = Watcher(silent, lambda note: None, lambda check: None)
