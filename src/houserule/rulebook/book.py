"""The rules that are on, compiled: for each hook, its effects in the order in which they act."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from houserule.rulebook.schema import AbilitySpec, KeySpec, MeterSpec, PerkSpec, RuleSpec, TraitSpec
from houserule.rulebook.vocabulary import Fact

FeatureKind = Literal["condition", "situation", "ability", "perk", "item"]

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
    lasts: Fact | None = None
    then: tuple["Effect", ...] = ()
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


Acting = tuple[tuple[Effect, Source | None], ...]


@dataclass(frozen=True, slots=True)
class Meter:
    rule: str
    name: str
    spec: MeterSpec
    start: Fact
    low: Fact
    high: Fact | None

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


@dataclass(frozen=True, slots=True)
class Timer:
    rule: str
    name: str
    every: int
    when: Fact
    effects: Acting


@dataclass
class Book:
    rules: dict[str, RuleSpec] = field(default_factory=dict)
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)
    features: dict[tuple[FeatureKind, str], list[Effect]] = field(default_factory=dict)
    meters: dict[str, Meter] = field(default_factory=dict)
    traits: dict[str, Trait] = field(default_factory=dict)
    keys: dict[str, KeySpec] = field(default_factory=dict)
    conditions: dict[str, Condition] = field(default_factory=dict)
    timers: dict[str, Timer] = field(default_factory=dict)
    # Each with its help.
    situations: dict[str, str] = field(default_factory=dict)
    abilities: dict[str, AbilitySpec] = field(default_factory=dict)
    perks: dict[str, PerkSpec] = field(default_factory=dict)
    # Conditions that start or end by themselves, by whose they are.
    automatic: dict[str, list[Condition]] = field(default_factory=dict)
    # The names of the facts that expressions read: those of each feature, and under None all the others.
    reads: dict[tuple[FeatureKind, str] | None, set[str]] = field(default_factory=lambda: {None: set()})
    # Those that the `starts` and `ends` of NPCs' conditions read, which are not among the above.
    facts_read_by_foes: set[str] = field(default_factory=set)
    _acting: dict[tuple[Source, ...], Mapping[str, Acting]] = field(default_factory=dict)

    def acting(self, sources: tuple[Source, ...] = ()) -> Mapping[str, Acting]:
        """By hook, the effects that act on someone with these sources. Cached, as every roll asks."""
        if (found := self._acting.get(sources)) is None:
            if len(self._acting) >= _MOST_CACHED:
                self._acting.clear()
            found = self._acting[sources] = self._gather(sources)
        return found

    def facts_read_by(self, sources: Iterable[Source]) -> set[str]:
        """The facts that can matter to someone with these sources. Any condition may yet be gained."""
        had = {source[:2] for source in sources}
        return set().union(
            *(read for key, read in self.reads.items() if not key or key[0] == "condition" or key in had)
        )

    def all_effects(self, wanted: Callable[[Effect], bool] = lambda effect: True) -> list[Effect]:
        return [e for effects in (self.effects, *self.features.values()) for e in effects if wanted(e)]

    def _gather(self, sources: tuple[Source, ...]) -> Mapping[str, Acting]:
        pairs: list[tuple[Effect, Source | None]] = [(effect, None) for effect in self.effects]
        for source in sources:
            effects = self.features.get((source.kind, source.name), ())
            pairs += [(effect, source) for effect in effects if not (source.included and effect.printed)]
        by_hook: dict[str, list[tuple[Effect, Source | None]]] = {}
        for pair in sorted(pairs, key=lambda pair: pair[0].order):
            by_hook.setdefault(pair[0].hook, []).append(pair)
        return {hook: tuple(acting) for hook, acting in by_hook.items()}
