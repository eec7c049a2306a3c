"""The base values of Cypher characters, as campaigns store them."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from houserule.content.records import CLASSES, STATS, ItemClass, Power, Rank, Stat
from houserule.engine.state import Character

Side = Literal["foe", "ally", "bystander"]
NpcRank = Literal["regular", "elite", "boss", "right-hand"]


def each_stat(value: int) -> dict[Stat, int]:
    return dict.fromkeys(STATS, value)


class Known(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An ability on a sheet. It carries its own cost and text, so the sheet is whole without the content."""

    name: str
    cost: int = 0
    pools: tuple[Stat, ...] = ()
    text: str = ""
    # What was chosen with it: a stat, skills, a kind of weapon.
    choices: tuple[str, ...] = ()
    # Where it came from ("type", "focus", "advance", "" for the GM's grant), and at which tier.
    origin: str = ""
    tier: int = 0
    # An imported sheet already counts its Pools, Edge, Armor and skills, so they must not apply twice.
    included: bool = False
    # The entry on the shelf of mechanics that is attached to it.
    mechanics: str = ""


class Priority(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Something that a PC does in the lab in place of their attack: when, what, and on whom."""

    do: str
    when: str = "always"
    on: str = "self"
    keys: dict[str, str] = {}

    @property
    def thing(self) -> str:
        """The item that an action is done with, or else what is done."""
        return self.keys.get("item", self.do)


class Tactic(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How a PC fights in the lab."""

    effort: int = 0
    damage_effort: int = 0
    defense_effort: int = 0
    reserve: int = 1
    weapon: str = ""
    ability: str = ""
    # Keys that rules add to an attack, such as bursts.
    keys: dict[str, str] = {}
    # Further abilities to use with each attack.
    abilities: tuple[str, ...] = ()
    # The first of these that applies is done.
    priorities: tuple[Priority, ...] = ()
    # Keys to add after seeing the die, where a rule offers that and it turns a failure.
    amend: dict[str, str] = {}


ArcPart = Literal["step", "climax", "failed-climax", "resolution"]


class ArcStep(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    part: ArcPart = "step"
    text: str = ""
    xp: int = 0


class Arc(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str
    text: str = ""
    steps: tuple[ArcStep, ...] = ()
    abandoned: bool = False

    @property
    def parts_left(self) -> tuple[ArcPart, ...]:
        """What can come next, the usual one first. Nothing can, once it is over."""
        last = self.steps[-1].part if self.steps else "step"
        if self.abandoned or last == "resolution":
            return ()
        return ("step", "climax", "failed-climax") if last == "step" else ("resolution",)


class Pc(Character, frozen=True, kw_only=True, tag="pc"):
    descriptor: str = ""
    type: str = ""
    focus: str = ""
    flavor: str = ""
    tier: int = 1
    effort: int = 1
    xp: int = 0
    points: dict[Stat, int]
    maximum: dict[Stat, int]
    edge: dict[Stat, int]
    # Points by which lasting and permanent damage lower a Pool's ceiling.
    lasting: dict[Stat, int] = {}
    permanent: dict[Stat, int] = {}
    # Steps down the damage track that no empty Pool accounts for.
    steps: int = 0
    cypher_limit: int = 2
    # Armor from no item or ability.
    armor: int = 0
    practiced: tuple[ItemClass, ...] = CLASSES
    weakness: Stat | None = None
    skills: dict[str, Rank] = {}
    abilities: tuple[Known, ...] = ()
    perks: dict[str, int] = {}
    # Rests taken since the cycle last restarted.
    rests: tuple[str, ...] = ()
    # Rests that a cycle has besides the usual ones, from no ability.
    extra_rests: tuple[str, ...] = ()
    recovery_bonus: int = 0
    # How far advancement has lowered the Speed Effort surcharge of armor.
    armor_training: int = 0
    # Steps of advancement bought at this tier.
    advances: tuple[str, ...] = ()
    tactic: Tactic | None = None
    arcs: tuple[Arc, ...] = ()

    def contradicted_by(self, later: Any) -> bool:
        return bool(replace(later, xp=self.xp, notes=self.notes, tactic=self.tactic, arcs=self.arcs) != self)


class Npc(Character, frozen=True, kw_only=True, tag="npc"):
    level: int
    health: int
    health_max: int
    # None follows the level.
    damage: int | None = None
    attack_level: int | None = None
    defense_level: int | None = None
    armor: int = 0
    weapon: ItemClass | None = None
    rank: NpcRank = "regular"
    abilities: tuple[str, ...] = ()
    modifications: tuple[str, ...] = ()
    side: Side = "foe"
    # The stat block that it started from.
    creature: str = ""
    powers: dict[str, Power] = {}
    tags: tuple[str, ...] = ()
    # The id of the PC whose follower it is.
    owner: str = ""

    def contradicted_by(self, later: Any) -> bool:
        """Wounds add up in any order, as long as it stands."""
        health = self.health if self.health and later.health else later.health
        return bool(replace(later, health=health, notes=self.notes) != self)


def sentence(descriptor: str, type: str, focus: str) -> str:
    """Such as `Tough Warrior who Masters Defense`, or nothing if none of it is chosen."""
    noun = type or ((descriptor or focus) and "character")
    return " ".join(filter(None, (descriptor, noun, focus and f"who {focus}")))
