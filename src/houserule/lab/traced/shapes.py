"""A character's shape: their record, less the numbers that are kept in cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from houserule.content.records import STATS
from houserule.engine.state import Character, Commons
from houserule.lab.fighting.referee import Standing
from houserule.lab.traced.kernel import ENDINGS, NUMBERS, WIDTH
from houserule.lab.traced.numbers import SUMS, Number, plain
from houserule.rulebook.book import Source
from houserule.systems.cypher.characters.records import Npc, Pc, Tactic
from houserule.words import word

Path = tuple[str, ...]
# A cell of a narrow range can be put through any arithmetic, by trying each of its values.
_SMALL, _NARROW, _WIDE = 63, 255, 10**9
LATEST, LAST_PLACE = 10**11, 4 * 10**9
_MOST_TIMED = 5
# A PC's tactic is kept in the last cells of the slot, in parts, so that advice on one part keeps the trees
# that ask only about the others. The last part has every field that is not named.
_TACTIC_PARTS = (("defense_effort",), ("reserve", "keys", "amend"))
_PART_OF = dict.fromkeys(Tactic.__struct_fields__, len(_TACTIC_PARTS)) | {
    field: part for part, fields in enumerate(_TACTIC_PARTS) for field in fields
}
TACTIC = WIDTH - len(_TACTIC_PARTS) - 1

encode = msgspec.msgpack.Encoder(enc_hook=plain).encode
_decode = msgspec.msgpack.Decoder(Pc | Npc | Commons).decode


class Cell(NamedTuple):
    """Where in the record a number belongs, where in the slot it is kept, and the range that it is in."""

    path: Path
    offset: int
    low: int
    high: int


class Everyones(NamedTuple):
    """What the table's shape holds besides its own sheet."""

    extras: dict[str, Any]
    listeners: tuple[tuple[str, Source], ...]


@dataclass(slots=True, eq=False)
class Shape:
    record: Any
    cells: tuple[Cell, ...]
    timed: int
    everyones: Everyones | None
    number: int = 0
    flags: int = 0
    sources: tuple[Source, ...] = ()
    # Where it follows from the shape alone.
    is_plain: bool = False
    standing: Standing | None = None


class Someone:
    """The id of whoever imposed a condition. Most moves never ask who that was."""

    def __init__(self, number: Any, on_asking: Callable[[], None]) -> None:
        self.number, self._on_asking = number, on_asking

    def __str__(self) -> str:
        self._on_asking()
        return str(plain(self.number))

    def __hash__(self) -> int:
        return hash(str(self))

    def __eq__(self, other: object) -> bool:
        return self is other or str(self) == str(other)


class UnreadTactic:
    def __init__(self, read: Callable[[int], dict[str, Any]]) -> None:
        self._read = read

    def __getattr__(self, field: str) -> Any:
        vars(self).update(part := self._read(_PART_OF[field]))
        return part[field]


def tactic_parts(tactic: Tactic) -> list[dict[str, Any]]:
    fields = asdict(tactic).items()
    return [{key: value for key, value in fields if _PART_OF[key] == part} for part in range(WIDTH - TACTIC)]


class Split(NamedTuple):
    """A record taken apart. `key` is the same for all of one shape."""

    key: bytes
    cells: tuple[tuple[Path, int, int, int], ...]
    timed: int
    values: dict[int, Any]

    def blank(self) -> Any:
        return _decode(self.key)


def put(thing: Any, values: dict[Path, Any]) -> Any:
    """A copy that has these values at these paths."""
    own: dict[str, Any] = {}
    within: dict[str, dict[Path, Any]] = {}
    for path, value in values.items():
        if len(path) == 1:
            own[path[0]] = value
        else:
            within.setdefault(path[0], {})[path[1:]] = value
    is_dict = type(thing) is dict
    for key, inner in within.items():
        own[key] = put(thing[key] if is_dict else getattr(thing, key), inner)
    return thing | own if is_dict else replace(thing, **own)


def split(record: Character, before: Character | None, number_of: Callable[[str], Any]) -> Split:
    """A number gets a cell once it has been seen to change. One that is 0 is part of the shape."""
    record = _with_short_ids(record)
    blanks: dict[Path, Any] = {("name",): ""} if isinstance(record, Npc) else {}
    blanks |= {("tactic",): None} if isinstance(record, Pc) else {}
    cells: list[tuple[Path, int, int, int]] = []
    values: dict[int, Any] = {}

    def keep(path: Path, offset: int, value: Any, span: tuple[int, int]) -> None:
        values[offset], blanks[path] = value, "" if path[-1] == "by" else 1
        cells.append((path, offset, *span))

    for offset, (path, value, most) in enumerate(_vitals(record), NUMBERS):
        if span := _span(value := _linear(value), most):
            keep(path, offset, value, span)
        else:
            values[offset] = plain(value)
    ending = [(title, held) for title, held in record.conditions.items() if held.until is not None]
    free = ENDINGS
    for title, held in ending[:_MOST_TIMED]:
        keep(("conditions", title, "until"), free, _linear(held.until), (-LATEST, 2 * LATEST))
        keep(("conditions", title, "turn"), free + 1, _linear(held.turn), (0, LAST_PLACE))
        free += 2
    for path, value, known in _others(record, before, number_of):
        if (
            free < TACTIC
            and isinstance(value, int)
            and (span := known or _span(value := _linear(value), _SMALL))
        ):
            keep(path, free, value, span)
            free += 1
        elif path[-1] == "by":
            blanks[path] = str(Someone(value, lambda: number_of("")))
    return Split(encode(put(record, blanks)), tuple(cells), min(len(ending), _MOST_TIMED), values)


def _linear(value: Any) -> Any:
    return value if type(value) in SUMS else plain(value)


def _span(value: Any, most: int) -> tuple[int, int] | None:
    if value < 1:
        return None
    for high in (most, _NARROW, _WIDE):
        if value <= high:
            return 1, high
    return None


def _with_short_ids(record: Any) -> Any:
    """An item's id comes from a counter, whose every value would make another shape."""
    if not any(id[0] != "i" for id in record.items):
        return record
    free = (id for number in range(2 * len(record.items)) if (id := f"i{number}") not in record.items)
    return replace(
        record, items={id if id[0] == "i" else next(free): item for id, item in record.items.items()}
    )


def _vitals(record: Character) -> list[tuple[Path, Any, int]]:
    if isinstance(record, Pc):
        return [(("points", stat), record.points[stat], plain(record.maximum[stat])) for stat in STATS]
    return [(("health",), record.health, plain(record.health_max))] if isinstance(record, Npc) else []


def _others(
    record: Character, before: Character | None, number_of: Callable[[str], Any]
) -> Iterator[tuple[Path, Any, tuple[int, int] | None]]:
    """Each with its range, if that is known without asking."""
    for title, held in record.conditions.items():
        by: Any = held.by
        if type(by) is Someone or by.isdecimal():
            yield ("conditions", title, "by"), by.number if type(by) is Someone else number_of(by), (0, _WIDE)
    for name, start in record.timers.items():
        yield ("timers", name), _linear(start), (0, LATEST)
    for stat, points in record.points.items() if isinstance(record, Pc) else ():
        if stat not in STATS:
            yield ("points", stat), points, None
    for name, value in record.meters.items():
        if before and _moves(value, before.meters.get(name)):
            yield ("meters", name), value, None
    for id, item in record.items.items():
        was = before.items.get(id, item) if before else item
        if _moves(item.quantity, was.quantity) or (item.quantity > 1 and _is_ammo(record, item.plain_name)):
            yield ("items", id, "quantity"), item.quantity, None
        for name, trait in item.traits.items():
            if type(trait) not in (bool, str) and _moves(trait, was.traits.get(name)):
                yield ("items", id, "traits", name), trait, None


def _moves(value: Any, before: Any) -> bool:
    return issubclass(type(value), Number) or issubclass(type(before), Number) or value != before


def _is_ammo(record: Character, name: str) -> bool:
    """Another item names it, so it will be spent."""
    traits = (trait for item in record.items.values() for trait in item.traits.values())
    return any(type(trait) is str and word(trait) == word(name) for trait in traits)
