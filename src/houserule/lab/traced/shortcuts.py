"""Look-ups that take a move from its root to its usual leaves at once.

Walking a tree is slow because a processor cannot foresee its branches. So the kernel picks the target, rolls
the die and reads a few cells of both characters, and looks up what the tree would have made of them. It finds
what to add to the two slots or, where the tree asks or does more, the node to go on from. So shortcuts that
were made before their trees grew are still right. `kernel.looking` says how they are laid out.
"""

from typing import Any, NamedTuple

import numpy as np

from houserule.lab.traced import kernel as k
from houserule.lab.traced.forest import Forest
from houserule.lab.traced.kernel import looking
from houserule.lab.traced.kernel.lots import ONWARD, STILL
from houserule.lab.traced.shapes import TACTIC, Shape
from houserule.lab.traced.sketch import Cell, Sketch
from houserule.lab.traced.tables import Table, draws
from houserule.lab.traced.trees import Column

# Making them takes as long for each node as they save in about so many fights.
_FIGHTS_A_NODE = 3
# They are made again once the engine has run so many times as often.
_STALE = 1.3
# They leave room for so many more shapes, and as many more moves.
_SPARE = 32

# No table has this shape, so under these shortcuts every move is walked.
NONE = np.zeros(looking.WAYS, np.int64)


class _Purpose(NamedTuple):
    """The table's shape, and by name the parts of each PC's tactic."""

    under: int
    tactics: dict[str, list[int]]


class _Made(NamedTuple):
    purpose: _Purpose
    runs: int
    shapes: int
    moves: int
    shortcuts: Any


def _purpose(forest: Forest, start: Any) -> _Purpose:
    seats = forest.rosters[start[k.ROSTER]].seats
    slots = zip(seats, start[k.FIRST :].reshape(-1, k.WIDTH).tolist(), strict=True)
    tactics = {seat.name: slot[TACTIC:] for seat, slot in slots if seat and seat.is_pc}
    return _Purpose(int(start[k.TABLE + k.SHAPE]), tactics)


def made_for(forest: Forest, start: Any) -> Any:
    maker = _Maker(forest, purpose := _purpose(forest, start))
    forest.shortcuts = _Made(purpose, forest.runs, maker.shapes, maker.moves, maker.make())
    return forest.shortcuts.shortcuts


def worth_having(forest: Forest, start: Any, fights: int) -> Any:
    """For so many fights from this start: the forest's last, new ones, or NONE."""
    made: _Made | None = forest.shortcuts
    if made and not (
        made.purpose == _purpose(forest, start)
        and len(forest.shapes) <= made.shapes
        and 2 * len(forest.moves.things) <= made.moves
    ):
        made = None
    is_fresh = made and forest.runs < _STALE * made.runs
    if forest.runs and not is_fresh and fights >= _FIGHTS_A_NODE * forest.trees.nodes.size // k.NODE:
        return made_for(forest, start)
    return made.shortcuts if made else NONE


class _Maker:
    def __init__(self, forest: Forest, purpose: _Purpose) -> None:
        self.forest, self.purpose = forest, purpose
        self.shapes, self.moves = len(forest.shapes) + _SPARE, 2 * (len(forest.moves.things) + _SPARE)
        self.out = Column(size=looking.WAYS + self.moves)
        self.sketch = Sketch(forest.trees, self.out)

    def make(self) -> Any:
        out, shapes = self.out, self.forest.shapes
        no_way = out.extend([STILL, k.ONE, k.ACTOR, *[self.sketch.no_table(has_drawn=False)] * self.shapes])
        ways: dict[int, list[int]] = {}
        for key, root in self.forest.trees.children[k.ROOTS].items():
            kind, pair = divmod(key, 1 << 2 * k.SHAPE_BITS)
            (move, phase), (under, actor) = divmod(kind, 4), divmod(pair, 1 << k.SHAPE_BITS)
            if (phase, under) == (k.FIGHTING, self.purpose.under):
                ways.setdefault(move, [no_way] * self.shapes)[actor] = self._way(root, move, shapes[actor])
        no_ways = out.extend([no_way] * self.shapes)
        by_move = [out.extend(ways[move]) if move in ways else no_ways for move in range(self.moves)]
        out.room[looking.UNDER : looking.WAYS + self.moves] = [self.purpose.under, *by_move]
        # The change that does nothing stands in for the entries that are nodes.
        out.room[looking.MORE] = looking.QUEUES
        return out.room

    def _opening(self, root: int) -> list[int]:
        """The nodes above the first roll, and above the first question about a second character's shape."""
        nodes, opening = self.sketch.nodes, [root]
        for node in opening:
            if nodes[node] == k.TEST:
                opening += nodes[node + 5 : node + 7]
            elif nodes[node] == k.SWITCH and (nodes[node + 1] <= k.ACTOR or nodes[node + 2] != k.SHAPE):
                opening += self.sketch.branches(node).values()
            elif nodes[node] == k.PICK and nodes[node + 3] == k.PICKED:
                opening.append(nodes[node + 4])
        return opening

    def _way(self, root: int, move: int, actor: Shape) -> int:
        """How the second character is found, and then a table for each of their shapes."""
        nodes, opening = self.sketch.nodes, self._opening(root)
        asking = [at for at in opening if nodes[at] == k.SWITCH and nodes[at + 2] == k.SHAPE]
        # Only a move that needs both sides is sure to find someone.
        pick = next((nodes[at + 1 : at + 4] for at in opening if nodes[at] == k.PICK and move & 1), [])
        if asking[:1] == [root] and nodes[root + 1] == k.OTHER:
            second, pick, finding = k.OTHER, [], [STILL, k.ONE, k.OTHER]
        elif pick:
            of_foes, at_random, second = pick
            finding = [ONWARD, k.PARTY + of_foes] if at_random else [STILL, k.ONE]
            finding.append(k.FOE_LIST if of_foes else k.PARTY_LIST)
        else:
            second, finding = k.ACTOR, [STILL, k.ONE, k.ACTOR]
        met = {number for at in asking if nodes[at + 1] == second for number in self.sketch.branches(at)}
        tables = [self.sketch.no_table(has_drawn=draws(pick))] * self.shapes
        for number in {actor.number} if second == k.ACTOR else met - {0}:
            shapes = {k.ACTOR: actor, second: self.forest.shapes[number]}
            tables[number] = Table(self.sketch, root, shapes, self._known(shapes), pick).make()
        return self.out.extend([*finding, *tables])

    def _known(self, shapes: dict[int, Shape]) -> dict[Cell, int]:
        known = {(0, k.OWED): 0}
        for register, shape in shapes.items():
            known[register, k.SHAPE] = shape.number
            parts = self.purpose.tactics.get(shape.record.name, []) if shape.flags & k.IS_PC else []
            known |= {(register, offset): part for offset, part in enumerate(parts, TACTIC)}
        return known
