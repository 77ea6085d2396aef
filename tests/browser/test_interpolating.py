from playwright.sync_api import expect

from harness import on_disk, wait_for_address, wait_for_disk

DOG, CHEF = "A wet dog is running along the beach.", "Two chefs are cutting onions in a kitchen."


def test_dragging_along_the_geodesic_goes_from_one_end_to_the_other(visit, type_into, settled):
    page = visit("/interpolate")
    type_into(page, "From A", DOG)
    expect(page.get_by_test_id("ends").get_by_text(DOG)).to_have_count(2)
    type_into(page, "To B", CHEF)
    expect(page.get_by_test_id("ends").get_by_text(CHEF)).to_have_count(2)
    expect(page.get_by_test_id("paths").get_by_role("listitem")).to_have_count(27)
    expect(page.get_by_text("nearest the common ancestor")).to_have_count(1)
    assert settled(page) == page.get_by_test_id("ancestor").inner_text()

    page.mouse.move(*on_disk(page, 0.6, 2.3))
    page.mouse.down()
    assert "dog" in settled(page)
    page.mouse.move(*on_disk(page, 0.6, 0.85), steps=12)
    assert "chefs" in settled(page)
    wait_for_address(page)
    page.wait_for_url("**angle=0.*")
    assert settled(visit(page.url)) == settled(page)


def test_identical_ends_work_and_an_empty_one_is_named(visit, type_into):
    page = visit(f"/interpolate?a={DOG}&b={DOG}")
    expect(page.get_by_test_id("decoded")).to_have_text(DOG)
    type_into(page, "To B", "")
    expect(page.get_by_test_id("stAlert")).to_contain_text("empty")


def test_the_default_analogy_swaps_the_subject(visit):
    expect(visit("/interpolate").get_by_text("A woman is painting a fence.")).to_have_count(2)


def test_the_ends_can_be_picked_on_the_map(visit, type_into):
    page = visit(f"/?sentence={DOG}")
    page.get_by_role("button", name="Interpolate").click()
    expect(page.get_by_role("button", name="…to here")).to_be_visible()
    type_into(page, "Type a sentence", CHEF)
    expect(page.get_by_test_id("decoded")).to_have_text(CHEF)
    page.get_by_role("button", name="…to here").click()
    expect(page.get_by_label("From A")).to_have_value(DOG)
    expect(page.get_by_label("To B", exact=True)).to_have_value(CHEF)
    wait_for_disk(page)
