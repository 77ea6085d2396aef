"""The Procfile's server, behind the documented nginx under a sub-path, with several visitors."""

import os
import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from apovae.app import hosting
from harness import free_port, on_disk, running, script, serving, wait_for_disk

ROOT = Path(__file__).parents[2]
MODELS = ROOT / "tests" / "formats" / "home-1" / "models"
PASSWORD = "open sesame"
SECRET = "A zebra hides my secret diary."
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
    scgi_temp_path .;
    server {{ listen 127.0.0.1:{port}; {location} }}
}}
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosted")
    shutil.copytree(MODELS / "farm", folder / "models" / "operators-own")
    shutil.copytree(MODELS / "talker", folder / "public" / "for-the-class")
    return folder


@pytest.fixture(scope="module")
def site(home):
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("needs nginx")
    inner, outer = free_port(), free_port()
    line = (ROOT / "Procfile").read_text().removeprefix("web:").replace("$PORT", str(inner))
    # On loopback, so that a test opens nothing to the network.
    program, *flags = shlex.split(line.replace("0.0.0.0", "127.0.0.1"))
    location = (ROOT / "docs" / "nginx.conf").read_text().replace("8501", str(inner))
    (home / "nginx.conf").write_text(NGINX.format(port=outer, location=location))
    environment = os.environ | {"APOVAE_HOME": str(home), "APOVAE_PASSWORD": PASSWORD}
    with (
        running([script(program), *flags, "--base-path=/class"], inner, env=environment),
        running([nginx, "-p", str(home), "-c", "nginx.conf", "-e", "stderr"], outer),
    ):
        yield f"http://localhost:{outer}/class"


def paste(page, text):
    page.get_by_role("tab", name="Paste text").click()
    page.get_by_role("textbox", name="One sentence a line").fill(text)
    page.get_by_role("button", name="Read it").click()


def unlock(page, password=PASSWORD):
    page.get_by_role("textbox", name="Password").fill(password)
    page.get_by_role("button", name="Unlock").click()


def models_offered(page):
    page.get_by_role("combobox", name="Model").click()
    expect(page.get_by_role("option", name="general")).to_be_visible()
    return page.get_by_role("option").all_inner_texts()


def test_a_drag_decodes_through_the_proxy(visit, site, press, settled):
    page = visit(site)
    press(page, 0.25, 1)
    near = settled(page)
    page.mouse.move(*on_disk(page, 0.88, 1), steps=12)
    assert len(settled(page)) > len(near) > 0
    page.mouse.up()
    offered = models_offered(page)
    assert "for-the-class" in offered and "operators-own" not in offered


def test_an_upload_is_held_to_the_limits_and_seen_by_its_visitor_alone(visit, site):
    page = visit(f"{site}/text", disk=False)
    for content in ("A dog runs.\n" * (hosting.TEXT_ROWS + 1), SECRET):
        file = {"name": "mine.txt", "mimeType": "text/plain", "buffer": content.encode()}
        page.locator("input[type=file]").set_input_files(file)
        if content != SECRET:
            expect(page.get_by_text("over the limit of 20,000")).to_be_visible()
    page.get_by_role("button", name="Show on the map").click()
    wait_for_disk(page)
    expect(page.get_by_text("1 sentences from mine.txt")).to_be_visible()

    other = visit(f"{site}/text", disk=False)
    expect(other.get_by_text("A preview of the sentences will appear")).to_be_visible()


def test_a_vote_outlives_a_reload_and_is_its_visitors_alone(visit, site, vote_a_tie):
    page = visit(f"{site}/judge", disk=False)
    vote_a_tie(page)
    page.reload()
    expect(page.get_by_text("Results of 1 vote")).to_be_visible()
    expect(visit(f"{site}/judge", disk=False).get_by_text("Results of 0 votes")).to_be_visible()


def test_training_needs_the_password_and_a_run_is_its_visitors_alone(visit, site, home, sentences):
    page = visit(f"{site}/train", disk=False)
    unlock(page, "a guess")
    expect(page.get_by_text("That is not the password.")).to_be_visible()
    expect(page.get_by_role("button", name="Import")).to_have_count(0)
    unlock(page)
    paste(page, "\n".join(sentences))
    expect(page.get_by_text("400 sentences from")).to_be_visible()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_role("heading", name="pasted-text")).to_be_visible()
    try:
        other = visit(f"{site}/train", disk=False)
        unlock(other)
        expect(other.get_by_text("Choose a text and press Train.")).to_be_visible()
        assert [path.name for path in (home / "models").iterdir()] == ["operators-own"]

        page.reload()  # which locks it again
        expect(page.get_by_role("heading", name="pasted-text")).to_be_visible()
    finally:
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_text("Stopped. Resume goes on")).to_be_visible()
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)


def test_without_a_password_nobody_trains(visit, monkeypatch):
    monkeypatch.delenv("APOVAE_PASSWORD", raising=False)
    with serving("--public") as server:
        for name in ("train", "compare"):
            page = visit(f"{server.url}/{name}", disk=False)
            expect(page.get_by_text("Training is switched off")).to_be_visible()
            expect(page.get_by_role("textbox", name="Password")).to_have_count(0)
