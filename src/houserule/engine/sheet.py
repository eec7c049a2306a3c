"""A character during a command: their base values, and what the rules in force make of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal

from msgspec.structs import replace

from houserule import limits
from houserule.content.records import Item, TraitValue
from houserule.engine import conditions, moments, packs
from houserule.engine.explain import Part
from houserule.engine.hooks import adjust, read
from houserule.engine.state import C, Character, Commons, Held
from houserule.mentions import mention
from houserule.refusal import Refusal
from houserule.rulebook.book import Acting, Book, Source, is_for
from houserule.rulebook.functions import show
from houserule.rulebook.scope import BLANK, kind_for
from houserule.rulebook.vocabulary import Absent, Holder, Scene
from houserule.words import choose, listing, tidy, unknown, word

if TYPE_CHECKING:
    from houserule.engine.play import Play

_BRING_EFFECTS = frozenset({"conditions", "items", "abilities", "perks", "powers", "side"})


class _Gathering:
    """By hook, the effects that act on a sheet. A roll asks thirty times, so they become a plain attribute.

    `cached_property` would do the same, behind a lock that every sheet of every campaign shares.
    """

    def __get__(self, sheet: Any, kind: object = None) -> Mapping[str, Acting]:
        acting: Mapping[str, Acting] = sheet.play.book.acting(sheet.sources(), sheet.holder)
        sheet.acting, sheet._gathered = acting, True
        return acting


class Sheet(Generic[C]):
    noun: ClassVar[str] = "a character"
    # What this character is to the facts of a scene.
    role: ClassVar[Literal["pc", "foe", "table"]] = "pc"
    holder: ClassVar[Holder] = "pc"
    # While nothing can change, the meters that have been read. Many conditions may hang on one.
    readings: dict[str, float] | None = None

    def __init__(self, play: "Play", id: str) -> None:
        self.play = play
        self.id = id
        self.base: C = self._stored()
        self.unsettled = False
        # Those that the roll under way names.
        self.situations: tuple[Source, ...] = ()
        self._gathered = False

    def _stored(self) -> C:
        base: C = self.play.characters[self.id]
        return base

    def __str__(self) -> str:
        return mention(self.id, self.base.name, hidden=self.base.hidden)

    @property
    def name(self) -> str:
        return self.base.name

    def singled_out(self) -> "Sheet[C]":
        """Rules ask for a name or an id through this, so the lab knows when like NPCs must be told apart."""
        return self

    def change(self, **values: Any) -> None:
        self.base = self.play.characters[self.id] = replace(self.base, **values)
        self.unsettled = True
        if not _BRING_EFFECTS.isdisjoint(values):
            self.forget_effects()
            self.play.listen_again()

    def forget_effects(self) -> None:
        if self._gathered:
            self._gathered = False
            del self.acting

    @property
    def has_left(self) -> bool:
        return self.id not in self.play.characters

    def say(self, text: str) -> None:
        """Players hear of PCs. What happens on an NPC's sheet is the GM's to reveal."""
        self.play.whisper(text, text if self.role != "foe" and not self.base.hidden else None)

    # What each game supplies.

    def view(self, secrets: bool = True) -> dict[str, Any]:
        """The values in force, as `show` gives them."""
        raise NotImplementedError

    def tidy(self) -> None:
        """Bring stored values within what the rules in force allow."""

    def recap(self) -> None:
        """Tell of anything that changed as a side effect, and has not been told."""

    def vitals(self) -> dict[str, int]:
        """The numbers that damage and healing move, by their names for people."""
        return {}

    @property
    def side(self) -> str:
        return "ally"

    @property
    def level(self) -> int:
        return 1

    @property
    def owner(self) -> str:
        """The id of the PC whose player acts for this character."""
        return self.id

    @property
    def down(self) -> bool:
        return False

    @property
    def plainly_down(self) -> bool:
        """Down by the base values alone."""
        return self.down

    @property
    def beyond_help(self) -> bool:
        return self.down

    def require_able(self) -> None:
        """Refuse if the character cannot take an action."""

    def write(self, name: str, value: Any, why: str, *, adds: bool) -> None:
        """Change a base value or a label."""
        label = self.play.book.labels.get(name)
        if label is None or not is_for(label.of, self.holder):
            self.play.warn(f"{self} has no {name} for {why} to change.")
        else:
            words = value if isinstance(value, tuple) else (value,) if value else ()
            self.set_label(name, (*self.base.labels.get(name, ()), *words) if adds else words, why)

    def prepare(self, item: Item) -> Item:
        """An item as it arrives in this character's hands."""
        return item

    def check_load(self) -> None:
        """Warn if the character now carries too much."""

    # Effects.

    @classmethod
    def sources_of(cls, book: Book, base: C) -> list[Source]:
        sources = []
        for held in _in_force(book, base) if base.conditions else ():
            sources.append(source := conditions.source_of(held))
            if held.figures:
                sources.append(source._replace(name=conditions.OWN_FIGURES))
        for id in packs.named(base.items, book.item_names, or_attached=True):
            item = base.items[id]
            if (source := item_source(book, item)).name and (
                item.worn or item.class_ is None or item.kind != "armor"
            ):
                sources.append(source)
        return sources

    def _own_sources(self) -> tuple[Source, ...]:
        return self.play.rules.brought_by(self.base).sources

    def sources(self) -> tuple[Source, ...]:
        return self._own_sources() + self.situations + self.play.heard_by(self)

    acting = _Gathering()

    def scene(self, **facts: Any) -> Scene:
        scene = Scene(facts, play=self.play, actor=self)
        scene[self.role] = self
        return scene

    def adjust(self, hook: str, value: Any, parts: list[Part] | None = None, **facts: Any) -> Any:
        """A value after the effects that act on this character."""
        acting = self.acting.get(hook)
        return adjust(self.play, acting, value, self.scene(**facts), parts) if acting else value

    def figure(self, hook: str, value: int, parts: list[Part] | None = None, **facts: Any) -> int:
        """Like `adjust`, for a number that cannot be below 0."""
        if acting := self.acting.get(hook):
            value = adjust(self.play, acting, value, self.scene(**facts), parts)
        if value < 0 and parts is not None:
            parts.append(Part("at least 0", -value))
        return value if value > 0 else 0

    def fire(self, hook: str, about: Source | None = None, **facts: Any) -> None:
        """Something happened. If it is `about` one item, ability or condition, the others stay out.

        The effects of that one act `onto` whom it is used on, if that is someone else.
        """
        acting = self.acting.get(hook, ())
        if about:
            own = [pair for pair in self.play.book.acting((about,), self.holder).get(hook, ()) if pair[1]]
            others = (pair for pair in acting if not pair[1] or pair[1].kind != about.kind or pair[1].holder)
            acting = (*others, *own)
        procedures = self.play.rules.moments.get(hook, ()) if self.role == "pc" else ()
        if acting or procedures:
            onto = facts.pop("onto", self)
            scene = self.scene(about=about, **facts)
            steps = [
                step
                for pair in acting
                for step in moments.plan(
                    self, (pair,), Scene(scene, onto=onto) if pair[1] == about and onto is not self else scene
                )
            ]
            moments.perform(self, steps)
            for procedure in procedures:
                procedure(self, scene)

    def allows(self, hook: str, **facts: Any) -> bool:
        """Whether no effect would refuse this moment."""
        try:
            moments.plan(self, self.acting.get(hook, ()), self.scene(**facts))
        except Refusal:
            return False
        return True

    # Conditions.

    def held(self) -> list[Held]:
        """Conditions in force. Those of a rule that is off lie dormant."""
        return _in_force(self.play.book, self.base) if self.base.conditions else []

    def has(self, title: str) -> bool:
        return any(held.title == title for held in self.held())

    def gain(self, name: str, lasts: str | None = None, *, exactly: bool = False, **details: Any) -> None:
        """`details` are fields of `Held`. Gaining it again renews it, unless it is `exactly` as told."""
        play, held = self.play, Held(name=name, **details)
        condition = conditions.declared(play.book, held)
        held = conditions.lasting(held, lasts or (condition and condition.lasts) or "forever", play.table)
        old = self.base.conditions[held.title] if self.has(held.title) else None
        if old and not exactly:
            held = conditions.renewed(old, held, condition.levels if condition else 0)
        elif not old and len(self.base.conditions) >= limits.CONDITIONS:
            called = conditions.title_of(play.book, held)
            play.warn(f"{self} holds the most conditions, {limits.CONDITIONS}, and so not {called}.")
            return
        self.change(conditions=self.base.conditions | {held.title: held})
        if not old:
            if play.narrating:
                called, does = conditions.title_of(play.book, held), conditions.in_words(play.book, held)
                self.say(f"{self} gains the condition {called}. {does}".strip())
            self.fire("starts", conditions.source_of(held), held=held)
        elif held.level != old.level:
            self.say(f"{self}'s {conditions.title_of(play.book, held)} is at level {held.level}.")

    def lose(self, title: str, override: Literal["lifted"] | None = None) -> None:
        was_in_force = self.has(title)
        others = dict(self.base.conditions)
        held = others.pop(title)
        self.change(
            conditions=others | ({title: Held(name=held.name, override=override)} if override else {})
        )
        if was_in_force:
            if self.play.narrating:
                self.say(f"{self} loses the condition {conditions.title_of(self.play.book, held)}.")
            self.fire("ends", conditions.source_of(held), held=held)

    def reach(self, moment: str) -> None:
        """Conditions that last until this moment end."""
        for title, held in self.base.conditions.items():
            if held.ends_at == moment and title in self.base.conditions:
                self.lose(title)

    # Meters, timers and things done once a day.

    def has_meter(self, name: str) -> bool:
        return (meter := self.play.book.meters.get(name)) is not None and is_for(meter.spec.of, self.holder)

    def meters(self) -> list[str]:
        """Those that rules add to this sheet."""
        return [name for name, meter in self.play.book.meters.items() if is_for(meter.spec.of, self.holder)]

    def meter(self, name: str) -> float:
        if self.readings and name in self.readings:
            return self.readings[name]
        if (meter := self.play.book.meters.get(name)) is None or not is_for(meter.spec.of, self.holder):
            raise Absent
        value = self.base.meters.get(name) if meter.stored else None
        value = self.meter_within(
            name, read(self.play, meter.rule, meter.start, self.scene()) or 0 if value is None else value
        )
        if self.readings is not None:
            self.readings[name] = value
        return value

    def meter_min(self, name: str) -> float:
        meter = self.play.book.meters[name]
        low: float = read(self.play, meter.rule, meter.low, self.scene()) or 0
        return low

    def meter_max(self, name: str) -> float:
        meter = self.play.book.meters.get(name)
        if meter is None or meter.high is None:
            raise Absent
        if (own := self.base.meters.get(f"{name}_max")) is not None:
            return own
        high: float | None = read(self.play, meter.rule, meter.high, self.scene())
        return limits.STORED_NUMBER if high is None else high

    def set_meter(self, name: str, value: float, why: str = "") -> None:
        if (meter := self.play.book.meters.get(name)) is None:
            return
        before, after = self.meter(name), self.meter_within(name, tidy(value))
        if after != before:
            self.change(meters=self.base.meters | {name: after})
            if self.play.narrating and not self.play.time_passing:
                self.tell_meter(meter.name, before, why)
            if "meter_rises" in self.acting and after > before:
                self.fire("meter_rises", rise_meter=name, rise_before=before, rise_after=after)

    def tell_meter(self, name: str, before: float, why: str = "") -> None:
        text = f"{self}'s {self.play.book.meters[name].title} {before} to {self.meter(name)}"
        text += f" ({why})." if why else "."
        if (shown := self.play.book.meters[name].spec.shown) != "none":
            (self.say if shown == "all" else self.play.whisper)(text)

    def spend(self, name: str, amount: int, what: str) -> None:
        """Pay from a meter, or refuse."""
        if not self.has_meter(name):
            raise Refusal(f"{what} is paid for in {name}, which is on no sheet; check the rules that are on.")
        if amount > self.meter(name):
            unit = "XP" if name == "xp" else name.removesuffix("s" * (amount == 1))
            raise Refusal(
                f"{what} costs {amount} {unit}, and {self} has {self.meter(name)}.", code="cannot-pay"
            )
        self.set_meter(name, self.meter(name) - amount)

    def meter_within(self, name: str, value: float) -> float:
        high = self.meter_max(name) if self.play.book.meters[name].high else limits.STORED_NUMBER
        return max(self.meter_min(name), min(value, high))

    def labels(self) -> list[str]:
        return [name for name, label in self.play.book.labels.items() if is_for(label.of, self.holder)]

    def label(self, name: str) -> Any:
        if (label := self.play.book.labels.get(name)) is None or not is_for(label.of, self.holder):
            raise Absent
        words = self.base.labels.get(name, ())
        return words if label.several else words[0] if words else ""

    def set_label(self, name: str, words: tuple[str, ...], why: str = "") -> None:
        label = self.play.book.labels[name]
        if len(words) > (most := limits.LIST_LENGTH if label.several else 1):
            raise Refusal(f"{name} holds {most} at most, not {len(words)}.", code="limit", key=name)
        words = tuple(choose(name, one, label.choices) if label.choices else str(one) for one in words)
        if words != self.base.labels.get(name, ()):
            self.change(labels=self.base.labels | {name: words})
            if label.shown != "none":
                text = f"{self}'s {name.replace('_', ' ')}: {listing(words)}" + (f" ({why})." if why else ".")
                (self.say if label.shown == "all" else self.play.whisper)(text)

    def restart(self, timer: str) -> None:
        self.change(timers=self.base.timers | {timer: self.play.table.clock})

    def done_today(self, thing: str) -> bool:
        return self.base.daily.get(thing) == self.play.day

    def do_today(self, thing: str) -> None:
        today = {done: day for done, day in self.base.daily.items() if day == self.play.day}
        self.change(daily=today | {thing: self.play.day})

    # Items.

    def find_item(self, name: str) -> tuple[str, Item]:
        wanted = word(name)
        for spelling in ("name", "plain_name"):
            for id, item in self.base.items.items():
                if word(getattr(item, spelling)) == wanted:
                    return id, item
        if name.removeprefix("#") in self.base.items:
            return name.removeprefix("#"), self.base.items[name.removeprefix("#")]
        raise unknown(f"item of {self}'s named", name, (item.name for item in self.base.items.values()))

    def carried(self, name: str) -> int:
        return sum(item.quantity for item in self.base.items.values() if word(item.plain_name) == word(name))

    def change_item(self, id: str, **values: Any) -> None:
        """An item whose quantity reaches 0 is gone."""
        items = self.base.items | {id: replace(self.base.items[id], **values)}
        if items[id].quantity <= 0:
            del items[id]
        self.change(items=items)

    def trait(self, item: Item, name: str) -> Any:
        if (trait := self.play.book.traits.get(name)) is None:
            raise Absent
        blank = BLANK[kind_for(trait.spec)]
        value = item.traits.get(name)
        # A file may have changed the trait's type since the value was stored.
        if value is None or isinstance(value, str) != isinstance(blank, str):
            value = read(self.play, trait.rule, trait.default, self.scene(item=item))
        return blank if value is None else value

    def set_trait(self, id: str, name: str, value: TraitValue, why: str) -> None:
        item, spec = self.base.items[id], self.play.book.traits[name].spec
        if spec.type == "number":
            assert not isinstance(value, str)
            value = tidy(max(spec.min, min(value + 0, spec.max)))
        if value != (before := self.trait(item, name)):
            self.change_item(id, traits=item.traits | {name: value})
            if self.play.narrating:
                change = (
                    f"{name} {before} to {value}" if spec.type == "number" else f"{name} is now {show(value)}"
                )
                (self.play.whisper if spec.secret else self.say)(f"{self}'s {item.name}: {change} ({why}).")


class CommonsSheet(Sheet[Commons]):
    """The table's own."""

    noun = "the table"
    role = holder = "table"

    def _stored(self) -> Commons:
        return self.play.table.commons

    def _own_sources(self) -> tuple[Source, ...]:
        return tuple(self.sources_of(self.play.book, self.base))

    def change(self, **values: Any) -> None:
        self.base = replace(self.base, **values)
        self.play.change(commons=self.base)
        self.unsettled = True
        self.forget_effects()

    @property
    def has_left(self) -> bool:
        return False

    @property
    def side(self) -> str:
        return "bystander"


def item_key(book: Book, item: Item) -> str:
    """Empty if no rule gives the item effects."""
    return book.key_of("item", word(item.plain_name), item.mechanics)


def item_source(book: Book, item: Item) -> Source:
    return Source("item", item_key(book, item), item.name, item.level or 1)


def _in_force(book: Book, base: Character) -> list[Held]:
    return [
        held
        for held in base.conditions.values()
        if held.override != "lifted" and (held.made_up or book.condition(held.name, held.origin))
    ]
