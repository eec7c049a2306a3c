"""What a traced move has done, as changes to cells."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from houserule import limits
from houserule.lab.fighting.referee import TABLE, ForAll, standing_of
from houserule.lab.traced import kernel as k
from houserule.lab.traced.forest import Remarks, Roster, Seat, standing_cells
from houserule.lab.traced.numbers import SUMS, Sum, Terms, plain
from houserule.lab.traced.paths import apart
from houserule.lab.traced.shapes import Everyones, Shape, split
from houserule.lab.traced.turning import PassRound, Settle
from houserule.lab.traced.unread import Unread
from houserule.lab.traced.writes import Writes
from houserule.refusal import Refusal
from houserule.systems.cypher.characters.records import Pc
from houserule.systems.cypher.combat.turns import place_of

if TYPE_CHECKING:
    from houserule.lab.traced.tracing import Queued, Tracer


def _row(queued: "Queued") -> tuple[int, ...]:
    move, actor, other = queued
    return move, *((0, actor) if actor == k.EACH else apart(actor)), *apart(other)


class Leaf:
    def __init__(self, tracer: "Tracer") -> None:
        self.tracer, self.forest, self.path = tracer, tracer.forest, tracer.path
        # By address: whole numbers, or sums of the cells as they were.
        self.values: dict[int, Any] = {}
        self._afterwards = 0

    def note_changes(self) -> None:
        tracer, now = self.tracer, self.tracer.state
        is_for_all = isinstance(tracer.move, ForAll)
        ids = [id for id in tracer.slots if id in now.characters]
        if len(ids) != len(tracer.slots) or len(ids) != len(now.characters):
            self._reseat()
        # How someone stands may hang on the time, or on others.
        restless = tracer.actor if isinstance(tracer.move, Settle | PassRound) else ""
        shapes = {
            id: self._note_shape(id, record)
            for id, record in list(now.characters.items())
            if type(record) is not Unread and (record is not tracer.records.get(id) or id == restless)
        }
        for id, shape in shapes.items():
            self._note_standing(id, shape)
        self._note_table()
        for victim, source, amount in tracer.harms:
            for id, offset in ((victim, k.SUFFERED), (source, k.DEALT)):
                if id in tracer.slots and (type(amount) is not int or amount):
                    cell = tracer.handle(id) + offset
                    self.values[cell] = self.values.get(cell, Sum(self.path, ((cell, 1),))) + amount
        if not is_for_all:
            self._note_time()
        tracer.mind_roles()

    def _reseat(self) -> None:
        tracer, now = self.tracer, self.tracer.state
        tracer.single_out()
        seats = [seat if seat and seat.id in now.characters else None for seat in tracer.roster.seats]
        for id, slot in tracer.slots.items():
            if id not in now.characters:
                kept = (k.NEXT, k.DEALT, k.SUFFERED) if now.fight else ()
                self.values |= {slot + offset: 0 for offset in range(k.WIDTH) if offset not in kept}
        while seats and not seats[-1] and not now.fight:
            seats.pop()
        for id, record in now.characters.items():
            if id not in tracer.slots:
                slot = tracer.handles[id] = k.FIRST + len(seats) * k.WIDTH
                seats.append(Seat(id, record.name, record.hidden, isinstance(record, Pc)))
                self.values |= dict.fromkeys(range(slot, slot + k.WIDTH), 0)
                self.values |= {slot + k.SELF: int(id), slot + k.PLACE: place_of(tracer.sheet(id))}
        if len(seats) > limits.LAB_CHARACTERS:
            raise Refusal(
                f"The lab plays {limits.LAB_CHARACTERS} characters at most, and more join this fight.",
                code="limit",
            )
        roster = Roster(tuple(seats), max([tracer.roster.last_id, *map(int, now.characters)]))
        self.values |= {k.ROSTER: self.forest.rosters.number(roster), k.END: k.FIRST + len(seats) * k.WIDTH}
        self._afterwards = k.EVERYTHING

    def _number_of(self, id: str) -> Any:
        if id not in self.tracer.slots or self.tracer.is_singled_out:
            self.tracer.single_out()
            return int(id or 0)
        return Sum(self.path, ((self.tracer.handle(id) + k.SELF, 1),))

    def _note_shape(self, id: str, record: Any, everyones: Everyones | None = None) -> Shape:
        tracer, values = self.tracer, self.values
        old, handle = tracer.shapes.get(id), tracer.handles[id]
        parts = split(record, tracer.records.get(id), self._number_of)
        shape = self.forest.shape_of(parts, everyones)
        if record.items.keys() == shape.record.items.keys():
            tracer.note_sources(id, record, shape.sources)
        values |= {handle + cell.offset: 0 for cell in (old.cells if old else ())}
        values |= {handle + offset: value for offset, value in parts.values.items()}
        if shape is not old:
            values[handle + k.SHAPE] = shape.number
        if not old or shape.timed != old.timed:
            values[handle + k.TIMED] = shape.timed
        for cell in range(
            handle + k.ENDINGS, handle + k.ENDINGS + 2 * max(shape.timed, old.timed if old else 0)
        ):
            value = values.get(cell, 0)
            if type(value) not in SUMS or (value.terms, value.constant) != (((cell, 1),), 0):
                self._afterwards |= k.RETIME
        return shape

    def _note_standing(self, id: str, shape: Shape) -> None:
        tracer, forest = self.tracer, self.forest
        old, handle = tracer.shapes.get(id), tracer.handles[id]
        is_heard = bool(tracer.look().listeners())
        standing = shape.standing if not is_heard else None
        if standing is None:
            standing = standing_of(tracer.sheet(id), with_hurt=tracer.terms.minds_hurt)
            shape.standing = standing if shape.is_plain and not is_heard else shape.standing
        cells, before = standing_cells(forest, shape, standing), {}
        if old and old.standing and not tracer.listening:
            before = standing_cells(forest, old, old.standing)
        elif old:
            before = standing_cells(forest, old, forest.statuses[self.path.read(handle + k.STATUS)])
        changed = {offset: value for offset, value in cells.items() if before.get(offset) != value}
        self.values |= {handle + offset: value for offset, value in changed.items()}
        if (cells[k.FLAGS] ^ before.get(k.FLAGS, 0)) & k.TAKES_TURNS:
            self._afterwards |= k.RECOUNT | k.REORDER
        elif k.GROUP in changed or k.FLAGS in changed:
            self._afterwards |= k.RECOUNT

    def _note_table(self) -> None:
        tracer, now, old = self.tracer, self.tracer.state, self.tracer.shapes[TABLE]
        assert old.everyones
        listeners = tuple(tracer.look().listeners())
        if listeners != old.everyones.listeners:
            tracer.single_out()
        elif now.commons is tracer.start.commons and now.extras is tracer.start.extras:
            return
        shape = self._note_shape(TABLE, now.commons, Everyones(now.extras, listeners))
        if shape.flags != old.flags:
            self.values[k.TABLE + k.FLAGS] = shape.flags
            self._afterwards |= k.RECOUNT

    def _note_time(self) -> None:
        tracer, values = self.tracer, self.values
        was, now = tracer.start, tracer.state
        if now.clock is not was.clock or now.fight is not was.fight:
            self._afterwards |= k.RETIME
        if now.clock is not was.clock:
            values[k.CLOCK] = now.clock
        if now.fight is was.fight:
            return
        if now.fight is None:
            values |= {k.PHASE: k.BETWEEN, k.ACTING: 0, k.HEAD + k.NEXT: 0, k.CURSOR: k.HEAD}
            return
        placed = now.fight.initiative if tracer.row[k.PHASE] == k.OPENING else {}
        if was.fight is None:
            values |= {k.PHASE: k.OPENING, k.ROUND: 1, k.TURN: 0}
            placed = now.characters
        for id in placed:
            handle = tracer.handle(id)
            values |= {handle + k.PLACE: place_of(tracer.sheet(id)), handle + k.TAKEN: 0, handle + k.NEXT: 0}

    def finish(self, soon: Sequence["Queued"] = (), late: Sequence["Queued"] = ()) -> None:
        sums: list[tuple[int, ...]] = []
        changes: list[tuple[int, ...]] = []
        written = {
            cell: value if type(value) in SUMS else plain(value) for cell, value in self.values.items()
        }
        for cell, value in written.items():
            if type(value) not in SUMS:
                changes.append((*apart(cell), 0, value))
            elif len(value.terms) > 1 or value.terms[0][0] != cell:
                (one, factor), (other, other_factor) = (*value.terms, (0, 0))[:2]
                sums.append((*apart(cell), value.constant, *apart(one), factor, *apart(other), other_factor))
            elif (value.terms[0][1], value.constant) != (1, 0):
                changes.append((*apart(cell), value.terms[0][1], value.constant))
        trees, writes = self.forest.trees, Writes(sums, changes, [*map(_row, soon[::-1])], [*map(_row, late)])
        start = trees.data.extend(writes.flat()) if any(writes) else 0
        remarks = Remarks(tuple(self.tracer.notes), self._is_timed(written))
        number = self.forest.remarks_number(remarks)
        trees.fill(self.path.node, k.LEAF, start, self._afterwards, number, remarks.is_timed)

    def _is_timed(self, written: dict[int, Any]) -> bool:
        """Whether it would go differently later on, beyond conditions running out as much later."""
        tracer, was, now = self.tracer, {k.CLOCK}, {k.CLOCK}
        for id, handle in tracer.handles.items():
            timed, start = tracer.shapes[id].timed if id in tracer.shapes else 0, handle + k.ENDINGS
            was.update(range(start, start + 2 * timed, 2))
            now.update(range(start, start + 2 * written.get(handle + k.TIMED, timed), 2))

        def is_out_of_step(terms: Terms, shift: int) -> bool:
            """Whether their sum would not move by so much for each second that the clock moved."""
            for cell, factor in terms:
                if cell == k.ROUND:
                    return True
                shift -= factor * (cell in was)
            return bool(shift)

        return any(is_out_of_step(terms, 0) for terms in set(self.path.asked)) or any(
            is_out_of_step(value.terms, cell in now) for cell, value in written.items() if type(value) in SUMS
        )
