"""The study that a campaign's Lab page last asked for, kept for when the GM comes back to it."""

import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from houserule.engine.state import AnyState
from houserule.refusal import Refusal
from houserule.table.forms.labels import on_a_page
from houserule.table.seats.room import Room

if TYPE_CHECKING:
    from houserule.lab.findings import Findings
    from houserule.lab.studies import Study


@dataclass
class Entry:
    # The table that it was asked about.
    state: AnyState
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    is_running: bool = True
    findings: "Findings | None" = None
    refusal: str = ""
    # The places of the proposals that have been taken up, each with the table as that left it.
    adopted: dict[int, AnyState] = field(default_factory=dict)

    def is_outdated(self, now: AnyState) -> bool:
        return _fighting(now) != _fighting(self.state) or self.has_other_content(now)

    def has_other_content(self, now: AnyState) -> bool:
        return (now.entries, now.shelves) != (self.state.entries, self.state.shelves)


def _fighting(state: AnyState) -> object:
    prepared = {one.name: one.characters for one in state.encounters.values()}
    return state.rules, state.commons, prepared, [replace(one, notes=()) for one in state.characters.values()]


_latest: WeakKeyDictionary[Room, Entry] = WeakKeyDictionary()


def latest(room: Room) -> Entry | None:
    return _latest.get(room)


def run(room: Room, study: "Study") -> Entry:
    entry = _latest[room] = Entry(room.table.state)
    try:
        entry.findings = room.lab.run(study)
    except Refusal as refusal:
        entry.refusal = on_a_page(refusal)
        raise
    finally:
        entry.is_running = False
    return entry
