"""What a leaf writes, in the form in which the kernel reads it."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

Rows = Sequence[tuple[int, ...]]


class Writes(NamedTuple):
    """A cell is given by a register and an offset, and so is a move's actor, and its other."""

    # A cell, and the constant and the two other cells with their factors that it becomes the sum of.
    sums: Rows = ()
    # A cell, and what it is multiplied by and has added to it.
    changes: Rows = ()
    # A move, its actor and its other: those that come next, last first, and those that come after all.
    soon: Rows = ()
    late: Rows = ()

    def flat(self) -> list[int]:
        return [*map(len, self), *chain(*self.sums, *self.changes, *self.soon, *self.late)]
