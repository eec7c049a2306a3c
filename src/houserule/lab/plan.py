"""What is to be simulated: the sides, and the fights of the day."""

from functools import lru_cache
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from houserule import limits
from houserule.content.catalog import Catalog
from houserule.content.records import Creature, Item
from houserule.engine.conditions import ROUND
from houserule.engine.play import NO_CONTENT, Play
from houserule.engine.state import AnyState
from houserule.lab import encounters
from houserule.lab.fighting.days import Bout, First, new_fight
from houserule.lab.fighting.referee import Terms
from houserule.lab.fighting.sensible import tactic_of
from houserule.refusal import Refusal
from houserule.rules import LIBRARY
from houserule.systems.cypher.characters.records import Npc
from houserule.systems.cypher.combat.fights import standing_foes
from houserule.words import quoted, read_duration, word

MOST_ROUNDS = 100


class Carried(Catalog):
    """Content that can cross to another process: the creatures and items, which a fight may bring in."""

    def __reduce__(self) -> tuple[Any, ...]:
        if "packed" not in vars(self):
            self.packed = msgspec.msgpack.encode([*self.all(Creature), *self.all(Item)])
        return _unpacked, (self.packed,)


@lru_cache(maxsize=2)
def carried(content: Catalog) -> Carried:
    return Carried(lambda: content.entries)


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> Carried:
    content = Carried(lambda: msgspec.msgpack.decode(packed, type=list[Creature | Item]))
    content.packed = packed
    return content


class Setup(Struct, frozen=True, kw_only=True):
    """The keys of `simulate`, and the campaign's content."""

    fights: int | None = None
    exact: bool | None = None
    initiative: First = "roll"
    targets: Literal["random", "first"] = "random"
    day: tuple[str, ...] = ()
    # For each entry of the day that is a prepared encounter, the names of its NPCs.
    prepared: dict[str, tuple[str, ...]] = {}
    seed: int = 0
    caught: int = 3
    cyphers: bool = False
    # How many threads one simulation may use.
    cores: int = 1
    content: Catalog = carried(NO_CONTENT)


def look_at(state: AnyState, content: Catalog = NO_CONTENT) -> Play:
    return Play(state, LIBRARY.ruleset(state.system, state.rules), content=content, narrating=False)


class Plan:
    def __init__(self, state: AnyState, setup: Setup) -> None:
        self.setup = setup
        self.play = play = look_at(replace(state, fight=None, calls={}, open_rolls={}), setup.content)
        self.party = party = encounters.party(play)
        self.pcs = [pc.id for pc in party]
        self.bouts = _bouts(play, setup, max((len(pc.rests()) for pc in party), default=0))
        self.foes = {id: foe for bout in self.bouts for id, foe in bout.foes.items()}
        self.allies = [one.id for one in play.everyone() if one.role != "pc" and one.side == "ally"]
        for count, limit, side in (
            (len(party), limits.LAB_PCS, "PCs"),
            (max(len(bout.foes) for bout in self.bouts), limits.LAB_FOES, "foes"),
            (len(self.allies), limits.LAB_ALLIES, "allies"),
        ):
            if count > limit:
                cause = f"The lab plays {limit} {side} at most, and there are {count}."
                raise Refusal(cause, code="limit", typed="`remove` some")
        # A default tactic is chosen once, as the PC stands now.
        foes = [play.sheet(id) for id in self.foes]
        self.tactics = {pc.id: tactic_of(pc, foes, cyphers=setup.cyphers) for pc in party}
        first = self.bouts[0]
        there = {*self.pcs, *self.allies, *(first.foes if first.starts_the_day else ())}
        characters = {
            id: replace(play.sheet(id).base, tactic=self.tactics[id]) if id in self.tactics else one
            for id, one in play.characters.items()
            if id in there
        }
        fight = new_fight(self.pcs, setup.initiative) if first.starts_the_day else None
        self.start = replace(play.table, characters=characters, fight=fight)
        # Those who are there from first to last.
        self.followed = [id for id in characters if id not in self.foes or len(self.bouts) == 1]
        priorities = (each for tactic in self.tactics.values() for each in tactic.priorities)
        minds_hurt = any((each.when, each.on) == ("hurt", "ally") for each in priorities)
        self.terms = Terms(play.rules, setup.content, setup.targets == "random", setup.caught, minds_hurt)

    @property
    def is_duel(self) -> bool:
        return len(self.pcs) == len(self.foes) == len(self.bouts) == 1 and not self.allies


def _bouts(play: Play, setup: Setup, rests_in_cycle: int) -> list[Bout]:
    day = setup.day or ("fight",)
    if len(day) > limits.LAB_DAY_LENGTH:
        raise Refusal(f"A day holds {limits.LAB_DAY_LENGTH} fights and rests at most, not {len(day)}.")
    bouts: list[Bout] = []
    pauses: list[int] = []
    for entry in day:
        if word(entry) not in setup.prepared and (seconds := _pause(entry)) is not None:
            pauses.append(seconds)
        else:
            foes = _foes(play, entry, setup.prepared)
            if setup.prepared and not foes:
                raise Refusal(
                    f"{quoted(entry)} stands for no foe at the table; name an encounter.", key="day"
                )
            bouts.append(Bout(foes, tuple(pauses), setup.initiative, not bouts, rests_in_cycle))
            pauses = []
    if pauses:
        raise Refusal(
            f"A day ends with a fight, not with {quoted(day[-1])}, as fight,10m,fight does.", key="day"
        )
    return bouts


def _pause(entry: str) -> int | None:
    if word(entry) == "action":
        return ROUND
    return read_duration("A rest", entry) if entry[0].isdigit() else None


def _foes(play: Play, entry: str, prepared: dict[str, tuple[str, ...]]) -> dict[str, Npc]:
    standing = standing_foes(play)
    if word(entry) in prepared:
        return {foe.id: foe.base for foe in standing if foe.name in prepared[word(entry)]}
    standing = [foe for foe in standing if not any(foe.name in names for names in prepared.values())]
    if word(entry) == "fight":
        return {foe.id: foe.base for foe in standing}
    names = [entry] if any(word(foe.name) == word(entry) for foe in standing) else entry.split("+")
    named = {foe.id for name in names for foe in encounters.foes_named(play, name.strip())}
    return {foe.id: foe.base for foe in standing if foe.id in named}
