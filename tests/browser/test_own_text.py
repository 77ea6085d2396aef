import cmath
import csv
import gzip
import math

import pytest
from playwright.sync_api import expect

import apovae_core
from harness import on_disk, wait_for_disk

MARKUP = "<img src=x onerror=alert(1)> A **dog** runs."


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label, exact=True).click()
    return started.value.path().read_bytes()


def show_on_map(page):
    page.get_by_role("button", name="Show on the map").click()
    wait_for_disk(page)


@pytest.fixture
def table(sentences):
    rows = [f"{text},author {i % 200},{i}" for i, text in enumerate(sentences)]
    return "\n".join(["Comment,author,id", *rows, ",nobody,400"]).encode()


@pytest.fixture
def mapped(visit, table):
    page = visit("/text", disk=False)
    upload(page, "mine.csv.gz", gzip.compress(table))
    show_on_map(page)
    return page


def test_a_file_stays_until_another_is_read_and_no_other_viewer_sees_it(visit, mapped):
    expect(mapped.get_by_text("400 sentences from mine.csv.gz")).to_be_visible()
    expect(visit().get_by_text("5,000 samples")).to_be_visible()
    mapped.get_by_role("link", name="Your text").click()
    counts = mapped.get_by_test_id("stMetricValue")
    expect(counts).to_have_text(["400", "1", "0"])
    choose(mapped, "Column", "author")
    expect(counts).to_have_text(["401", "0", "200"])

    upload(mapped, "mine.csv.gz", gzip.compress(b"text\nA dog runs.\n")[:-9])
    expect(mapped.get_by_test_id("stAlert").filter(has_text="truncated")).to_have_count(1)
    expect(counts).to_have_text(["401", "0", "200"])
    upload(mapped, "mine.csv.gz", gzip.compress("text\nDer Bär schläft tief.\n".encode()))
    expect(counts).to_have_text(["1", "0", "0"])
    expect(mapped.get_by_text("will place your text poorly")).to_be_visible()


def test_the_model_for_a_file_stays_on_the_next_page(visit, table):
    page = visit("/text", disk=False)
    upload(page, "mine.csv", table)
    expect(page.get_by_text("The model knows")).to_be_visible()
    page.get_by_role("link", name="Views").click()
    page.wait_for_url("**/views?model=*")
    assert page.url.endswith("model=general")


def test_pasted_prose_is_split_and_its_markup_stays_text(visit):
    page = visit("/text", disk=False)
    page.get_by_role("tab", name="Paste text").click()
    page.get_by_label("One sentence a line").fill(f"{MARKUP} A cat sleeps on a red sofa.")
    page.get_by_role("button", name="Read it").click()
    page.get_by_text("Split into sentences").click()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("2")
    show_on_map(page)
    dots = apovae_core.plot("general", [MARKUP, "A cat sleeps on a red sofa."]).data[0]
    page.mouse.move(*on_disk(page, *cmath.polar(complex(dots.x[0], dots.y[0]))))
    expect(page.get_by_test_id("tooltip")).to_contain_text(MARKUP)


def test_a_lasso_and_a_search_choose_the_rows_that_are_exported(mapped, type_into):
    mapped.get_by_role("button", name="Lasso").click()
    mapped.mouse.move(*on_disk(mapped, 1.02, 0))
    mapped.mouse.down()
    for radius, angle in [(1.44, math.pi / 4), (1.44, 3 * math.pi / 4), (1.02, math.pi)]:
        mapped.mouse.move(*on_disk(mapped, radius, angle), steps=4)
    mapped.mouse.up()
    expect(mapped.get_by_role("button", name="Clear the lasso")).to_be_visible()
    upper = list(csv.DictReader(download(mapped, "Download CSV").decode("utf-8-sig").splitlines()))
    assert 195 <= len(upper) <= 205 and min(float(row["y"]) for row in upper) > -0.01
    assert all(int(row["row"]) == int(row["id"]) + 2 for row in upper)

    type_into(mapped, "Search", "DOG")
    dogs = sum("dog" in row["text"] for row in upper)
    expect(mapped.get_by_role("button", name=f"{dogs} selected")).to_be_visible()
    mapped.get_by_role("radio", name="Meaning").click()
    expect(mapped.get_by_role("button", name="50 selected")).to_be_visible()


def test_colouring_by_200_labels_filtering_and_renaming_reach_the_export(mapped, type_into):
    mapped.get_by_role("button", name="Display").click()
    choose(mapped, "Colour by", "author")
    expect(mapped.locator(".labels button")).to_have_count(200)
    type_into(mapped, "Its name", "My pets")
    choose(mapped, "Filter by", "id")
    mapped.get_by_role("slider").first.press("ArrowRight")
    expect(mapped.get_by_text("The filter hides 1.")).to_be_visible()
    mapped.get_by_role("button", name="Export").click()
    figure = download(mapped, "SVG").decode()
    assert "My pets" in figure and "and 170 more" in figure


def test_the_points_relatives_are_listed(mapped, type_into):
    type_into(mapped, "Type a sentence", "A dog kicks a ball in the park.")
    expect(mapped.get_by_test_id("typed")).to_be_visible()
    mapped.get_by_role("tab", name="Relatives").click()
    for relation in ("ancestor", "descendant"):
        expect(
            mapped.get_by_role("gridcell", name=relation, include_hidden=True).first
        ).to_be_attached()


def test_every_view_draws_and_umap_blocks_no_page(mapped):
    mapped.get_by_role("button", name="Pin", exact=True).click()
    mapped.wait_for_url("**pin=*")
    mapped.get_by_role("link", name="Views").click()
    mapped.get_by_role("radio", name="UMAP").click()
    expect(mapped.get_by_text("UMAP is running")).to_be_visible()
    for view, axis in [("PCA", "PCA 1"), ("Depth and length", "Length, in tokens")]:
        mapped.get_by_role("radio", name=view).click()
        expect(mapped.locator(".xtitle")).to_have_text([axis])
    mapped.get_by_role("radio", name="UMAP").click()
    expect(mapped.locator(".xtitle")).to_have_text(["UMAP 1"], timeout=300_000)
    expect(mapped.get_by_text("Neighbours kept")).to_be_visible()
    expect(mapped.locator(".textpoint")).to_contain_text("1. ")


def test_the_offline_page_shows_a_dots_ray_with_no_server(visit, tmp_path):
    texts = [MARKUP, "A wet dog is running along the beach."]
    apovae_core.plot("captions", texts, out=tmp_path / "map.html")
    page = visit((tmp_path / "map.html").as_uri(), disk=False, offline=True)
    expect(page.locator("#source")).to_have_text(MARKUP)
    dot = page.locator(".point").nth(1)
    dot.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(texts[1])
    dot.click(force=True)
    expect(page.locator("#ladder li").last).to_contain_text(texts[1])


def test_how_it_works_has_its_pictures_and_its_credit(visit):
    page = visit("/how", disk=False)
    expect(page.get_by_test_id("stImage")).to_have_count(3)
    expect(page.get_by_role("columnheader", name="From the paper")).to_be_visible()
