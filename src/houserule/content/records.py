"""The kinds of reference entry. Campaign files hold these, so a field may be added but never renamed."""

from typing import ClassVar, Literal, get_args

from msgspec import Struct, field

# A rule can add stats to the game's own three, so the rules in force say which there are.
Stat = str
ItemClass = Literal["light", "medium", "heavy"]
Rank = Literal["inability", "practiced", "trained", "specialized", "expert"]
ItemKind = Literal["weapon", "armor", "cypher", "artifact", "chem", "drink", "explosive", "gear"]
DEVICES = ("cypher", "artifact")
Form = Literal["subtle", "manifest"]
TraitValue = bool | int | float | str

STATS: tuple[Stat, ...] = ("might", "speed", "intellect")
CLASSES: tuple[ItemClass, ...] = get_args(ItemClass)
# The game's own. A rule that raises `skill_limit` adds the last of ALL_RANKS.
ALL_RANKS: tuple[Rank, ...] = get_args(Rank)
RANKS = ALL_RANKS[:-1]
ITEM_KINDS: tuple[ItemKind, ...] = get_args(ItemKind)


class Entry(Struct, frozen=True, kw_only=True, tag_field="entry", forbid_unknown_fields=True):
    section: ClassVar[str]

    name: str
    text: str = ""
    # The entry on the shelf of mechanics that is attached to it, such as "cypher/detonation".
    mechanics: str = ""


class Item(Entry, frozen=True, kw_only=True, tag="item"):
    """A thing in the reference or in someone's pack."""

    section = "items"

    kind: ItemKind = "gear"
    class_: ItemClass | None = field(default=None, name="class")
    damage: int | None = None
    # Armor that differs from its class's. Armor with no class adds to the worn suit.
    armor: int | None = None
    stat: Stat | None = None
    range: str = ""
    level: int | None = None
    # Rolled for `level` when someone gains the item.
    level_dice: str = ""
    form: Form | None = None
    # "2/d6" depletes on 1-2, "automatic" at the first use, "" never.
    depletion: str = ""
    heal: str = ""
    weight: float = 0
    price: int | None = None
    quantity: int = 1
    tags: tuple[str, ...] = ()
    worn: bool = False
    identified: bool = True
    # An artifact that is not familiar needs a roll at its first use.
    familiar: bool = True
    # Keys that rule files declare, such as fire_rate. Durations are in seconds.
    traits: dict[str, TraitValue] = {}
    # "pistol", for an item kept as "pistol 2" because its owner has a different pistol.
    numbered_from: str = ""
    # A weapon that has no class, such as a bomb or a spell, and must not be given one from its damage.
    classless: bool = False
    # What each level of Speed Effort costs more in this suit, where that differs from its class's.
    effort_cost: int | None = None
    attack_cost: int = 0
    armor_ignored: int | Literal["all"] = 0

    @property
    def plain_name(self) -> str:
        return self.numbered_from or self.name

    @property
    def is_artifact(self) -> bool:
        """One that is wielded or worn has the kind of a weapon or armor, and the tag."""
        return self.kind == "artifact" or (self.kind in ("weapon", "armor") and "artifact" in self.tags)


class Power(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An NPC's power: a kind with its keys as typed, or the part of a creature that declares it."""

    kind: str
    keys: dict[str, str] = {}
    # For one of a kind that a creature brought: where its help and its notes for the GM are.
    origin: str = ""


class Creature(Entry, frozen=True, kw_only=True, tag="creature"):
    """A stat block. A figure that is None follows from the level."""

    section = "creatures"

    level: int | None = None
    health: int | None = None
    damage: int | None = None
    armor: int = 0
    attack_level: int | None = None
    defense_level: int | None = None
    weapon: ItemClass | None = None
    modifications: tuple[str, ...] = ()
    # Prose under its label: Motive, Combat, Loot and so on.
    details: dict[str, str] = {}
    # The GM's own word on its powers and tags, in place of any that its mechanics would give.
    powers: dict[str, Power] | None = None
    tags: tuple[str, ...] = ()
    # Powers that its text seems to describe, each under the words that suggest it. None acts until accepted.
    offered: dict[str, Power] = {}


class Ability(Entry, frozen=True, kw_only=True, tag="ability"):
    section = "abilities"

    cost: int = 0
    pools: tuple[Stat, ...] = ()
    # The cost is "N+": more may be paid for more.
    scales: bool = False
    tier: int | None = None
    # Only for an ability that no type's list holds.
    type: str = ""


class Offer(Struct, frozen=True, forbid_unknown_fields=True):
    """An ability on the list of a type, focus or flavor. One that is not `fixed` must be picked."""

    name: str
    tier: int
    fixed: bool = False


class CharacterType(Entry, frozen=True, kw_only=True, tag="type"):
    section = "types"

    pools: dict[Stat, int]
    # The stats of which one starts with Edge 1.
    edge: tuple[Stat, ...]
    cypher_limit: int = 2
    practiced: tuple[ItemClass, ...] = ("light",)
    # Abilities picked at tiers 1 to 6.
    picks: tuple[int, ...] = ()
    abilities: tuple[Offer, ...] = ()


class Descriptor(Entry, frozen=True, kw_only=True, tag="descriptor"):
    section = "descriptors"

    # (heading, prose) pairs. The builder goes by these only for a descriptor that has no mechanics.
    characteristics: tuple[tuple[str, str], ...] = ()


class Focus(Entry, frozen=True, kw_only=True, tag="focus"):
    section = "foci"

    abilities: tuple[Offer, ...] = ()


class Flavor(Entry, frozen=True, kw_only=True, tag="flavor"):
    section = "flavors"

    abilities: tuple[Offer, ...] = ()


class Row(Struct, frozen=True, forbid_unknown_fields=True):
    low: int
    high: int
    text: str


class RollTable(Entry, frozen=True, kw_only=True, tag="table"):
    section = "tables"

    rows: tuple[Row, ...] = ()


AnyEntry = Item | Creature | Ability | CharacterType | Descriptor | Focus | Flavor | RollTable
