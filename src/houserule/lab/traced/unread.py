"""A table whose characters are read only when a rule asks about them, as each multiplies the tree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from houserule.dice.sources import Dice
from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.engine.state import AnyState, Character
from houserule.lab.traced.forest import Seat
from houserule.rulebook.book import Source
from houserule.systems.cypher.characters.npcs import NpcSheet
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.characters.records import Pc

if TYPE_CHECKING:
    from houserule.lab.traced.tracing import Tracer


class Unread:
    """Stands for a record. Finding someone by name does not read them."""

    __slots__ = ("hidden", "name", "seat", "tracer")

    def __init__(self, tracer: "Tracer", seat: Seat) -> None:
        self.tracer, self.seat, self.name, self.hidden = tracer, seat, seat.name, seat.hidden

    def __getattr__(self, name: str) -> Any:
        return getattr(self.tracer.read(self.seat.id), name)

    def __eq__(self, other: object) -> bool:
        return other is self or other is self.tracer.records.get(self.seat.id)

    __hash__ = None  # type: ignore[assignment]


class _Traced(Sheet[Any]):
    play: "TracedPlay"

    def _own_sources(self) -> tuple[Source, ...]:
        return self.play.tracer.sources_of(self.id, self.base)


class _Pc(_Traced, PcSheet):
    pass


class _Npc(_Traced, NpcSheet):
    def singled_out(self) -> "_Npc":
        self.play.tracer.single_out()
        return self


def _unread(kind: type) -> Any:
    """A sheet that can say how its character stands without reading them."""

    def of_standing(field: str) -> property:
        return property(lambda self: self.play.tracer.glance(self.id, field))

    def after_reading(name: str) -> Any:
        def method(self: Any, **values: Any) -> Any:
            self.play.tracer.read(self.id)
            return getattr(self, name)(**values)

        return method

    fields = {"side": "side", "down": "down", "beyond_help": "dead", "plainly_down": "plainly_down"}
    members = {name: of_standing(field) for name, field in fields.items()}
    return type(
        kind.__name__, (kind,), members | {name: after_reading(name) for name in ("change", "_own_sources")}
    )


_SHEETS: dict[bool, Any] = {True: _Pc, False: _Npc}
_UNREAD_SHEETS = {is_pc: _unread(kind) for is_pc, kind in _SHEETS.items()}


def _is_pc(record: Any) -> bool:
    return record.seat.is_pc if type(record) is Unread else isinstance(record, Pc)


class TracedPlay(Play):
    def __init__(self, tracer: "Tracer", state: AnyState, dice: Dice) -> None:
        super().__init__(state, tracer.terms.rules, dice, tracer.terms.content, narrating=False)
        self.tracer = tracer

    def reveal(self, id: str, record: Character) -> None:
        if type(self.characters.get(id)) is Unread:
            self.characters[id] = record
            if sheet := self.met.get(id):
                sheet.base, sheet.__class__ = record, _SHEETS[isinstance(record, Pc)]

    def sheet(self, id: str) -> Any:
        if (sheet := self.met.get(id)) is None:
            id = str(id)
            if type(record := self.characters[id]) is Unread:
                self.tracer.meet(id)
                sheet = _UNREAD_SHEETS[record.seat.is_pc](self, id)
                self.met[id] = sheet
                if id in self.tracer.records:
                    sheet.base, sheet.__class__ = self.characters[id], _SHEETS[record.seat.is_pc]
            else:
                sheet = self.met[id] = _SHEETS[type(record) is Pc](self, id)
        return sheet

    def everyone(self) -> list[Any]:
        self.tracer.single_out()
        return super().everyone()

    def sheets(self, kind: type[Any]) -> Iterator[Any]:
        return (one for one in self.reached() if isinstance(one, kind))

    def _known(self, kind: type[Any]) -> list[str]:
        """It is asked only for their names, which tell nothing of what they are like."""
        return [id for id, one in self.characters.items() if issubclass(_SHEETS[_is_pc(one)], kind)]

    def reached(self) -> list[Any]:
        if not (id := self.tracer.alone):
            return super().reached()
        return [self.commons] if id == self.commons.id else [self.sheet(id)] if id in self.characters else []

    def hanging_on_commons(self) -> list[Any]:
        """The others are settled by moves of their own."""
        return [
            self.commons,
            *(self.sheet(id) for id, one in self.characters.items() if type(one) is not Unread),
        ]

    def with_conditions(self) -> list[tuple[str, Any]]:
        return [
            (id, one) for id, one in self.characters.items() if type(one) is not Unread and one.conditions
        ]

    def add(self, character: Character) -> Any:
        self.tracer.single_out()
        return super().add(character)

    def _listens(self, source: Source) -> bool:
        return bool((feature := self.book.feature(*source[:2])) and feature.listens)

    def listeners(self) -> list[tuple[str, Source]]:
        if self._listeners is None:
            tracer = self.tracer
            self._listeners = [
                (id, source)
                for id, one in self.characters.items()
                for source in (
                    tracer.listening.get(id, ())
                    if type(one) is Unread or one is tracer.records.get(id)
                    else filter(self._listens, tracer.sources_of(id, one))
                )
            ]
        return self._listeners
