"""How quickly the sentence follows the pointer: `python benchmarks/drag.py`.

It drags in Chromium, then decodes the very same points with no server or browser in the way.
"""

import math
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from apovae.app.library import DEFAULT_MODEL, opening_map, warm_up
from apovae.app.questions import Decode
from apovae_core.catalog import find_model
from apovae_core.model.model import Model
from apovae_core.model.packed import LstmState
from apovae_core.model.steered_decoder import SteeredDecoder
from harness import LAPTOP, browsing, on_disk, serving, wait_for_disk

FRAME_MS = 1000 / 60
RAYS, MOVES = 8, 90

# A move's latency lasts until a sentence at least as new as the move has been painted.
WATCH = """
window.seen = { latencies: [], requests: [], moves: [] };
const note = (event) => event.buttons && seen.moves.push(event.timeStamp);
addEventListener("pointerrawupdate", note, true);
window.WebSocket = class extends WebSocket {
  constructor(url, ...rest) {
    super(url, ...rest);
    this.isDecoder = `${url}`.endsWith("/decode");
    this.addEventListener("message", () => {
      const moves = this.answering ?? [];
      const painted = () => seen.latencies.push(...moves.map((at) => performance.now() - at));
      requestAnimationFrame(() => setTimeout(painted));
    });
  }
  send(message) {
    const request = this.isDecoder && JSON.parse(message);
    this.answering = request.depths?.length === 1 ? seen.moves.splice(0) : [];
    if (this.answering.length) seen.requests.push(request);
    super.send(message);
  }
};
"""


def drag_in_browser() -> tuple[dict[str, Any], int]:
    """What the page saw, and the server's memory in bytes."""
    with serving() as server, browsing() as browser:
        page = browser.new_page(viewport=LAPTOP)
        page.add_init_script(WATCH)
        page.goto(server.url)
        wait_for_disk(page)
        for ray in range(RAYS):
            angle = math.tau * (ray + 0.3) / RAYS
            pixels = [on_disk(page, 0.9 * move / MOVES, angle) for move in range(MOVES + 1)]
            page.mouse.move(*pixels[0])
            page.mouse.down()
            for pixel in pixels[1:]:
                page.mouse.move(*pixel)  # Chromium delivers one a frame
            page.mouse.up()
            page.wait_for_timeout(500)
        return page.evaluate("seen"), server.process.memory_info().rss


def with_plain_layers(model: Model) -> Model:
    """The same weights and search, stepping nn.LSTM and calling the other layers as they are."""
    decoder = model._network.decoder
    assert isinstance(decoder, SteeredDecoder)

    def step(inputs: Tensor, state: LstmState) -> LstmState:
        _, (hidden, cell) = decoder.lstm(inputs[:, None], (state[0][None], state[1][None]))
        return hidden[0], cell[0]

    layers = decoder.packed
    common = layers.vectors[: layers.common(layers.vectors[:1]).shape[1]]
    vars(layers).update(
        cell=step,
        out=decoder.out,
        every=partial(F.linear, weight=layers.vectors),
        common=partial(F.linear, weight=common),
    )
    return model


def median_ms(decode: Callable[[Tensor], object], points: list[Tensor]) -> float:
    def timed(z: Tensor) -> float:
        began = time.perf_counter()
        decode(z)
        return 1000 * (time.perf_counter() - began)

    return statistics.median(map(timed, points))


def main() -> None:
    seen, memory = drag_in_browser()
    warm_up()  # with the server's number of threads
    atlas = opening_map(find_model(DEFAULT_MODEL))
    points = [Decode.model_validate(request).points(atlas) for request in seen["requests"]]
    bare = median_ms(atlas.model.decode, points)
    plain = median_ms(with_plain_layers(atlas.model).decode, points)
    latency = statistics.median(seen["latencies"])
    slowest = statistics.quantiles(seen["latencies"], n=20)[-1]
    print(
        f"{len(seen['latencies'])} moves, {len(points)} decodes, {torch.get_num_threads()} threads"
    )
    print(f"pointer to text   {latency:6.1f} ms median, {slowest:.1f} ms at the 95th percentile")
    print(f"bare decode       {bare:6.1f} ms")
    print(f"  frames between  {(latency - bare) / FRAME_MS:6.2f}    (target: 2 at most)")
    print(f"stepping nn.LSTM  {plain:6.1f} ms")
    print(f"  times as slow   {plain / bare:6.2f}    (target: 2 at least)")
    print(f"server's memory   {memory / 1e6:6.0f} MB (target: under 1,000)")


if __name__ == "__main__":
    main()
