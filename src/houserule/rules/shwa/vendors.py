"""Vendors, and the prices that they give each PC."""

from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from houserule.content.records import Item
from houserule.engine.command import Key, NewName, Result, Rolling, stated
from houserule.engine.explain import Part, total
from houserule.engine.extras import keeping, kept
from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.refusal import Refusal
from houserule.systems.common.inventory import Give
from houserule.systems.common.items import receive
from houserule.systems.cypher.characters.npcs import HEALTH_PER_LEVEL, NpcSheet
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.characters.records import Npc
from houserule.words import choose, find, listing, read_whole, unknown, word

RULE = "shops"
_ANYTHING, _NONE = "anything", "none"


class Shop(Struct, frozen=True, kw_only=True):
    """Kept in campaigns, under a vendor's extras."""

    markup: int
    markdown: int
    buys: tuple[str, ...] = ()
    # The markdown for items with each of these tags.
    markdowns: dict[str, int] = {}
    purse: int | None = None
    secret: bool = False
    # By the PC's id.
    rapport: dict[str, int] = {}


class Vendor:
    """An NPC with a shop."""

    def __init__(self, npc: NpcSheet, shop: Shop) -> None:
        self.npc, self.shop = npc, shop
        self.name = npc.name

    def change(self, **values: Any) -> None:
        self.shop = replace(self.shop, **values)
        self.npc.change(extras=keeping(self.npc.base.extras, RULE, self.shop))

    def terms(self) -> list[str]:
        shop = self.shop
        by_tag = [f"{percent}% for {tag}" for tag, percent in shop.markdowns.items()]
        markdown = f"markdown {shop.markdown}%" + f" ({listing(by_tag)})" * bool(by_tag)
        return [f"markup {shop.markup}%", markdown, *[f"buys only {listing(shop.buys)}"] * bool(shop.buys)]

    def takes(self, item: Item) -> bool:
        wanted = not self.shop.buys or any(find(tag, self.shop.buys) for tag in (*item.tags, item.kind))
        return wanted and item.form != "subtle"

    def markup(self, pc: PcSheet, item: Item | None = None) -> list[Part]:
        return self._improved(pc, "markup", self.shop.markup, item)

    def markdown(self, pc: PcSheet, item: Item | None = None) -> list[Part]:
        by_tag = [percent for tag, percent in self.shop.markdowns.items() if item and find(tag, item.tags)]
        return self._improved(pc, "markdown", min(by_tag, default=self.shop.markdown), item)

    def asks(self, pc: PcSheet, item: Item, quantity: int = 1) -> int:
        """Rounded up, as `pays` is rounded down."""
        return -(-(item.price or 0) * quantity * (100 + total(self.markup(pc, item))) // 100)

    def pays(self, pc: PcSheet, item: Item, quantity: int = 1) -> int:
        return (item.price or 0) * quantity * max(0, 100 - total(self.markdown(pc, item))) // 100

    def _improved(self, pc: PcSheet, hook: str, percent: int, item: Item | None) -> list[Part]:
        figures = pc.play.book.figures[RULE]
        parts = [Part(hook, percent)]
        if pc.done_today(f"bargain won {self.npc.id}"):
            parts.append(Part("bargain", -figures["bargain"]))
        if rapport := self.shop.rapport.get(pc.id):
            parts.append(Part("rapport", -figures["per_rapport"] * rapport))
        pc.figure(hook, total(parts), parts, foe=self.npc, **({"item": item} if item else {}))
        return parts


def as_vendor(sheet: Any) -> Vendor | None:
    shop = kept(sheet.base.extras, RULE, Shop) if isinstance(sheet, NpcSheet) else None
    return Vendor(sheet, shop) if shop else None


def vendors(play: Play) -> list[Vendor]:
    return [vendor for npc in play.sheets(NpcSheet) if (vendor := as_vendor(npc))]


def find_vendor(play: Play, name: str) -> Vendor:
    named = {vendor.name: vendor for vendor in vendors(play)}
    return named[choose("vendor", name, named)]


def stocked(sheet: Sheet[Any], item: Item, give: Give) -> Item:
    """What `give` puts on a vendor's shelves. Without a quantity, it never runs out."""
    if not as_vendor(sheet):
        return item
    for id, held in sheet.base.items.items():
        if word(held.name) == word(item.name):
            # Giving what is already there changes its price or description, and adds to a counted stock.
            more = item.quantity + (0 if held.traits.get("unlimited") else held.quantity)
            price = held.price if item.price is None else item.price
            item = limited(replace(item if give.describes() else held, price=price, quantity=more))
            sheet.change_item(id, quantity=0)
    if item.price is None:
        raise Refusal(
            f"{sheet} is a vendor, so {item.name} needs a base price.", key="price", typed="add price="
        )
    return replace(item, worn=False) if give.quantity else _unlimited(item)


def limited(item: Item) -> Item:
    return replace(item, traits={name: value for name, value in item.traits.items() if name != "unlimited"})


def _unlimited(item: Item) -> Item:
    return replace(item, worn=False, quantity=1, traits=item.traits | {"unlimited": True})


def _npc_named(play: Play, name: str) -> NpcSheet | None:
    known = find(name, (npc.name for npc in play.sheets(NpcSheet)))
    return play.find(known, NpcSheet) if known else None


class Place(Rolling, frozen=True, kw_only=True):
    """Place a vendor, or change one. Stock them with `give`.

    `vendor Gwen` and `vendor Archibald`, with no percentages, place the Shwa's own two with their stock.
    """

    verb = "vendor"
    topic = "Shops"
    example = "vendor Gus markup=20 markdown=40"
    positional = ("name",)
    of_rules = (RULE,)

    name: NewName
    markup: Annotated[int | None, Key("percent added to what they sell", high=10_000, form="percent")] = None
    markdown: Annotated[int | None, Key("percent taken off what they buy", high=100, form="percent")] = None
    level: Annotated[int | None, Key("their level, which bargaining is against", high=100)] = None
    buys: Annotated[tuple[str, ...] | None, Key(f"the only tags that they buy, or {_ANYTHING}")] = None
    markdowns: Annotated[
        tuple[str, ...], Key(f"markdowns for certain tags, as gun:20,chem:50; gun:{_NONE} lifts one")
    ] = ()
    purse: Annotated[int | None, Key("the caps that they have; unlimited by default")] = None
    secret: Annotated[bool | None, Key("players see their prices, and not the percentages")] = None
    from_: Annotated[str, Key("one of the named vendors to start from")] = ""

    @classmethod
    def as_it_stands(cls, play: Play, name: str) -> dict[str, object]:
        if not (vendor := as_vendor(_npc_named(play, name))):
            return {}
        shop, by_tag = vendor.shop, [f"{tag}:{percent}" for tag, percent in vendor.shop.markdowns.items()]
        figures: dict[str, object] = {"markup": shop.markup, "markdown": shop.markdown, "purse": shop.purse}
        return figures | {"level": vendor.npc.level, "buys": shop.buys or _ANYTHING, "markdowns": by_tag}

    def run(self, play: Play) -> Result:
        known = as_vendor(npc := _npc_named(play, self.name))
        vendor = known or self._open(play, npc)
        vendor.change(**stated(self, "markup", "markdown", "buys", "purse", "secret"))
        if find(_ANYTHING, self.buys or ()):
            vendor.change(buys=())
        for entry in self.markdowns:
            tag, _, percent = entry.rpartition(":")
            if not tag:
                raise Refusal(
                    f"markdowns needs a tag and a percent, as in gun:20, not {entry}.", key="markdowns"
                )
            by_tag = {other: kept for other, kept in vendor.shop.markdowns.items() if other != word(tag)}
            by_tag |= {} if word(percent) == _NONE else {word(tag): read_whole("markdowns", percent, 0, 100)}
            vendor.change(markdowns=by_tag)
        vendor.npc.change(**stated(self, "level"))
        text = f"{vendor.name} {'was trading already, and has new terms' if known else 'is open for trade'}"
        play.whisper(
            f"{text}: {', '.join(vendor.terms())}.",
            None if vendor.npc.base.hidden else f"{text}.",
        )
        return {"name": vendor.name}

    def _open(self, play: Play, npc: NpcSheet | None) -> Vendor:
        figures = play.book.figures[RULE]
        named = self._named(figures["vendors"])
        usual = figures[named or "usual"]
        if npc is None:
            health = max(
                1, HEALTH_PER_LEVEL * (level := int(usual["level"] if self.level is None else self.level))
            )
            npc = play.add(
                Npc(name=self.name, level=level, health=health, health_max=health, side="bystander")
            )
        vendor = Vendor(npc, Shop(markup=int(usual["markup"]), markdown=int(usual["markdown"])))
        vendor.change(buys=figures[f"{named}_buys"] if named else ())
        for name in figures[f"{named}_stock"] if named else ():
            receive(npc, stocked(npc, play.content.get(Item, name), Give(name=npc.name, item=name)))
        return vendor

    def _named(self, known: dict[str, str]) -> str | None:
        wanted = word(self.from_ or self.name)
        found = next((key for key, title in known.items() if wanted in (key, word(title))), None)
        if self.from_ and not found:
            raise unknown("named vendor", self.from_, known)
        return found if self.from_ or (self.markup is None and self.markdown is None) else None
