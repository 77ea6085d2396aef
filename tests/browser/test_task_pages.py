"""Transfer, Chat and Judge, and training for a task."""

import pytest
from playwright.sync_api import expect

from apovae_core.comparison.votes import read_votes
from apovae_core.runs import launch, shelf
from apovae_core.runs.folder import model_folders
from apovae_core.runs.workspace import Workspace
from harness import on_disk, wait_for_disk


@pytest.fixture
def _empty_shelf_afterwards():
    yield
    for folder in model_folders(Workspace()):
        launch.stop(folder)
        shelf.delete(folder)


def test_a_sentence_is_rewritten_with_its_changes_marked(visit, type_into):
    page = visit("/transfer")
    type_into(page, "Sentence", "The soup was terrible.")
    original, decoded = page.get_by_test_id("original"), page.get_by_test_id("decoded")
    expect(original).to_have_text("The soup was terrible.")
    expect(original.locator("mark")).to_have_text("terrible")
    expect(decoded).to_contain_text("The soup was")
    page.get_by_role("radio", name="negative").click()
    expect(decoded).to_have_text("The soup was terrible.")


def test_a_whole_text_is_rewritten_and_downloaded(visit):
    page = visit("/transfer")
    content = b"id,text\n7,The staff were rude.\n8,=The <b>food</b> was awful.\n"
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Rewrite the text").click()
    expect(page.locator(".rewrites tr").last).to_contain_text("=The <b>food</b> was awful.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    header, first, second = download.value.path().read_text("utf-8-sig").splitlines()
    assert header == "text,output,id" and first.count("rude") == 1 and second.startswith("'=")


def test_a_reply_grows_as_it_is_dragged_outward_and_joins_the_talk(visit, press, settled):
    page = visit("/chat")
    expect(page.get_by_test_id("replies").locator("li")).to_have_count(10)
    fifth = -0.4 * 3.1416  # the angle of the reply that is held at first
    press(page, 0.12, fifth)
    bland = settled(page)
    page.mouse.move(*on_disk(page, 0.9, fifth), steps=10)
    page.mouse.up()
    specific = settled(page)
    assert len(specific.split()) > len(bland.split()) + 3
    page.get_by_role("button", name="Say this").click()
    expect(page.get_by_test_id("stChatMessage").nth(1)).to_contain_text(specific)


def test_a_talk_can_be_held_by_keyboard_alone(visit, settled):
    page = visit("/chat")
    disk = page.get_by_test_id("disk")
    for _ in range(40):
        page.keyboard.press("Tab")
        if disk.evaluate("canvas => canvas === document.activeElement"):
            break
    expect(disk).to_be_focused()
    page.keyboard.press("ArrowLeft")
    sixth = page.get_by_test_id("replies").locator("li span").nth(5).inner_text()
    assert settled(page) == sixth
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stChatMessage").nth(1)).to_contain_text(sixth)


def test_a_vote_is_saved(visit, vote_a_tie):
    vote_a_tie(visit("/judge", disk=False))
    (vote,), _ = read_votes(Workspace().votes, "dailydialog", "dailydialog")
    assert list(vote.verdicts.values()) == ["tie"] * 3


@pytest.mark.usefixtures("_empty_shelf_afterwards")
def test_a_transfer_model_is_trained_on_the_viewers_labels(visit, task_files):
    page = visit("/train", disk=False)
    page.get_by_role("radio", name="Transfer").click()
    expect(page.get_by_text("It learns to rewrite toward a label")).to_be_visible()
    page.locator("input[type=file]").first.set_input_files(task_files["transfer"])
    expect(page.get_by_text("200 glad, 200 weary.")).to_be_visible()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("active units").first).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    page.get_by_role("button", name="Finish now").click()
    page.get_by_role("button", name="Explore it").click(timeout=180_000)
    wait_for_disk(page)
    expect(page.get_by_text("Rewritten as weary")).to_be_visible()
