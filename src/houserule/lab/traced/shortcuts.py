"""Tables that take a move from its root to its usual leaves in one look-up.

Walking a tree is slow because a processor cannot foresee its branches. So the kernel picks the target, rolls
the die and reads a few cells of both characters all at once, and looks up what the tree would have made of
them. An entry is what to add to the two slots or, where the tree asks or does more, the node to go on from.
So a table that was made before its tree grew is still right.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from math import prod
from typing import Any, NamedTuple

import numpy as np

from houserule.lab.traced import kernel as k
from houserule.lab.traced.forest import Forest
from houserule.lab.traced.kernel.arrays import REACH
from houserule.lab.traced.kernel.lanes import BY_SHAPE, ENTRIES, LOOKS, WAYS
from houserule.lab.traced.shapes import TACTIC, Shape
from houserule.lab.traced.trees import Column

_MOST_ENTRIES, _WIDEST = 16_000, 255
# Making them takes as long for each node as they save in about so many fights.
_FIGHTS_A_NODE = 3

# A register and an offset.
Cell = tuple[int, int]


def _blank(shapes: int, moves: int) -> list[int]:
    """Shortcuts in which every move has one way and one table, whose one entry leads to the move's root."""
    no_way = WAYS + (shapes + 1) * (moves + 1)
    no_table = no_way + BY_SHAPE + shapes + 1
    ways = [shapes, moves, *[no_way] * (no_way - WAYS), 0, k.ONE, k.ACTOR, *[no_table] * (shapes + 1)]
    return [*ways, 1, *(0, k.PHASE, no_table + ENTRIES) * LOOKS, *[0] * (k.FIGHTING + 1)]


NONE = np.array(_blank(0, 0), np.int32)


class Made(NamedTuple):
    tactics: Any
    runs: int
    tables: Any


def _tactics(forest: Forest, start: Any) -> dict[str, list[int]]:
    seats = forest.rosters[start[k.ROSTER]].seats
    slots = zip(seats, start[k.FIRST :].reshape(-1, k.WIDTH).tolist(), strict=True)
    return {seat.name: slot[TACTIC:] for seat, slot in slots if seat and seat.is_pc}


def made_for(forest: Forest, start: Any) -> Any:
    tactics = _tactics(forest, start)
    forest.shortcuts = Made(tactics, forest.runs, _Maker(forest, tactics).make())
    return forest.shortcuts.tables


def worth_having(forest: Forest, start: Any, fights: int) -> Any:
    """For so many fights from this start: the forest's last, or new ones."""
    made = (
        forest.shortcuts if forest.shortcuts and forest.shortcuts.tactics == _tactics(forest, start) else None
    )
    is_fresh = made and forest.runs < 1.3 * made.runs
    if forest.runs and not is_fresh and fights >= _FIGHTS_A_NODE * forest.trees.nodes.size // k.NODE:
        return made_for(forest, start)
    return made.tables if made else NONE


class _Maker:
    def __init__(self, forest: Forest, tactics: dict[str, list[int]]) -> None:
        self.forest, self.trees, self.tactics = forest, forest.trees, tactics
        self.nodes: list[int] = self.trees.nodes.room[: self.trees.nodes.size].tolist()
        self.data: list[int] = self.trees.data.room[: self.trees.data.size].tolist()
        self.out = Column(np.int32)
        self.shapes = len(forest.shapes)
        self.out.extend(blank := _blank(self.shapes, 2 * len(forest.moves.things)))
        self._no_table = blank[blank[WAYS] + BY_SHAPE]
        self.no_look = tuple(blank[self._no_table + 1 : self._no_table + 4])
        self._additions: dict[tuple[int, ...], int] = {}

    def make(self) -> Any:
        """Of two moves that fall on one place, the one that was met first keeps it."""
        ways = {}
        for key, root in self.trees.children[k.ROOTS].items():
            kind, shapes = divmod(key, 1 << 2 * k.SHAPE_BITS)
            (move, phase), (table, shape) = divmod(kind, 4), divmod(shapes, 1 << k.SHAPE_BITS)
            if (place := WAYS + move * (self.shapes + 1) + shape) not in ways:
                ways[place] = self._way(root, move, self.forest.shapes[shape], 4 * table + phase)
        self.out.room[list(ways)] = list(ways.values())
        return self.out.room

    def branches(self, node: int) -> dict[int, int]:
        return {self.nodes[node + 3]: self.nodes[node + 5]} | self.trees.children.get(node, {})

    def _opening(self, node: int) -> Iterator[int]:
        """The nodes above the first roll, and above the first question about a second character's shape."""
        nodes = self.nodes
        yield node
        if nodes[node] == k.TEST:
            after = nodes[node + 5 : node + 7]
        elif nodes[node] == k.SWITCH and (nodes[node + 1] <= k.ACTOR or nodes[node + 2] != k.SHAPE):
            after = list(self.branches(node).values())
        else:
            after = [nodes[node + 4]] if nodes[node] == k.PICK and nodes[node + 3] == k.PICKED else []
        for child in after:
            yield from self._opening(child)

    def _way(self, root: int, move: int, shape: Shape, under: int) -> int:
        """How the second character is found, and then a table for each of their shapes."""
        nodes, shapes = self.nodes, self.forest.shapes
        opening = list(self._opening(root))
        asking = [at for at in opening if nodes[at] == k.SWITCH and nodes[at + 2] == k.SHAPE]
        # Only a move that needs both sides is sure to find someone.
        pick = next((nodes[at + 1 : at + 4] for at in opening if nodes[at] == k.PICK and move & 1), [])
        if asking and asking[0] == root and nodes[root + 1] == k.OTHER:
            second, pick, finding = k.OTHER, [], [k.ONE, k.OTHER]
        elif pick:
            second = k.PICKED
            finding = [k.PARTY + pick[0] if pick[1] else k.ONE, k.FOE_LIST if pick[0] else k.PARTY_LIST]
        else:
            second, finding = k.ACTOR, [k.ONE, k.ACTOR]
        met = {number for at in asking if nodes[at + 1] == second for number in self.branches(at)}
        tables = [self._no_table] * (len(shapes) + 1)
        for number in {shape.number} if second == k.ACTOR else met - {0}:
            tables[number] = _Table(self, root, {k.ACTOR: shape, second: shapes[number]}, pick).make()
        return self.out.extend([under, *finding, *tables])

    def additions(self, leaf: int, second: int) -> int:
        """Where they are kept, or 0 if the leaf does more than add to the two slots."""
        at, afterwards, remarks = self.nodes[leaf + 1 : leaf + 4]
        sums, changes, soon, late = self.data[at : at + 4] if at else (0, 0, 0, 0)
        if sums or soon or late or afterwards & k.REORDER:
            return 0
        amounts, clears = [0] * 2 * REACH, [0, 0]
        for start in range(at + 4, at + 4 + 4 * changes, 4):
            register, offset, factor, amount = self.data[start : start + 4]
            if (
                factor not in (0, 1)
                or register not in (k.ACTOR, second)
                or offset >= REACH
                or abs(amount) >= 1 << 31
            ):
                return 0
            amounts[(register != k.ACTOR) * REACH + offset] = amount
            clears[register != k.ACTOR] |= (not factor) << offset
        if (key := (*amounts, *clears, remarks, afterwards)) not in self._additions:
            self._additions[key] = self.out.extend(key)
        return self._additions[key]


class _Table:
    """For a move by one shape on another."""

    def __init__(self, maker: _Maker, root: int, shapes: dict[int, Shape], pick: list[int]) -> None:
        self.maker, self.nodes, self.root, self.shapes, self.pick = maker, maker.nodes, root, shapes, pick
        self.second = max(shapes)
        self.fixed: dict[Cell, int] = {}
        self.highest: dict[Cell, int] = {(0, k.OWED): 1}
        for register, shape in shapes.items():
            self.fixed[register, k.SHAPE] = shape.number
            if shape.flags & k.IS_PC and (parts := maker.tactics.get(shape.record.name)):
                self.fixed |= {(register, offset): part for offset, part in enumerate(parts, TACTIC)}
            self.highest[register, k.STATUS] = k.MOST_STATUSES
            self.highest |= {
                (register, cell.offset): cell.high
                for cell in shape.cells
                if cell.low >= 0 and cell.high <= _WIDEST
            }
        self.die: list[int] = []
        # By cell, the values after which something changes.
        self.bounds: dict[Cell, list[int]] = {}
        self._questions: list[tuple[int, Cell, tuple[int, ...]]] = []

    def _past_the_known(self, node: int, drawn: int) -> tuple[int, int]:
        nodes = self.nodes
        while True:
            if nodes[node] == k.PICK and not drawn and nodes[node + 1 : node + 4] == self.pick:
                node, drawn = nodes[node + 4], 1
            elif nodes[node] == k.SWITCH and (
                child := self.maker.branches(node).get(self.fixed.get((nodes[node + 1], nodes[node + 2]), -1))
            ):
                node = child
            else:
                return node, drawn

    def _can_roll(self, node: int, drawn: int) -> bool:
        """A fair die, of the kind met first, whose face is not kept in a cell."""
        start, faces, _, cell = self.nodes[node + 1 : node + 5]
        if cell or faces < 2 or drawn != bool(self.pick):
            return False
        if not self.die and self.maker.trees.is_fair(start):
            self.die = [start, faces]
        return self.die == [start, faces]

    def _stretches(self, node: int) -> list[tuple[int, int, int]]:
        """The lowest and highest value that leads to each child of a TEST or a SWITCH."""
        low, high, usual, other = self.nodes[node + 3 : node + 7]
        if self.nodes[node] == k.SWITCH:
            return [(value, value, child) for value, child in self.maker.branches(node).items()]
        return [(low, high, usual), (high + 1, k.NEVER, other) if high < -low else (-k.NEVER, low - 1, other)]

    def _survey(self, node: int, drawn: int) -> None:
        nodes = self.nodes
        node, drawn = self._past_the_known(node, drawn)
        if nodes[node] == k.ROLL and self._can_roll(node, drawn):
            for child in set(self.maker.data[nodes[node + 3] : nodes[node + 3] + nodes[node + 2]]):
                self._survey(child, 2)
        elif nodes[node] >= k.TEST and (cell := (nodes[node + 1], nodes[node + 2])) in self.highest:
            for low, high, child in self._stretches(node):
                if nodes[child]:
                    bounds = tuple(each for each in (low - 1, high) if 0 <= each < self.highest[cell])
                    self._questions.append((child, cell, bounds))
                    self._survey(child, drawn)

    def _choose_bounds(self) -> None:
        """Nodes with low numbers grew early, so fights reach them often."""
        chosen: dict[Cell, set[int]] = {}
        for _, cell, bounds in sorted(self._questions):
            if not chosen.get(cell, set()).issuperset(bounds):
                more = chosen | {cell: chosen.get(cell, set()).union(bounds)}
                entries = prod(len(each) + 1 for each in more.values()) * (self.die or [1])[-1]
                if entries <= _MOST_ENTRIES and len(more) <= LOOKS:
                    chosen = more
        self.bounds = {cell: sorted(bounds) for cell, bounds in chosen.items()}

    def _fill(self, node: int, drawn: int, box: tuple[slice, ...]) -> None:
        """`box` is the entries that lead to this node. Those that lead further are written over."""
        nodes = self.nodes
        node, drawn = self._past_the_known(node, drawn)
        kind, cell = nodes[node], (nodes[node + 1], nodes[node + 2])
        if kind == k.ROLL and self._can_roll(node, drawn):
            face = 0
            for child, run in groupby(self.maker.data[nodes[node + 3] : nodes[node + 3] + nodes[node + 2]]):
                self._fill(child, 2, (*box[:-1], slice(face, face := face + len([*run]))))
            return
        has_drawn_all = drawn == (2 if self.die else bool(self.pick))
        additions = kind == k.LEAF and has_drawn_all and self.maker.additions(node, self.second)
        self.entries[box] = additions or -node - drawn
        if kind >= k.TEST and (bounds := self.bounds.get(cell)):
            axis = list(self.bounds).index(cell)
            for low, high, child in self._stretches(node):
                first = max(box[axis].start, 0 if low <= 0 else bisect_left(bounds, low - 1) + 1)
                last = len(bounds) + 1 if high >= self.highest[cell] else bisect_left(bounds, high + 1)
                if first < (stop := min(box[axis].stop, last)):
                    self._fill(child, drawn, (*box[:axis], slice(first, stop), *box[axis + 1 :]))

    def make(self) -> int:
        """Where it is kept: the faces of its die, the cells that it looks at, and its entries."""
        out = self.maker.out
        self._survey(self.root, 0)
        self._choose_bounds()
        sizes = [*(len(bounds) + 1 for bounds in self.bounds.values()), (self.die or [1])[-1]]
        self.entries: Any = np.empty(sizes, np.int64)
        self._fill(self.root, 0, tuple(slice(0, size) for size in sizes))
        looks = [self.maker.no_look] * LOOKS
        for axis, (cell, bounds) in enumerate(self.bounds.items()):
            places = np.searchsorted(bounds, np.arange(self.highest[cell] + 1))
            looks[axis] = (*cell, out.extend(places * prod(sizes[axis + 1 :])))
        start = out.extend([sizes[-1], *(each for look in looks for each in look)])
        out.extend(self.entries.ravel())
        return start
