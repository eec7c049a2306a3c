"""What a form can offer for a key. Names come from the viewer's own view, so no list tells a secret."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from houserule.engine.command import Field
from houserule.systems.common.panels import options_of
from houserule.systems.cypher.characters.powers import kind_of_power, kinds_of_power
from houserule.systems.cypher.combat.ranges import Ranges
from houserule.systems.cypher.rolls.difficulty import ASSET_LIMIT
from houserule.systems.cypher.rolls.specials import special_effects
from houserule.systems.two_d10.characters import difficulties
from houserule.table.forms.labels import label
from houserule.table.forms.seat_view import SeatView, View
from houserule.words import find, word

_USUAL_DIFFICULTIES = range(11)
_SWEEPS = ("foes", "level", "bestiary")
_DURATIONS = ("1m", "10m", "1h", "8h", "10h", "1d")
_LASTS = ("round", "fight", "1m", "10m", "1h", "1d")


class Option(NamedTuple):
    value: str
    text: str
    help: str = ""
    # It is listed so that people know of it, and `help` says why it cannot be had.
    barred: bool = False


class Choices(NamedTuple):
    options: list[Option]
    # They are only suggestions, and anything else can be typed.
    open: bool = False
    # Nobody could choose without reading what each one does.
    explained: bool = False


def words(values: Iterable[object], *, open: bool = False) -> Choices:
    return Choices([Option(str(value), label(value)) for value in values], open)


def names(listed: Iterable[str], *, open: bool = False) -> Choices:
    return Choices([Option(name, name) for name in dict.fromkeys(listed)], open)


def explained(helps: Mapping[str, str]) -> Choices:
    options = [Option(name, label(name) if name.islower() else name, help) for name, help in helps.items()]
    return Choices(options, explained=any(helps.values()))


def choices_for(field: Field, see: SeatView, owner: View) -> Choices:
    """`owner` is the sheet of the character that the form is about, or empty while none is chosen."""
    if field.about.form == "stat":
        return words(see.play.book.stats or field.choices)
    if field.choices:
        return words(field.choices)
    if field.about.names:
        return _named(field, see, owner)
    if field.about.form == "duration":
        return names(_DURATIONS, open=True)
    if field.key == "lasts":
        return names(_LASTS, open=True)
    if field.key == "over":
        rules = see.play.book.rules
        parameters = (
            f"{id}.{name}" for id in rules if id not in see.play.rules.core for name in rules[id].parameters
        )
        return names([*_SWEEPS, *parameters], open=True)
    if field.key == "distance" and see.play.table.system == "cypher":
        return words(Ranges(see.play).limits, open=True)
    if field.type is int:
        if field.key in ("effort", "damage_effort", "boost") and "effort" in owner and field.default == 0:
            return words(range(owner["effort"] + 1))
        if field.key == "assets":
            return words(range(_asset_limit(see, owner) + 1))
        if field.key == "difficulty":
            return words(_USUAL_DIFFICULTIES)
    return words(owner.get("track_steps", ()) if field.key == "track" and field.type is str else ())


def targets_for(see: SeatView, user: View, side: str | None) -> list[View]:
    """Those whom something is meant for, its user first. A foe can also strike a PC who is down.

    The dead come last, for what can bring them back.
    """

    def is_meant(one: View) -> bool:
        if side == "enemy":
            is_enemy = one.get("side", "ally") not in (user.get("side", "ally"), "bystander")
            return is_enemy and not see.is_down(one) and not one.get("hidden")
        return side != "ally" or one.get("side", "ally") == user.get("side", "ally")

    living = [one for one in see.characters if not see.is_dead(one) and (side != "enemy" or one is not user)]
    meant = sorted(filter(is_meant, living), key=lambda one: one is not user)
    fallen = [one for one in living if one["kind"] == "pc" and not is_meant(one)]
    if side == "enemy":
        return meant + (fallen if user.get("side") == "foe" else [])
    return meant + [one for one in see.pcs if see.is_dead(one) and is_meant(one)]


def roll_for(see: SeatView, pc: View, skill: str) -> tuple[str, dict[str, str]]:
    """The form, and its keys, of the roll that a skill is for."""
    me, stat = {"name": pc["name"]}, word(skill).removesuffix("-defense")
    if stat != word(skill) and stat in pc["pools"]:
        if not see.foes:
            return "task", me | {"skill": skill, "stat": stat}
        # Naming the stat would make it the GM's own defense, which no power of the foe's follows.
        return "defend", me | ({} if stat == "speed" else {"stat": stat})
    if word(skill) == "initiative" and pc["id"] in see.awaiting_initiative:
        return "initiative", me
    weapons = (name for name, item in pc["items"].items() if item["kind"] == "weapon")
    if weapon := find(skill, weapons):
        return "attack", me | {"with": weapon}
    return "task", me | {"skill": skill}


def _named(field: Field, see: SeatView, owner: View) -> Choices:
    play, what = see.play, field.about.names
    loose = not owner or field.about.form == "name"
    of_rules = options_of(play, what, None if see.is_gm or not owner else see.sheet(owner))
    if of_rules is not None:
        return names(of_rules, open=True) if field.about.form == "name" else explained(of_rules)

    def on_sheets(key: str) -> Choices:
        return names(
            (name for one in (see.pcs if loose else [owner]) for name in one.get(key, ())), open=loose
        )

    match what:
        case "pc" | "character":
            everyone = see.pcs if what == "pc" else see.characters
            others = field.key not in ("name", "patient", "on")
            return names(one["name"] for one in everyone if not (others and one is owner))
        case "npc":
            npcs = sorted(see.npcs, key=lambda npc: (npc.get("side") != "foe", npc.get("hidden", False)))
            npcs = [npc for npc in npcs if npc is not owner and (field.key != "name" or see.runs(npc))]
            fighting = [npc for npc in npcs if not npc.get("down") and npc.get("side") != "bystander"]
            return names(npc["name"] for npc in fighting or npcs)
        case "item" if field.key == "with":
            weapons = [name for name, item in owner.get("items", {}).items() if item["kind"] == "weapon"]
            powers = [name for name, known in owner.get("ability_details", {}).items() if known["attack"]]
            return names([*weapons, *powers, *["unarmed"] * (owner.get("kind") != "npc")], open=loose)
        case "item" | "skill" | "tag":
            return on_sheets(f"{what}s")
        case "encounter":
            return names(
                (one.name for one in play.table.encounters.values() if see.is_gm),
                open=field.key != "encounter",
            )
        case "arc":
            return on_sheets("arcs")
        case "ability":
            return on_sheets("abilities")
        case "own power":
            return names(name for name, power in owner.get("power_details", {}).items() if power["action"])
        case "power":
            return explained({kind: kind_of_power(play, kind).spec.help for kind in kinds_of_power(play)})
        case "held":
            return words(name for name, held in owner.get("condition_details", {}).items() if held["escape"])
        case "rest":
            return names(owner.get("rests", ()), open=loose)
        case "effect":
            return words(special_effects(play))
        case "stat":
            return words(play.book.stats) if field.many else on_sheets("stats")
        case "situation":
            return explained(play.book.situations)
        case "condition":
            return names(play.book.conditions, open=True)
        case "difficulty":
            named = difficulties(play).items()
            return Choices([Option(name, f"{label(name)} {n}") for name, n in named], open=True)
    content = play.content.entries if see.is_gm else ()
    return names((entry.name for entry in content if entry.section == what), open=True)


def _asset_limit(see: SeatView, owner: View) -> int:
    return int(see.sheet(owner).figure("asset_limit", ASSET_LIMIT)) if "pools" in owner else ASSET_LIMIT
