"""How long the open reference takes to import and to search, and whether play is any slower with it.

Give the path of CSRD.json; by default it is looked for in ../shared/data.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from houserule.engine.syntax import write
from houserule.table.table import Table

PARTY = ("pc Mara", "give Mara axe kind=weapon class=medium", "npc Ogre level=4 health=100000")
ATTACK = "attack Mara Ogre dice=15"
SEARCHES = ("ogre", "fire armor", "speed defense", "abominaton", "the")


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def attacks(*tables: Table) -> list[float]:
    """For each table, the mean of its best batch. They take turns, so that noise falls on all alike."""
    best = [float("inf")] * len(tables)
    for _ in range(9):
        for place, table in enumerate(tables):
            best[place] = min(best[place], timed(lambda t=table: [t.play(ATTACK) for _ in range(100)]) / 100)
    return best


def main() -> None:
    reference = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared/data/CSRD.json"
    if not reference.is_file():
        print(f"Skipped: there is no {reference}. docs/import-export.md says where to get it.")
        return
    importing = write("import", [str(reference)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bench.houserule")
        table = Table(path)
        seconds = timed(lambda: table.play(importing))
        print(f"Importing CSRD.json into a campaign file: {seconds:.2f} s (target: under 3)")
        table.close()
        table = Table(path)
        first = timed(lambda: table.play("search troll"))
        slowest = max(timed(lambda words=words: table.play(f"search {words}")) for words in SEARCHES)
        table.close()
    print(f"The first search after opening, which loads the content: {first * 1e3:.0f} ms")
    print(f"The slowest of {len(SEARCHES)} further searches: {slowest * 1e3:.1f} ms (target: under 50)")

    bare, stocked = Table(seed=1), Table(seed=1)
    stocked.play(importing)
    stocked.play("search troll")
    for line in PARTY:
        bare.play(line)
        stocked.play(line)
    without, within = attacks(bare, stocked)
    print(
        f"An attack, typed and logged in memory: {without * 1e6:.0f} microseconds without the reference and "
        f"{within * 1e6:.0f} with it, {within / without:.2f} times (target: no slower)"
    )


if __name__ == "__main__":
    main()
