"""How long work tells its caller where it is."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress as Bars

T = TypeVar("T")

Progress = Callable[[str, float], None]  # what is being done, and the share of it that is finished


def silent(task: str, done: float) -> None:
    """For callers that show no progress."""


def in_chunks(
    items: Sequence[T], size: int, progress: Progress, task: str
) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), size):
        progress(task, start / len(items))
        yield items[start : start + size]
    progress(task, 1.0)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar on standard error, in a terminal or a notebook; it leaves nothing behind."""
    console = Console(stderr=True)
    shown = console.is_terminal or console.is_jupyter
    with Bars(
        console=console, transient=True, disable=not shown, redirect_stdout=sys.stdout.isatty()
    ) as bars:
        bar = bars.add_task("", total=1, visible=False)

        def show(task: str, done: float) -> None:
            if task != bars.tasks[0].description:
                bars.reset(bar, description=task, visible=True)
            bars.update(bar, completed=done)

        yield show
