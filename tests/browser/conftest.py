"""One server and one Chromium. A test fails if its page throws, or contacts another host."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from harness import LAPTOP, browsing, on_disk, serving, wait_for_disk

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def server(_private_home):
    with serving() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with browsing() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a path, or a whole address, as a new viewer."""
    contexts, faults = [], []

    def check(request):
        if urlsplit(request.url).hostname not in (None, "localhost"):
            faults.append(request.url)

    def open_page(address="/", disk=True, **options):
        contexts.append(browser.new_context(**{"viewport": LAPTOP, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", check)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.goto(server.url + address if address.startswith("/") else address)
        if disk:
            wait_for_disk(page)
        return page

    yield open_page
    for context in contexts:
        faults += context.pages[0].get_by_test_id("stException").all_inner_texts()
        context.close()
    assert not faults


@pytest.fixture
def press():
    def down(page, radius, angle):
        page.mouse.move(*on_disk(page, radius, angle))
        page.mouse.down()

    return down


@pytest.fixture
def type_into():
    def enter(page, label, text):
        box = page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press("Enter")

    return enter


@pytest.fixture
def vote_a_tie():
    def vote(page):
        ties = page.get_by_text("Tie", exact=True)
        expect(ties).to_have_count(3)
        for tie in ties.all():
            tie.click()
        page.get_by_role("button", name="Save my vote").click()
        expect(page.get_by_text("Results of 1 vote")).to_be_visible()

    return vote


@pytest.fixture
def settled():
    def sentence(page):
        """The live sentence, once every question has been answered."""
        page.evaluate("new Promise(requestAnimationFrame)")
        expect(page.get_by_test_id("decoded")).to_have_attribute("aria-busy", "false")
        return page.get_by_test_id("decoded").inner_text()

    return sentence
