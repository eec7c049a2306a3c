"""The Python API."""

from os import PathLike
from pathlib import Path
from typing import Self

from houserule.table.reply import Reply
from houserule.table.table import Table


class Game:
    """A campaign, played with the same commands as in the terminal.

    With a `path` it is kept in that file, which is made if need be; without one it lives in memory.
    The same `seed` and commands give the same dice.
    """

    def __init__(self, path: str | PathLike[str] | None = None, *, seed: int | None = None) -> None:
        self._table = Table(None if path is None else Path(path), seed)

    def play(self, command: str) -> Reply:
        """Play one command. If it raises `Refusal`, nothing has changed."""
        return self._table.play(command)

    def close(self) -> None:
        self._table.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
