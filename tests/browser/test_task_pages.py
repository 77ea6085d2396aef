"""Transfer, Chat and Judge, with no model and then with the viewer's own."""

import shutil

import pytest
from playwright.sync_api import expect

from apovae_core.catalog import home, users_shelf
from apovae_core.comparison.votes import read_votes


@pytest.fixture
def shelve(train_for_task):
    folder = users_shelf() / "for-a-task"
    yield lambda recipe: train_for_task(recipe, folder, steps=60)
    shutil.rmtree(folder)


def test_a_sentence_is_rewritten_once_there_is_a_model(visit, shelve, type_into):
    expect(visit("/transfer", disk=False).get_by_text("needs a transfer model")).to_be_visible()
    shelve("tree-transfer")
    page = visit("/transfer")
    type_into(page, "Sentence", "A happy dog runs.")
    expect(page.get_by_test_id("original")).to_have_text("A happy dog runs.")
    expect(page.get_by_test_id("decoded")).not_to_be_empty()


def test_a_reply_joins_the_talk_and_a_vote_is_saved(visit, shelve):
    shelve("tree-dialogue")
    page = visit("/chat")
    expect(page.get_by_test_id("replies").locator("li")).to_have_count(10)
    page.get_by_role("button", name="Say this").click()
    expect(page.get_by_test_id("stChatMessage")).to_have_count(2)

    page = visit("/judge", disk=False)
    ties = page.get_by_text("Tie", exact=True)
    expect(ties).to_have_count(3)
    for tie in ties.all():
        tie.click()
    page.get_by_role("button", name="Save my vote").click()
    expect(page.get_by_text("Results of 1 vote")).to_be_visible()
    (vote,), _ = read_votes(home() / "votes.jsonl", "for-a-task", "for-a-task")
    assert list(vote.verdicts.values()) == ["tie"] * 3
