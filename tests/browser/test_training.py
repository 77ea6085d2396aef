"""The Train page, with real training processes."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from apovae_core.catalog import users_shelf
from apovae_core.runs import shelf
from apovae_core.runs.folder import model_folders
from apovae_core.runs.workspace import Workspace
from harness import wait_for_disk


@pytest.fixture(autouse=True)
def _empty_shelf_afterwards():
    yield
    for folder in model_folders(Workspace()):
        if process := folder.process():
            process.kill()
            process.wait()
        shelf.delete(folder)


def click(page, name):
    page.get_by_role("button", name=name).click()


def give_file(where, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    where.locator("input[type=file]").set_input_files(file)


def test_a_run_outlives_a_refresh_and_becomes_a_model_to_explore_and_pass_on(visit, sentences):
    page = visit("/train", disk=False)
    give_file(page, "farm life.txt", "\n".join(sentences).encode())
    expect(page.get_by_text("apovae train 'farm life.txt' --out=farm-life")).to_be_visible()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("Starting from the model general.")).to_be_visible()
    for live in ("active units", "Held-out loss", "The ray to:"):
        expect(page.get_by_text(live).first).to_be_visible()

    page.reload()
    click(page, "Stop")
    expect(page.get_by_text("Stopped. Resume goes on")).to_be_visible()
    assert shelf.named(users_shelf(), "farm-life").process() is None
    click(page, "Finish now")
    page.get_by_role("button", name="Explore it").wait_for(timeout=180_000)

    click(page, "Download")
    with page.expect_download() as download:
        click(page, "Save the ZIP file")
    content = download.value.path().read_bytes()
    assert "sentences.parquet" not in zipfile.ZipFile(io.BytesIO(content)).namelist()
    page.keyboard.press("Escape")
    click(page, "Import")
    give_file(page.get_by_test_id("stPopoverBody"), "copy.zip", content)
    expect(page.get_by_text("It was not trained on this page.")).to_be_visible()

    click(page, "farm-life")
    expect(page.get_by_role("heading", name="farm-life")).to_be_visible()
    click(page, "Explore it")
    wait_for_disk(page)
    expect(page.get_by_text("400 sentences from the model's training text")).to_be_visible()


def test_a_bad_name_gets_one_message_and_starts_nothing(visit, sentences, type_into):
    page = visit("/train", disk=False)
    give_file(page, "farm.txt", "\n".join(sentences).encode())
    expect(page.get_by_text("400 sentences from")).to_be_visible()
    type_into(page, "Name", "../elsewhere")
    expect(page.get_by_text("--out=../elsewhere")).to_be_visible()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_test_id("stAlert").filter(has_text="A model's name has")).to_have_count(1)
    assert not model_folders(Workspace())
