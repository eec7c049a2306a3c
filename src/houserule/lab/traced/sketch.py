"""The trees as they stand, and the shortcuts that are being made of them."""

from typing import Any

from houserule.lab.traced import kernel as k
from houserule.lab.traced.kernel import looking
from houserule.lab.traced.kernel.arrays import LINE
from houserule.lab.traced.kernel.lots import ONWARD, STILL
from houserule.lab.traced.trees import Column, Trees
from houserule.lab.traced.writes import Writes

# A register and an offset.
Cell = tuple[int, int]


class Sketch:
    def __init__(self, trees: Trees, out: Column) -> None:
        self.trees, self.out = trees, out
        self.nodes: list[int] = trees.nodes.room[: trees.nodes.size].tolist()
        self._data: list[int] = trees.data.room[: trees.data.size].tolist()
        self._changes: dict[tuple[Any, ...], int] = {}
        self._no_tables: dict[bool, int] = {}

    def branches(self, node: int) -> dict[int, int]:
        return {self.nodes[node + 3]: self.nodes[node + 5]} | self.trees.children.get(node, {})

    def faces(self, node: int) -> list[int]:
        """The child of a ROLL for each."""
        _, faces, children = self.nodes[node + 1 : node + 4]
        return self._data[children : children + faces]

    def stretches(self, node: int) -> list[tuple[int, int, int]]:
        """The lowest and highest value that leads to each child of a TEST or a SWITCH."""
        if self.nodes[node] == k.SWITCH:
            return [(value, value, child) for value, child in self.branches(node).items()]
        low, high, usual, other = self.nodes[node + 3 : node + 7]
        return [(low, high, usual), (high + 1, k.NEVER, other) if high < -low else (-k.NEVER, low - 1, other)]

    def change(self, leaf: int, second: int) -> int:
        """Where it is kept, or 0 if the leaf writes to the header or the table, and so must be walked to."""
        at, afterwards, remarks = self.nodes[leaf + 1 : leaf + 4]
        writes = Writes.at(self._data, at)
        if (key := (writes, second, afterwards, remarks)) not in self._changes:
            is_among_characters = all(row[0] for row in (*writes.sums, *writes.changes))
            self._changes[key] = is_among_characters and self._change(*key)
        return self._changes[key]

    def _change(self, writes: Writes, second: int, afterwards: int, remarks: int) -> int:
        amounts, clears, others, then = [0] * 4 * LINE, [0, 0], [], [0, 0]
        for row in writes.changes:
            register, offset, factor, amount = row
            if factor in (0, 1) and register in (k.ACTOR, second) and offset < 2 * LINE:
                amounts[(register != k.ACTOR) * 2 * LINE + offset] = amount
                clears[register != k.ACTOR] |= (not factor) << offset
            else:
                others.append(row)
        rest = writes._replace(changes=others)
        if len(rest.soon) <= len(then) and not rest.late and all(map(_is_own_action, rest.soon)):
            then[: len(rest.soon)], rest = [row[0] for row in reversed(rest.soon)], rest._replace(soon=())
        lines = [amounts[start : start + LINE] for start in range(0, len(amounts), LINE)]
        alters = any((afterwards, *rest, *clears, *lines[0], *lines[2]))
        more = afterwards | looking.ALTERS * alters | looking.QUEUES * any(then)
        head = [remarks, more, *then, self.out.extend(rest.flat()) if any(rest) else 0, *clears, 0]
        self.out.size += -self.out.size % LINE
        return self.out.extend(
            [*[0] * 2 * LINE, *head, *amounts] if alters else [*lines[1], *lines[3], *head]
        )

    def table(self, faces: int, looks: dict[Cell, Any], entries: Any) -> int:
        """Keep one, given the strides of each cell. All its cells but one are of one character."""
        out, start, registers = self.out, self.out.size, [register for register, _ in looks] or [k.ACTOR]
        out.size += looking.ENTRIES
        out.extend(entries)
        near, far = max(registers, key=registers.count), min(reversed(registers), key=registers.count)
        # The cell that an idle look is at holds a small number.
        head = [ONWARD if faces > 1 else STILL, faces, near, far, *[k.GROUP] * looking.LOOKS]
        for look, cell in enumerate(sorted(looks, key=lambda cell: cell[0] != near)):
            look = look if cell[0] == near else looking.LAST
            head[looking.OFFSETS + look] = cell[1]
            out.room[start + looking.STRIDES + look * looking.VALUES :][: len(looks[cell])] = looks[cell]
        out.room[start : start + len(head)] = head
        return start

    def no_table(self, *, has_drawn: bool) -> int:
        """One whose only entry leads to the move's root."""
        if has_drawn not in self._no_tables:
            self._no_tables[has_drawn] = self.table(1, {}, [~int(has_drawn)])
        return self._no_tables[has_drawn]


def _is_own_action(row: tuple[int, ...]) -> bool:
    """A move of the actor's that has no other, and that needs both sides."""
    return bool(row[0] & 1) and row[1:] == (k.ACTOR, 0, 0, 0)
