"""The Compare page, and the pages of models that are not a ball."""

import pytest
from playwright.sync_api import expect

import apovae_core
from apovae_core.catalog import users_shelf
from apovae_core.runs import shelf
from apovae_core.runs.folder import RunFolder
from apovae_core.runs.workspace import Workspace
from harness import wait_for_disk


@pytest.fixture(autouse=True)
def _nothing_left_afterwards():
    yield
    for folder in map(RunFolder, Workspace().run_paths()):
        if process := folder.process():
            process.kill()
            process.wait()
        shelf.delete(folder)


@pytest.fixture
def shelve(sentences, small_recipe):
    def train(recipe):
        settings = small_recipe(recipe) | dict(map_size=30)
        apovae_core.train(
            sentences, users_shelf() / "mine", recipe=recipe, settings=settings, steps=30
        )

    return train


def test_it_opens_on_the_projects_results_with_a_warning_and_downloads(visit):
    page = visit("/compare", disk=False)
    expect(page.get_by_text("is no valid perplexity")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="LaTeX").click()
    assert "{}apo-vae & 3 & 4,000" in download.value.path().read_text(encoding="utf-8")


def test_a_comparison_runs_to_a_table_curves_and_two_models_on_a_sentence(visit, sentences):
    page = visit("/compare", disk=False)
    file = {"name": "farm.txt", "mimeType": "text/plain", "buffer": "\n".join(sentences).encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("400 sentences from")).to_be_visible()
    for label, value, flag in ("Steps of each", 5, "--steps=5"), ("Seeds", 1, "--seeds=1"):
        page.get_by_role("spinbutton", name=label).fill(str(value))
        page.keyboard.press("Enter")
        expect(page.get_by_text(flag)).to_be_visible()
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    page.get_by_role("button", name="Delete").wait_for(timeout=180_000)
    assert RunFolder(Workspace().comparison_paths()[0]).state() == "finished"
    expect(page.locator(".legendtext")).to_have_text(["vae", "ivae", "apo-vae"])

    page.get_by_role("tab", name="Two models on one sentence").click()
    expect(page.get_by_text("At random points of its posterior")).to_have_count(2)


def test_a_sphere_says_why_it_has_no_rays_and_offers_its_great_circles(visit, shelve, type_into):
    shelve("vmf-vae")
    page = visit("/?model=mine", disk=False)
    expect(page.get_by_text("no root, no depth and no ray")).to_be_visible()
    type_into(page, "Type a sentence", "A dog runs.")
    expect(page.get_by_text("the model writes:")).to_be_visible()
    page.get_by_role("link", name="Travel along a great circle").click()
    expect(page.get_by_text("° apart.")).to_be_visible()
    expect(page.get_by_text("brought back to the sphere")).to_be_visible()
    page.get_by_role("link", name="Views").click()
    expect(page.get_by_text("so this is PCA")).to_be_visible()


@pytest.mark.parametrize("recipe", ["sa-vae", "apo-vae-vamp"])
def test_other_recipes_open_on_a_disk(visit, shelve, recipe):
    shelve(recipe)
    page = visit("/?model=mine")
    page.get_by_role("link", name="Interpolate").click()
    expect(page.get_by_test_id("paths")).to_be_visible()
    wait_for_disk(page)


def test_a_language_model_says_that_it_has_no_points(visit, shelve):
    shelve("lm")
    expect(visit("/?model=mine", disk=False).get_by_text("it has no latent space")).to_be_visible()
