"""A new PC's weapons, armor, cyphers and other gear."""

from msgspec.structs import replace

from houserule.content.records import HEFTS, Item
from houserule.refusal import Refusal
from houserule.systems.common.items import receive
from houserule.systems.cypher.building.ledger import Owed
from houserule.systems.cypher.building.prose import PRICES, prices_of
from houserule.systems.cypher.ranges import Ranges
from houserule.systems.cypher.sheets import PcSheet
from houserule.words import read_name

MATTERS = ("weapons", "armor", "cyphers", *PRICES)


def cypher_allowed(pc: PcSheet, cypher: Item) -> bool:
    if "chosen" not in pc.acting:
        return True
    item = replace(cypher, form=cypher.form or "manifest")
    return pc.allows("chosen", option="cypher", chosen=item.name, item=item)


def on_offer(pc: PcSheet, debt: Owed) -> list[Item]:
    return [item for item in pc.play.content.all(Item) if _fits(pc, debt, item)]


def _fits(pc: PcSheet, debt: Owed, item: Item) -> bool:
    if debt.matter == "weapons":
        in_reach = item.kind == "weapon" and Ranges(pc.play).band(item.range) is not None
        return in_reach and item.heft in debt.options
    if debt.matter == "armor":
        return item.kind == "armor" and item.heft is not None
    if debt.matter == "cyphers":
        return item.kind == "cypher" and cypher_allowed(pc, item)
    return item.kind != "cypher" and debt.matter in prices_of(item.text)


def useful(pc: PcSheet, debt: Owed) -> list[str]:
    """Not what the PC has or is unpracticed with, what belongs to a rule that is off, or a spare suit."""
    carried = {item.plain_name for item in pc.base.items.values()}
    hefts = {"weapons": pc.practiced(), "armor": HEFTS}.get(debt.matter, (None,))
    return [
        item.name
        for item in on_offer(pc, debt)
        if item.name not in carried and item.heft in hefts and {*item.traits} <= {*pc.play.book.traits}
    ]


def take(pc: PcSheet, debt: Owed, name: str) -> None:
    """A priced item that the content lacks is plain gear of the player's own invention."""
    item = next((item for item in on_offer(pc, debt) if item.name == name), None)
    if item is None and (item := pc.play.content.find(Item, name)):
        affordable = PRICES[PRICES.index(debt.matter) :]
        if not any(price in affordable for price in prices_of(item.text)):
            raise Refusal(f"{item.name} is not listed as {debt.matter} or cheaper; the GM can `give` it.")
    give(pc, item or Item(name=read_name(name)))


def give(pc: PcSheet, item: Item) -> str:
    pc.say(f"{pc.name} gains {item.name}.")
    return receive(pc, replace(item, worn=item.kind == "armor" and not (item.heft and pc.suit())))
