"""How the map copes with large files: `python benchmarks/scale.py [growth] [layout] [frames]`.

The sentences are spliced from the opening map's, so that no corpus is needed.
"""

import argparse
import random
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from loky import ProcessPoolExecutor
from plotly.graph_objects import Figure, Scattergl

import apovae_core
from apovae_core.explore.atlas import MOST_LEAVES, map_sentences
from apovae_core.explore.layout import Compass, Dendrogram
from apovae_core.explore.opening import read_opening_map
from apovae_core.explore.tables import map_table
from apovae_core.explore.topics import themes
from apovae_core.text.reading import read_file
from harness import LAPTOP, browsing, peak_memory, serving, wait_for_disk

MODEL = "captions"
SIZES = (10_000, 100_000, 1_000_000)
COMPARED = 100_000

# Zooms a little in every frame, and returns each frame's milliseconds.
TIME_FRAMES = """async (zoom) => {
  const [times, frame] = [[], () => new Promise(requestAnimationFrame)];
  for (let i = 1, last = await frame(); i <= 40; i++) {
    await eval(zoom)(i);
    await frame();
    times.push(-last + (last = performance.now()));
  }
  return times;
}"""
ZOOM_DISK = """() => {
  const disk = document.querySelector("[data-testid=disk]");
  const { x, y, width } = disk.getBoundingClientRect();
  const wheel = { deltaY: -2, clientX: x + width / 2, clientY: y + width / 2 };
  disk.dispatchEvent(new WheelEvent("wheel", wheel));
}"""
ZOOM_PLOTLY = """(i) => {
  const range = [-Math.exp(-i / 225), Math.exp(-i / 225)];
  return Plotly.relayout("figure", { "xaxis.range": range, "yaxis.range": range });
}"""


def write_sentences(folder: Path, count: int) -> Path:
    chance = random.Random(0)
    sources = [text.split() for text in read_opening_map(apovae_core.load(MODEL)).texts]
    path = folder / f"{count}.csv"
    with path.open("w", encoding="utf-8") as file:
        file.write("id,text\n")
        for row in range(count):
            head, tail = chance.choices(sources, k=2)
            text = " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :]).replace('"', "")
            file.write(f'{row},"{text}"\n')
    return path


def file_to_map(path: Path) -> tuple[float, int]:
    """Seconds, and the peak bytes of the whole process."""
    model, began = apovae_core.load(MODEL), time.perf_counter()
    reading = read_file(path)
    map_table(map_sentences(model, reading.texts), reading)
    return time.perf_counter() - began, peak_memory()


def growth(folder: Path) -> None:
    before = None
    for count in SIZES:
        with ProcessPoolExecutor(1) as fresh:
            seconds, peak = fresh.submit(file_to_map, write_sentences(folder, count)).result()
        ratios = (
            f"  {seconds / before[0]:.1f}x the time, {peak / before[1]:.1f}x the memory"
            if before
            else ""
        )
        print(f"{count:>9,} rows {seconds:7.1f} s {peak / 1e9:5.2f} GB{ratios}", flush=True)
        before = seconds, peak
    print("targets: 12x at most, and a million in 4 GB")


def layout(folder: Path) -> None:
    from umap import UMAP

    texts = read_file(write_sentences(folder, COMPARED)).texts
    z = apovae_core.load(MODEL).encode(texts)
    vectors = z.float().numpy()
    UMAP(metric="cosine", n_epochs=11).fit(vectors[:5000])  # compiling is not counted
    themes(texts[:100])  # nor is importing

    began = time.perf_counter()
    order = Dendrogram(z[:MOST_LEAVES], themes(texts[:MOST_LEAVES])).order
    compass = Compass(z[order])
    np.concatenate([compass.angles(part) for part in z.split(4096)])
    ours, began = time.perf_counter() - began, time.perf_counter()
    UMAP(metric="cosine").fit(vectors)
    theirs = time.perf_counter() - began
    print(f"layout {ours:.1f} s, UMAP {theirs:.1f} s: {theirs / ours:.1f}x (target: 10 at least)")


def frames(folder: Path) -> None:
    path = write_sentences(folder, COMPARED)
    atlas = map_sentences(apovae_core.load(MODEL), read_file(path).texts)
    places = atlas.disk.places(atlas.depths, atlas.angles)
    marker = dict(size=2, color=atlas.lengths)
    figure = Figure(Scattergl(x=places.real, y=places.imag, mode="markers", marker=marker))
    figure.update_layout(width=732, height=732).write_html(folder / "gl.html", div_id="figure")
    with serving() as server, browsing() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.set_default_timeout(600_000)
        page.goto(f"{server.url}/text")
        page.locator("input[type=file]").set_input_files(path)
        page.get_by_role("button", name="Show on the map").click()
        page.get_by_test_id("disk").wait_for()
        wait_for_disk(page)
        ours = statistics.median(page.evaluate(TIME_FRAMES, ZOOM_DISK))
        page.goto((folder / "gl.html").as_uri())
        theirs = statistics.median(page.evaluate(TIME_FRAMES, ZOOM_PLOTLY))
    rates = f"disk {1000 / ours:.1f} frames/s, scattergl {1000 / theirs:.1f}"
    print(f"{rates}: {theirs / ours:.1f}x (target: 5 at least)")


def main() -> None:
    parts = {part.__name__: part for part in (growth, layout, frames)}
    parser = argparse.ArgumentParser(description="Time large files. By default, all three parts.")
    parser.add_argument("parts", nargs="*", choices=[*parts, []])
    with tempfile.TemporaryDirectory() as folder:
        for name in parser.parse_args().parts or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
