"""`houserule simulate` and `houserule compare`."""

import gc
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from houserule import limits
from houserule.cli.errors import printable
from houserule.refusal import Refusal

if TYPE_CHECKING:
    from rich.progress import Progress

    from houserule.table.table import Table

_PATIENCE_SECONDS = 0.5
_DATABASE = b"SQLite format 3"

File = Annotated[str, typer.Argument(metavar="FILE", help="A campaign, or a script of commands.")]
Fights = Annotated[int | None, typer.Option(metavar="N", help="How many fights to sample.")]
Exact = Annotated[bool | None, typer.Option("--exact/--sample", help="Solve exactly or refuse; or sample.")]
Initiative = Annotated[str, typer.Option(metavar="roll|pcs|foes", help="Who acts first.")]
Targets = Annotated[str, typer.Option(metavar="random|first", help="Which standing PC a foe attacks.")]
Day = Annotated[
    str, typer.Option(metavar="LIST", help="Fights and the rests between, such as fight,10m,fight.")
]
Encounter = Annotated[str, typer.Option(metavar="NAME", help="A prepared encounter, as the foes.")]
Caught = Annotated[int | None, typer.Option(metavar="N", help="How many characters an area catches.")]
Cyphers = Annotated[bool, typer.Option("--cyphers", help="PCs with no tactic use their cyphers.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same figures.")]
Report = Annotated[str, typer.Option(metavar="FILE.html", help="Write a page with charts.")]
Csv = Annotated[str, typer.Option(metavar="FILE.csv", help="Write the figures for a spreadsheet.")]
Cores = Annotated[int | None, typer.Option(metavar="N", help="How many cores to use; all by default.")]
Scheduler = Annotated[str, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def simulate(
    file: File,
    sweep: Annotated[
        str, typer.Option(metavar="WORDS", help='What follows `sweep` in the game, such as "foes chance=90".')
    ] = "",
    advise: Annotated[str, typer.Option(metavar="NAME", help="Find this PC's best tactic.")] = "",
    balance: Annotated[
        str,
        typer.Option(
            metavar="WORDS", help='What follows `balance` in the game, such as "levels=3-5 chance=75".'
        ),
    ] = "",
    why: Annotated[
        bool, typer.Option("--why", help="Say what each power costs, and tell two fights.")
    ] = False,
    fights: Fights = None,
    exact: Exact = None,
    initiative: Initiative = "",
    targets: Targets = "",
    day: Day = "",
    encounter: Encounter = "",
    caught: Caught = None,
    cyphers: Cyphers = False,
    seed: Seed = None,
    report: Report = "",
    csv: Csv = "",
    cores: Cores = None,
    scheduler: Scheduler = "",
    as_json: AsJson = False,
) -> None:
    """Say how the party's fight with the standing foes ends."""
    keys = _keys(locals())
    from houserule.engine.syntax import write

    asked = {"sweep": sweep and f"sweep {sweep}", "advise": advise and write("advise", [advise])}
    asked |= {"balance": balance and f"balance {balance}", "why": "simulate why=true" * why}
    if len(studies := [name for name, line in asked.items() if line]) > 1:
        raise Refusal(f"--{studies[0]} and --{studies[1]} are two studies; give one.")
    start = asked[studies[0]] if studies else "simulate"
    _run(file, start, keys, seed, as_json)


def compare(
    file: File,
    changes: Annotated[
        list[str] | None, typer.Argument(metavar="CHANGE...", help="+ID, -ID or ID.PARAMETER=VALUE.")
    ] = None,
    each: Annotated[bool, typer.Option("--each", help="Rank the rules by what each does alone.")] = False,
    fights: Fights = None,
    exact: Exact = None,
    initiative: Initiative = "",
    targets: Targets = "",
    day: Day = "",
    encounter: Encounter = "",
    caught: Caught = None,
    cyphers: Cyphers = False,
    seed: Seed = None,
    report: Report = "",
    csv: Csv = "",
    cores: Cores = None,
    scheduler: Scheduler = "",
    as_json: AsJson = False,
) -> None:
    """Say what a change of rules does to that fight."""
    keys = _keys(locals())
    from houserule.engine.syntax import Token
    from houserule.words import unknown

    words = ["compare"]
    for change in changes or ():
        if change.startswith("--"):
            raise unknown("option", change, (f"--{key}" for key in (*keys, "sample", "json")))
        key, is_figure, value = change.partition("=")
        words.append(str(Token(key, value) if is_figure and key[:1] not in "+-" else Token(None, change)))
    _run(file, " ".join(words), keys, seed, as_json)


def _keys(options: dict[str, object]) -> dict[str, object]:
    """Those of a function's options that are keys of the verb, under the same names."""
    own = ("file", "changes", "sweep", "advise", "balance", "why", "as_json")
    return {key: value for key, value in options.items() if key not in own}


def _run(file: str, start: str, keys: dict[str, object], seed: int | None, as_json: bool) -> None:
    from houserule.cli.replies import end_if_stopped, print_json, print_words
    from houserule.engine.syntax import write

    # A short study then ends before the collector has looked through all that was loaded.
    gc.set_threshold(500_000)
    given = {key: value for key, value in keys.items() if value not in (None, "")}
    line = start + write("_", keys=given).removeprefix("_")
    with closing(_open(file, seed)) as table, progress_bar():
        reply = table.play(line)
    print_json(reply) if as_json else print_words(line, reply)
    end_if_stopped(reply)


def _open(file: str, seed: int | None) -> "Table":
    """A script is played into a game in memory, all but its own lab commands."""
    from pathlib import Path

    from houserule.engine.syntax import is_blank
    from houserule.table.files import read_text
    from houserule.table.lab import LabCommand
    from houserule.table.table import Table

    if (path := Path(file).expanduser()).is_file():
        with path.open("rb") as opened:
            if opened.read(len(_DATABASE)) == _DATABASE:
                return Table(path, seed)
    table = Table(seed=seed)
    for number, line in enumerate(read_text(file, limits.IMPORT_BYTES).splitlines(), 1):
        try:
            if not (is_blank(line) or isinstance(table.parse(line), LabCommand)):
                table.play(line)
        except Refusal as refusal:
            table.close()
            raise Refusal(f"{file}, line {number}: {refusal}")
    return table


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show how far the lab has come, on a terminal, once it has run long enough to make someone wait."""
    from houserule.table.lab import PROGRESS

    started = time.monotonic()
    bars: list[Progress] = []
    with ExitStack() as stack:

        def show(share: float, glimpse: str) -> None:
            if not bars and time.monotonic() - started > _PATIENCE_SECONDS:
                bars.append(stack.enter_context(_bar()))
            for bar in bars:
                bar.update(bar.task_ids[0], completed=share, description=printable(glimpse) or "Fighting")

        stack.callback(PROGRESS.reset, PROGRESS.set(show if sys.stderr.isatty() else None))
        yield


def _bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
    from rich.table import Column

    figure = TextColumn("{task.description}", markup=False, table_column=Column(overflow="fold"))
    columns = (BarColumn(10), TaskProgressColumn(), TimeElapsedColumn(), "Ctrl-C stops", figure)
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    bar.add_task("", total=1)
    return bar
