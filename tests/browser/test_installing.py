"""The app as it is installed from a wheel, and as `streamlit run` starts it."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from apovae.app.sitemap import PAGES
from apovae_core.catalog import shipped_models
from harness import free_port, running, script

ROOT = Path(__file__).parents[2]
SOURCES = ["apovae_core", "app", "pages", "pretrained"]


def pip(*arguments):
    quietly = ["--quiet", "--no-deps", "--no-index", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", *arguments, *quietly], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """From a copy, since setuptools would put stale files of an earlier build into it."""
    source = tmp_path_factory.mktemp("source")
    for name in SOURCES:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip("wheel", source, "--no-build-isolation", "--wheel-dir", source / "dist")
    return next(source.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """A new environment. It borrows this one's libraries, but not its link to the checkout."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    pip("--python", folder, "install", wheel)
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return Path(paths["scripts"])


def drags(page, press, settled):
    press(page, 0.7, 2)
    return len(settled(page).split()) > 2


def test_the_wheel_holds_every_source_file_under_names_of_its_own(wheel):
    packed = set(zipfile.ZipFile(wheel).namelist())
    assert all(name.startswith("apovae") for name in packed)
    files = (path for name in SOURCES for path in (ROOT / name).rglob("*") if path.is_file())
    wanted = {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"}
    assert wanted - {name.removeprefix("apovae/") for name in packed} == set()


def test_the_wheel_runs_every_page_and_model_outside_the_checkout(
    installed, visit, press, settled, tmp_path
):
    where = "import apovae.app, apovae_core.catalog as c; print(apovae.app, c.shipped_folder())"
    said = subprocess.check_output([installed / "python", "-c", where], cwd=tmp_path, text=True)
    assert said.count("site-packages") == 2 and str(ROOT) not in said
    listed = subprocess.check_output([installed / "apovae", "models", "--json"], cwd=tmp_path)
    assert {json.loads(line)["name"] for line in listed.splitlines()} >= set(shipped_models())

    port = free_port()
    command = [installed / "apovae", "app", "--no-browser", f"--port={port}"]
    with running(command, port, cwd=tmp_path) as server:
        for name in shipped_models():
            page = visit(f"{server.url}/?model={name}")
            assert drags(page, press, settled)
        for name, title in PAGES.items():
            page.get_by_role("link", name=title, exact=True).first.click()
            page.wait_for_url(lambda url, name=name: name == "explore" or f"/{name}" in url)
            idle = '[data-test-script-state="notRunning"]'
            expect(page.locator(idle)).to_have_count(1)
            expect(page.get_by_test_id("stException")).to_have_count(0)


def test_streamlit_runs_the_launcher(visit, press, settled):
    port = free_port()
    flags = ["--server.headless=true", f"--server.port={port}"]
    with running([script("streamlit"), "run", "app/launcher.py", *flags], port, cwd=ROOT) as server:
        assert drags(visit(server.url), press, settled)
