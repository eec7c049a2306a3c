"""The reference's character options: types, descriptors, foci, flavors and abilities."""

import re

from msgspec import Struct

from houserule.content.records import (
    STATS,
    Ability,
    AnyEntry,
    CharacterType,
    Descriptor,
    Flavor,
    Focus,
    Offer,
)
from houserule.formats.csrd.things import Figure, TableRecord, add_table
from houserule.formats.imported import Imported
from houserule.formats.prose import clean, hefts_in, labeled, paragraphs, readable, stats_in
from houserule.refusal import Refusal
from houserule.words import word

_COUNTS = ("no", "one", "two", "three", "four", "five", "six")


class Passage(Struct):
    name: str
    description: str = ""

    def __str__(self) -> str:
        return labeled(self.name, self.description)


class OfferRecord(Struct):
    name: str
    tier: Figure
    preselected: bool = False


class Picks(Struct):
    tier: Figure
    special_abilities: Figure


class TypeRecord(Struct):
    name: str
    stat_pool: dict[str, Figure]
    abilities: list[Passage] = []
    intrusions: list[Passage] = []
    background: TableRecord | None = None
    special_abilities_per_tier: list[Picks] = []
    special_abilities: list[OfferRecord] = []


class FocusRecord(Struct):
    name: str
    description: str = ""
    abilities: list[OfferRecord] = []
    note: str | None = None
    connections: list[str] = []
    intrusions: str | None = None
    additional_equipment: str | None = None
    minor_effect: str | None = None
    major_effect: str | None = None


class DescriptorRecord(Struct):
    name: str
    description: str = ""
    characteristics: list[Passage] = []
    links: list[str] = []


class AbilityRecord(Struct):
    name: str
    description: str = ""
    cost: Figure | None = None
    pool: list[str] = []
    additional_cost: str | None = None
    tier: str | None = None


def _offers(records: list[OfferRecord]) -> tuple[Offer, ...]:
    return tuple(Offer(readable(record.name), record.tier, record.preselected) for record in records)


def add_type(record: TypeRecord, found: Imported) -> None:
    name = readable(record.name)
    pools = {word(stat): points for stat, points in record.stat_pool.items()}
    if set(pools) != set(STATS):
        raise Refusal(f"{name} needs Might, Speed and Intellect Pools")
    prose = " ".join(passage.description for passage in record.abilities).casefold()
    edge = stats_in(" ".join(re.findall(r"(\w+) edge of 1", prose)))
    cyphers = re.search(rf"bear ({'|'.join(_COUNTS)}) cyphers?", prose)
    weapons = re.search(r"(?:practiced with|can use) ([a-z, ]{1,40}?) weapons", prose)
    for what, told in (("Edge", edge), ("cypher limit", cyphers), ("practice with weapons", weapons)):
        if not told:
            found.warn(f"The text gives no {what}, so check it on new characters", name)
    found.add(
        CharacterType(
            name=name,
            text=paragraphs(
                *map(str, record.abilities), *(f"Player intrusion, {idea}" for idea in record.intrusions)
            ),
            pools={stat: pools[stat] for stat in STATS},
            edge=edge or STATS,
            cypher_limit=_COUNTS.index(cyphers[1]) if cyphers else 2,
            practiced=hefts_in(weapons[1]) if weapons else ("light",),
            picks=tuple(
                picks.special_abilities
                for picks in sorted(record.special_abilities_per_tier, key=lambda picks: picks.tier)
            ),
            abilities=_offers(record.special_abilities),
        )
    )
    if record.background:
        add_table(TableRecord(f"{name} Background", table=record.background.table), found)


def add_focus(record: FocusRecord, found: Imported) -> None:
    text = paragraphs(
        record.description,
        record.note,
        labeled("Additional equipment", record.additional_equipment),
        labeled("Minor effect", record.minor_effect),
        labeled("Major effect", record.major_effect),
        labeled("GM intrusions", record.intrusions),
        *(labeled("Connection", connection) for connection in record.connections),
    )
    found.add(Focus(name=readable(record.name), text=text, abilities=_offers(record.abilities)))


def add_flavor(record: FocusRecord, found: Imported) -> None:
    name = readable(record.name).removesuffix(" Flavor")
    found.add(Flavor(name=name, text=clean(record.description), abilities=_offers(record.abilities)))


def add_descriptor(record: DescriptorRecord, found: Imported) -> None:
    found.add(
        Descriptor(
            name=readable(record.name),
            text=paragraphs(record.description, *(labeled("Link", link) for link in record.links)),
            characteristics=tuple(
                (clean(part.name), clean(part.description)) for part in record.characteristics
            ),
        )
    )


def lowest_tiers(entries: list[AnyEntry]) -> dict[str, int]:
    tiers: dict[str, int] = {}
    for entry in entries:
        if isinstance(entry, CharacterType | Focus | Flavor):
            for offer in entry.abilities:
                tiers[word(offer.name)] = min(offer.tier, tiers.get(word(offer.name), offer.tier))
    return tiers


def add_ability(record: AbilityRecord, tiers: dict[str, int], found: Imported) -> None:
    name = readable(record.name)
    tier = tiers.get(word(name))
    other_cost = (record.additional_cost or "").strip("+ ")
    if other_cost:
        found.warn(
            "Only the cost in points is charged, and the rest is in the text", f"{name} ({other_cost})"
        )
    found.add(
        Ability(
            name=name,
            text=paragraphs(
                record.description,
                labeled("Also costs", other_cost),
                labeled("Tier", record.tier.lower()) if record.tier and tier is None else "",
            ),
            cost=record.cost or 0,
            pools=stats_in(" ".join(record.pool)),
            scales=record.additional_cost == "+",
            tier=tier,
        )
    )
