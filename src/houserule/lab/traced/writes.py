"""What a leaf writes, in the form in which the kernel reads it."""

from collections.abc import Sequence
from itertools import chain, islice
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

    @classmethod
    def at(cls, data: list[int], start: int) -> "Writes":
        """Those that are kept flat there. A leaf that writes nothing has its data at 0."""
        if not start:
            return cls()
        numbers = map(data.__getitem__, range(start + len(_WIDTHS), len(data)))
        counts = zip(data[start : start + len(_WIDTHS)], _WIDTHS, strict=True)
        return cls(*(tuple([tuple(islice(numbers, width)) for _ in range(count)]) for count, width in counts))


_WIDTHS = (9, 4, 5, 5)
