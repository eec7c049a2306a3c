"""What a tree makes of each face of a die and of a few cells, worked out beforehand for the shortcuts."""

from bisect import bisect_left
from itertools import groupby
from math import prod
from typing import Any

import numpy as np

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import looking
from houserule.lab.traced.shapes import Shape
from houserule.lab.traced.sketch import Cell, Sketch

_MOST_ENTRIES = 16_000
# How far along a tree is: before its pick, after that, and after its roll.
_BEGUN, _PICKED, _ROLLED = range(3)


def draws(pick: list[int]) -> bool:
    """Whether it is at random. A pick is what a PICK node holds, or else empty."""
    return bool(pick and pick[1])


class Table:
    """For a move by one shape on another, by register."""

    def __init__(
        self, sketch: Sketch, root: int, shapes: dict[int, Shape], known: dict[Cell, int], pick: list[int]
    ) -> None:
        self.sketch, self.nodes, self.root, self.known, self.pick = sketch, sketch.nodes, root, known, pick
        self.second = max(shapes)
        self.highest: dict[Cell, int] = {}
        for register, shape in shapes.items():
            self.highest[register, k.STATUS] = k.MOST_STATUSES
            for cell in shape.cells:
                if cell.low >= 0 and cell.high < looking.VALUES:
                    self.highest[register, cell.offset] = cell.high
        # Where its cuts are, and its faces.
        self.die: list[int] = []
        self._unrolled = _PICKED if pick else _BEGUN

    def make(self) -> int:
        """Where it is kept."""
        questions = self._questions()
        faces = self.die[1] if self.die else 1
        bounds = self._bounds(questions, faces)
        sizes = [*(len(each) + 1 for each in bounds.values()), faces]
        looks = {
            cell: np.searchsorted(ends, np.arange(self.highest[cell] + 1)) * prod(sizes[axis + 1 :])
            for axis, (cell, ends) in enumerate(bounds.items())
        }
        return self.sketch.table(faces, looks, self._entries(bounds, sizes).ravel())

    def _past_the_known(self, node: int, stage: int) -> tuple[int, int]:
        nodes = self.nodes
        while True:
            if nodes[node] == k.PICK and stage == _BEGUN and nodes[node + 1 : node + 4] == self.pick:
                node, stage = nodes[node + 4], _PICKED
            elif nodes[node] == k.SWITCH and (
                child := self.sketch.branches(node).get(
                    self.known.get((nodes[node + 1], nodes[node + 2]), -1)
                )
            ):
                node = child
            else:
                return node, stage

    def _can_roll(self, node: int, stage: int) -> bool:
        """A fair die, of the kind met first, whose face is not kept in a cell."""
        kind, cuts, faces, _, cell = self.nodes[node : node + 5]
        if kind != k.ROLL or cell or faces < 2 or stage != self._unrolled:
            return False
        if not self.die and self.sketch.trees.is_fair(cuts):
            self.die = [cuts, faces]
        return self.die == [cuts, faces]

    def _questions(self) -> list[tuple[int, Cell, list[int]]]:
        """Each child that a look could lead to, with the values after which its stretch begins and ends."""
        nodes, questions, waiting = self.nodes, [], [(self.root, _BEGUN)]
        for node, stage in waiting:
            node, stage = self._past_the_known(node, stage)
            if self._can_roll(node, stage):
                waiting += [(child, _ROLLED) for child in set(self.sketch.faces(node))]
            elif nodes[node] >= k.TEST and (cell := (nodes[node + 1], nodes[node + 2])) in self.highest:
                for low, high, child in self.sketch.stretches(node):
                    if nodes[child]:
                        ends = [each for each in (low - 1, high) if 0 <= each < self.highest[cell]]
                        questions.append((child, cell, ends))
                        waiting.append((child, stage))
        return questions

    def _bounds(self, questions: list[tuple[int, Cell, list[int]]], faces: int) -> dict[Cell, list[int]]:
        """The cells to look at. Nodes with low numbers grew early, so fights reach them often."""
        chosen: dict[Cell, set[int]] = {}
        for _, cell, ends in sorted(questions):
            if not chosen.get(cell, set()).issuperset(ends):
                more = chosen | {cell: chosen.get(cell, set()).union(ends)}
                own = sum(register == k.ACTOR for register, _ in more)
                can_look = len(more) <= looking.LOOKS and min(own, len(more) - own) <= 1
                if can_look and faces * prod(len(each) + 1 for each in more.values()) <= _MOST_ENTRIES:
                    chosen = more
        return {cell: sorted(ends) for cell, ends in chosen.items()}

    def _entries(self, bounds: dict[Cell, list[int]], sizes: list[int]) -> Any:
        """Each node has a box of the entries that lead to it. Those that lead further are written over."""
        nodes, entries = self.nodes, np.empty(sizes, np.int64)
        axes = {cell: axis for axis, cell in enumerate(bounds)}
        waiting = [(self.root, _BEGUN, tuple(slice(0, size) for size in sizes))]
        for node, stage, box in waiting:
            node, stage = self._past_the_known(node, stage)
            if self._can_roll(node, stage):
                face = 0
                for child, run in groupby(self.sketch.faces(node)):
                    waiting.append((child, _ROLLED, (*box[:-1], slice(face, face := face + len([*run])))))
                continue
            too_soon = (stage == _BEGUN and draws(self.pick)) + (stage != _ROLLED and bool(self.die))
            is_done = nodes[node] == k.LEAF and not too_soon and stage >= self._unrolled
            entries[box] = (is_done and self.sketch.change(node, self.second)) or ~(node + too_soon)
            if nodes[node] >= k.TEST and (cell := (nodes[node + 1], nodes[node + 2])) in bounds:
                axis, ends = axes[cell], bounds[cell]
                for low, high, child in self.sketch.stretches(node):
                    first = max(box[axis].start, 0 if low <= 0 else bisect_left(ends, low - 1) + 1)
                    last = len(ends) + 1 if high >= self.highest[cell] else bisect_left(ends, high + 1)
                    if first < (stop := min(box[axis].stop, last)):
                        waiting.append((child, stage, (*box[:axis], slice(first, stop), *box[axis + 1 :])))
        return entries
