"""The real app in a real browser, for the browser tests, the benchmarks and the recording."""

import cmath
import socket
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from get_browser import find_chromium

LAPTOP: ViewportSize = {"width": 1440, "height": 900}
RIM_MARGIN = 21  # pixels between the rim and the canvas's edge
_START_SECONDS = 120
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@dataclass(frozen=True)
class Server:
    url: str
    port: int
    process: psutil.Process


def peak_memory() -> int:
    """The most bytes that this process has held."""
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def script(name: str) -> Path:
    return Path(sysconfig.get_path("scripts"), name)


def serving(*flags: str, port: int | None = None) -> AbstractContextManager[Server]:
    port = port or free_port()
    return running([script("apovae"), "app", "--no-browser", *flags, f"--port={port}"], port)


@contextmanager
def running(command: Sequence[str | Path], port: int, **options: Any) -> Iterator[Server]:
    """Any server, from when it answers. `options` are Popen's."""
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(command, stdout=log, stderr=log, **options)
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _answers(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"The server did not start:\n{log.read().decode()}")
                time.sleep(0.1)
            yield Server(f"http://localhost:{port}", port, process)
        finally:
            if process.poll() is None:
                for each in [*process.children(recursive=True), process]:
                    each.kill()
            process.wait()


@contextmanager
def browsing() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(playwright), args=_QUIET)


def wait_for_disk(page: Page) -> None:
    page.locator('[data-testid="disk"][data-ready="true"]').wait_for(timeout=_START_SECONDS * 1000)


def wait_for_address(page: Page) -> None:
    """It lags the view by 350 ms. The page's own timer is sure to fire after that one."""
    page.evaluate("new Promise((done) => setTimeout(done, 400))")


def on_disk(page: Page, radius: float, angle: float) -> tuple[float, float]:
    """The pixel of a place on the unzoomed disk, whose rim has radius 1."""
    box = page.get_by_test_id("disk").bounding_box()
    assert box is not None
    half = box["width"] / 2
    offset = cmath.rect(radius * (half - RIM_MARGIN), angle)
    return box["x"] + half + offset.real, box["y"] + half - offset.imag


def _answers(port: int) -> bool:
    try:
        socket.create_connection(("localhost", port), timeout=1).close()
    except OSError:
        return False
    return True
