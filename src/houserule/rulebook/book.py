"""The rules that are on, compiled: for each hook, its effects in the order in which they act."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from houserule.rulebook.schema import (
    AbilitySpec,
    AdvanceSpec,
    CreatureSpec,
    KeySpec,
    LabelSpec,
    MeterSpec,
    PanelSpec,
    PerkSpec,
    RuleSpec,
    TraitSpec,
)
from houserule.rulebook.vocabulary import Fact, Holder

FeatureKind = Literal["condition", "situation", "ability", "perk", "item", "power", "action", "advance"]
# A name that starts with this is an entry on the shelf of mechanics, which is compiled at its first use.
SHELVED = "@"
# Effects on one hook act in these phases, whatever the order in which their rules were switched on.
PHASES = {"refuse": 0, "set": 1, "dice": 1, "multiply": 2, "at_least": 4, "at_most": 5}
ADDING = 3
_MOST_CACHED = 4_096


@dataclass(frozen=True, slots=True, eq=False)
class Effect:
    rule: str
    hook: str
    verb: str
    label: str
    when: Fact | None
    value: Fact
    order: tuple[int, int]
    # The meter, trait or Pool that it changes, and whether it adds to it or sets it.
    target: str = ""
    adds: bool = False
    # A step's other keys: its values, and its lists of steps.
    keys: Mapping[str, Fact] = field(default_factory=dict)
    branches: Mapping[str, tuple["Effect", ...]] = field(default_factory=dict)
    # Whom a step acts on; "" for the actor.
    to: str = ""
    # For a rule's own effect, whom it is for. For a feature's, whom it hears in place of its holder.
    holders: tuple[Holder, ...] = ()
    hears: str = ""
    # Something in it reads what the die showed, so odds cannot lump faces together.
    reads_die: bool = False
    # For a step that can wait for a player: how a stored call finds it again.
    id: str = ""
    per_item: bool = False
    secret: bool = False
    printed: bool = False


class Source(NamedTuple):
    """Something of a character's that brings effects with it."""

    kind: FeatureKind
    name: str
    title: str
    rank: int = 1
    stat: str = ""
    choices: tuple[str, ...] = ()
    included: bool = False
    # A power's keys, as typed.
    keys: tuple[tuple[str, str], ...] = ()
    # Where it is another character's: their id, and what this character is to them.
    holder: str = ""
    heard_as: str = ""


Acting = tuple[tuple[Effect, Source | None], ...]


@dataclass(frozen=True, slots=True)
class Feature:
    """What a condition, ability, item, power or action does: its effects, and its steps when used."""

    rule: str
    spec: Any
    effects: tuple[Effect, ...] = ()
    do: tuple[Effect, ...] = ()
    # Its own compiled keys, such as `recharge`, and the default of each thing that it asks for.
    keys: Mapping[str, Fact] = field(default_factory=dict)
    defaults: Mapping[str, Fact] = field(default_factory=dict)
    # The names of the facts that it reads.
    reads: frozenset[str] = frozenset()
    # Its user may make a roll, and some effect of it hears other characters.
    rolls: bool = False
    listens: bool = False


@dataclass(frozen=True, slots=True)
class Panel:
    rule: str
    spec: PanelSpec
    when: Fact
    text: tuple[Fact, ...]
    buttons: Mapping[str, Fact]
    printed: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class Meter:
    rule: str
    name: str
    spec: MeterSpec
    start: Fact
    low: Fact
    high: Fact | None

    @property
    def title(self) -> str:
        return self.spec.title if self.spec.title and not self.spec.per else self.name.replace("_", " ")

    @property
    def stored(self) -> bool:
        return self.spec.value is None


@dataclass(frozen=True, slots=True)
class Trait:
    rule: str
    spec: TraitSpec
    applies: Fact
    default: Fact


@dataclass(frozen=True, slots=True)
class Condition:
    rule: str
    name: str
    # The name that the copies for each stat share.
    family: str
    help: str
    of: str
    per_thing: bool
    starts: Fact | None
    ends: Fact | None
    lasts: str
    levels: int = 0
    # The entry on the shelf that declares it, if one does.
    origin: str = ""


@dataclass(frozen=True, slots=True)
class Timer:
    rule: str
    name: str
    every: int
    when: Fact
    effects: Acting
    of: str = "pc"


@dataclass
class Book:
    rules: dict[str, RuleSpec] = field(default_factory=dict)
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)
    features: dict[tuple[FeatureKind, str], Feature] = field(default_factory=dict)
    stats: tuple[str, ...] = ()
    # The starting Pool of each stat that a rule adds.
    added_stats: dict[str, int] = field(default_factory=dict)
    labels: dict[str, LabelSpec] = field(default_factory=dict)
    # The declarations of each verb, with their rules. Several rules can share one.
    actions: dict[str, list[Feature]] = field(default_factory=dict)
    advances: dict[str, AdvanceSpec] = field(default_factory=dict)
    creatures: dict[str, CreatureSpec] = field(default_factory=dict)
    panels: list[Panel] = field(default_factory=list)
    # The steps that a call can be waiting in, by id.
    waiting: dict[str, Effect] = field(default_factory=dict)
    # What a GM should know of these rules, by rule: what they replace, and effects that can never act.
    replaced: dict[str, list[str]] = field(default_factory=dict)
    idle: dict[str, list[str]] = field(default_factory=dict)
    # Compiles an entry of the shelf into `shelved`, if there is one.
    unshelve: Callable[[str], None] = lambda entry: None
    shelved: dict[tuple[FeatureKind, str], Feature] = field(default_factory=dict)
    shelved_conditions: dict[str, Condition] = field(default_factory=dict)
    shelved_creatures: dict[str, CreatureSpec] = field(default_factory=dict)
    meters: dict[str, Meter] = field(default_factory=dict)
    traits: dict[str, Trait] = field(default_factory=dict)
    keys: dict[str, KeySpec] = field(default_factory=dict)
    # For a key that is not of use to every PC: its rule, and when it is.
    key_needs: dict[str, tuple[str, Fact]] = field(default_factory=dict)
    conditions: dict[str, Condition] = field(default_factory=dict)
    timers: dict[str, Timer] = field(default_factory=dict)
    # Each with its help.
    situations: dict[str, str] = field(default_factory=dict)
    abilities: dict[str, AbilitySpec] = field(default_factory=dict)
    perks: dict[str, PerkSpec] = field(default_factory=dict)
    # Conditions that start or end by themselves, by whose they are.
    automatic: dict[str, list[Condition]] = field(default_factory=dict)
    # The names of the facts that are read outside any feature.
    reads: set[str] = field(default_factory=set)
    # Those that the `starts` and `ends` of NPCs' conditions read, which are not among the above.
    facts_read_by_foes: set[str] = field(default_factory=set)
    # Features in words, by the id of their spec, which is held so that its id is not reused.
    descriptions: dict[int, tuple[Any, list[str]]] = field(default_factory=dict)
    _acting: dict[tuple[Holder, tuple[Source, ...]], Mapping[str, Acting]] = field(default_factory=dict)

    def feature(self, kind: FeatureKind, name: str) -> Feature | None:
        """`name` is a word, or an entry of the shelf such as `@power/rider`, or `ENTRY#PART` of one."""
        if (found := self.features.get((kind, name))) or not name.startswith(SHELVED):
            return found
        self.unshelve(name.partition("#")[0])
        return self.shelved.get((kind, name))

    @cached_property
    def item_names(self) -> frozenset[str]:
        """Of the items to which rules give effects."""
        return frozenset(name for kind, name in self.features if kind == "item")

    def key_of(self, kind: FeatureKind, name: str, mechanics: str) -> str:
        """What gives something its effects: the rules by its name, or else the entry attached to it."""
        if (kind, name) in self.features:
            return name
        return SHELVED + mechanics if mechanics and self.feature(kind, SHELVED + mechanics) else ""

    def condition(self, name: str, origin: str = "") -> Condition | None:
        if origin and self.feature("condition", key := f"{origin}#{name}"):
            return self.shelved_conditions[key]
        return self.conditions.get(name)

    def creature(self, name: str, mechanics: str) -> tuple[str, CreatureSpec] | None:
        """Its powers, and how their keys start."""
        if name in self.creatures:
            return name, self.creatures[name]
        if mechanics:
            self.unshelve(SHELVED + mechanics)
        spec = self.shelved_creatures.get(SHELVED + mechanics)
        return (SHELVED + mechanics, spec) if spec else None

    def acting(self, sources: tuple[Source, ...] = (), holder: Holder = "pc") -> Mapping[str, Acting]:
        """By hook, the effects that act on someone with these sources. Cached, as every roll asks."""
        if (found := self._acting.get((holder, sources))) is None:
            if len(self._acting) >= _MOST_CACHED:
                self._acting.clear()
            found = self._acting[holder, sources] = self._gather(sources, holder)
        return found

    def all_effects(self, wanted: Callable[[Effect], bool] = lambda effect: True) -> list[Effect]:
        of_features = (feature.effects for feature in self.features.values())
        return [effect for effects in (self.effects, *of_features) for effect in effects if wanted(effect)]

    def _gather(self, sources: tuple[Source, ...], holder: Holder) -> Mapping[str, Acting]:
        pairs: list[tuple[Effect, Source | None]] = [(e, None) for e in self.effects if holder in e.holders]
        for source in sources:
            feature = self.feature(source.kind, source.name)
            heard = (source.heard_as, "everyone") if source.holder else ("",)
            pairs += [
                (effect, source)
                for effect in (feature.effects if feature else ())
                if effect.hears in heard and not (source.included and effect.printed)
            ]
        by_hook: dict[str, list[tuple[Effect, Source | None]]] = {}
        for pair in sorted(pairs, key=lambda pair: pair[0].order):
            by_hook.setdefault(pair[0].hook, []).append(pair)
        return {hook: tuple(acting) for hook, acting in by_hook.items()}


def is_for(of: str, holder: Holder) -> bool:
    """Whether something that is declared `of` these belongs to such a holder."""
    return of == holder or (of == "anyone" and holder != "table")
