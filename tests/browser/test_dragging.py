import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import apovae_core
from apovae_core.explore.opening import read_opening_map
from harness import free_port, on_disk, serving, wait_for_address, wait_for_disk

GIRL = "A little girl in a yellow raincoat is jumping over a puddle."


@pytest.fixture(scope="module")
def lone_dot():
    """The radius, angle and text of the dot that is farthest from any other."""
    atlas = read_opening_map(apovae_core.load("captions"))
    places = atlas.disk.places(atlas.depths, atlas.angles)
    rows = [i for i, place in enumerate(places) if 0.7 < abs(place) < 0.85][:500]
    row = max(rows, key=lambda i: np.partition(abs(places - places[i]), 1)[1])
    return abs(places[row]), atlas.angles[row], atlas.texts[row]


def address(page, name):
    wait_for_address(page)
    page.wait_for_url(re.compile(f"[?&]{name}="))
    return parse_qs(urlsplit(page.url).query)[name][0]


def test_the_disk_and_sentence_fit_a_laptop_and_a_ray_plays_by_itself(visit):
    page = visit()
    for part in ("disk", "decoded"):
        expect(page.get_by_test_id(part)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("5,000 samples: the model wrote these")).to_be_visible()
    expect(page.get_by_test_id("ladder").get_by_role("listitem").nth(3)).to_be_visible()


@pytest.mark.parametrize("angle", [0, 2.2, 4.4])
def test_the_sentence_grows_during_a_drag_before_any_release(visit, press, settled, angle):
    page, stops = visit(), []
    press(page, 0, angle)
    for stop in range(1, 10):
        page.mouse.move(*on_disk(page, stop / 10, angle), steps=3)
        stops.append(settled(page))
    assert len(set(stops)) >= 5
    assert len(stops[0]) < len(stops[4]) < len(stops[8])
    expect(page.get_by_test_id("decoded").locator("mark").first).to_be_visible()
    for stop in stops[1:]:
        expect(page.get_by_test_id("ladder")).to_contain_text(stop)


def test_a_dot_shows_on_hover_and_keeps_its_ray_under_an_unsteady_hand(visit, settled, lone_dot):
    page, (radius, angle, text) = visit(), lone_dot
    page.mouse.move(*on_disk(page, radius, angle))
    expect(page.get_by_test_id("tooltip")).to_contain_text(text)
    page.mouse.down()
    assert settled(page) == text
    page.mouse.move(*on_disk(page, 0.3, angle + 0.15), steps=8)
    assert len(settled(page)) < len(text)
    page.mouse.move(*on_disk(page, radius, angle - 0.04), steps=8)
    assert settled(page) == text


def test_past_the_rim_the_point_is_held_and_still_decodes(visit, press, settled):
    page = visit()
    press(page, 0, 0.8)
    page.mouse.move(*on_disk(page, 1.3, 0.8), steps=5)
    expect(page.get_by_text("Held inside the rim")).to_be_visible()
    assert len(settled(page).split()) > 10


def test_a_finger_drags(visit, settled):
    page = visit(has_touch=True)
    touch = page.context.new_cdp_session(page)
    read = []
    for kind, radius in [("touchStart", 0), ("touchMove", 0.3), ("touchMove", 0.8)]:
        x, y = on_disk(page, radius, 1)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        read.append(settled(page))
    assert len(read[2]) > len(read[0]) + 20


def test_arrow_keys_move_the_point(visit, settled):
    page = visit("/?depth=1.5&angle=1")
    seen = [settled(page)]
    for key in ("ArrowUp", "ArrowLeft"):
        for _ in range(8):
            page.get_by_test_id("disk").press(key)
        seen.append(settled(page))
    assert len(seen[1]) > len(seen[0]) and seen[2] != seen[1]


def test_a_double_click_brings_a_dot_to_the_centre_and_a_link_restores_the_view(
    visit, settled, lone_dot
):
    page, (radius, angle, text) = visit(), lone_dot
    page.mouse.dblclick(*on_disk(page, radius, angle))
    before = None
    while before != (before := address(page, "centre")):  # the wheel would cut the glide short
        page.wait_for_timeout(1000)
    page.mouse.move(*on_disk(page, 0, 0))
    page.mouse.wheel(0, -400)
    assert float(address(page, "zoom")) > 2

    other = visit(page.url)
    assert settled(other) == text
    tooltip = other.get_by_test_id("tooltip")
    for _ in range(20):  # the page may still be settling under the pointer
        other.mouse.move(*on_disk(other, 0.02, 0))
        other.mouse.move(*on_disk(other, 0, 0))
        other.wait_for_timeout(300)
        if text in tooltip.text_content():
            break
    expect(tooltip).to_contain_text(text)


def test_a_typed_sentence_is_placed_with_its_ancestors_and_unknown_words(visit, type_into):
    page = visit()
    type_into(page, "Type a sentence", GIRL)
    expect(page.get_by_test_id("decoded")).to_have_text(GIRL)
    expect(page.get_by_test_id("ladder")).to_contain_text("A girl is jumping")
    expect(page.get_by_test_id("typed")).to_contain_text("photo")
    type_into(page, "Type a sentence", "A <img src=x> zorblat runs.")
    expect(page.get_by_test_id("typed")).to_contain_text("A <img src=x> zorblat runs.")
    expect(page.get_by_test_id("typed").locator("mark", has_text="zorblat")).to_be_visible()


@pytest.mark.parametrize(("text", "cause"), [("   ", "is empty"), ("dog " * 60, "too long")])
def test_a_bad_sentence_gets_a_message_and_the_disk_stays(visit, type_into, text, cause):
    page = visit()
    type_into(page, "Type a sentence", text)
    expect(page.get_by_test_id("stAlert")).to_contain_text(cause)
    wait_for_disk(page)


def test_an_unknown_model_is_named_as_it_was_written(visit):
    page = visit("/?model=**x** :smile: https://a.test <b>", disk=False)
    alert = page.get_by_test_id("stAlert")
    expect(alert).to_contain_text("Choose captions")
    assert "'**x** :smile: https://a.test <b>'" in alert.inner_text().replace("\u2060", "")
    expect(alert.get_by_role("link")).to_have_count(0)


def test_a_branch_can_be_grown_further(visit):
    page = visit("/?sentence=A man is riding a bike.")
    page.get_by_role("button", name="Branch", exact=True).click()
    tree = page.get_by_test_id("branches")
    expect(tree.locator("li li")).to_have_count(4)
    child = tree.locator("li li").first
    child.get_by_role("button").first.click()
    expect(page.get_by_test_id("decoded")).to_have_text(child.locator("span").first.inner_text())
    child.get_by_role("button", name="Branch from").click()
    expect(tree.locator("li li li").first).to_be_visible()


def test_presenter_mode_fills_a_projector_with_large_text(visit):
    page = visit(viewport={"width": 1280, "height": 720})
    page.get_by_role("button", name="Present").click()
    decoded = page.get_by_test_id("decoded")
    expect(decoded).to_have_css("font-size", re.compile(r"^(29|39)\."))
    expect(page.get_by_test_id("disk")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Lasso")).to_be_visible()


def test_under_a_base_path_the_disk_comes_back_when_the_server_does(visit, press):
    port = free_port()
    with serving("--base-path=/lab/", port=port) as first:
        page = visit(f"{first.url}/lab/?depth=1&angle=1")
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    with serving("--base-path=lab", port=port):
        expect(page.get_by_role("dialog")).to_have_count(0)
        wait_for_disk(page)
        press(page, 0.85, 3)
        expect(page.get_by_test_id("decoded")).to_have_text(re.compile(r"(\w+\W+){9}"))


def test_presenter_mode_stays_on_top_in_full_screen(visit):
    page = visit("/?present=1")
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    x, y = on_disk(page, 0, 0)
    page.wait_for_function(f"document.elementFromPoint({x}, {y}).dataset.testid === 'disk'")
    expect(page.get_by_role("button", name="Leave")).to_be_visible()


def test_the_point_waits_while_another_page_is_open(visit, press, settled):
    page = visit()
    press(page, 0, 2)
    page.mouse.move(*on_disk(page, 0.7, 2), steps=5)
    page.mouse.up()
    left = settled(page)
    page.get_by_role("link", name="How it works").click()
    page.get_by_role("link", name="Try it").click()
    wait_for_disk(page)
    assert settled(page) == left


def test_a_pin_is_the_sentence_as_typed_and_one_too_many_is_refused(visit):
    pins = "&".join(f"pin=There are {count} dogs." for count in range(19))
    page = visit(f"/?sentence=A zorblat runs&{pins}")
    page.get_by_role("button", name="Pin", exact=True).click()
    page.wait_for_url("**pin=A+zorblat+runs*")
    page.get_by_test_id("disk").press("Home")
    expect(page.get_by_test_id("decoded")).to_contain_text("There")
    page.get_by_role("button", name="Pin", exact=True).click()
    expect(page.get_by_text("the limit is 20")).to_be_visible()
    assert page.url.count("pin=") == 20
