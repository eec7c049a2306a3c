"""What has been learned of fights on some terms: trees, and the shapes, moves and rosters in them."""

from collections.abc import Callable
from itertools import starmap
from typing import Any, NamedTuple

import msgspec

from houserule.engine.sheet import Sheet
from houserule.engine.state import AnyState, Character, Commons
from houserule.lab.fighting.referee import Move, Note, Standing, Terms
from houserule.lab.traced import kernel as k
from houserule.lab.traced.memories import Memories
from houserule.lab.traced.shapes import Cell, Everyones, Shape, Split, encode
from houserule.lab.traced.trees import Numbering, Trees
from houserule.lab.traced.turning import KERNEL_MOVES
from houserule.refusal import Refusal
from houserule.rulebook.book import Acting, Source
from houserule.rulebook.steps import GROUPS
from houserule.systems.cypher.characters.records import Pc
from houserule.systems.cypher.combat.turns import START_OF_TURN

MOST_REMARKS = 4_096
HOOK_FLAGS = dict.fromkeys(START_OF_TURN, k.STARTS_TURN) | {
    "turn_ends": k.ENDS_TURN,
    "round_starts": k.STARTS_ROUND,
    "fight_starts": k.STARTS_FIGHT,
}
_TIME = frozenset({"game.round", "game.clock", "game.seconds", "today"})
_OTHERS = tuple(f"{role}." for role in (*GROUPS, "source", "owner", "holder") if role != "table")
# What decides how someone stands.
_STANDING = ("down", "track", "track_steps", "empty_pool")


class Seat(NamedTuple):
    id: str
    name: str
    hidden: bool
    is_pc: bool


class Roster(NamedTuple):
    """Who is in each slot. One who has left leaves a gap."""

    seats: tuple[Seat | None, ...]
    last_id: int


class Remarks(NamedTuple):
    """What there is to tell of a leaf, and whether it hangs on the round or the time of day."""

    notes: tuple[Note, ...]
    is_timed: bool


class Forest:
    def __init__(self, terms: Terms, table: AnyState) -> None:
        self.terms, self.table = terms, table
        self.trees = Trees()
        # Runs of the engine.
        self.runs = 0
        # How many fights a second are expected from now on. It is 0 while those runs are still frequent.
        self.pace = 0.0
        self.memories: Memories | None = None
        self.rosters: Numbering[Roster] = Numbering()
        self.statuses: Numbering[Standing] = Numbering()
        self.tactic_parts: Numbering[dict[str, Any]] = Numbering()
        self.remarks: Numbering[Remarks] = Numbering()
        for is_timed in (False, True):
            self.remarks.number(Remarks((), is_timed))
        # No slot that is in use has shape 0.
        self.shapes: list[Shape] = [Shape(None, (), 0, None)]
        self._shapes: dict[Any, Shape] = {}
        self.moves: Numbering[Move] = Numbering()
        for move in KERNEL_MOVES:
            self.move_number(move)

    def move_number(self, move: Move) -> int:
        key = encode(move)
        if key not in self.moves.numbers:
            # It may hold traced numbers, which encoding has pinned.
            self.moves.number(msgspec.msgpack.decode(key, type=type(move)), key)
        return 2 * self.moves.numbers[key] + move.needs_both_sides

    def remarks_number(self, remarks: Remarks) -> int:
        is_full = len(self.remarks.things) == MOST_REMARKS and remarks not in self.remarks.numbers
        return remarks.is_timed if is_full else self.remarks.number(remarks)

    def shape_of(self, parts: Split, everyones: Everyones | None = None) -> Shape:
        shared = encode(everyones)
        if (shape := self._shapes.get(key := (parts.key, parts.cells, shared))) is None:
            # Decoding makes 0.0 of a weight of 0, and that is no other shape.
            decoded = encode(record := parts.blank()), *key[1:]
            if (shape := self._shapes.get(decoded)) is None:
                everyones = everyones and everyones._replace(extras=msgspec.msgpack.decode(shared)[0])
                self.shapes.append(
                    shape := Shape(
                        record, tuple(starmap(Cell, parts.cells)), parts.timed, everyones, len(self.shapes)
                    )
                )
                self._describe(shape)
            self._shapes[key] = self._shapes[decoded] = shape
        return shape

    def _describe(self, shape: Shape) -> None:
        rules, record = self.terms.rules, shape.record
        book, kind = rules.book, None if isinstance(record, Commons) else rules.system.sheets[type(record)]
        sources = shape.sources = self.sources_of(record)
        acting = book.acting(sources, kind.holder if kind else "table")
        flags = k.PRESENT | k.IS_PC * isinstance(record, Pc)
        flags |= _flags(acting.__contains__) | _flags(rules.moments.__contains__) * isinstance(record, Pc)
        conditions = record.conditions.values()
        flags |= (k.OPENS_TURN | k.STARTS_TURN) * any(held.ends_at == "turn" for held in conditions)
        flags |= k.ENDS_TURN * any(held.ends_at == "this turn" for held in conditions)
        reads = set().union(*(feature.reads for source in sources if (feature := book.feature(*source[:2]))))
        reads |= book.reads | book.facts_read_by_foes if kind else set()
        flags |= k.TICKS * bool(record.timers or not _TIME.isdisjoint(reads))
        flags |= k.WATCHES * (
            any(name.startswith(_OTHERS) for name in reads)
            or any(held.tied for held in conditions)
            or sum(held.until is not None for held in conditions) > shape.timed
        )
        if shape.everyones:
            flags |= self._flags_of_listeners(shape.everyones)
        shape.flags = flags
        shape.is_plain = not (self.terms.minds_hurt and isinstance(record, Pc)) and all(
            _is_constant(acting.get(hook, ())) for hook in _STANDING
        )

    def _flags_of_listeners(self, everyones: Everyones) -> int:
        book = self.terms.rules.book
        features = (book.feature(*source[:2]) for _, source in everyones.listeners)
        hooks = {effect.hook for feature in features if feature for effect in feature.effects if effect.hears}
        unsettling = hooks and (
            any(book.automatic.values()) or not hooks.isdisjoint((*_STANDING, "pool_max"))
        )
        return _flags(hooks.__contains__) | k.WATCHES * bool(unsettling)

    def sources_of(self, record: Character) -> tuple[Source, ...]:
        sheets = self.terms.rules.system.sheets
        return tuple(sheets.get(type(record), Sheet).sources_of(self.terms.rules.book, record))


def _flags(has: Callable[[str], bool]) -> int:
    return sum({flag for hook, flag in HOOK_FLAGS.items() if has(hook)})


def _is_constant(acting: Acting) -> bool:
    return all(effect.when is None and effect.value.constant for effect, _ in acting)


def standing_cells(forest: Forest, shape: Shape, standing: Standing) -> dict[int, int]:
    group = k.PC if shape.flags & k.IS_PC else {"ally": k.ALLY, "foe": k.FOE}.get(standing.side, 0)
    if (status := forest.statuses.number(standing)) >= k.MOST_STATUSES:
        raise Refusal(
            f"The lab tells apart {k.MOST_STATUSES} ways to stand on a track, and these rules have more.",
            code="limit",
        )
    up = 0 if standing.down else group
    opener = k.BEGIN if shape.flags & k.STARTS_TURN else k.ACTION * bool(up)
    return {
        k.STATUS: status,
        k.GROUP: up,
        k.FLAGS: shape.flags | k.IS_DEAD * standing.dead | k.TAKES_TURNS * bool(group) | opener << k.OPENER,
    }
