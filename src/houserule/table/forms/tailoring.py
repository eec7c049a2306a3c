"""Fitting a verb's form to its subject, so that it asks only for what this ability, power or step needs."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from houserule.content.records import Creature
from houserule.engine.command import Command, Field, Key
from houserule.lab.tactics import tactic_keys, tactic_of
from houserule.refusal import Refusal
from houserule.systems.cypher.building.open_steps import asks, open_steps
from houserule.systems.cypher.building.tiers import pool_points
from houserule.systems.cypher.characters.powers import kind_of_power
from houserule.table.forms.choices import Choices, Option, choices_for, explained, names, targets_for
from houserule.table.forms.keys import asked_field
from houserule.table.forms.labels import capital, label
from houserule.table.forms.layouts import ROLL, Layout
from houserule.table.forms.seat_view import SeatView, View
from houserule.table.forms.trials import try_out


@dataclass
class Draft:
    """A form that is being put together."""

    see: SeatView
    kind: type[Command]
    layout: Layout
    # What the button that opened it knows, and those of these keys that it does not ask for again.
    given: dict[str, str]
    settled: set[str]
    fields: dict[str, Field]
    # The keys that `*` stands for.
    added: list[str]
    hint: str
    about: list[str] = field(default_factory=list)
    choices: dict[str, Choices] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    # What the sheet says now, for a form that changes it.
    current: View = field(default_factory=dict)
    # A figure with a sign is added to that.
    shifts: bool = False
    # The view of the ability, item or power that is used.
    used: View = field(default_factory=dict)
    # A key that decides what else is asked, and so is asked alone.
    fork: str = ""

    @property
    def owner(self) -> View:
        return self.see.named(self.given.get("name", ""))

    def keep(self, *keys: str) -> None:
        self.fields = {key: self.fields[key] for key in keys if key in self.fields}

    def drop(self, *keys: str) -> None:
        self.fields = {key: one for key, one in self.fields.items() if key not in keys}

    def lay_out(self, **parts: object) -> None:
        self.layout = self.layout._replace(**parts)  # type: ignore[arg-type]

    def changes(self, current: View) -> None:
        self.current, self.shifts = current, True
        self.hint = "What you type replaces what is shown. With + or −, a figure is added or taken away."

    def fix(self, **keys: str) -> None:
        self.given |= keys
        self.settled |= keys.keys()


def _aim(draft: Draft, side: str | None, most: int) -> str:
    """Ask whom it is used on. Returns that key for the layout."""
    if side is None:
        return ""
    targets = targets_for(draft.see, draft.owner, side)
    draft.choices["on"] = names(one["name"] for one in targets)
    draft.fields["on"] = replace(draft.fields["on"], required=True, about=Key("whom it is used on"))
    draft.labels["on"] = "Target" if most == 1 else "Targets" + f" (up to {most})" * (most < len(targets))
    if targets and (len(targets) == 1 or (most == 1 and draft.owner.get("side") != "foe")):
        draft.given.setdefault("on", targets[0]["name"])
    return "on+" if most > 1 else "on"


def _ask_choices(draft: Draft) -> list[str]:
    keys = []
    for place, options in enumerate(draft.used.get("options", ())):
        keys.append(key := f"choices#{place}")
        draft.fields[key] = Field(key, key, str, (), False, not place, None, Key("what is chosen"))
        draft.choices[key] = Choices([Option(name, capital(name)) for name in options])
        # A later choice may hang on the first, and is asked for when it comes up.
        draft.labels[key] = "Then, if it comes to it" if place else "Choice"
    if keys:
        draft.drop("choices")
    elif draft.used.get("asks") and "choices" in draft.fields:
        keys.append("choices")
        owned = [
            *draft.owner.get("conditions", ()),
            *draft.owner.get("items", ()),
            *draft.owner.get("skills", ()),
        ]
        draft.choices["choices"], draft.labels["choices"] = names(owned, open=True), "Choice"
    return keys


def _using(draft: Draft, title: str, used: View | None, *, rolls: bool, plain: tuple[str, ...]) -> None:
    """`plain` are the keys that it takes even if it makes no roll."""
    if used is None:
        raise Refusal(f"{title} is no longer on {draft.given['name']}'s sheet.", code="stale")
    draft.used, draft.hint = used, used.get("text", "")
    rolls, side = rolls or used.get("rolls", False), used.get("target")
    first = [_aim(draft, side, used.get("targets", 1)), *_ask_choices(draft)]
    if rolls and draft.owner["kind"] == "pc":
        first += ["effort damage_effort assets *" if side == "enemy" else ROLL]
    else:
        draft.keep(*(key.rstrip("+") for key in first), *plain, "dice")
    first += ["cost"] * bool(used.get("extra_points")) + ["pool"] * (len(used.get("pools", ())) > 1)
    draft.lay_out(title=capital(title), first=" ".join(first), odds=rolls, button="Roll" if rolls else "Use")


def _activate(draft: Draft) -> None:
    if not draft.owner:
        return
    details = draft.owner.get("ability_details", {})
    if "ability" not in draft.given:
        draft.fork = "ability"
        draft.choices["ability"] = explained(
            {name: known["text"] for name, known in details.items() if known.get("usable", True)}
        )
        return
    known = details.get(name := draft.given["ability"])
    attacks = bool(known and (known["attack"] or known.get("used_with") == "attack"))
    known = known and (known | {"target": "enemy"} if attacks else known)
    _using(draft, name, known, rolls=attacks, plain=("effort", "cost", "pool"))
    if draft.used.get("boost"):
        key = "boost" if draft.layout.odds else "effort"
        draft.labels[key] = "Effort for its options"
        draft.lay_out(first=f"{draft.layout.first} {key}")
    if "pool" in draft.fields:
        draft.choices["pool"] = explained(dict.fromkeys(draft.used["pools"], ""))
    if len(draft.used["pools"]) < 2:
        draft.drop("pool")


def _use(draft: Draft) -> None:
    if not draft.owner:
        return
    if "item" not in draft.given:
        draft.fork = "item"
        return
    item = draft.owner.get("items", {}).get(name := draft.given["item"])
    item = item and draft.see.use_of(draft.owner, name) | item
    heals = bool(item and item.get("heal"))
    item = item and (item | {"target": item.get("target") or "ally"} if heals else item)
    # An artifact, or anything not yet identified, may first need a task to get it working.
    to_try = bool(item and (item["kind"] == "artifact" or item.get("identified") is False))
    rolls = to_try and "success" in try_out(draft.see, draft.kind, draft.given).result
    _using(draft, name, item, rolls=rolls, plain=("to",))
    draft.about += draft.see.item_words(draft.used)
    if heals and draft.used["heal"].isdigit():
        # There is no roll after which to share the points.
        draft.fields["to"] = replace(draft.fields["to"], many=False, default=None, about=Key("", form="stat"))
        draft.labels["to"] = "Pool to fill first"
        draft.lay_out(first=f"{draft.layout.first} to")
    else:
        draft.drop("to")


def _act(draft: Draft) -> None:
    if not (npc := draft.owner):
        draft.fork = "name"
        return
    draft.settled.add("power")
    if name := draft.given.get("power"):
        power = npc.get("power_details", {}).get(name)
        _using(draft, name, power and power | {"text": power["gist"]}, rolls=False, plain=("secret",))
        draft.lay_out(odds=True)
        return
    count = npc.get("attacks", 1)
    draft.drop("choices", *["with"] * (not choices_for(draft.fields["with"], draft.see, npc).options))
    draft.hint = f"It makes {count} attacks, shared among its targets." * (count > 1)
    draft.lay_out(title="Attack", button="Attack", first=f"{_aim(draft, 'enemy', count)} with *")


def _power(draft: Draft) -> None:
    if "kind" not in draft.given:
        draft.fork = "kind"
        return
    spec = kind_of_power(draft.see.play, draft.given["kind"]).spec
    draft.settled.add("kind")
    draft.fields |= {name: asked_field(name, ask) for name, ask in spec.ask.items()}
    draft.added, draft.hint = list(spec.ask), spec.help
    draft.labels |= {
        name: ask.help.rstrip(".") for name, ask in spec.ask.items() if ask.type == "stat" and ask.help
    }
    draft.labels |= {"called": "Its name", "to": "Tags", "by": "Tags"}
    draft.lay_out(title=label(spec.name))


def figures_of(creature: Creature) -> View:
    """Those that its stat block gives."""
    keys = ("level", "health", "damage", "armor", "attack_level", "defense_level")
    return {key: value for key in keys if (value := getattr(creature, key)) is not None}


def _creature(draft: Draft) -> None:
    draft.fields["name"] = replace(draft.fields["name"], about=Key("", form="name"))
    draft.hint = "Its powers come next."
    if "like" in draft.given:
        draft.settled.add("like")
        draft.keep("name", "text")
        draft.hint = "It gets this NPC's figures and powers."
    elif "name" in draft.given:
        creature = draft.see.play.content.get(Creature, draft.given["name"])
        now = figures_of(creature) | {"weapon": creature.weapon, "tags": ",".join(creature.tags)}
        draft.given |= {key: str(value) for key, value in now.items() if value}
        draft.drop("like")
        draft.hint = "NPCs that were made from it stay as they are."


def _advance(draft: Draft) -> None:
    if "advances" not in draft.owner:
        draft.fork = "name"
        return
    pc = draft.see.sheet(draft.owner)
    if "step" not in draft.given:
        draft.fork = "step"
        draft.choices["step"] = Choices([_priced(draft, step.name, step.text) for step in open_steps(pc)])
        return
    step = asks(pc, draft.given["step"])
    options = [Option(option.name, capital(option.name), option.text) for option in step.options]
    draft.choices["choice"] = Choices(options, step.open, explained=any(one.help for one in options))
    draft.settled.add("step")
    draft.hint = step.prompt
    draft.keep(*step.keys, *(key for key in draft.added if key not in pc.stats))
    draft.fields = {key: replace(one, required=key == "choice") for key, one in draft.fields.items()}


def _priced(draft: Draft, step: str, gives: str) -> Option:
    """The step is tried with a likely answer, so that its cost is the rules' own."""
    pc = draft.see.sheet(draft.owner)
    asked = asks(pc, step)
    keys = {"choice": asked.options[0].name} if asked.options else {}
    keys |= {pc.stats[0]: str(pool_points(pc))} if step == "pools" else {}
    trial = try_out(draft.see, draft.kind, draft.given | {"step": step} | keys)
    paid = [f"{one.before - one.after:g} {one.what}" for one in trial.changes if one.after < one.before]
    remark = trial.objection if trial.cannot_pay else f"Costs {' and '.join(paid)}." if paid else ""
    return Option(step, label(step), f"{gives.rstrip('.')}. {remark}".strip(". ") + ".", trial.cannot_pay)


def _set(draft: Draft) -> None:
    if owner := draft.owner:
        # It has the keys of PCs and of NPCs, and this sheet is only one of them.
        draft.changes(owner)
        draft.keep(*(key for key in draft.fields if key in owner))
    else:
        draft.fork = "name"


def _set_table(draft: Draft) -> None:
    draft.changes(draft.see.commons)


def _alter(draft: Draft) -> None:
    draft.fork = "name" if not draft.owner else "item" if "item" not in draft.given else ""
    draft.changes(draft.owner.get("items", {}).get(draft.given.get("item"), {}))


def _tactic(draft: Draft) -> None:
    if draft.owner.get("kind") == "pc":
        kept = tactic_keys(tactic_of(draft.see.sheet(draft.owner)))
        draft.given = {key: str(value) for key, value in kept.items() if value} | draft.given
        # They are kept, and the Lab page lists them.
        draft.drop("priorities")
        draft.given.pop("priorities", None)
        draft.labels["after_die"] = "To add after the die"
        draft.settled.discard("with")


def _compare(draft: Draft) -> None:
    # The Lab page has a switch for each rule, and a field for each figure.
    draft.drop("changes")


def _recover(draft: Draft) -> None:
    # The points are shared once they have been seen.
    draft.drop("to")


def _defend(draft: Draft) -> None:
    draft.labels["situation"] = "Situations (the foe is the attacker, and you are the target)"
    if stat := draft.given.get("stat"):
        draft.fix(stat=stat)
    if "foe" in draft.fields and "call" not in draft.given:
        draft.fields["foe"] = replace(draft.fields["foe"], required=True)
    else:
        draft.drop("foe")


def _note(draft: Draft) -> None:
    draft.hint = ""
    if draft.layout.first == "name":
        draft.fields["name"] = replace(draft.fields["name"], about=Key("only the GM reads it"))
        draft.labels["name"] = "Note"


def _condition(draft: Draft) -> None:
    draft.hint = ""
    draft.labels |= {"skip": "Loses turns", "against": "Escape's difficulty", "escape": "Escape with"}
    if draft.layout.only is None:
        draft.keep("name", "condition", "lasts", "level", "escape", "against", "off")
    else:
        draft.fix(new="true")
        draft.fields["condition"] = replace(draft.fields["condition"], about=Key("such as burning"))
        draft.labels["condition"] = "Name"


def _intrude(draft: Draft) -> None:
    if "call" in draft.given:
        draft.keep("give")
        draft.fields["give"] = replace(draft.fields["give"], required=True)
        draft.hint, draft.labels["give"] = "", "Who gets the second XP"


TAILORS: dict[str, Callable[[Draft], None]] = {
    "activate": _activate,
    "use": _use,
    "act": _act,
    "power": _power,
    "creature-power": _power,
    "creature": _creature,
    "advance": _advance,
    "set": _set,
    "set-table": _set_table,
    "alter": _alter,
    "tactic": _tactic,
    "compare": _compare,
    "recover": _recover,
    "defend": _defend,
    "note": _note,
    "condition": _condition,
    "intrude": _intrude,
}
