"""Lists of items in a spreadsheet, in both directions. A column means what the same key of `give` means."""

import re
from collections.abc import Iterable, Mapping

import msgspec

from houserule.content.records import ITEM_KINDS, Item
from houserule.engine.library import Ruleset
from houserule.formats import sheets
from houserule.formats.columns import NAME_HEADINGS, Columns, decimal_mark, plain_heading, plain_number
from houserule.formats.creatures import creature, label_of
from houserule.formats.imported import Imported
from houserule.formats.prose import hefts_in, is_blank, labeled, paragraphs
from houserule.refusal import Refusal
from houserule.rulebook.schema import TraitSpec
from houserule.systems.common.items import ITEM_KEYS, declared_traits, read_item
from houserule.words import quoted, read_name, show_duration, word

_WHOLE = ("damage", "armor", "level", "price", "quantity")
_FLAGS = ("worn", "identified")
_TICKS = {"1": "true", "x": "true", "y": "true", "0": "false", "n": "false"}
_SUMS = ("total", "totals", "sum", "subtotal", "grand-total")


class ItemLists:
    def __init__(self, rules: Ruleset, found: Imported) -> None:
        self.rules, self.found = rules, found
        traits = trait_specs(rules)
        self.key_of = Columns([*ITEM_KEYS, *traits]).key_of
        self.whole = {*_WHOLE, *(name for name, spec in traits.items() if spec.type == "number")}
        self.flags = {*_FLAGS, *(name for name, spec in traits.items() if spec.type == "flag")}

    def read(self, sheet: sheets.Sheet) -> None:
        records = list(sheets.records(sheet, self.key_of, self.found))
        figures = (cell for record in records for head, cell in record.cells if self.key_of(head) == "weight")
        mark = decimal_mark(figures) or sheet.likely_mark
        for record in records:
            with self.found.leaving_out("Rows that could not be read were left out", record.place):
                self._read_record(record, mark)

    def _read_record(self, record: sheets.Record, mark: str) -> None:
        # A heading that is the key itself outranks another spelling of it.
        cells = sorted(record.cells, key=lambda cell: plain_heading(cell[0]) != self.key_of(cell[0]))
        named = next((cell for cell in cells if self.key_of(cell[0]) == "name"), ("", ""))
        name = read_name(named[1])
        cells = [cell for cell in cells if cell is not named]
        headings = {label_of(heading) or self.key_of(heading) for heading, _ in cells}
        if word(name) in _SUMS:
            raise Refusal("it is a total")
        if {"Level", "Health"} <= headings and "kind" not in headings:
            parts = {label_of(heading) or heading: cell for heading, cell in cells}
            self.found.add(creature(name, parts, self.found))
            return
        keys: dict[str, str] = {}
        texts, notes = [], []
        for heading, cell in (cell for cell in cells if not is_blank(cell[1])):
            key = self.key_of(heading)
            if key == "text":
                texts.append(cell)
            elif key is None or key == "name" or key in keys:
                notes.append(labeled(heading, cell))
                self.found.warn("Columns that stand for no key of an item are kept as notes", heading)
            elif not self._take(keys, key, heading, cell, mark, record.place):
                notes.append(labeled(heading, cell))
        if "kind" not in keys:
            filled = {self.key_of(heading) for heading, cell in cells if not is_blank(cell)}
            keys["kind"] = NAME_HEADINGS[plain_heading(named[0])] or self._likely_kind(
                name, filled, bool(cells)
            )
        self.found.add(read_item(name, keys | {"text": paragraphs(*texts, *notes)}, self.rules))

    def _take(self, keys: dict[str, str], key: str, heading: str, cell: str, mark: str, place: str) -> bool:
        """Add a cell to `keys`, unless its key refuses it."""
        try:
            text = self._as_typed(key, cell, mark)
            read_item("trial", {key: text}, self.rules)
        except Refusal as refusal:
            self.found.warn_of(f"Cells under {heading} that cannot be used are kept as notes", place, refusal)
            return False
        keys[key] = text
        if key == "kind" and (hefts := hefts_in(cell)):
            keys.setdefault("class", hefts[0])
        if key == "weight" and re.search(r"\bkg\b", heading, re.I):
            self.found.warn(f"{heading} is taken as written, although rules may count weight in pounds")
        return True

    def _as_typed(self, key: str, cell: str, mark: str) -> str:
        if key == "weight" or key in self.whole:
            return plain_number(cell, mark, is_whole=key != "weight")
        if key in self.flags:
            return _TICKS.get(cell.casefold(), cell)
        plain = word(cell).removesuffix(".")
        match key:
            case "kind":
                kind = re.sub(r"^(light|medium|heavy)-|s$", "", plain).replace("equipment", "gear")
                return kind if kind in ITEM_KINDS else cell
            case "class":
                return re.sub(r"-(weapon|armor)$", "", plain)
            case "range":
                return "immediate" if plain == "melee" else re.sub(r"( range)?\.?$", "", cell.casefold())
            case "tags":
                return re.sub(r"[;\n]", ",", cell)
        return cell

    def _likely_kind(self, name: str, filled: set[str | None], has_columns: bool) -> str:
        kind = "weapon" if filled & {"damage", "range"} else "armor" if "armor" in filled else "gear"
        if kind != "gear" or "class" in filled:
            self.found.warn(f"No kind is given, so these are taken as {kind}", name)
        elif has_columns and not filled:
            self.found.warn(
                "Rows with only a name are taken as gear, although they may be titles", quoted(name)
            )
        return kind


def trait_specs(rules: Ruleset) -> dict[str, TraitSpec]:
    declared = {name: spec for name, (_, spec) in declared_traits(rules).items()}
    return declared | {name: trait.spec for name, trait in rules.book.traits.items()}


def keys_of(item: Item, traits: Mapping[str, TraitSpec]) -> dict[str, str]:
    """What one would type after `give` to make this item: the inverse of `read_item`."""
    values, usual = msgspec.to_builtins(item), msgspec.to_builtins(Item(name=""))
    keys = {key: values[key] for key in ITEM_KEYS if key == "kind" or values[key] != usual[key]}
    if item.level is None and item.level_dice:
        keys["level"] = item.level_dice
    for name, value in item.traits.items():
        is_duration = name in traits and traits[name].type == "duration" and isinstance(value, int)
        keys[name] = show_duration(int(value)) if is_duration else value
    return {key: _typed(value) for key, value in keys.items()}


def _typed(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(value)
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").rstrip(".")
    return str(value).lower() if isinstance(value, bool) else str(value)


def write(items: Iterable[Item], rules: Ruleset) -> bytes:
    traits = trait_specs(rules)
    rows = [{"name": item.name, **keys_of(item, traits)} for item in items]
    used = dict.fromkeys(key for row in rows for key in row)
    order = [key for key in ("name", *ITEM_KEYS) if key in used and key != "text"]
    order += [*(key for key in used if key not in ("name", *ITEM_KEYS)), *["text"] * ("text" in used)]
    header = [key.replace("_", " ").title() for key in order]
    return sheets.to_csv([header, *([row.get(key, "") for key in order] for row in rows)])
