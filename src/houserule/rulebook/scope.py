"""The names that one rule's expressions and verbs can use."""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from houserule.rulebook.schema import KeySpec, RuleSpec, TraitSpec
from houserule.rulebook.vocabulary import Fact, Kind, Scene, Vocabulary, constant, fact
from houserule.words import word

BLANK: dict[Kind, Any] = {"number": 0, "flag": False, "word": ""}

# What an effect can read about the condition, ability, perk or item that it belongs to.
OWNER_FACTS = {
    "rank": fact("number", "a perk's rank, or a condition's level", lambda scene: scene["source"].rank),
    "choices": fact("list", "what was chosen with an ability", lambda scene: scene["source"].choices),
    "using": fact(
        "flag",
        "whether this is the ability or item being used",
        lambda scene: scene["source"][:2] in scene.get("using", ()),
    ),
    "condition.stat": fact("word", "the stat that a condition concerns", lambda scene: scene["source"].stat),
}


def kind_for(spec: TraitSpec | KeySpec) -> Kind:
    return "number" if spec.type == "duration" else spec.type


def per_stat(name: str, per: str | None, stats: Iterable[str], joint: str) -> list[tuple[str, str]]:
    """The (name, stat) of each copy of something that is declared `per = "stat"`."""
    return [(f"{name}{joint}{stat}", stat) for stat in stats] if per == "stat" else [(name, "")]


class Names:
    """Those of the game, of the rule itself, and of the rules that it needs or comes after."""

    def __init__(
        self, rule: RuleSpec, others: Iterable[RuleSpec], figures: Mapping[str, Any], vocabulary: Vocabulary
    ) -> None:
        self.vocabulary = vocabulary
        self.meters = set(vocabulary.meters)
        self.traits: dict[str, TraitSpec] = {}
        self.conditions: set[str] = set()
        self.timers: set[str] = set()
        self._groups = {group: dict(facts) for group, facts in vocabulary.facts.items()}
        self._stat_meters: list[str] = []
        self._condition_words: list[str] = []
        for known in (*others, rule):
            self._learn(known)
        for group, name in (("pc", "conditions"), ("foe", "foe.conditions")):
            if name in self._groups.get(group, ()):
                self._groups[group][name] = replace(
                    self._groups[group][name], words=tuple(self._condition_words)
                )
        self._figures = {
            name: constant(
                value, tuple(map(word, rule.parameters[name].choices if name in rule.parameters else ()))
            )
            for name, value in figures.items()
        }

    def scope(self, groups: Iterable[str], stat: str = "", **own: Fact) -> Mapping[str, Fact]:
        """The rule's own figures come first, so that a fact added in a later release cannot break a file."""
        readable = [self._groups[group] for group in (*groups, "game")]
        if stat:
            own["stat"] = constant(stat, self.vocabulary.stats)
            if "pc" in groups:
                sheet = self._groups["pc"]
                own |= {"pool": sheet[stat], "pool_max": sheet[f"{stat}_max"], "edge": sheet[f"{stat}_edge"]}
                own |= {meter: sheet[f"{meter}_{stat}"] for meter in self._stat_meters}
        return ChainMap(self._figures, own, *readable)

    def _learn(self, rule: RuleSpec) -> None:
        stats = self.vocabulary.stats
        for meter in rule.meter:
            self._stat_meters += [meter.name] if meter.per else []
            for name, _ in per_stat(meter.name, meter.per, stats, "_"):
                self.meters |= {name} if meter.value is None else set()
                self._groups["pc"] |= _meter_facts(name, capped=meter.max is not None)
        for trait in rule.trait:
            self.traits[trait.name] = trait
            self._groups["item"][f"item.{trait.name}"] = _trait_fact(trait)
        for key in rule.key:
            self._groups["game"][f"given.{key.name}"] = _key_fact(key)
        for condition in rule.condition:
            names = [name for name, _ in per_stat(condition.name, condition.per, stats, "-")]
            self.conditions.update(names)
            self._condition_words += [
                condition.name,
                *names,
                *[f"{condition.name}-*"] * (condition.per == "thing"),
            ]
        self.timers.update(timer.name for timer in rule.timer)


def _meter_facts(name: str, *, capped: bool) -> dict[str, Fact]:
    facts = {name: fact("number", "", lambda scene: scene["pc"].meter(name), f"meter {name}")}
    if capped:
        facts[f"{name}_max"] = fact(
            "number", "", lambda scene: scene["pc"].meter_max(name), f"meter {name}_max"
        )
    return facts


def _trait_fact(trait: TraitSpec) -> Fact:
    def read(scene: Scene) -> Any:
        return scene["pc"].trait(scene["item"], trait.name)

    return fact(kind_for(trait), "", read, f"trait {trait.name}", words=_words(trait))


def _key_fact(key: KeySpec) -> Fact:
    blank = BLANK[kind_for(key)]
    return fact(kind_for(key), "", lambda scene: scene["play"].given.get(key.name, blank), words=_words(key))


def _words(spec: TraitSpec | KeySpec) -> tuple[str, ...]:
    return ("", *map(word, spec.choices)) if spec.choices else ()
