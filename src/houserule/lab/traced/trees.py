"""The trees that the kernel walks, as flat arrays that grow."""

from collections.abc import Hashable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from houserule.dice.notation import Formula
from houserule.lab.fighting.lots import cuts_of
from houserule.lab.traced import kernel
from houserule.lab.traced.kernel.moves import place_in
from houserule.lab.traced.numbers import Terms

T = TypeVar("T")


class Numbering(Generic[T]):
    """Numbers things in the order in which they are met."""

    def __init__(self) -> None:
        self.things: list[T] = []
        self.numbers: dict[Hashable, int] = {}

    def __getitem__(self, number: int) -> T:
        return self.things[number]

    def number(self, thing: T, key: Hashable = None) -> int:
        number = self.numbers.setdefault(thing if key is None else key, len(self.things))
        if number == len(self.things):
            self.things.append(thing)
        return number


class Column:
    """An array to append to. `room` holds its values, and then spare space."""

    def __init__(self, kind: type = np.int64, size: int = 0) -> None:
        self.room: Any = np.zeros(1024, kind)
        self.size = size

    def extend(self, values: Sequence[float]) -> int:
        """Returns where they start."""
        start, self.size = self.size, self.size + len(values)
        if self.size > len(self.room):
            self.room = np.concatenate([self.room, np.zeros(self.size, self.room.dtype)])
        self.room[start : self.size] = values
        return start


class Arrival(NamedTuple):
    """How a node is reached: from which, what that says of some cells, and after how many rolls or picks."""

    parent: int
    terms: Terms = ()
    low: int = 0
    high: int = 0
    chances: int = 0


def _hash_table(entries: int) -> Any:
    table = np.zeros(4 * entries, np.int64)
    table[0] = entries - 1
    return table


class Trees:
    def __init__(self) -> None:
        # Node 0 stands for every branch that is not there, and data 0 for a leaf that writes nothing.
        self.nodes, self.data, self.cuts = Column(size=kernel.NODE), Column(size=1), Column(np.float64)
        self.branches = _hash_table(1024)
        self.arrivals: dict[int, Arrival] = {}
        # The cells that each SWITCH is on.
        self.switches: dict[int, Terms] = {}
        self._branches: list[tuple[int, int, int]] = []
        self._cuts: dict[str, int] = {}

    @property
    def arrays(self) -> tuple[Any, ...]:
        return self.nodes.room, self.data.room, self.cuts.room, self.branches

    def copied(self) -> tuple[Any, ...]:
        return tuple(each.copy() for each in self.arrays)

    def bud(self, arrival: Arrival) -> int:
        """A node that is yet to be grown."""
        nodes = self.nodes
        if (node := nodes.size) + kernel.NODE > len(nodes.room):
            nodes.extend([0] * kernel.NODE)
        else:
            nodes.size += kernel.NODE
        self.arrivals[node] = arrival
        return node

    def fill(self, node: int, *fields: int) -> None:
        self.nodes.room[node : node + len(fields)] = fields

    def kind(self, node: int) -> int:
        return int(self.nodes.room[node])

    def branch(self, parent: int, value: int) -> int:
        """A bud for this value of a SWITCH or, if `parent` is below 0, for the root of a move."""
        child = self.bud(Arrival(parent, self.switches.get(parent, ()), value, value))
        self._branches.append((parent, value, child))
        new = self._branches[-1:]
        if 16 * len(self._branches) > len(self.branches):
            self.branches, new = _hash_table(len(self.branches)), self._branches
        table = self.branches.data
        for entry in new:
            place = place_in(table, *entry[:2])
            table[place], table[place + 1], table[place + 2] = entry
        return child

    def cuts_at(self, formula: Formula) -> int:
        if formula.text not in self._cuts:
            self._cuts[formula.text] = self.cuts.extend(cuts_of(formula)[1])
        return self._cuts[formula.text]
