"""Making items from typed keys, putting them in someone's pack, and showing them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import count
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from houserule import limits
from houserule.content.records import Form, Item, ItemKind, Stat, TraitValue
from houserule.dice.notation import parse
from houserule.engine import packs
from houserule.engine.command import Key, Rolling, fields, stated
from houserule.engine.hooks import read
from houserule.engine.library import Ruleset
from houserule.engine.sheet import Sheet
from houserule.engine.syntax import build
from houserule.refusal import Refusal
from houserule.rulebook.parameters import read_value
from houserule.rulebook.schema import TraitSpec
from houserule.words import quoted, read_name, read_whole, unknown, word

RANGE_WORDS = ("immediate", "short", "mid", "medium", "long", "very-long", "far")

_DEPLETION = re.compile(r"(?:1-)?([0-9]{1,4})(?:/|-in-)1?d([0-9]{1,4})")


class ItemKeys(Rolling, frozen=True, kw_only=True):
    open_keys = True

    kind: Annotated[ItemKind | None, Key("what kind of thing it is; gear by default")] = None
    class_: Annotated[
        Literal["light", "medium", "heavy", "none"] | None, Key("a weapon's or armor's class")
    ] = None
    damage: Annotated[int | None, Key("damage other than its class's")] = None
    armor: Annotated[int | None, Key("Armor other than its class's; with no class, it adds to the suit")] = (
        None
    )
    stat: Annotated[Stat | None, Key("a weapon's stat: Might, or Speed if it has a range", form="stat")] = (
        None
    )
    range: Annotated[str | None, Key("a weapon's range band")] = None
    effort_cost: Annotated[int | None, Key("what a level of Speed Effort costs more in this armor")] = None
    attack_cost: Annotated[int | None, Key("points that each attack with it costs")] = None
    armor_ignored: Annotated[str | None, Key("points of Armor that its hits ignore, or all")] = None
    level: Annotated[str | None, Key("its level, or dice to roll for it", form="dice")] = None
    form: Annotated[Form | None, Key("a cypher's form; manifest by default")] = None
    depletion: Annotated[str | None, Key("such as 1/d6, or automatic, or never")] = None
    heal: Annotated[str | None, Key("points that using it restores", form="dice")] = None
    weight: Annotated[float | None, Key("the weight of one")] = None
    price: Annotated[int | None, Key("the base price of one")] = None
    quantity: Annotated[int | None, Key("how many", low=1)] = None
    tags: Annotated[tuple[str, ...] | None, Key("words for rules and vendors to look for")] = None
    worn: Annotated[bool | None, Key("whether armor is worn; the first suit is")] = None
    identified: Annotated[bool | None, Key("false for a cypher or artifact that must be identified")] = None
    text: Annotated[str | None, Key("a description")] = None

    def applied_to(self, item: Item, rules: Ruleset) -> Item:
        values = stated(
            self, "kind", "damage", "armor", "stat", "form", "heal", "weight", "price", "quantity"
        )
        values |= stated(self, "tags", "worn", "text", "effort_cost", "attack_cost")
        if self.class_:
            classless = self.class_ == "none"
            values |= {"class_": None if classless else self.class_, "classless": classless}
        if ignored := self.armor_ignored:
            values["armor_ignored"] = (
                "all" if word(ignored) == "all" else read_whole("armor_ignored", ignored)
            )
        if self.range:
            values["range"] = word(self.range)
            if values["range"] not in (bands := _range_words(rules)):
                raise unknown("range band", self.range, bands)
        if self.level:
            dice = parse(self.level)
            values |= (
                {"level": None, "level_dice": dice.text}
                if dice.terms
                else {"level": max(0, dice.constant), "level_dice": ""}
            )
        if self.depletion:
            values["depletion"] = read_depletion(self.depletion)
        if self.identified is not None:
            values |= {"identified": self.identified, "familiar": self.identified}
        return replace(item, traits=item.traits | self._traits(rules), **values)

    def _traits(self, rules: Ruleset) -> dict[str, TraitValue]:
        traits: dict[str, TraitValue] = {}
        for key, text in self.extra.items():
            trait = rules.book.traits.get(key)
            if (spec := trait.spec if trait else declared_traits(rules).get(key, ("", None))[1]) is None:
                raise unknown("key for an item named", key, [*ITEM_KEYS, *declared_traits(rules)])
            traits[key] = read_value(spec, text)
        return traits


ITEM_KEYS = tuple(key for key in fields(ItemKeys) if key != "dice")


@lru_cache(maxsize=8)
def declared_traits(rules: Ruleset) -> dict[str, tuple[str, TraitSpec]]:
    """Each trait with its rule, on or off: a gun keeps its fire rate for when that rule is switched on."""
    return {trait.name: (file.spec.id, trait) for file in rules.files() for trait in file.spec.trait}


def read_item(name: str, keys: Mapping[str, str], rules: Ruleset) -> Item:
    """An item from the text of `give`'s keys."""
    described = build(ItemKeys, keys)
    assert isinstance(described, ItemKeys)
    return described.applied_to(Item(name=read_name(name)), rules)


def read_depletion(text: str) -> str:
    plain = word(text).replace("–", "-")
    if plain in ("never", "-", "—", "automatic"):
        return plain if plain == "automatic" else ""
    found = _DEPLETION.fullmatch(plain)
    if not found or not 1 <= int(found[1]) <= int(found[2]) <= limits.DICE_SIDES:
        raise Refusal(f"depletion must be like 1/d6 or 1-2/d20, or automatic, or never, not {quoted(text)}.")
    return f"{int(found[1])}/d{int(found[2])}"


def _range_words(rules: Ruleset) -> list[str]:
    tables = (value for figures in rules.book.figures.values() for value in figures.values())
    bands = (band for table in tables if isinstance(table, dict) and "immediate" in table for band in table)
    return list(dict.fromkeys([*RANGE_WORDS, *bands]))


def receive(sheet: Sheet[Any], item: Item, *, handed: bool = False) -> str:
    """Add an item to a pack, and return the id of its stack. `handed` is true when it comes from a PC."""
    item = sheet.prepare(replace(item, name=item.plain_name, numbered_from=""))
    if item.worn and item.quantity > 1:
        id = receive(sheet, replace(item, quantity=1), handed=handed)
        receive(sheet, replace(item, quantity=item.quantity - 1, worn=False), handed=handed)
        return id
    if not _has_secrets(sheet, item):
        namesakes = _namesakes(sheet, item)
        id = _stack(sheet, item, namesakes) or _place(sheet, item, namesakes)
    else:
        # Each has secrets of its own, and whether two stack would tell a player whether those differ.
        for _ in range(item.quantity - 1):
            receive(sheet, replace(item, quantity=1), handed=handed)
        id = _place(sheet, replace(item, quantity=1), _namesakes(sheet, item))
    if item.worn:
        wear(sheet, id)
    sheet.fire("gained", item=sheet.base.items[id], item_id=id, handed=handed)
    sheet.check_load()
    return id


def take(sheet: Sheet[Any], name: str, quantity: int | None) -> Item:
    """Take some of a stack out of a pack; all of it if `quantity` is None."""
    id, item = sheet.find_item(name)
    if quantity is not None and quantity > item.quantity:
        raise Refusal(f"{sheet} has only {item.quantity} of {item.name}, not {quantity}.")
    sheet.change_item(id, quantity=item.quantity - (quantity or item.quantity))
    return replace(item, quantity=quantity or item.quantity, worn=False)


def worn_if_first(sheet: Sheet[Any], item: Item) -> Item:
    """The first suit of armor is worn, and so is any Armor that is not a suit."""
    if item.kind != "armor":
        return replace(item, worn=False)
    suited = any(held.worn and held.class_ for held in sheet.base.items.values())
    return replace(item, worn=(item.class_ is None and item.armor is not None) or not suited)


def wear(sheet: Sheet[Any], id: str) -> None:
    """One suit is worn at a time. Armor with no class is not a suit."""
    item = sheet.base.items[id]
    if item.quantity > 1:
        sheet.change_item(id, quantity=item.quantity - 1)
        one = replace(item, name=item.plain_name, quantity=1)
        id = _place(sheet, one, _namesakes(sheet, one))
    for other, worn in sheet.base.items.items():
        if other != id and worn.worn and worn.class_ and item.class_:
            sheet.change_item(other, worn=False)
    sheet.change_item(id, worn=True)


def _has_secrets(sheet: Sheet[Any], item: Item) -> bool:
    return sheet.role == "pc" and any(
        sheet.play.book.traits[name].spec.secret for name in _shown_traits(sheet, item)
    )


def _namesakes(sheet: Sheet[Any], item: Item) -> list[str]:
    return packs.named(sheet.base.items, frozenset({word(item.name)}))


def _stack(sheet: Sheet[Any], item: Item, namesakes: list[str]) -> str | None:
    for id in () if item.worn else namesakes:
        held = sheet.base.items[id]
        if word(held.plain_name) != word(item.name):
            continue
        if replace(held, name=item.name, numbered_from="", quantity=item.quantity) == item:
            if held.quantity + item.quantity > limits.NUMBER:
                raise Refusal(f"A stack of {item.name} holds {limits.NUMBER} at most.")
            sheet.change_item(id, quantity=held.quantity + item.quantity)
            return id
    return None


def _place(sheet: Sheet[Any], item: Item, namesakes: list[str]) -> str:
    if len(sheet.base.items) >= limits.ITEMS_PER_CHARACTER:
        raise Refusal(f"{sheet} can hold {limits.ITEMS_PER_CHARACTER} different items at most.")
    if any(word(sheet.base.items[id].name) == word(item.name) for id in namesakes):
        taken = {word(held.name) for held in sheet.base.items.values()}
        name = next(name for number in count(2) if word(name := f"{item.name} {number}") not in taken)
        item = replace(item, name=name, numbered_from=item.name)
    id = sheet.play.new_id()
    sheet.change(items=sheet.base.items | {id: item})
    return id


def _shown_traits(sheet: Sheet[Any], item: Item) -> list[str]:
    return [
        name
        for name, trait in sheet.play.book.traits.items()
        if name in item.traits or read(sheet.play, trait.rule, trait.applies, sheet.scene(item=item))
    ]


def item_view(sheet: Sheet[Any], id: str, secrets: bool) -> dict[str, Any]:
    item, traits = sheet.base.items[id], sheet.play.book.traits
    keys, blank = msgspec.to_builtins(item), msgspec.to_builtins(Item(name=""))
    always = ["kind", "quantity", *["worn"] * (item.kind == "armor")]
    view = {"id": id} | {key: keys[key] for key in ITEM_KEYS if key in always or keys[key] != blank[key]}
    if not (secrets or item.identified):
        return {key: view[key] for key in ("id", "kind", "quantity", "identified")}
    shown = [name for name in _shown_traits(sheet, item) if secrets or not traits[name].spec.secret]
    return view | {name: sheet.trait(item, name) for name in shown}
