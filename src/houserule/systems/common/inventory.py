"""Verbs that move and change items."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, NamedTuple

from houserule.content.records import DEVICES, ITEM_KINDS, Item
from houserule.engine.backstage import InEncounter
from houserule.engine.command import Command, ItemName, Key, Result, Rolling, Someone, stated
from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.engine.syntax import quote
from houserule.refusal import Refusal
from houserule.systems.common.items import (
    ITEM_KEYS,
    ItemKeys,
    declared_traits,
    receive,
    take,
    wear,
    worn_if_first,
)
from houserule.systems.common.meters import money_of, pay
from houserule.systems.common.shifts import shifted
from houserule.words import find, key_word, listing, nearest, quoted, tidy

_DESCRIBING = (
    "class_",
    "damage",
    "armor",
    "stat",
    "range",
    "form",
    "depletion",
    "heal",
    "weight",
    "tags",
    "text",
)
Quantity = Annotated[int | None, Key("how many; all of them by default", low=1)]


class Stocking(NamedTuple):
    """A rule's say in what `give` puts in someone's hands."""

    stocked: Callable[[Sheet[Any], Item, "Give"], Item]


def described(item: Item) -> str:
    return f"{item.quantity} x {item.name}" if item.quantity > 1 else item.name


class NamedItem(ItemKeys, frozen=True, kw_only=True):
    """An item from the content, from its keys, or from both."""

    item: Annotated[str, Key("the item's name", form="name", names="items")]

    def describes(self) -> bool:
        """Whether the keys say what the item is, and not only how many there are or what they cost."""
        return bool(self.extra or stated(self, *_DESCRIBING) or (self.kind and self.level))

    def template(self, play: Play) -> Item:
        found = self._looked_up(play)
        if found and not (self.extra or stated(self, *_DESCRIBING)):
            return found
        # A class or a damage alone changes a known weapon or the like, and does not make it plain gear.
        if found and not self.kind and found.kind in ("weapon", "armor", "explosive", "artifact"):
            return found
        if self.describes():
            return Item(name=self.item)
        names = (item.name for item in play.content.all(Item))
        if not (self.kind or self.price) and (close := nearest(self.item, names, cutoff=0.85)):
            raise Refusal(
                f"There is no item {self.item}; did you mean {close[0]}? A new one needs a kind.",
                code="unknown",
                key="item",
                typed="add kind=gear",
            )
        return Item(name=self.item)

    def _looked_up(self, play: Play) -> Item | None:
        """Of several kinds with one name, a level means the cypher or artifact, and no level the other."""
        if self.kind:
            return play.content.find(Item, self.item, self.kind)
        latest = play.content.find(Item, self.item)
        others = (play.content.find(Item, self.item, kind) for kind in ITEM_KINDS)
        namesakes = [item for item in others if item and item is not latest]
        if not (latest and namesakes):
            return latest
        fitting = (item for item in (latest, *namesakes) if (item.kind in DEVICES) == bool(self.level))
        found = next(fitting, latest)
        kinds = [item.kind for item in (latest, *namesakes) if item is not found]
        if not self.describes():
            play.warn(f"This {found.name} is the {found.kind}; name its kind for the {listing(kinds, 'or')}.")
        return found


class Give(NamedItem, frozen=True, kw_only=True):
    """Give a character an item.

    With no keys that describe it, the item is looked up in the campaign's content.
    Rules add keys of their own, such as fire_rate.
    """

    verb = "give"
    topic = "Items"
    example = "give Mara axe kind=weapon class=medium"
    positional = ("name", "item")

    name: Someone
    in_: InEncounter = ""

    def run(self, play: Play) -> Result:
        sheet = play.find(self.name, Sheet)
        self._refuse_a_meter(sheet)
        item = self.applied_to(self.template(play), play.rules)
        if self.worn is None:
            item = worn_if_first(sheet, item)
        if stocking := play.rules.plug(Stocking):
            item = stocking.stocked(sheet, item, self)
        if item.kind == "gear" and not self.kind and (item.class_ or item.range):
            play.warn(f"{item.name} has no kind, so it is plain gear, and neither a weapon nor armor.")
        for key in self.extra:
            if key not in play.book.traits:
                rule = declared_traits(play.rules)[key][0]
                play.warn(f"{key} is kept, but does nothing until you switch on {rule}.")
        sheet.say(f"{sheet} gains {described(item)}.")
        id = receive(sheet, item)
        return {"item": sheet.base.items[id].name, "id": id}

    def _refuse_a_meter(self, sheet: Sheet[Any]) -> None:
        """Money in the pack would look right, and buy nothing."""
        count, _, rest = self.item.partition(" ")
        amount, name = (count, rest) if count.isdecimal() else (self.quantity or 1, self.item)
        meter = sheet.play.book.meters.get(name := key_word(name))
        if meter and meter.stored and sheet.has_meter(name) and not self.kind:
            raise Refusal(
                f"{name} is a figure on the sheet, and no item.",
                key="item",
                typed=f"add to it with `set {quote(sheet.name)} {name}=+{amount}`, "
                "or add kind=gear for an item of that name",
            )


class Alter(ItemKeys, frozen=True, kw_only=True):
    """Change any key of an item that a character has. With a sign, quantity=+5 adds to it."""

    verb = "alter"
    topic = "Items"
    example = "alter Mara axe damage=5"
    positional = ("name", "item")
    shifts = True

    name: Someone
    item: ItemName
    in_: InEncounter = ""

    def run(self, play: Play) -> Result:
        sheet = play.find(self.name, Sheet)
        id, item = sheet.find_item(self.item)
        altered = shifted(self, partial(_figure, sheet, item)).applied_to(item, play.rules)
        sheet.change(items=sheet.base.items | {id: sheet.prepare(altered)})
        if self.worn:
            wear(sheet, id)
        lost = [f"the tag {tag}" for tag in item.tags if tag not in altered.tags]
        lost += [f"the description {quoted(item.text)}"] * bool(item.text and item.text != altered.text)
        play.whisper(f"{sheet}'s {item.name} is altered" + (f", and loses {listing(lost)}." if lost else "."))
        return {"item": item.name}


def _figure(sheet: Sheet[Any], item: Item, key: str) -> float | None:
    spec = declared_traits(sheet.play.rules).get(key, ("", None))[1]
    if key in ITEM_KEYS:
        value = getattr(item, key)
    elif spec and spec.type == "number" and spec.min >= 0:
        value = sheet.trait(item, key) if key in sheet.play.book.traits else item.traits.get(key, 0)
    else:
        return None
    if not isinstance(value, int | float):
        raise Refusal(
            f"{item.name} has no {key} of its own to add to; give the whole figure, unsigned.", key=key
        )
    return tidy(value)


class Drop(Command, frozen=True, kw_only=True):
    """Get rid of an item."""

    verb = "drop"
    topic = "Items"
    example = "drop Mara axe"
    access = "owner"
    positional = ("name", "item")

    name: Someone
    item: ItemName
    quantity: Quantity = None
    in_: InEncounter = ""

    def run(self, play: Play) -> Result:
        sheet = play.find(self.name, Sheet)
        item = take(sheet, self.item, self.quantity)
        sheet.say(f"{sheet} drops {described(item)}.")
        return {"item": item.name, "quantity": item.quantity}


class Hand(Rolling, frozen=True, kw_only=True):
    """Pass an item, or some money, to another character.

    Money is a meter that its rule marks as such. What is handed to someone without it only leaves the sheet.
    """

    verb = "hand"
    topic = "Items"
    example = "hand Mara Ivo axe"
    access = "owner"
    positional = ("name", "to", "item")

    name: Someone
    to: Annotated[str, Key("who receives it", names="character")]
    item: ItemName
    quantity: Annotated[int | None, Key("how many; of an item, all by default", low=1)] = None

    def run(self, play: Play) -> Result:
        giver, taker = play.find(self.name, Sheet), play.find(self.to, Sheet)
        carried = find(self.item, (item.name for item in giver.base.items.values()))
        if not carried and (money := key_word(self.item)) in money_of(giver):
            _refuse_oneself(giver, taker)
            if self.quantity is None:
                raise Refusal(
                    "Say how much to hand over.", code="missing", key="quantity", typed="add quantity=10"
                )
            pay(giver, taker, money, self.quantity)
            return {"item": money, "quantity": self.quantity}
        item = _move(giver, taker, self.item, self.quantity)
        play.say(f"{giver} hands {described(item)} to {taker}.")
        return {"item": item.name, "quantity": item.quantity}


class Loot(Rolling, frozen=True, kw_only=True):
    """Move one item, or everything and any money, from another character to this one."""

    verb = "loot"
    topic = "Items"
    example = "loot Mara Thug"
    positional = ("name", "from", "item")

    name: Someone
    from_: Annotated[str, Key("whose things they take", names="character")]
    item: Annotated[str, Key("an item; everything by default", names="item")] = ""

    def run(self, play: Play) -> Result:
        taker, victim = play.find(self.name, Sheet), play.find(self.from_, Sheet)
        _refuse_oneself(victim, taker)
        names = [item.name for item in victim.base.items.values() if item.form != "subtle"]
        purse = {
            name: amount
            for name in money_of(victim)
            if taker.has_meter(name) and (amount := int(victim.meter(name) - victim.meter_min(name)))
        }
        if (money := key_word(self.item)) in purse and not find(self.item, names):
            names, purse = [], {money: purse[money]}
        elif self.item:
            names, purse = [self.item], {}
        if not (names or purse):
            raise Refusal(f"{victim} carries nothing.", typed="`give` them something first")
        items = [_move(victim, taker, name, None) for name in names]
        for name, amount in purse.items():
            before = taker.meter(name)
            taker.set_meter(name, before + amount)
            purse[name] = int(taker.meter(name) - before)
            victim.set_meter(name, victim.meter(name) - purse[name])
        taken = [*map(described, items), *(f"{amount} {name}" for name, amount in purse.items())]
        play.say(f"{taker} takes {listing(taken)} from {victim}.")
        return {"items": [item.name for item in items]} | ({"money": purse} if purse else {})


def _refuse_oneself(giver: Sheet[Any], taker: Sheet[Any]) -> None:
    if giver is taker:
        raise Refusal(f"{giver} already has it; name someone else.")


def _move(giver: Sheet[Any], taker: Sheet[Any], name: str, quantity: int | None) -> Item:
    _refuse_oneself(giver, taker)
    item = take(giver, name, quantity)
    if item.form == "subtle":
        raise Refusal(f"{item.name} is a subtle cypher: it is not an object, so it cannot change hands.")
    receive(taker, item, handed=giver.role == "pc")
    return item


class Wear(Command, frozen=True, kw_only=True):
    """Put on armor, or take it off."""

    verb = "wear"
    topic = "Items"
    example = "wear Mara jacket"
    access = "owner"
    positional = ("name", "item")

    name: Someone
    item: ItemName
    off: Annotated[bool, Key("take it off")] = False

    def run(self, play: Play) -> Result:
        sheet = play.find(self.name, Sheet)
        id, item = sheet.find_item(self.item)
        if item.kind != "armor":
            raise Refusal(f"{item.name} is {item.kind}, and only armor is worn.")
        if self.off:
            sheet.change_item(id, worn=False)
        else:
            wear(sheet, id)
        sheet.say(f"{sheet} {'takes off' if self.off else 'puts on'} {item.name}.")
        return {"item": item.name, "worn": not self.off}


COMMANDS = (Give, Alter, Drop, Hand, Loot, Wear)
