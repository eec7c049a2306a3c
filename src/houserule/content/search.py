"""Finding entries in a campaign's content, and putting them into words."""

from collections.abc import Collection, Mapping
from itertools import groupby
from typing import Literal, get_args
from weakref import WeakKeyDictionary

from houserule.content.catalog import Catalog
from houserule.content.records import (
    DEVICES,
    Ability,
    AnyEntry,
    CharacterType,
    Creature,
    Descriptor,
    Flavor,
    Focus,
    Item,
    Offer,
    RollTable,
)
from houserule.words import counted, listing, word

Section = Literal[
    "abilities",
    "types",
    "descriptors",
    "foci",
    "flavors",
    "cyphers",
    "artifacts",
    "items",
    "creatures",
    "tables",
]
SECTIONS: tuple[Section, ...] = get_args(Section)

# What rule files say of abilities, by name as a word. It stands in where an entry has no text of its own.
Helps = Mapping[str, str]

_NO_HELPS: Helps = {}
_SUMMARY_LENGTH = 130
_INDEXES: WeakKeyDictionary[Catalog, list[tuple[AnyEntry, str, str, str]]] = WeakKeyDictionary()


def section_of(entry: AnyEntry) -> str:
    return f"{entry.kind}s" if isinstance(entry, Item) and entry.kind in DEVICES else entry.section


def search(
    content: Catalog, query: str, sections: Collection[str] = SECTIONS, helps: Helps = _NO_HELPS
) -> list[AnyEntry]:
    """The entries that hold every word of the query. Those whose name does come first."""
    if content not in _INDEXES:
        _INDEXES[content] = [
            (
                entry,
                section_of(entry),
                word(entry.name),
                " ".join(paragraphs(entry)).casefold().replace("’", "'"),
            )
            for entry in content.entries
        ]
    phrase = word(query)
    terms, ranked = set(phrase.split("-")), []
    for entry, section, name, text in _INDEXES[content]:
        if section == "abilities" and name in helps:
            text = f"{text} {helps[name].casefold()}"
        if section in sections and all(term in name or term in text for term in terms):
            lacking = sum(term not in name for term in terms)
            together = phrase.replace("-", " ") in text
            rank = (
                name != phrase,
                lacking,
                f"-{phrase}" not in f"-{name}",
                bool(lacking) and not together,
                name,
            )
            ranked.append((rank, entry))
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


def summary(entry: AnyEntry, helps: Helps = _NO_HELPS) -> str:
    """One line: the entry's figures, and the start of its text."""
    line = " ".join(filter(None, (_figures(entry), _text(entry, helps).partition("\n")[0])))
    return line if len(line) <= _SUMMARY_LENGTH else f"{line[:_SUMMARY_LENGTH].rsplit(' ', 1)[0]}..."


def paragraphs(entry: AnyEntry, helps: Helps = _NO_HELPS) -> list[str]:
    """All of an entry but its name."""
    lines = [_figures(entry), *_text(entry, helps).splitlines()]
    if isinstance(entry, Creature):
        lines += [f"Modifications: {'; '.join(entry.modifications)}"] if entry.modifications else []
        lines += [f"{label}: {text}" for label, text in entry.details.items()]
    elif isinstance(entry, Descriptor):
        lines += [f"{heading}: {text}" for heading, text in entry.characteristics]
    elif isinstance(entry, CharacterType | Focus | Flavor):
        offers = sorted(entry.abilities, key=lambda offer: offer.tier)
        lines += [
            f"Tier {tier}: {_offers(list(each))}" for tier, each in groupby(offers, lambda offer: offer.tier)
        ]
    elif isinstance(entry, RollTable):
        lines += [f"{row.low}{f'-{row.high}' * (row.high != row.low)}: {row.text}" for row in entry.rows]
    elif isinstance(entry, Item) and entry.tags:
        lines.append(f"Tags: {', '.join(entry.tags)}")
    return [line for line in lines if line]


def _text(entry: AnyEntry, helps: Helps) -> str:
    return entry.text or (helps.get(word(entry.name), "") if isinstance(entry, Ability) else "")


def _offers(offers: list[Offer]) -> str:
    fixed, picked = ([offer.name for offer in offers if offer.fixed is wanted] for wanted in (True, False))
    return "; ".join(
        filter(None, (", ".join(fixed), f"choose from {listing(picked, 'or')}" if picked else ""))
    )


def _figures(entry: AnyEntry) -> str:
    parts: list[object] = []
    if isinstance(entry, Creature):
        figures = ("level", "health", "damage", "armor", "attack_level", "defense_level")
        parts = [
            _figure(name.replace("_", " ").replace("armor", "Armor"), getattr(entry, name))
            for name in figures
        ]
    elif isinstance(entry, Ability):
        pools = listing((pool.title() for pool in entry.pools), "or") if entry.pools else "points"
        parts = [_figure("tier", entry.tier), entry.cost and f"{entry.cost}{'+' * entry.scales} {pools}"]
    elif isinstance(entry, CharacterType):
        parts = [f"{stat.title()} {points}" for stat, points in entry.pools.items()]
        parts += [
            f"Edge in {listing((stat.title() for stat in entry.edge), 'or')}",
            counted(entry.cypher_limit, "cypher"),
            f"{'/'.join(entry.practiced) or 'no'} weapons",
        ]
    elif isinstance(entry, Item):
        parts = [
            " ".join(filter(None, (entry.class_, entry.form, entry.kind))),
            _figure("level", entry.level or entry.level_dice),
            _figure("damage", entry.damage),
            _figure("Armor", entry.armor),
            entry.range and f"{entry.range} range",
            _figure("heals", entry.heal),
            _figure("depletion", entry.depletion),
            _figure("price", entry.price),
        ]
    text = ", ".join(str(part) for part in parts if part)
    return text and f"{text[0].upper()}{text[1:]}."


def _figure(label: str, value: object) -> str:
    return f"{label} {value}" if value else ""
