"""Records the README's animation, from real mouse events in the real app: `make recording`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect

from harness import browsing, on_disk, serving, wait_for_disk

OUT = Path(__file__).parents[1] / "docs" / "drag.gif"
ANGLES = (2.05, 3.9)
STOPS, FARTHEST = 32, 0.89
STOP_MS, REST_MS = 150, 2200
POINTER = """
const arrow = document.createElement("div");
arrow.style = `position: fixed; z-index: 9999999; width: 16px; height: 24px; pointer-events: none;
  background: #111; clip-path: polygon(0 0, 100% 62%, 58% 64%, 78% 95%, 58% 100%, 40% 70%, 0 88%)`;
addEventListener("pointermove", ({ x, y }) => {
  document.body.append(arrow);
  Object.assign(arrow.style, { left: `${x}px`, top: `${y}px` });
}, true);
"""  # a screenshot leaves out the real one


def frame(page: Page) -> Image.Image:
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(page.get_by_test_id("decoded")).to_have_attribute("aria-busy", "false")
    disk, panel = (page.locator(part).bounding_box() for part in (".stage", ".panel"))
    assert disk and panel
    width = panel["x"] + panel["width"] + 12 - disk["x"]
    shot = page.screenshot(clip={**disk, "width": width})
    return Image.open(io.BytesIO(shot)).convert("RGB")


def main() -> None:
    frames, durations = [], []
    with serving() as server, browsing() as browser:
        page = browser.new_page(viewport={"width": 1240, "height": 720})
        page.add_init_script(POINTER)
        page.goto(server.url)
        wait_for_disk(page)
        for angle in ANGLES:
            page.mouse.move(*on_disk(page, 0, angle))
            page.mouse.down()
            for stop in range(1, STOPS + 1):
                page.mouse.move(*on_disk(page, FARTHEST * (1 - (1 - stop / STOPS) ** 1.4), angle))
                frames.append(frame(page))
                durations.append(STOP_MS if stop < STOPS else REST_MS)
            page.mouse.up()
    # One palette for all frames, so that each stores only what changed.
    palette = frames[-1].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    first.save(OUT, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main()
