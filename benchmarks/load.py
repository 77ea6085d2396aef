"""A class dragging at once on a public server: `python benchmarks/load.py`.

Each viewer does on its socket what the disk does: the pointer moves 60 times a second, from the
root to near the rim of a random ray, and one question is in flight, about its latest place.
"""

import argparse
import asyncio
import json
import math
import random
import statistics
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

import apovae_core
from apovae.app.hosting import COOKIE
from apovae.app.library import DEFAULT_MODEL
from apovae_core.explore.disk import Disk
from apovae_core.explore.opening import read_opening_map
from harness import Server, browsing, serving, wait_for_disk

FRAME, MOVES, FARTHEST = 1 / 60, 90, 0.9


@dataclass
class Trial:
    server: Server
    token: str
    disk: Disk
    seconds: float
    latencies: list[float] = field(default_factory=list)  # ms from a question to its answer
    memory: list[float] = field(default_factory=list)  # MB of all its processes, once a second
    errors: int = 0
    refusals: Counter[str] = field(default_factory=Counter)

    def socket(self, visitor: str) -> connect:
        url = f"ws://localhost:{self.server.port}/apovae/decode"
        return connect(url, additional_headers={"Cookie": f"{COOKIE}={visitor}"}, proxy=None)

    def question(self, angle: float, radius: float) -> str:
        depth = min(2 / math.sqrt(self.disk.curvature) * math.atanh(radius), self.disk.reach)
        ray = {"angle": angle}
        return json.dumps({"ask": "decode", "map": self.token, "ray": ray, "depths": [depth]})

    async def drag(self, number: int) -> None:
        chance, began = random.Random(number), time.perf_counter()
        first_move, angles = chance.randrange(MOVES), dict[int, float]()
        async with self.socket(f"viewer-{number}") as socket:
            while (asked := time.perf_counter()) < began + self.seconds:
                frame = int((asked - began) / FRAME)
                ray, move = divmod(first_move + frame, MOVES)
                angle = angles.setdefault(ray, chance.uniform(0, math.tau))
                await socket.send(self.question(angle, FARTHEST * (move + 1) / MOVES))
                self.errors += not json.loads(await socket.recv()).get("texts")
                self.latencies.append(1000 * (time.perf_counter() - asked))
                await asyncio.sleep(max(began + (frame + 1) * FRAME - time.perf_counter(), 0))

    async def misbehave(self, name: str, message: str) -> None:
        """Sends without waiting for answers, and comes back whenever it is turned away."""
        while True:
            try:
                async with self.socket(name) as socket:
                    while True:
                        await socket.send(message)
                        await asyncio.sleep(0.001)
            except (ConnectionClosed, InvalidStatus):
                self.refusals[name] += 1
            await asyncio.sleep(0.25)

    async def watch_memory(self) -> None:
        while True:
            processes = [self.server.process, *self.server.process.children(recursive=True)]
            self.memory.append(sum(each.memory_info().rss for each in processes) / 1e6)
            await asyncio.sleep(1)

    async def run(self, viewers: int, offences: dict[str, str]) -> None:
        beside = [self.watch_memory(), *(self.misbehave(*each) for each in offences.items())]
        others = asyncio.gather(*beside)
        ends = await asyncio.gather(*map(self.drag, range(viewers)), return_exceptions=True)
        self.errors += sum(end is not None for end in ends)
        others.cancel()
        with suppress(asyncio.CancelledError):
            await others

    @property
    def slowest(self) -> float:
        return statistics.quantiles(self.latencies, n=20)[-1]

    def line(self, title: str) -> str:
        return (
            f"{title:16}{statistics.median(self.latencies):7.1f}{self.slowest:7.1f}"
            f"{len(self.latencies) / self.seconds:11.0f}{self.errors:8}"
        )


def map_token(server: Server) -> str:
    """That of the opening map, which the server holds for all viewers."""
    with browsing() as browser:
        page = browser.new_page()
        with page.expect_request("**/apovae/cloud/*", timeout=120_000) as request:
            page.goto(server.url)
        wait_for_disk(page)
        return request.value.url.rsplit("/", 1)[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=60)
    given = parser.parse_args()
    disk = read_opening_map(apovae_core.load(DEFAULT_MODEL)).disk
    with serving("--public") as server:
        token = map_token(server)
        warm, lone, crowd, beset = (
            Trial(server, token, disk, given.seconds * share) for share in (0.5, 0.4, 1, 0.4)
        )
        asyncio.run(warm.run(given.viewers, {}))
        asyncio.run(lone.run(1, {}))
        asyncio.run(crowd.run(given.viewers, {}))
        offences = {"too-fast": beset.question(0, FARTHEST), "too-large": "x" * 100_000}
        asyncio.run(beset.run(given.viewers, offences))

    print(f"{'':16}{'median':>7}{'95th':>7}{'answers/s':>11}{'errors':>8}   (latencies in ms)")
    print(lone.line("1 viewer"), crowd.line(f"{given.viewers} viewers"), sep="\n")
    print(beset.line("and 2 offenders"), f"  turned away: {dict(beset.refusals)}")
    print(
        f"95th percentile, times a lone viewer's  {crowd.slowest / lone.slowest:5.2f} (target: 5)"
    )
    print(f"with the offenders, times that without  {beset.slowest / crowd.slowest:5.2f}")
    third = max(len(crowd.memory) // 3, 1)
    early, late = max(crowd.memory[:third]), max(crowd.memory[-third:])
    print(f"server's memory: {early:.0f} MB in the first third, {late:.0f} MB in the last")
    print(f"  at most {max(*crowd.memory, *beset.memory):.0f} MB (target: under 1,500)")


if __name__ == "__main__":
    main()
