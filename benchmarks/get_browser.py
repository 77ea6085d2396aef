"""Finds a Chromium for the tests and benchmarks. Run as a script, it installs one if need be."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Playwright, sync_playwright

_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
_PACKAGE_MANAGERS = {
    "apt-get": [["update"], ["install", "-y", "chromium"]],
    "dnf": [["install", "-y", "chromium"]],
    "pacman": [["-S", "--noconfirm", "chromium"]],
}


def find_chromium(playwright: Playwright) -> str | None:
    """The system's, else Playwright's own."""
    own = playwright.chromium.executable_path
    return next(filter(None, map(shutil.which, _NAMES)), own if Path(own).exists() else None)


def _install() -> None:
    download = [sys.executable, "-m", "playwright", "install", "chromium"]
    if subprocess.run(download).returncode == 0:
        return
    sudo = ["sudo"] if sys.platform != "win32" and os.geteuid() else []
    for manager, steps in _PACKAGE_MANAGERS.items():
        if shutil.which(manager):
            for step in steps:
                subprocess.run([*sudo, manager, *step])
            return


def main() -> None:
    with sync_playwright() as playwright:
        if not find_chromium(playwright):
            _install()
        if not find_chromium(playwright):
            sys.exit("The browser tests need Chromium or Chrome. Install one and try again.")


if __name__ == "__main__":
    main()
