"""NumPy arrays that grow as the tables fill."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

UNKNOWN = -1


def pick(table: NDArray[Any], places: Ints) -> NDArray[Any]:
    """`table[places]`, without the bounds check that costs a third of its time."""
    return table.take(places, mode="clip")


class Column:
    """An array to append to. `room` holds its values, and then spare space."""

    def __init__(self, kind: DTypeLike = np.int64) -> None:
        self.room: NDArray[Any] = np.zeros(64, kind)
        self.size = 0

    @property
    def values(self) -> NDArray[Any]:
        return self.room[: self.size]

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
        self._known = np.full((64, 2), UNKNOWN)

    def make_room(self, firsts: int, seconds: int) -> None:
        height, width = self._known.shape
        if firsts > height or seconds > width:
            more = (firsts if firsts > height else 0, seconds if seconds > width else 0)
            self._known = np.pad(self._known, [(0, more[0]), (0, more[1])], constant_values=UNKNOWN)

    def __call__(self, first: Ints, second: Ints) -> Ints:
        width = self._known.shape[1]
        places = first * width
        places += second
        values = pick(self._known.ravel(), places)
        if values.min() == UNKNOWN:
            missing = np.flatnonzero(values == UNKNOWN)
            for place in np.unique(places[missing]).tolist():
                value = self._work_out(*divmod(place, width))
                self._known[divmod(place, width)] = value
            values[missing] = self._known[first[missing], second[missing]]
        return values
