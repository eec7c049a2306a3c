"""What a character can do in a fight, read from their sheet and the rules."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from houserule import limits
from houserule.content.records import Power
from houserule.engine.command import Command
from houserule.rulebook.book import Book, Feature, Source
from houserule.rulebook.schema import KeySpec
from houserule.rulebook.steps import walk
from houserule.systems.common.panels import idle_keys
from houserule.systems.common.using import Using, recharging
from houserule.systems.cypher.characters.npcs import NpcSheet, power_source
from houserule.systems.cypher.characters.pcs import PcSheet, ability_feature, ability_source
from houserule.systems.cypher.characters.records import Known, Priority, Tactic
from houserule.systems.cypher.characters.weapons import UNARMED
from houserule.systems.cypher.combat.attacks import Attack
from houserule.systems.cypher.combat.defense import Defend

_OF_ATTACKS = frozenset({"roll", "attack_damage", "weapon_damage", "armor_met", "hit", "dealt"})
OF_FIGHTS = _OF_ATTACKS | {
    "armor",
    "armor_against",
    "damage_taken",
    "edge",
    "pool_max",
    "struck",
    "regenerate",
}


def feature_of(pc: PcSheet, known: Known) -> Feature | None:
    return ability_feature(pc.play.book, known)


def makes_attack(feature: Feature | None) -> bool:
    """Whether it can be named in place of a weapon."""
    steps = walk(feature.spec.do, into_conditions=False) if feature else ()
    return bool(feature and (getattr(feature.spec, "attack", None) or any(step.attack for step in steps)))


def attack_abilities(pc: PcSheet) -> list[str]:
    return [known.name for known in pc.base.abilities if makes_attack(feature_of(pc, known))]


def weapons(pc: PcSheet) -> list[str]:
    return [item.name for item in pc.base.items.values() if item.kind == "weapon"]


def reach(pc: PcSheet, name: str) -> int:
    """How many foes an attack with this can be aimed at."""
    known = pc.ability(name) if name else None
    if not (known and (feature := feature_of(pc, known))):
        return 1
    if feature.spec.attack and feature.spec.attack.area:
        return limits.LAB_FOES
    source = ability_source(pc.play.book, known)
    return 1 if feature.spec.targets == 1 or recharging(pc, source) else Using(pc, source).most_targets


def keys_for(pc: PcSheet, tactic: Tactic, kind: type[Command]) -> dict[str, str]:
    """Those of the tactic's keys that the rules in force add to this verb."""
    return {key: text for key, text in tactic.keys.items() if key in pc.play.rules.keys_for(kind)}


def attack_commands(
    pc: PcSheet, tactic: Tactic, foes: Callable[[int], str]
) -> Iterator[tuple[list[Command], int]]:
    """Lists of attacks to try in order, each with how many of them must leave the reserve.

    The whole tactic; then without its Effort, its abilities, its keys; then each weapon, and fists.
    """
    aids = (tactic.ability, *tactic.abilities) if tactic.ability else ()
    most = max(reach(pc, name) for name in (tactic.weapon, *aids))
    plain = Attack(name=pc.name, foe=foes(reach(pc, tactic.weapon)), with_=tactic.weapon)
    keyed = replace(plain, extra=keys_for(pc, tactic, Attack))
    aided = replace(keyed, ability=aids, foe=foes(most))
    free = replace(
        keyed, ability=tuple(name for name in aids if (known := pc.ability(name)) and not known.cost)
    )
    whole = replace(aided, effort=tactic.effort, damage_effort=tactic.damage_effort)
    commands: list[Attack] = []
    for command in (whole, aided, free, keyed, plain):
        commands += [] if command in commands else [command]
    yield list(commands), sum(_spends(pc, command) for command in commands)
    yield [Attack(name=pc.name, foe=foes(1), with_=name) for name in (*weapons(pc), UNARMED.name)], 0


def _spends(pc: PcSheet, attack: Attack) -> bool:
    abilities = (pc.ability(name) for name in (attack.with_, *attack.ability) if name)
    return bool(attack.effort or attack.damage_effort or attack.extra) or any(
        known and known.cost for known in abilities
    )


def powers_with_steps(npc: NpcSheet) -> Iterator[tuple[Source, Feature]]:
    book = npc.play.book
    for name, power in npc.base.powers.items():
        source = power_source(book, name, power)
        if (feature := book.feature(*source[:2])) and feature.do:
            yield source, feature


def is_used_when_ready(feature: Feature) -> bool:
    """Any other power with steps is one more thing that its NPC might do instead of attacking."""
    return bool(feature.spec.target == "enemy" and (feature.spec.recharge or feature.spec.targets != 1))


def action_powers(npc: NpcSheet) -> list[tuple[Source, bool]]:
    """Each with whether it is kept for the first round."""
    ready = ((source, feature) for source, feature in powers_with_steps(npc) if is_used_when_ready(feature))
    return [(source, _only_opens(npc.base.powers[source.title], feature)) for source, feature in ready]


def _only_opens(power: Power, feature: Feature) -> bool:
    """A creature that used its web or its charm on every turn would never harm anyone."""
    if power.origin:
        return {"damage", "steps", "every"}.isdisjoint(power.keys)
    steps = walk(feature.spec.do)
    harms = any(step.attack or step.harm is not None or step.damage is not None for step in steps)
    return "#" in power.kind and not (harms or feature.spec.recharge)


def is_weakness(feature: Feature) -> bool:
    """All that it does is lower its holder's figures, or ease rolls against them."""
    steps = list(walk(feature.spec.do, into_conditions=False))
    effects = [effect for step in steps for effect in step.effect or ()]
    lowers = (str(each.add).startswith("-") or (each.on == "against" and each.ease) for each in effects)
    return (
        bool(effects) and not feature.spec.target and all(lowers) and not any(step.summon for step in steps)
    )


def aids(pc: PcSheet) -> list[str]:
    """Abilities that can be named along with an attack."""
    features = ((known.name, feature_of(pc, known)) for known in pc.base.abilities)
    return [
        name
        for name, feature in features
        if feature
        and not (feature.rolls or feature.spec.attack)
        and (feature.spec.used_with == "attack" or (not feature.spec.used_with and _helps_an_attack(feature)))
    ]


def _helps_an_attack(feature: Feature) -> bool:
    return "using" in feature.reads and any(effect.hook in _OF_ATTACKS for effect in feature.effects)


def line_for(name: str, feature: Feature | None, *, heals: bool = False) -> Priority | None:
    """When and on whom one would use it as an action, if it is of any use in a fight."""
    steps = list(walk(feature.spec.do, into_conditions=False)) if feature else []
    if feature and feature.spec.target == "enemy" and steps:
        return Priority(do=name, on="foe")
    if heals or any(step.heal or step.recover for step in steps):
        return Priority(
            do=name, when="hurt", on="ally" if feature and feature.spec.target == "ally" else "self"
        )
    if any(step.summon for step in steps):
        return Priority(do=name, when="first-round")
    hooks = {effect.on for step in steps if step.gain for effect in step.effect or ()}
    return None if hooks.isdisjoint(OF_FIGHTS) else Priority(do=name, when="not-in-effect")


def option_keys(pc: PcSheet) -> dict[str, KeySpec]:
    """The keys that the rules in force let a player add to an attack or a defense."""
    rules = pc.play.rules
    keys = [key for kind in (Attack, Defend) for key in rules.keys_for(kind) if key not in idle_keys(pc)]
    return {key: spec for key in keys if not (spec := rules.book.keys[key]).gm_only}


def offering_rules(pc: PcSheet) -> list[str]:
    """Those that let this PC add to a roll once its die is seen."""
    return list(
        dict.fromkeys(effect.rule for effect, _ in pc.acting.get("rolled", ()) if effect.verb == "offer")
    )


def is_for_fights(book: Book, verb: str) -> bool:
    """Whether an action that a rule declares harms, heals or changes someone, and moves no clock."""
    steps = [step for feature in book.actions[verb] for step in walk(feature.spec.do)]
    asks = [ask for feature in book.actions[verb] for ask in feature.spec.ask.values()]
    acts = any(
        step.attack or step.harm or step.heal or step.gain or step.lose or step.meter for step in steps
    )
    return (
        acts
        and not any(step.wait for step in steps)
        and not any(ask.required and ask.type != "character" and not ask.choices for ask in asks)
    )


def is_aimed_at_foes(book: Book, verb: str) -> bool:
    """Whether it is an action that a rule declares, and asks for an enemy."""
    asks = (ask for feature in book.actions.get(verb, ()) for ask in feature.spec.ask.values())
    return any(ask.type == "character" and ask.side == "enemy" for ask in asks)


def is_played(npc: NpcSheet, name: str) -> bool:
    """Whether any of this power acts in the lab."""
    book = npc.play.book
    feature = book.feature("power", power_source(book, name, npc.base.powers[name]).name)
    return bool(feature and (feature.effects or (feature.do and is_used_when_ready(feature))))
