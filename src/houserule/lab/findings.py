"""What a study found, in a form that the terminal, a page and a spreadsheet can each show."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from houserule.engine.command import Result

_MEASURES = ("win", "margin", "loss", "draw", "any_down", "any_dead", "rounds")


class Grid(Struct, frozen=True):
    title: str
    header: list[str]
    rows: list[list[str]]

    def lines(self) -> Iterator[str]:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        for row in (self.header, *self.rows):
            yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


class Chart(Struct, frozen=True):
    """Its values are chances, or differences of them."""

    kind: Literal["bars", "columns", "lines"]
    title: str
    labels: list[str]
    series: dict[str, list[float]]
    axis: str = ""


class Findings(Struct, frozen=True, kw_only=True):
    title: str
    headline: str
    result: Result
    grids: list[Grid]
    charts: list[Chart]
    notes: list[str]
    # Each simulation's result, under its label.
    runs: list[tuple[str, Result]]

    @property
    def lines(self) -> list[str]:
        return [
            self.headline,
            *(line for grid in self.grids for line in ("", *grid.lines())),
            "",
            *self.notes,
        ]

    def spreadsheet(self) -> list[list[str]]:
        return [
            ["case", *_MEASURES, "fights", "verdict"],
            *(
                [
                    label,
                    *(f"{run[key]:.6f}" for key in _MEASURES),
                    str(run["fights"] or "exact"),
                    run["verdict"],
                ]
                for label, run in self.runs
            ),
        ]
