"""What is on the table and takes no part in its simulated fight, and which way that leans the result."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from houserule.content.records import Creature, Item
from houserule.engine.sheet import item_source
from houserule.lab.encounters import group_name
from houserule.lab.fighting import choices
from houserule.lab.fighting.priorities import verbs_for
from houserule.lab.fighting.prudent import way_keys
from houserule.lab.plan import Plan
from houserule.rulebook.book import Book
from houserule.systems.cypher.characters.npcs import NpcSheet, power_source
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.characters.records import Tactic
from houserule.words import listing, quoted, word

_USED_UP = ("cypher", "artifact", "chem", "drink", "explosive")


class Omission(NamedTuple):
    text: str
    # What the real fight is for want of it. None where that is not known, or it makes no odds.
    leans: Literal["harder", "easier"] | None = None


def left_out(plan: Plan) -> list[Omission]:
    play, things = plan.play, []
    for id in (*plan.foes, *plan.allies):
        leans: Literal["harder", "easier"] = "harder" if id in plan.foes else "easier"
        things += [Omission(text, leans if counts else None) for text, counts in _of_npc(play.sheet(id))]
    for pc in play.sheets(PcSheet):
        if pc.beyond_help:
            things.append(Omission(f"{pc.name}, who is dead"))
        elif pc.down:
            things.append(Omission(f"{pc.name}, who is down already and counts as such"))
        else:
            things += _of_pc(pc, plan.tactics[pc.id])
    things += (Omission(text, "easier") for text in unused_options(plan))
    return list(dict.fromkeys(things))


def _of_npc(npc: NpcSheet) -> Iterator[tuple[str, bool]]:
    """Each with whether it bears on a fight."""
    base, book, whose = npc.base, npc.play.book, f"{group_name(npc.name)}'s"
    for ability in base.abilities:
        yield f"{whose} {quoted(ability)}", True
    for name, power in base.powers.items():
        feature = book.feature("power", power_source(book, name, power).name)
        own = book.feature("power", power.origin) or feature
        if not (feature and own) or (feature.do and not choices.is_used_when_ready(feature)):
            yield f"{whose} {name}", not (feature and choices.is_weakness(feature))
        elif own.spec.left:
            part = "part of " if feature.do or feature.effects else ""
            yield f"{part}{whose} {name}", True
        elif own.spec.story:
            yield f"{whose} {name}", False
    if base.creature and not base.powers:
        entry = npc.play.content.find(Creature, base.creature)
        is_known = entry and (entry.powers is not None or book.creature(word(entry.name), entry.mechanics))
        if not is_known and (entry is None or entry.offered or entry.details.get("Combat") or entry.text):
            yield f"any powers in {base.creature}'s stat block", True
    for item in base.items.values():
        if item.kind in ("weapon", *_USED_UP):
            yield f"{whose} {item.name}", _fights(book, item)


def _fights(book: Book, item: Item) -> bool:
    feature = book.feature("item", item_source(book, item).name)
    return bool(
        item.kind == "weapon" or item.damage or choices.line_for(item.name, feature, heals=bool(item.heal))
    )


def _of_pc(pc: PcSheet, tactic: Tactic) -> Iterator[Omission]:
    book = pc.play.book
    things = (each.thing for each in tactic.priorities)
    used = {*map(word, (tactic.weapon, tactic.ability, *tactic.abilities, *things))}
    of_attacks = {*choices.attack_abilities(pc), *choices.aids(pc)}
    unused, story = [], [name for name in pc.base.perks if word(name) not in book.perks]
    for known in pc.base.abilities:
        feature = choices.feature_of(pc, known)
        if word(known.name) in used or not feature or feature.spec.story:
            story += [known.name] * (not feature or feature.spec.story)
            story += [f"part of {known.name}"] * bool(feature and feature.spec.left)
        elif (
            known.name in of_attacks
            or choices.line_for(known.name, feature)
            or feature.spec.used_with == "defense"
        ):
            unused.append(known.name)
        elif feature.do or feature.spec.left or "using" in feature.reads:
            story.append(known.name)
    for item in pc.base.items.values():
        if item.kind in _USED_UP and word(item.name) not in used:
            (unused if _fights(book, item) else story).append(item.name)
    yield from (Omission(f"{pc.name}'s {name}", "easier") for name in unused)
    if story:
        yield Omission(f"{pc.name}'s {listing(story)}")


def unused_options(plan: Plan, rules: set[str] | None = None) -> list[str]:
    """What the rules, or those of these ids, let a player choose in a fight, and no tactic does."""
    book, tactics = plan.play.book, plan.tactics.values()
    taken = {key for tactic in tactics for key in (*tactic.keys, *tactic.amend)}
    taken |= {word(each.do) for tactic in tactics for each in tactic.priorities}
    # A PC with no tactic has weighed both ways to defend.
    taken |= {key for pc in plan.party if not pc.base.tactic for key in way_keys(pc)}
    keys = {key for pc in plan.party for key in choices.option_keys(pc)}
    verbs = {
        verb
        for verb in verbs_for(plan.play)
        if verb in book.actions and (rules or choices.is_for_fights(book, verb))
    }
    offering = {rule for pc in plan.party for rule in choices.offering_rules(pc)}
    options = []
    for id, spec in book.rules.items():
        names = [key.name for key in spec.key if key.name in keys] + [
            a.name for a in spec.action if a.name in verbs
        ]
        names = [name.replace("_", " ") for name in names if name not in taken]
        names += ["adding to a roll after the die"] * (
            id in offering and not spec.key and not any(each.amend for each in tactics)
        )
        if names and id not in plan.play.rules.core and (rules is None or id in rules):
            options.append(f"what {spec.title or id} offers ({listing(names)})")
    return options
