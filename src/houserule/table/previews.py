"""A file that has been read but not yet kept, which the GM can check and correct."""

import dataclasses
import secrets
import threading
from collections import Counter
from collections.abc import Container, Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from houserule import limits
from houserule.campaign.views import Viewer
from houserule.content.catalog import identity
from houserule.content.records import ITEM_KINDS, AnyEntry, Creature, Item
from houserule.engine.state import Character
from houserule.formats import reading
from houserule.formats.entries import Entries
from houserule.formats.imported import Imported, Reading
from houserule.formats.item_lists import keys_of, trait_specs
from houserule.formats.labels import CREATURE
from houserule.refusal import Refusal
from houserule.systems.common.items import read_item
from houserule.table import importing
from houserule.table.bare import BareTable
from houserule.table.reply import Reply
from houserule.words import choose, read_name, read_whole

_CREATURE_KEYS = ("level", "health", "damage", "armor", "attack_level", "defense_level")
_ITEM_KEYS = {
    "weapon": ("class", "damage", "range", "stat", "armor_ignored", "attack_cost", "price", "weight"),
    "armor": ("class", "armor", "effort_cost", "price", "weight"),
    "cypher": ("level", "form", "price"),
    "artifact": ("level", "depletion", "price"),
}
_GEAR_KEYS = ("level", "price", "weight")
_LONGEST_SOURCE = 6_000


class Shown(NamedTuple):
    number: int
    name: str
    # Empty where nothing was made of the source.
    kind: str
    # What was understood, by key. A figure that can be corrected is there even when it is empty.
    figures: dict[str, str]
    modifications: tuple[str, ...]
    doubts: list[str]
    file: str
    source: str
    # The kinds that it can be taken as. With none, it can only be kept or left out.
    kinds: tuple[str, ...]
    is_kept: bool
    is_checked: bool
    replaces: bool


class Preview:
    def __init__(self, table: BareTable, filename: str, data: bytes, *, replacing: bool) -> None:
        self.id = secrets.token_hex(8)
        self.table, self.filename, self.replacing = table, importing.shown_name(filename), replacing
        self.found = reading.read(self.filename, data, table.look().rules)
        readings = self.found.readings
        # Fixed now, so that nothing moves about as it is corrected.
        self.order = sorted(range(len(readings)), key=lambda number: not readings[number].doubts)
        self.left_out = {number for number, one in enumerate(readings) if one.made is None}
        self.checked: set[int] = set()
        self.changes = 0
        self.kept: Reply | None = None
        self._lock = threading.Lock()

    @property
    def doubtful(self) -> int:
        settled = self.checked | self.left_out
        return sum(
            bool(one.doubts) for number, one in enumerate(self.found.readings) if number not in settled
        )

    @property
    def counts(self) -> Counter[str]:
        """How many of each kind would be kept."""
        readings = enumerate(self.found.readings)
        return Counter(_kind(one.made) for number, one in readings if number not in self.left_out)

    def shown(self, numbers: list[int]) -> list[Shown]:
        known = {identity(entry) for entry in self.table.shelved(self.table.state)}
        return [self._shown(number, known) for number in numbers]

    def _shown(self, number: int, known: Container[object]) -> Shown:
        one = self._reading(number)
        made = one.made
        source = one.source if isinstance(one.source, str) else _as_json(one.source)
        return Shown(
            number,
            made.name if made else one.block.name if one.block else "",
            _kind(made),
            self._figures(made),
            made.modifications if isinstance(made, Creature) else (),
            one.doubts,
            one.file if one.file != self.filename else "",
            source.strip()[:_LONGEST_SOURCE] + " …" * (len(source) > _LONGEST_SOURCE),
            _kinds(one),
            number not in self.left_out,
            number in self.checked,
            isinstance(made, Creature | Item) and identity(made) in known,
        )

    def _reading(self, number: int) -> Reading:
        if not 0 <= number < len(self.found.readings):
            raise Refusal("This file has no such entry.", code="unknown")
        return self.found.readings[number]

    def _figures(self, made: AnyEntry | Character | None) -> dict[str, str]:
        if isinstance(made, Item):
            keys = keys_of(made, trait_specs(self.table.look().rules))
            others = {key: text for key, text in keys.items() if key not in ("kind", "text", "worn")}
            return dict.fromkeys(_ITEM_KEYS.get(made.kind, _GEAR_KEYS), "") | others
        values = msgspec.structs.asdict(made) if made else {}
        if isinstance(made, Creature):
            return {key: "" if values[key] is None else str(values[key]) for key in _CREATURE_KEYS}
        values |= values.get("maximum", {})
        keys_shown = ("tier", "might", "speed", "intellect", "effort", "level", "cost")
        return {key: str(values[key]) for key in keys_shown if values.get(key)}

    def _check_open(self) -> None:
        if self.kept:
            raise Refusal("This file has been imported; change its entries in the Reference.", code="stale")

    def set_kept(self, number: int, *, kept: bool) -> None:
        with self._lock:
            self._check_open()
            if self._reading(number).made is None and kept:
                raise Refusal("Say what it is first.", code="missing", key="kind")
            (self.left_out.discard if kept else self.left_out.add)(number)
            self.changes += 1

    def correct(self, number: int, keys: Mapping[str, str]) -> None:
        """`keys` are the name, the kind and any figures. Under a new kind, the source is read again."""
        with self._lock:
            self._check_open()
            one = self._reading(number)
            if not _kinds(one):
                raise Refusal("This can be kept or left out here, and changed once it is imported.")
            if not (stated := keys.get("kind") or _kind(one.made)):
                raise Refusal("Say what it is.", code="missing", key="kind")
            before = self._figures(one.made)
            changed = {
                key: keys[key].strip() for key in before if keys.get(key, before[key]).strip() != before[key]
            }
            try:
                name = read_name(keys.get("name") or (one.made.name if one.made else ""))
            except Refusal as refusal:
                raise refusal.about("name")
            made, doubts = self._as_kind(one, choose("kind", stated, _kinds(one)), name)
            one.made = self._with(replace(made, name=name), changed)
            self.left_out.discard(number)
            if doubts is None:
                self.checked.add(number)
            else:
                one.doubts = doubts
                self.checked.discard(number)
            self.changes += 1

    def _as_kind(self, one: Reading, kind: str, name: str) -> tuple[Creature | Item, list[str] | None]:
        """With the doubts of a new reading, if it took one."""
        if isinstance(one.made, Creature | Item) and kind == _kind(one.made):
            return one.made, None
        if one.block is None:
            assert isinstance(one.made, Item)
            return replace(one.made, kind=choose("kind", kind, ITEM_KINDS)), None
        again = Imported()
        parts = [part for part in one.block.parts if part[0] != "Kind"]
        block = dataclasses.replace(one.block, name=name, parts=parts, doubts=[])
        made = Entries(self.table.look().rules, again).entry(block, kind)
        if isinstance(made, Item):
            made = replace(made, kind=choose("kind", kind, ITEM_KINDS))
        return made, again.warnings

    def _with(self, made: Creature | Item, changed: dict[str, str]) -> Creature | Item:
        if isinstance(made, Creature):
            figures = {
                key: read_whole(key, text, 0, limits.NUMBER) if text else None
                for key, text in changed.items()
                if key in _CREATURE_KEYS
            }
            return replace(made, **figures | {"armor": figures.get("armor", made.armor) or 0})
        rules = self.table.look().rules
        keys = keys_of(made, trait_specs(rules))
        for key, text in changed.items():
            if key in keys or key in _ITEM_KEYS.get(made.kind, _GEAR_KEYS):
                keys[key] = text
                try:
                    read_item(made.name, {key: text} if text else {}, rules)
                except Refusal as refusal:
                    raise refusal.about(key)
        return read_item(made.name, {key: text for key, text in keys.items() if text}, rules)

    def keep(self, viewer: Viewer, request: str | None) -> Reply:
        """Import it as corrected, as one step. Asking again does nothing more."""
        with self._lock:
            self.kept = self.kept or importing.keep(
                self.table, self.filename, self._corrected(), viewer, request, self.replacing
            )
            return self.kept

    def _corrected(self) -> Imported:
        if self.found.state is not None:
            return self.found
        found = Imported(foreign=self.found.foreign)
        for number, one in enumerate(self.found.readings):
            if one.made is not None and number not in self.left_out:
                found.seat(one.made) if isinstance(one.made, Character) else found.add(one.made)
        if not found.readings:
            raise Refusal("Everything is left out, so there is nothing to import.")
        return found


def _kind(made: AnyEntry | Character | None) -> str:
    return made.kind if isinstance(made, Item) else str(made.__struct_config__.tag) if made else ""


def _kinds(one: Reading) -> tuple[str, ...]:
    if one.block:
        return (CREATURE, *ITEM_KINDS)
    return ITEM_KINDS if isinstance(one.made, Item) else (CREATURE,) if isinstance(one.made, Creature) else ()


def _as_json(source: object) -> str:
    with suppress(TypeError, ValueError, RecursionError, msgspec.MsgspecError):
        return msgspec.json.format(msgspec.json.encode(source), indent=1).decode()
    return ""
