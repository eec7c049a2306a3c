"""NumPy arrays that grow as the tables fill."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# Whatever has an entry for each fight is of 32 bits, which are twice as quick as 64.
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]

UNKNOWN = -1
_MOST_PAIRS = 20_000_000


class TooLarge(Exception):
    """The message says what there is too much of."""

    def __init__(self, cause: str = "its characters can be in too many states") -> None:
        super().__init__(cause)


def look_up(table: NDArray[Any], places: Ints) -> NDArray[Any]:
    """The entries at those places of the flattened table."""
    # No place is out of range, and NumPy is a quarter quicker when it need not be ready to raise.
    return table.take(places, mode="wrap")


class Column:
    """An array to append to. `room` holds its values, and then spare space."""

    def __init__(self, kind: DTypeLike = np.int32) -> None:
        self.room: NDArray[Any] = np.zeros(64, kind)
        self.size = 0

    @property
    def values(self) -> NDArray[Any]:
        return self.room[: self.size]

    def at(self, places: Ints) -> NDArray[Any]:
        return look_up(self.room, places)

    def extend(self, values: Sequence[float]) -> None:
        end = self.size + len(values)
        if end > len(self.room):
            self.room = np.concatenate([self.room, np.zeros(end, self.room.dtype)])
        self.room[self.size : end] = values
        self.size = end


class Memo:
    """A function of two small numbers, worked out once for each pair that is asked for."""

    def __init__(self, work_out: Callable[[int, int], int]) -> None:
        self._work_out = work_out
        self._known = np.full((64, 2), UNKNOWN, np.int32)

    def make_room(self, firsts: int, seconds: int) -> None:
        height, width = self._known.shape
        if firsts * seconds > _MOST_PAIRS:
            raise TooLarge
        if firsts > height or seconds > width:
            more = (firsts if firsts > height else 0, seconds if seconds > width else 0)
            self._known = np.pad(self._known, [(0, more[0]), (0, more[1])], constant_values=UNKNOWN)

    def __call__(self, first: Ints, second: Ints) -> Ints:
        width = self._known.shape[1]
        places = first * width
        places += second
        values: Ints = look_up(self._known, places)
        if values.min(initial=0) == UNKNOWN:
            missing = np.flatnonzero(values == UNKNOWN)
            for place in np.unique(places[missing]).tolist():
                value = self._work_out(*divmod(place, width))
                self._known[divmod(place, width)] = value
            values[missing] = self._known[first[missing], second[missing]]
        return values
