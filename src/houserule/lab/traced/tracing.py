"""Play one move on the real engine with traced numbers, and so grow its tree down to a leaf."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from houserule.dice.sources import Dice
from houserule.engine.play import Play
from houserule.engine.state import AnyState, Fight
from houserule.lab.fighting.moves import Action, queue_calls
from houserule.lab.fighting.referee import TABLE, ForAll, Move, Referee, Standing, Tried, standing_of
from houserule.lab.traced import kernel as k
from houserule.lab.traced.forest import HOOK_FLAGS, Forest, Seat
from houserule.lab.traced.leaves import Leaf
from houserule.lab.traced.numbers import Ahead, Sum, plain
from houserule.lab.traced.paths import Path, TracedDice, address
from houserule.lab.traced.shapes import LAST_PLACE, LATEST, TACTIC, Shape, Someone, UnreadTactic, put
from houserule.lab.traced.turning import Begin, Elapse, Owe, Part, Settle
from houserule.lab.traced.unread import TracedPlay, Unread
from houserule.rulebook.book import Source
from houserule.systems.cypher.combat.turns import GROUP

# A move, and its actor and its other, each as an address.
Queued = tuple[int, int, int]


class Tracer(Referee):
    """A character is known by a handle: the address of their slot, through a register if one holds it."""

    dice: TracedDice

    def __init__(
        self, forest: Forest, row: Any, work: Any, entry: list[int], lots: Callable[[], float]
    ) -> None:
        self.forest, self.row, self._work = forest, row, work
        self.move = forest.moves[entry[0] // 2]
        node = work[k.STUCK]
        if node < 0 or forest.trees.kind(node):
            node = forest.trees.branch(node, work[k.STUCK_AT])
        self.path = path = Path(forest.trees, node, row, [0, *entry[1:]], lots)
        path.before_roll = self.mind_roles
        super().__init__(forest.terms, forest.table, TracedDice(path))
        self.roster = forest.rosters[row[k.ROSTER]]
        self.seats = {k.FIRST + place * k.WIDTH: seat for place, seat in enumerate(self.roster.seats) if seat}
        self.slots = {seat.id: slot for slot, seat in self.seats.items()}
        self.handles = {TABLE: k.TABLE}
        # Those that have been read, as they were before the move.
        self.records: dict[str, Any] = {}
        self.shapes: dict[str, Shape] = {}
        self._sources: dict[str, tuple[Any, tuple[Source, ...]]] = {}
        self.is_singled_out = False
        self.alone = ""
        self.acts = False
        self.owed = False
        self.harms: list[tuple[str, str, Any]] = []
        self.queued: list[Queued] = []
        self._plays: list[TracedPlay] = []
        self._roles_unknown: list[str] = []

    def grow(self, actor: int, other: int) -> None:
        self.forest.runs += 1
        self._trace(actor, other)
        # These all refer to each other. Left to the collector, they would take a third of the time.
        del self.path.before_roll
        for each in (*self._plays, self):
            vars(each).clear()

    def _trace(self, actor: int, other: int) -> None:
        path, move = self.path, self.move
        path.learn(((k.TABLE + k.SHAPE, 1),), *[self.row[k.TABLE + k.SHAPE]] * 2)
        if other and not path.read(address(k.OTHER, k.SHAPE)):
            return Leaf(self).finish()
        if actor != k.TABLE:
            self.actor = self._hold(k.ACTOR, actor)
            path.learn(((address(k.ACTOR, k.SHAPE), 1),), *[self.row[actor + k.SHAPE]] * 2)
        self.other = self._hold(k.OTHER, other) if other else ""
        self.alone = self.actor if isinstance(move, ForAll) else ""
        self.state = self.start = self._table()
        for id in {self.actor: 0, self.other or TABLE: 0}:
            self.read(id)
        if self.listening:
            self.single_out()
        if isinstance(move, Begin):
            self.owed = bool(path.read(k.OWED))
        move.make(self)
        soon, self.queued = self.queued, []
        if self.state.commons is not self.start.commons:
            soon.insert(0, (self.forest.move_number(Settle()), k.EACH, k.PRESENT))
        if isinstance(move, Part):
            queue_calls(self)
            if self.acts:
                self.then(Action(), self.actor)
        leaf = Leaf(self)
        if isinstance(move, Owe) or (isinstance(move, Begin) and path.read(k.OWED)):
            leaf.values[k.OWED] = int(self.owed)
        leaf.note_changes()
        return leaf.finish(soon, self.queued)

    def _hold(self, register: int, slot: int) -> str:
        id = self.seats[slot].id
        self.handles.setdefault(id, address(register, 0))
        if self.is_singled_out:
            self.path.read(address(register, k.SELF))
        return id

    def number(self, cell: int, low: int, high: int) -> Any:
        path, terms = self.path, ((cell, 1),)
        path.learn(terms, low, high)
        return Sum(path, terms)

    def _table(self) -> AnyState:
        everyones = self.forest.shapes[self.row[k.TABLE + k.SHAPE]].everyones
        assert everyones
        self.listening: dict[str, list[Any]] = {}
        for id, source in everyones.listeners:
            self.listening.setdefault(id, []).append(source)
        phase, fight = self.row[k.PHASE], None
        seconds = self.move.seconds if isinstance(self.move, ForAll) else 0
        self._clock = self.number(k.CLOCK, 0, LATEST) - seconds
        self._nothing_is_due = phase == k.FIGHTING and not (seconds or isinstance(self.move, Owe | Settle))
        if phase != k.BETWEEN:
            fight = Fight(round=self.number(k.ROUND, 1, k.MOST_ROUNDS + 1))
        if fight and phase == k.FIGHTING:
            early: tuple[str, ...] = ()
            if isinstance(self.move, Owe):
                early = (self.actor,) * (self.path.read(address(k.ACTOR, k.PLACE)) < GROUP)
            fight = replace(fight, turn=self.number(k.TURN, 0, LAST_PLACE), taken=(), early=early)
        return replace(
            self.forest.table,
            clock=self._clock,
            characters={seat.id: Unread(self, seat) for seat in self.seats.values()},
            commons=self.read(TABLE),
            extras=everyones.extras,
            last_id=self.roster.last_id,
            fight=fight,
        )

    def single_out(self) -> None:
        if not self.is_singled_out:
            self.is_singled_out = True
            self.path.read(k.ROSTER)
            for register, slot in enumerate(self.path.registers):
                if slot in self.seats:
                    self.path.read(address(register, k.SELF))

    def handle(self, id: str) -> int:
        if id not in self.handles:
            self.single_out()
            self.handles[id] = self.slots[id]
        return self.handles[id]

    def meet(self, id: str) -> None:
        """The engine is being shown whether this is a PC. If it goes on to read them, no test is needed."""
        self.handle(id)
        self._roles_unknown.append(id)
        if len(self.picked) > 1:
            # Some are read and some are not, and the first question in a tree is put to all who follow.
            self.mind_roles()

    def mind_roles(self) -> None:
        for id in self._roles_unknown:
            if id not in self.records and not self.is_singled_out:
                self.path.read(self.handles[id] + k.GROUP)
        self._roles_unknown = []

    def read(self, id: str) -> Any:
        if (record := self.records.get(id)) is None:
            handle = self.handle(id)
            shape = self.shapes[id] = self.forest.shapes[self.path.read(handle + k.SHAPE)]
            numbers = {}
            for path, offset, low, high in shape.cells:
                number = self.number(handle + offset, low, high)
                if path[-1] == "by":
                    number = Someone(number, self.single_out)
                elif path[-1] == "until" and self._nothing_is_due:
                    number = Ahead(self.path, number.terms)
                    number.now = self._clock
                numbers[path] = number
            record = put(shape.record, numbers) if numbers else shape.record
            if id != TABLE:
                seat: Seat = self.seats[self.slots[id]]
                tactic = UnreadTactic(partial(self._tactic_part, handle))
                record = replace(record, tactic=tactic) if seat.is_pc else replace(record, name=seat.name)
                for characters in (self.start.characters, self.state.characters):
                    if type(characters.get(id)) is Unread:
                        characters[id] = record
                for play in self._plays:
                    play.reveal(id, record)
                if getattr(record, "owner", ""):
                    self.single_out()
            self.records[id] = record
        return record

    def sources_of(self, id: str, record: Any) -> tuple[Source, ...]:
        """The engine's own cache of these would keep each traced record, and all its move, in memory."""
        if record is self.records.get(id):
            return self.shapes[id].sources
        if id not in self._sources or self._sources[id][0] is not record:
            # The book keeps what it gathers for these, so they must hold no traced number.
            sources = (source._replace(rank=plain(source.rank)) for source in self.forest.sources_of(record))
            self.note_sources(id, record, tuple(sources))
        return self._sources[id][1]

    def note_sources(self, id: str, record: Any, sources: tuple[Source, ...]) -> None:
        self._sources[id] = record, sources

    def _tactic_part(self, handle: int, part: int) -> dict[str, Any]:
        return self.forest.tactic_parts[self.path.read(handle + TACTIC + part)]

    def glance(self, id: str, field: str) -> Any:
        """Part of how someone stands. Much of it follows from their having been picked."""
        if id in self.picked and field != "plainly_down":
            return field == "side" and ("ally" if self.sheet().side == "foe" else "foe")
        return getattr(self.standing(id), field)

    def standing(self, id: str) -> Standing:
        if id in self.records:
            return standing_of(self.sheet(id), with_hurt=self.terms.minds_hurt)
        return self.forest.statuses[self.path.read(self.handle(id) + k.STATUS)]

    def new_play(self, state: AnyState, dice: Dice) -> Play:
        self._plays.append(TracedPlay(self, state, dice))
        return self._plays[-1]

    def pick(self, *, foes: bool, at_random: bool) -> str | None:
        start, count = (k.FOE_LIST, self._work[k.FOES]) if foes else (k.PARTY_LIST, self._work[k.PARTY])
        slot = self.path.pick(list(self._work[start : start + count]), foes=foes, at_random=at_random)
        return None if slot is None else self._hold(len(self.path.registers) - 1, slot)

    def party(self) -> list[str]:
        self.single_out()
        return [seat.id for seat in self.seats.values() if seat.is_pc]

    def then(self, move: Move, actor: str = TABLE, other: str = "") -> None:
        self.queued.append(
            (self.forest.move_number(move), self.handle(actor), (other and self.handle(other)) or 0)
        )

    def for_all(self, move: ForAll) -> None:
        if move.seconds:
            self.then(Elapse(move.seconds))
        self.queued.append((self.forest.move_number(move), k.EACH, HOOK_FLAGS.get(move.hook, k.PRESENT)))

    def for_each_pc(self, move: Move) -> None:
        self.queued.append((self.forest.move_number(move), k.EACH, k.IS_PC))

    def can_go_on(self) -> bool:
        """A second roll in one tree would multiply its leaves."""
        return not self.dice.draws and self.state.commons is self.start.commons

    def tell_faces_apart(self) -> None:
        self.dice.tells_faces_apart = True

    def keep(self, tried: Tried) -> Any:
        self.harms += tried.play.harms
        return super().keep(tried)
