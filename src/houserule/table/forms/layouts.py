"""How each form is headed, and which keys come first. A verb with no layout still gets a form."""

import re
from typing import NamedTuple

from houserule.engine.command import Command, fields, summary
from houserule.systems.cypher.rolls.attempts import RollKeys
from houserule.table.forms.labels import label


class Layout(NamedTuple):
    verb: str
    title: str
    button: str
    # The rest fold away under "More". `key+` takes several names, and `*` stands for the keys that rules add.
    first: str
    # The form calls on players to complete the command.
    calls: bool = False
    # It shows the exact odds while it is filled in.
    odds: bool = False
    # The only keys that it has besides those, if not all.
    only: str | None = None
    # Keys that are not asked for again, where the button has given them.
    settled: str = ""


ROLL = "effort assets *"
_CALL = "call-"

LAYOUTS = {
    "task": Layout("task", "Task", "Roll", f"stat difficulty {ROLL}", odds=True),
    "attack": Layout("attack", "Attack", "Roll", "foe effort damage_effort assets *", odds=True),
    "area-attack": Layout("attack", "Area attack", "Roll", f"with foe+ {ROLL}", odds=True),
    "defend": Layout("defend", "Defend", "Roll", f"foe {ROLL}", odds=True),
    "escape": Layout("escape", "Escape", "Roll", f"condition {ROLL}", odds=True),
    "initiative": Layout("initiative", "Initiative", "Roll", ROLL, odds=True),
    "check": Layout("check", "Check", "Roll", "stat skill difficulty tag *", odds=True),
    "first-aid": Layout("first-aid", "First aid", "Roll", f"patient amount pool {ROLL}", odds=True),
    "identify": Layout("identify", "Identify", "Roll", f"item {ROLL}", odds=True),
    "assist": Layout("assist", "Help an ally", "Help", "ally skill"),
    "recover": Layout("recover", "Recover", "Roll", "*", odds=True),
    "reroll": Layout("reroll", "Reroll", "Reroll", ""),
    "use": Layout("use", "Use an item", "Use", "item"),
    "activate": Layout("activate", "Use an ability", "Use", "ability"),
    "act": Layout("act", "Act", "Act", "on", odds=True),
    "decide": Layout("decide", "Choose", "Choose", "choice"),
    "amend": Layout("amend", "Add to the roll", "Add it", ""),
    "roll": Layout("roll", "Roll any dice", "Roll", "formula secret"),
    "hand": Layout("hand", "Hand over", "Hand over", "item to quantity"),
    "drop": Layout("drop", "Drop", "Drop", "item quantity"),
    "advance": Layout("advance", "Advance", "Advance", "step choice might speed intellect *"),
    "spend": Layout("spend", "Spend XP", "Spend", "benefit text"),
    "player-intrusion": Layout("player-intrusion", "Player intrusion", "Intrude", "text"),
    "note": Layout("note", "Note", "Write it down", "text", only=""),
    "log-note": Layout("note", "A note in the log", "Write it down", "name", only=""),
    "call-task": Layout("task", "Call for a roll", "Call", "name+ stat difficulty skill secret", calls=True),
    "call-check": Layout(
        "check", "Call for a check", "Call", "name+ stat difficulty skill secret", calls=True
    ),
    "call-defend": Layout(
        "defend", "Call for a defense", "Call for defense", "foe name+ stat damage pool secret", calls=True
    ),
    "call-intrude": Layout("intrude", "GM intrusion", "Offer it", "text", calls=True),
    "group-intrusion": Layout("intrude", "Group intrusion", "Intrude", "name+ text", only=""),
    "intrude": Layout("intrude", "GM intrusion", "Accept", "give text"),
    "damage": Layout("damage", "Damage", "Deal damage", "name+ amount pool ambient"),
    "award": Layout("award", "Award XP", "Award", "name+ amount"),
    "wait": Layout("wait", "Pass time", "Move the clock", "duration"),
    "rest": Layout("rest", "Party rest", "Rest", "duration"),
    "tactic": Layout("tactic", "Tactic", "Save", "with ability effort damage_effort defense_effort reserve"),
    "simulate": Layout("simulate", "Simulate", "Simulate", "encounter initiative targets why"),
    "balance": Layout("balance", "Build an encounter", "Propose", "chance levels tag foes into"),
    "priority": Layout("priority", "Priority", "Add", "do when on"),
    "compare": Layout("compare", "Compare rules", "Compare", "encounter each"),
    "sweep": Layout("sweep", "Sweep", "Sweep", "over values"),
    "advise": Layout("advise", "Best tactic", "Search", "name encounter"),
    "pc": Layout("pc", "Add a PC", "Add", "might speed intellect might_edge speed_edge intellect_edge"),
    "npc": Layout("npc", "Add a foe", "Add", "from name level count hidden"),
    "follower": Layout("npc", "Add a follower", "Add", "from name level owner"),
    "ally": Layout("npc", "Add an ally", "Add", "from name level count owner", settled="side"),
    "stash": Layout("stash", "Add loot", "Add", "item kind quantity level"),
    "prepare-npc": Layout("npc", "Prepare a foe", "Add", "in from name level count hidden"),
    "rename-encounter": Layout("encounter", "Rename the encounter", "Rename", "to", only="", settled="step"),
    "reveal": Layout("reveal", "Show a handout", "Show it", "to+", only=""),
    "arc": Layout("arc", "Begin an arc", "Begin", "arc text free", only=""),
    "arc-step": Layout("arc-step", "A step of an arc", "Mark it", "arc part text xp", settled="arc"),
    "power": Layout("power", "Give a power", "Give it", "name+ kind * called", only=""),
    "creature": Layout(
        "creature", "A creature of your own", "Save", "name level health damage armor tags text"
    ),
    "creature-power": Layout("creature-power", "Give a power", "Save", "kind * called", only=""),
    "give": Layout("give", "Give an item", "Give", "item kind class quantity price"),
    "give-gear": Layout("give", "Give an item", "Give", "item quantity * text"),
    "tag": Layout("tag", "Tag", "Save", "tag off"),
    "alter": Layout("alter", "Change an item", "Change", "quantity price damage level *"),
    "condition": Layout("condition", "Condition", "Apply", "condition lasts"),
    "new-condition": Layout(
        "condition",
        "Make up a condition",
        "Apply",
        "condition hinder ease damage pool skip lasts escape against",
        only="",
    ),
    "set": Layout("set", "Override", "Set", "might speed intellect xp health level * track side"),
    "set-table": Layout("set-table", "The table's meters", "Set", "*", only=""),
    "stat": Layout("stat", "Stat", "Save", "stat score off"),
    "skill": Layout("skill", "Skill", "Save", "skill rank level off"),
    "remove": Layout("remove", "Remove", "Remove", "name+"),
}


def form_name(verb: str, *, calls: bool = False) -> str:
    return _CALL * calls + verb


def verb_of(name: str) -> str:
    return LAYOUTS[name].verb if name in LAYOUTS else name.removeprefix(_CALL)


def hint_for(kind: type[Command]) -> str:
    """Its summary, less any sentence that shows what to type."""
    sentences = re.split(r"(?<=\.) ", summary(kind))
    return " ".join(sentence for sentence in sentences if not re.search(r"[`=]|\bkeys?\b", sentence))


def layout_of(kind: type[Command], *, calls: bool = False) -> Layout:
    if layout := LAYOUTS.get(form_name(kind.verb, calls=calls)):
        return layout
    shared = fields(RollKeys) if kind.is_roll else {}
    own = [key for key in fields(kind) if key not in ("dice", "choices", *shared)]
    title = kind.title or label(kind.verb)
    if calls:
        return Layout(kind.verb, f"Call for: {title}", "Call", " ".join(["name+", *own[:6]]), calls=True)
    first = " ".join([*own[:6], ROLL if kind.is_roll else ""])
    return Layout(kind.verb, title, "Roll" if kind.is_roll else title, first, odds=kind.is_roll)
