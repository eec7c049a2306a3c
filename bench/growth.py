"""A campaign of 100,000 commands against one of 1,000; ten times the notes, PCs and items; a year in a zone.

python bench/growth.py
"""

import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, cycle, islice
from pathlib import Path

import msgspec

from houserule import Game
from houserule.campaign import files
from houserule.campaign.backups import back_up
from houserule.table.table import Table

SIZES = (1_000, 100_000)
REPEATS = 41
TURNS = 3
PARTY = ["pc Mara might=14", "pc Ivo", "give Mara axe kind=weapon class=medium", "npc Thug level=3"]
EVENING = [
    "attack Mara Thug",
    "defend Ivo Thug",
    "task Mara difficulty=4 stat=might",
    "recover Ivo",
    "wait 10m",
    "set Ivo might=10",
    "set Thug health=9",
]

# What is done for each one that is added, and how many are few.
CROWDS = {
    "notes": (['note Mara "owes the ferryman {} silver pieces, and a favor"'], 100),
    "PCs": (["pc P{}", "task P{} difficulty=4 stat=might"], 6),
    "items": (["give Mara trinket{}"], 100),
}


def build(path: Path, size: int) -> None:
    with closing(Table(path, seed=1)) as table:
        # Only while building: what is timed below waits for the disk as play does.
        table.campaign.database.rows("PRAGMA synchronous = OFF")
        table.campaign.database.rows("PRAGMA journal_mode = MEMORY")
        for line in PARTY:
            table.play(line)
        lines = cycle(EVENING)
        # Halfway between two snapshots, so that opening has its usual share of the log to replay.
        while table.campaign.latest < size + 50:
            for line in islice(lines, len(EVENING)):
                table.play(line)


def seconds(act, *arguments) -> float:
    began = time.perf_counter()
    act(*arguments)
    return time.perf_counter() - began


def growth(folder: Path) -> None:
    paths = [folder / f"{size}.houserule" for size in SIZES]
    for path, size in zip(paths, SIZES, strict=True):
        build(path, size)
    print(f"{'':24}" + "".join(f"{size:>12,}" for size in SIZES) + "   ratio (target: 2 at most)")
    print(f"{'file, MB':24}" + "".join(f"{path.stat().st_size / 1e6:12.1f}" for path in paths))

    def report(what, act, subjects):
        # The two take turns, so that a busy moment slows both.
        turns = [[seconds(act, subject) for subject in subjects] for _ in range(REPEATS)]
        small, large = (statistics.median(times) * 1e3 for times in zip(*turns, strict=True))
        print(f"{what + ', ms':24}{small:12.2f}{large:12.2f}{large / small:8.2f}")

    report("open", lambda path: Game(path).close(), paths)
    # A small file is checked whole when it is opened, which flatters the ratio above.
    files.CHECKED_WHOLE = 0
    report("open, unchecked", lambda path: Game(path).close(), paths)
    with Game(paths[0], seed=1) as small, Game(paths[1], seed=1) as large:
        report("roll", lambda game: game.play("task Mara difficulty=4 stat=might"), (small, large))
        report("undo", lambda game: game.play("undo"), (small, large))
    print(f"{'backup, ms':24}" + "".join(f"{seconds(back_up, path) * 1e3:12.0f}" for path in paths))


def cpu(table: Table, line: str, request: str | None = None) -> float:
    began = time.process_time()
    table.play(line, request=request)
    return time.process_time() - began


def stored(path: Path, table: Table) -> int:
    """The length of its rows, with a snapshot as of now.

    A small file is mostly pages that are not yet full, and has no snapshot before its hundredth entry.
    """
    with closing(sqlite3.connect(path)) as database:
        rows = (row for row in database.iterdump() if not row.startswith('INSERT INTO "snapshot"'))
        return sum(map(len, rows)) + len(msgspec.json.encode(table.state))


def crowd(path: Path, lines: list[str], count: int, figures: list[tuple[float, ...]]) -> Iterator[None]:
    """Add so many, with a pause after each. Notes the bytes and CPU seconds, and one more's and a roll's."""
    with closing(Table(path, seed=1)) as table:
        table.play("pc Mara")
        empty, adding = stored(path, table), []
        for number in range(count):
            # With a request's id, as a page would send it.
            adding.append(sum(cpu(table, line.format(number), line.format(number)) for line in lines))
            yield
        grown = stored(path, table) - empty
        rolls = [cpu(table, "task Mara difficulty=4 stat=might") for _ in range(REPEATS)]
        figures.append((grown, sum(adding), statistics.median(adding[-5:]), statistics.median(rolls)))


def tenfold(folder: Path) -> bool:
    headings = "".join(f"{heading:>12}" for heading in ("stored", "adding all", "one more", "a roll"))
    print(f"{'ten times as many':24}{headings}   (target: 12 at most)")
    is_met = True
    for what, (lines, few) in CROWDS.items():
        small, large = [], []
        for turn in range(TURNS):
            # Ten small campaigns in a row take turns with the large one, so that a busy moment slows both.
            smalls = (crowd(folder / f"{what}-{turn}-{n}", lines, few, small) for n in range(10))
            steps = chain.from_iterable(smalls), crowd(folder / f"{what}-{turn}", lines, 10 * few, large)
            list(zip(*steps, strict=True))
        ratios = [
            statistics.mean(more) / statistics.mean(less)
            for less, more in zip(zip(*small, strict=True), zip(*large, strict=True), strict=True)
        ]
        is_met &= max(ratios) <= 12
        figures = "".join(f"{ratio:12.1f}" for ratio in ratios)
        print(f"{f'{10 * few} {what}, {large[0][0] / 1e6:.2f} MB':24}{figures}")
    return is_met


def year_in_a_zone() -> None:
    with Game(seed=1) as game:
        for line in ("rules +shwa +attrition", *(f"pc {name}" for name in "ABCD"), "zone all rads=1"):
            game.play(line)
        print(
            f"wait 365d, four PCs in a zone: {seconds(game.play, 'wait 365d') * 1e3:.0f} ms (target: at once)"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        is_met = tenfold(Path(folder))
        growth(Path(folder))
    year_in_a_zone()
    sys.exit(not is_met)
