"""`houserule odds`."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from houserule.cli.errors import printable
from houserule.refusal import Refusal
from houserule.words import choose, listing, read_whole

if TYPE_CHECKING:
    from houserule.table.quick_odds import StatChart, StatRow

Words = list[str] | None


def odds(
    difficulty: Annotated[
        str | None, typer.Option(metavar="LEVEL", help="Without it, the chance against each difficulty.")
    ] = None,
    skill: Annotated[
        str | None, typer.Option(metavar="RANK", help="inability, trained or specialized; in 2d10, a level.")
    ] = None,
    bonus: Annotated[int, typer.Option(help="A bonus on the die.")] = 0,
    effort: Annotated[int, typer.Option(help="Levels of Effort.")] = 0,
    edge: Annotated[int, typer.Option(help="The stat's Edge.")] = 0,
    stat: Annotated[str | None, typer.Option(help="might (the default), speed or intellect.")] = None,
    assets: Annotated[int, typer.Option(help="Assets; two count at most.")] = 0,
    ease: Annotated[int, typer.Option(help="Other steps easier.")] = 0,
    hinder: Annotated[int, typer.Option(help="Other steps harder.")] = 0,
    rerolls: Annotated[int, typer.Option(help="Rerolls after a failure.")] = 0,
    rules: Annotated[
        Words,
        typer.Option(metavar="RULE", help="A rule, a bundle, a rule file or ID.PARAMETER=VALUE; repeatable."),
    ] = None,
    system: Annotated[str | None, typer.Option(help="cypher (the default) or 2d10.")] = None,
    table: Annotated[
        Words,
        typer.Option(
            metavar="NAME",
            help="A 2d10 stat table: stepped, linear, direct, or bonuses from 0 up like 0,0,1,1,2. "
            "Give two to compare them.",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
) -> None:
    """The exact odds of a Cypher task, or the 2d10 chance table. It needs no campaign."""
    from houserule.table.quick_odds import stat_chart, task_odds

    keys = {"effort": effort, "assets": assets, "ease": ease, "hinder": hinder, "rerolls": rerolls}
    if choose("system", system or ("2d10" if table else "cypher"), ("cypher", "2d10")) == "cypher":
        if table:
            raise Refusal("--table belongs to the 2d10 system; leave it out, or add --system 2d10.")
        asked = keys | {"difficulty": difficulty, "bonus": bonus}
        reply = task_odds(rules or (), stat or "might", skill, edge, asked)
        result, lines = reply.result, reply.lines
    else:
        if stray := [f"--{key}" for key, value in (keys | {"edge": edge, "stat": stat}).items() if value]:
            raise Refusal(f"The 2d10 chance table has no use for {listing(stray, 'or')}; leave that out.")
        level = read_whole("skill", skill or "0", 0, 100)
        names: Sequence[str | None] = table or [None]
        charts = [stat_chart(rules or (), name, level, bonus, difficulty) for name in names]
        warnings = [f"{chart.table}: {warning}" for chart in charts for warning in chart.warnings]
        result = {"tables": {chart.table: [row._asdict() for row in chart.rows] for chart in charts}}
        result |= {"warnings": warnings} if warnings else {}
        lines = [*_chart_lines(charts, level, bonus), *(f"Warning: {warning}" for warning in warnings)]
    print(json.dumps(result) if as_json else printable("\n".join(lines)))


def _chart_lines(charts: "list[StatChart]", skill: int, bonus: int) -> Iterator[str]:
    difficulties = list(charts[0].rows[0].chances) if charts[0].rows else []
    if len(charts) > 1:
        # Side by side there is no room for a difficulty at which no point buys anything.
        bought = {name for chart in charts for row in chart.rows for name, gain in row.gains.items() if gain}
        difficulties = [name for name in difficulties if name in bought] or difficulties
    others = f" and other bonuses of {bonus:+d}" if bonus else ""
    yield f"The chance of success with skill {skill}{others}. In brackets, what that point of the stat buys."
    scores = sorted({row.score for chart in charts for row in chart.rows})
    blocks = [_aligned("", [["stat"], *([str(score)] for score in scores)])]
    for chart in charts:
        rows = {row.score: _cells(row, difficulties) for row in chart.rows}
        blank = [""] * (1 + len(difficulties))
        blocks.append(
            _aligned(chart.table, [["bonus", *difficulties], *(rows.get(score, blank) for score in scores)])
        )
    yield from (" | ".join(parts).rstrip() for parts in zip(*blocks, strict=True))


def _cells(row: "StatRow", difficulties: list[str]) -> list[str]:
    from houserule.lab.odds import percent

    gains = {name: f"({round(100 * gain, 1):+g})" for name, gain in row.gains.items() if gain}
    return [
        f"{row.bonus:+d}",
        *(f"{percent(row.chances[name]):>4} {gains.get(name, ''):5}" for name in difficulties),
    ]


def _aligned(title: str, rows: list[list[str]]) -> list[str]:
    """Lines of one width: the first column to the right, and the others to the left."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [title, *("  ".join([row[0].rjust(first), *map(str.ljust, row[1:], widths)]) for row in rows)]
    return [line.ljust(max(map(len, lines))) for line in lines]
