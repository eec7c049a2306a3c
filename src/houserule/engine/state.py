"""What a campaign stores: base values only.

Events name these fields, so one may be added but never renamed.
"""

from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from houserule.content.records import AnyEntry, Item
from houserule.dice.sources import Draw


class Held(Struct, frozen=True, kw_only=True):
    """A condition that a character has."""

    name: str
    # What it concerns, for a condition that can be held several times over.
    about: str = ""
    stat: str = ""
    level: int = 1
    # It ends when the clock reaches `until` and a fight under way has reached `turn`.
    until: int | None = None
    turn: int = 0
    ends_with_fight: bool = False
    # The GM's word on an automatic condition: kept although it would end, or lifted although it holds.
    override: Literal["kept", "lifted"] | None = None

    @property
    def title(self) -> str:
        return f"{self.name}-{self.about}" if self.about else self.name


class Character(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True):
    name: str
    hidden: bool = False
    items: dict[str, Item] = {}
    conditions: dict[str, Held] = {}
    meters: dict[str, int | float] = {}
    # When each running timer last started.
    timers: dict[str, int] = {}
    # The day on which each once-a-day thing was last done.
    daily: dict[str, int] = {}
    notes: tuple[str, ...] = ()
    # What a rule's procedure keeps about this character, under the rule's id.
    extras: dict[str, Any] = {}


class RuleSettings(Struct, frozen=True, kw_only=True):
    on: tuple[str, ...] = ()
    # Values as typed, by "rule.parameter".
    parameters: dict[str, str] = {}
    # The campaign's own rule files, by id.
    texts: dict[str, str] = {}


class Call(Struct, frozen=True, kw_only=True):
    """A command that the GM has asked a player to complete."""

    pc: str
    verb: str
    keys: dict[str, str]
    prompt: str


class Chance(Struct, frozen=True):
    """One of a character's rolls within a command: which draw it was, and whether it succeeded."""

    draw: int
    success: bool | None
    # It is the game's own die, and not one for healing, depletion or the like.
    on_die: bool = False


class OpenRoll(Struct, frozen=True, kw_only=True):
    """What it takes to settle a roll again: its command, its dice, and the events to take back (as JSON)."""

    verb: str
    command: str
    draws: tuple[Draw, ...]
    chances: tuple[Chance, ...]
    events: str
    involved: tuple[str, ...]


class Fight(Struct, frozen=True, kw_only=True):
    round: int = 1
    # Who is acting, and their place in the order; None until the first turn.
    acting: str | None = None
    turn: int = 0
    # For each PC who has rolled initiative, whether they act before the foes.
    initiative: dict[str, bool] = {}


C = TypeVar("C", bound=Character)


class State(Struct, Generic[C], frozen=True, kw_only=True):
    system: str = "cypher"
    rules: RuleSettings = RuleSettings()
    clock: int = 0
    # By id, in the order of arrival. Characters, items and calls draw ids from one counter.
    characters: dict[str, C] = {}
    last_id: int = 0
    fight: Fight | None = None
    calls: dict[str, Call] = {}
    open_rolls: dict[str, OpenRoll] = {}
    # Imported content is stored beside the state, a shelf for each import. These are the shelves in force.
    shelves: tuple[str, ...] = ()
    # Content typed in at the table.
    entries: tuple[AnyEntry, ...] = ()
    # What a rule's procedure keeps about the party, under the rule's id.
    extras: dict[str, Any] = {}


AnyState = State[Any]
