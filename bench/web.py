"""How soon a roll reaches every screen, with the lab idle and busy, and whether 80 screens miss any.

The server runs in a process of its own, on loopback, with a campaign file on disk. A time runs from sending
the roll until the last screen has received HTML that holds it; the browser's drawing is not included.
"""

import asyncio
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import httpx

ROLLS = 150
PCS = 7
TARGET_MS = 100
PATIENCE = 30
LONG_STUDY = {"over": "bestiary", "fights": "1000000", "exact": "no"}


class Screen:
    """Notes when each entry of the log first arrives."""

    def __init__(self) -> None:
        self.arrivals: dict[int, float] = {}
        self.changed = asyncio.Event()

    async def watch(self, http: httpx.AsyncClient, feed: str) -> None:
        async with http.stream("GET", feed) as response:
            pending = b""
            async for chunk in response.aiter_raw():
                *events, pending = (pending + chunk).split(b"\n\n")
                for entry in re.findall(rb'id="entry-(\d+)"', b"".join(events)):
                    self.arrivals.setdefault(int(entry), time.perf_counter())
                self.changed.set()

    async def arrival(self, entry: int | None = None) -> float:
        while not (entry in self.arrivals if entry else self.arrivals):
            self.changed.clear()
            await asyncio.wait_for(self.changed.wait(), PATIENCE)
        return self.arrivals[entry or max(self.arrivals)]


@asynccontextmanager
async def watching(http: httpx.AsyncClient, feeds: list[str]) -> AsyncIterator[list[Screen]]:
    screens = [Screen() for _ in feeds]
    tasks = [asyncio.create_task(one.watch(http, feed)) for one, feed in zip(screens, feeds, strict=True)]
    try:
        for screen in screens:
            await screen.arrival()
        yield screens
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def roll(http: httpx.AsyncClient, link: str, name: str) -> None:
    answer = await http.post(f"{link}do/task", json={"name": name, "stat": "speed", "difficulty": "3"})
    answer.raise_for_status()


async def latency(label: str, http: httpx.AsyncClient, screens: list[Screen], link: str) -> bool:
    times = []
    for _ in range(ROLLS):
        entry, start = max(screens[0].arrivals) + 1, time.perf_counter()
        await roll(http, link, "Mara")
        times.append(1000 * (max([await screen.arrival(entry) for screen in screens]) - start))
        await asyncio.sleep(0.02)
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"{label}: median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms (target {TARGET_MS})")
    return p95 <= TARGET_MS


async def crowd(http: httpx.AsyncClient, screens: list[Screen], players: dict[str, str]) -> bool:
    async def keep_rolling(name: str) -> None:
        for _ in range(each):
            await roll(http, players[name], name)

    first, each = max(screens[0].arrivals) + 1, ROLLS // len(players)
    entries = range(first, first + each * len(players))
    await asyncio.gather(*map(keep_rolling, players))
    await asyncio.gather(*(screen.arrival(entries[-1]) for screen in screens), return_exceptions=True)
    lost = sum(entry not in screen.arrivals for screen in screens for entry in entries)
    print(f"{len(screens)} screens, {len(entries)} rolls from {len(players)} players: {lost} lost (target 0)")
    return not lost


async def measure(gm: str) -> bool:
    async with httpx.AsyncClient(
        trust_env=False, timeout=None, limits=httpx.Limits(max_connections=None)
    ) as http:
        for number in range(4, PCS + 1):
            await http.post(f"{gm}line", json={"line": f"build Hero{number} random=true"})
        page = (await http.get(f"{gm}players")).text
        pcs = re.findall(r'id="invitation-(\d+)">\s*<h2>(\w+)<.*?value="([^"]+)"', page, re.DOTALL)
        players = {name: link for _, name, link in pcs}
        feeds = [f"{gm}live/table", *(f"{link}live/sheet?pc={id}" for id, _, link in pcs)]
        async with watching(http, feeds) as screens:
            met = [await latency(f"a roll reaches {len(screens)} screens", http, screens, players["Mara"])]
            study = asyncio.create_task(http.post(f"{gm}lab/run/sweep", json=LONG_STUDY))
            met.append(await latency("the same while the lab runs", http, screens, players["Mara"]))
            if study.done():
                sys.exit(f"The lab stopped before the rolls did: {study.result().text[:200]}")
            await http.post(f"{gm}lab/stop")
            await study
        async with watching(http, feeds * 10) as screens:
            return await crowd(http, screens, players) and all(met)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        serve = [
            sys.executable,
            "-c",
            "from houserule.cli import main; main()",
            "serve",
            "--demo",
            "--no-browser",
        ]
        serve += [str(Path(folder) / "bench.houserule"), "--port", "0"]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                link = next(line for line in server.stdout or () if line.startswith("GM's link")).split()[-1]
                met = asyncio.run(measure(link))
            finally:
                server.terminate()
    print("All targets are met." if met else "A target was missed.")


if __name__ == "__main__":
    main()
