"""Buying and selling."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec.structs import replace

from houserule.engine.command import Command, ItemName, Key, PcName, Result, Rolling
from houserule.engine.explain import Part, total, working
from houserule.engine.panels import Button, Panel, Row
from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.engine.system import Procedure
from houserule.refusal import Refusal
from houserule.rulebook.vocabulary import fact, in_force
from houserule.rules.shwa.vendors import (
    RULE,
    Place,
    Vendor,
    as_vendor,
    find_vendor,
    limited,
    stocked,
    vendors,
)
from houserule.systems.common.inventory import Stocking, described
from houserule.systems.common.items import receive, take, worn_if_first
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.words import as_text, listing, word

VendorName = Annotated[str, Key("a vendor", names="vendor")]
_PRICE_IT = "the GM can `alter` it with price="


def _tell(vendor: Vendor, text: str, percent: list[Part]) -> None:
    explained = f"{text} ({working(percent)}{f' = {total(percent)}' if len(percent) > 1 else ''}%)."
    vendor.npc.play.whisper(explained, f"{text}." if vendor.shop.secret else explained)


class Deal(Rolling, frozen=True, kw_only=True):
    topic = "Shops"
    access = "owner"
    positional = ("name", "vendor", "item")
    of_rules = (RULE,)

    name: PcName
    vendor: VendorName
    item: ItemName
    quantity: Annotated[int, Key("how many", low=1)] = 1


class Buy(Deal, frozen=True, kw_only=True):
    """Buy from a vendor."""

    verb = "buy"
    example = "buy Mara Gwen stimpak quantity=2"

    def run(self, play: Play) -> Result:
        pc, vendor = play.find(self.name, PcSheet), find_vendor(play, self.vendor)
        pc.require_alive()
        _, item = vendor.npc.find_item(self.item)
        if item.price is None:
            raise Refusal(f"{vendor.name} has no price on {item.name}.", typed=_PRICE_IT)
        if not item.traits.get("unlimited"):
            take(vendor.npc, self.item, self.quantity)
        item, price = limited(replace(item, quantity=self.quantity)), vendor.asks(pc, item, self.quantity)
        deal = f"{pc.name} buys {described(item)} from {vendor.name} for {price}"
        _tell(vendor, deal, vendor.markup(pc, item))
        pc.spend("caps", price, described(item))
        if vendor.shop.purse is not None:
            vendor.change(purse=vendor.shop.purse + price)
        receive(pc, worn_if_first(pc, item))
        return {"price": price}


class Sell(Deal, frozen=True, kw_only=True):
    """Sell to a vendor."""

    verb = "sell"
    example = "sell Mara Gwen machete"

    def run(self, play: Play) -> Result:
        pc, vendor = play.find(self.name, PcSheet), find_vendor(play, self.vendor)
        pc.require_alive()
        item = take(pc, self.item, self.quantity)
        if not vendor.takes(item):
            only = "objects" if item.form == "subtle" else f"things tagged {listing(vendor.shop.buys, 'or')}"
            raise Refusal(f"{vendor.name} buys only {only}, and so not {item.name}.", key="item")
        if item.price is None:
            raise Refusal(f"{item.name} has no base price.", typed=_PRICE_IT)
        price = vendor.pays(pc, item, self.quantity)
        if (purse := vendor.shop.purse) is not None:
            if price > purse:
                raise Refusal(f"That would fetch {price} caps, and {vendor.name} has {purse}; sell less.")
            vendor.change(purse=purse - price)
        deal = f"{pc.name} sells {described(item)} to {vendor.name} for {price}"
        _tell(vendor, deal, vendor.markdown(pc, item))
        pc.set_meter("caps", pc.meter("caps") + price)
        shelves = vendor.npc.base.items.values()
        if not any(
            held.traits.get("unlimited") and word(held.name) == word(item.plain_name) for held in shelves
        ):
            receive(vendor.npc, item)
        return {"price": price}


class Rapport(Command, frozen=True, kw_only=True):
    """Set how well a vendor likes a PC."""

    verb = "rapport"
    topic = "Shops"
    example = "rapport Mara Gwen 2"
    positional = ("name", "vendor", "rank")
    of_rules = (RULE,)

    name: PcName
    vendor: VendorName
    rank: Annotated[int, Key("the rank of rapport")]

    def run(self, play: Play) -> Result:
        pc, vendor = play.find(self.name, PcSheet), find_vendor(play, self.vendor)
        if self.rank > (most := play.book.figures[RULE]["most_rapport"]):
            raise Refusal(f"Rapport runs from 0 to {most}, not {self.rank}.")
        vendor.change(rapport=vendor.shop.rapport | {pc.id: self.rank})
        play.say(f"{pc.name}'s rapport with {vendor.name} is {self.rank}.")
        return {"rank": self.rank}


class Prices(Command, frozen=True, kw_only=True):
    """List what a vendor asks of a PC, and would pay them."""

    verb = "prices"
    topic = "Shops"
    example = "prices Mara Gwen"
    only_reads = True
    access = "owner"
    positional = ("name", "vendor")
    of_rules = (RULE,)

    name: PcName
    vendor: VendorName

    def run(self, play: Play) -> Result:
        pc, vendor = play.find(self.name, PcSheet), find_vendor(play, self.vendor)
        offer = _offer(pc, vendor, secrets=play.player is None)
        for does, prices in (("sells", offer["asks"]), ("buys", offer["pays"])):
            play.say(f"{vendor.name} {does}: {listing(f'{name} {price}' for name, price in prices.items())}.")
        return offer


def _offer(pc: PcSheet, vendor: Vendor, secrets: bool) -> dict[str, Any]:
    priced = [item for item in vendor.npc.base.items.values() if item.price is not None]
    wanted = (item for item in pc.base.items.values() if item.price is not None and vendor.takes(item))
    offer = {
        "asks": {item.name: vendor.asks(pc, item) for item in priced},
        "left": {item.name: item.quantity for item in priced if not item.traits.get("unlimited")},
        "pays": {item.name: vendor.pays(pc, item) for item in wanted},
        "can_bargain": not pc.done_today(f"bargain {vendor.npc.id}"),
    }
    if secrets or not vendor.shop.secret:
        offer |= {"markup": total(vendor.markup(pc)), "markdown": total(vendor.markdown(pc))}
    return offer


def _view(sheet: Any, secrets: bool) -> dict[str, Any]:
    if isinstance(sheet, PcSheet):
        return {"vendors": {vendor.name: _offer(sheet, vendor, secrets) for vendor in vendors(sheet.play)}}
    if vendor := as_vendor(sheet):
        keys = ("markup", "markdown", "buys", "markdowns", "purse", "secret")
        return {"vendor": {key: getattr(vendor.shop, key) for key in keys}}
    return {}


def _panels(sheet: Sheet[Any], secrets: bool) -> Iterator[Panel]:
    if isinstance(sheet, PcSheet) and (
        rows := tuple(_counter(sheet, one, secrets) for one in vendors(sheet.play))
    ):
        yield Panel(
            rule=RULE, title="Shops", place="gear", text=(f"{sheet.meter('caps')} caps to spend.",), rows=rows
        )
    elif sheet.role == "table" and secrets:
        rows = tuple(map(_back_room, vendors(sheet.play)))
        yield Panel(rule=RULE, title="Vendors", buttons=(Button("Add a vendor", "vendor"),), rows=rows)


def _counter(pc: PcSheet, vendor: Vendor, secrets: bool) -> Row:
    offer, keys = _offer(pc, vendor, secrets), {"name": pc.name, "vendor": vendor.name}
    deals = tuple(
        Row(
            item,
            f"{offer['left'][item]} left" if verb == "buy" and item in offer["left"] else "",
            buttons=(Button(f"{verb.title()} for {price}", verb, keys | {"item": item}),),
        )
        for verb, prices in (("buy", offer["asks"]), ("sell", offer["pays"]))
        for item, price in prices.items()
    )
    terms = f"Markup {offer['markup']}% · markdown {offer['markdown']}%" if "markup" in offer else ""
    return Row(vendor.name, terms, "", (Button("Bargain", "bargain", keys),) * offer["can_bargain"], deals)


def _back_room(vendor: Vendor) -> Row:
    shop, hidden, me = vendor.shop, vendor.npc.base.hidden, {"name": vendor.name}
    buttons = (
        Button("Add stock", "give", me),
        Button("Drop stock", "drop", me),
        Button("Terms", "vendor", me),
        Button("Rapport", "rapport", {"vendor": vendor.name}),
        Button("Reveal" if hidden else "Hide", "set", me | {"hidden": as_text(not hidden)}, at_once=True),
    )
    note = " · ".join([*vendor.terms(), *["secret"] * shop.secret]).capitalize()
    shelves = " · ".join(f"{item.name} {item.price}" for item in vendor.npc.base.items.values())
    return Row(vendor.name, note, shelves or "No stock yet.", buttons, character=vendor.npc.id)


PROCEDURE = Procedure(
    RULE,
    (Place, Buy, Sell, Rapport, Prices),
    hooks={
        "markup": in_force(
            "A vendor's markup for a PC, in percent. The vendor is `foe`.", "pc", "item", "foe"
        ),
        "markdown": in_force("A vendor's markdown for a PC, in percent.", "pc", "item", "foe"),
    },
    facts={"foe": {"foe.trades": fact("flag", "it is a vendor", lambda s: bool(as_vendor(s["foe"])))}},
    plugs=(Stocking(stocked),),
    view=_view,
    panels=_panels,
    options={"vendor": lambda play, owner: {vendor.name: "" for vendor in vendors(play)}},
)
