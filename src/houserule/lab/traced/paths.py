"""One way through a move's tree, grown from where the kernel was stuck: its tests, rolls and picks."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from houserule.dice.notation import Formula
from houserule.dice.sources import Alike, Dice, Draw, Score
from houserule.lab.fighting.lots import cuts_of, face_for
from houserule.lab.traced import kernel as k
from houserule.lab.traced.numbers import HUGE, Knowledge, Sum, Terms, plain
from houserule.lab.traced.trees import Arrival, Trees
from houserule.refusal import Refusal

# An address is a register and an offset from the slot that it holds.
_SHIFT = 16
_MOST_SUMS = 2_000


def address(register: int, offset: int) -> int:
    return register << _SHIFT | offset


def apart(address: int) -> tuple[int, int]:
    return address >> _SHIFT, address & (1 << _SHIFT) - 1


class _Cells(dict[int, int]):
    def __init__(self, row: Any, registers: list[int]) -> None:
        self.row, self.registers = row, registers

    def __missing__(self, cell: int) -> int:
        value: int = self.row[self.registers[cell >> _SHIFT] + (cell & (1 << _SHIFT) - 1)]
        self[cell] = value
        return value


class Path(Knowledge):
    """It starts out knowing all that the tests above its node have shown, so only new questions add nodes."""

    def __init__(
        self, trees: Trees, node: int, row: Any, registers: list[int], lots: Callable[[], float]
    ) -> None:
        super().__init__(_Cells(row, registers))
        self.trees, self.node, self.registers, self.lots = trees, node, registers, lots
        # The rolls and picks that are above the node, and still to be met again.
        self.chances_above = 0
        self.asked: list[Terms] = []
        # Called before a roll becomes a node, whose classes of faces must hold for all who reach it.
        self.before_roll: Callable[[], None] = lambda: None
        while node > 0:
            node, terms, low, high, chances = trees.arrivals[node]
            self.chances_above += chances
            if terms:
                self.learn(terms, low, high)
                self.asked.append(terms)

    def _single(self, terms: Terms) -> tuple[int, int]:
        """A cell that holds their sum."""
        self.asked.append(terms)
        if len(terms) == 1:
            return apart(terms[0][0])
        (one, factor), (other, other_factor) = terms
        after = self.trees.bud(Arrival(self.node))
        self.trees.fill(self.node, k.SUM, *apart(one), factor, *apart(other), other_factor, after)
        self.node = after
        return 0, k.SCRATCH

    def test(self, terms: Terms, bound: int, *, holds: bool) -> None:
        cell, trees = self._single(terms), self.trees
        ranges = (-HUGE, bound), (bound + 1, HUGE)
        usual, other = ranges if holds else reversed(ranges)
        children = [trees.bud(Arrival(self.node, terms, *each)) for each in (usual, other)]
        trees.fill(self.node, k.TEST, *cell, *usual, *children)
        self.node = children[0]

    def switch(self, terms: Terms, value: int) -> None:
        cell, trees = self._single(terms), self.trees
        child = trees.bud(Arrival(self.node, terms, value, value))
        trees.fill(self.node, k.SWITCH, *cell, value, value, child)
        trees.switches[self.node], self.node = terms, child

    def is_new_chance(self) -> bool:
        is_new = not self.chances_above
        self.chances_above -= not is_new
        return is_new

    def pick(self, candidates: list[int], *, foes: bool, at_random: bool) -> int | None:
        """The slot, which the next register now holds."""
        left = [slot for slot in candidates if slot not in self.registers[k.PICKED :]]
        if self.is_new_chance():
            found, none = (self.trees.bud(Arrival(self.node, chances=1)) for _ in range(2))
            self.trees.fill(self.node, k.PICK, foes, at_random, len(self.registers), found, none)
            self.node = found if left else none
        if not left:
            return None
        self.registers.append(left[int(self.lots() * len(left) + k.NUDGE) if at_random else 0])
        return self.registers[-1]


class TracedDice(Dice):
    """Faces with the same consequences share a branch. A total with no such classes is a traced number."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path, self._free = path, k.DICE
        self.tells_faces_apart = False

    def _draw(self, formula: Formula, alike: Alike | None) -> Draw:
        path, totals = self._path, cuts_of(formula)[0]
        face = face_for(formula, path.lots())
        total: Any = totals[face]
        cell = 0
        if alike is None and self._free < k.WIDTH and len(totals) > 1:
            cell, self._free = self._free, self._free + 1
            path.cells[cell] = total
            path.learn(((cell, 1),), min(totals), max(totals))
            total = Sum(path, ((cell, 1),))
        if path.is_new_chance():
            is_lumped = alike and not self.tells_faces_apart
            classes = (
                [0] * len(totals) if cell else _classes(totals, alike) if alike and is_lumped else totals
            )
            path.before_roll()
            buds = {each: path.trees.bud(Arrival(path.node, chances=1)) for each in dict.fromkeys(classes)}
            self._fill(path.node, formula, [buds[each] for each in classes], cell, totals if cell else ())
            path.node = buds[classes[face]]
        return Draw(formula.text, (), total)

    def _fill(
        self, node: int, formula: Formula, children: list[int], cell: int = 0, values: Sequence[int] = ()
    ) -> None:
        """A `cell` is given the face's value."""
        trees = self._path.trees
        trees.fill(
            node, k.ROLL, trees.cuts_at(formula), len(children), trees.data.extend([*children, *values]), cell
        )

    def roll_for_amount(self, formula: Formula, score: Callable[[int], Score]) -> tuple[int, Any]:
        """Faces that differ only in how much they amount to, if anything, share a branch too."""
        if self.tells_faces_apart or self._free == k.WIDTH:
            return super().roll_for_amount(formula, score)
        path, totals = self._path, cuts_of(formula)[0]
        cell, self._free, face = self._free, self._free + 1, face_for(formula, path.lots())
        terms = ((cell, 1),)
        if path.is_new_chance():
            amounts: dict[int, int] = {}

            def alike(total: int) -> Hashable:
                scored = score(total)
                amounts[total] = plain(scored.amount)
                return scored.flags, scored.marks, amounts[total] > 0

            classes, values = _classes(totals, alike), [amounts.get(total, 0) for total in totals]
            spans = {
                each: [value for value, own in zip(values, classes, strict=True) if own == each]
                for each in classes
            }
            path.before_roll()
            buds = [
                path.trees.bud(Arrival(path.node, terms, min(span), max(span), 1)) for span in spans.values()
            ]
            self._fill(path.node, formula, [buds[each] for each in classes], cell, values)
            path.node, path.cells[cell] = buds[classes[face]], values[face]
            path.learn(terms, min(spans[classes[face]]), max(spans[classes[face]]))
        self.draws.append(Draw(formula.text, (), totals[face]))
        low, high = path.span(terms)
        return totals[face], low if low == high else Sum(path, terms)

    def roll_each(self, formula: Formula, scores: Sequence[Callable[[int], Score]]) -> list[int]:
        """Rolls that add up to the same meet in one node, or ten shots would have millions of leaves."""
        path, totals = self._path, cuts_of(formula)[0]
        is_open = len(scores) > 1 and not (path.chances_above or self.tells_faces_apart)
        if not (is_open and (layers := _layers(totals, scores))):
            return [self.roll(formula, score) for score in scores]
        path.before_roll()
        head, rolled, place = path.node, [], 0
        nodes = [head]
        for layer in layers:
            after = [
                path.trees.bud(Arrival(head, chances=len(scores))) for _ in range(max(map(max, layer)) + 1)
            ]
            for node, children in zip(nodes, layer, strict=True):
                self._fill(node, formula, [after[child] for child in children])
            face = face_for(formula, path.lots())
            nodes, place = after, layer[place][face]
            rolled.append(totals[face])
        path.node = nodes[place]
        self.draws += [Draw(formula.text, (), total) for total in rolled]
        return rolled


def _classes(totals: list[int], alike: Alike) -> list[int]:
    numbers: dict[Hashable, int] = {}
    classes = []
    for total in totals:
        try:
            key = alike(total)
        except Refusal:
            key = Refusal, total
        classes.append(numbers.setdefault(key, len(numbers)))
    return classes


def _layers(totals: list[int], scores: Sequence[Callable[[int], Score]]) -> list[list[list[int]]]:
    """For each roll, each sum so far and each face, the number of the next sum. Empty if too many."""
    try:
        faces = {score: [score(total) for total in totals] for score in dict.fromkeys(scores)}
    except Refusal:
        return []
    sums: dict[tuple[int, int, tuple[str, ...]], int] = {(0, 0, ()): 0}
    layers = []
    for score in scores:
        so_far, sums = sums, {}
        layers.append(
            [
                [
                    sums.setdefault(
                        (amount + plain(face.amount), flags | face.flags, tuple(sorted(marks + face.marks))),
                        len(sums),
                    )
                    for face in faces[score]
                ]
                for amount, flags, marks in so_far
            ]
        )
        if len(sums) > _MOST_SUMS:
            return []
    return layers
