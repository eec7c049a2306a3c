"""From the labeled parts of a stat block, whatever file held them, to a creature."""

import re

from houserule.content.records import Creature
from houserule.formats.imported import Imported
from houserule.formats.prose import clean, is_blank, readable
from houserule.words import quoted, word

FIGURES = ("Level", "Health", "Damage", "Armor")
DESCRIPTION = "Description"
_LABELS = {
    word(spelling): spellings[0]
    for spellings in (
        ("Level",),
        ("Health", "HP", "Hit points"),
        ("Damage", "Damage inflicted"),
        ("Armor",),
        ("Modifications", "Modification"),
        ("Motive", "Motives"),
        ("Environment",),
        ("Movement",),
        ("Combat",),
        ("Interaction", "Interactions"),
        ("Use", "Uses"),
        ("Loot",),
        ("GM intrusion", "GM intrusions", "Intrusion", "Intrusions", "GM (group) intrusion"),
        (DESCRIPTION, "Stats", "Stat block", "Statistics"),
    )
    for spelling in spellings
}
_FIGURE = re.compile(r"([0-9]{1,6})(?![0-9]|[.,][0-9]| ?d[0-9])(?: points?(?: of damage)?)?(.*)", re.I | re.S)
_TARGET = re.compile(r" ?\([0-9]+\)")
_AS_LEVEL = re.compile(r"(.+?) as (?:a )?level ([0-9]{1,2})\b(.*)")
_OPENS_WITH_CONDITION = re.compile(r"(when|while|if|unless|at|in|on|by|during|after|against) ")
_HAS_CONDITION = re.compile(r"\b(when|while|if|unless|until|against)\b")
_ATTACK = re.compile(r"(all )?attacks?( rolls| tasks)?")
_DEFENSE = re.compile(r"(all |speed )?(defends|defenses?)( rolls| tasks)?")


def label_of(text: str) -> str | None:
    return _LABELS.get(word(text)) if len(text) < 30 else None


def creature(name: str, parts: dict[str, str], found: Imported) -> Creature:
    """`parts` is prose by label. A figure that is more than a number gives its first, and keeps its prose."""
    name = readable(name)
    details = {label: clean(text) for label, text in parts.items() if not is_blank(text)}
    level, health, damage, armor = (_figure(name, label, details, found) for label in FIGURES)
    if level is None:
        found.warn("No level is given, so `npc` needs level=", name)
    modifications = tuple(
        part for line in re.split(r"[;\n]", details.pop("Modifications", "")) if (part := line.strip("-•* "))
    )
    attack_level, defense_level = fighting_levels(modifications)
    return Creature(
        name=name,
        text=details.pop(DESCRIPTION, ""),
        level=level,
        health=health,
        damage=damage,
        armor=armor or 0,
        attack_level=attack_level,
        defense_level=defense_level,
        modifications=modifications,
        details=details,
    )


def _figure(name: str, label: str, details: dict[str, str], found: Imported) -> int | None:
    if label not in details:
        return None
    text = details[label]
    number = _FIGURE.match(text)
    if not number:
        found.warn(f"{label} is not a number, and is kept as text", f"{name} ({quoted(text)})")
        return None
    if number[2].strip(". ") and not (label == "Level" and _TARGET.fullmatch(number[2])):
        found.warn(f"{label} is more than one number, so the first is used and the rest kept as text", name)
    else:
        del details[label]
    return int(number[1])


def fighting_levels(modifications: tuple[str, ...]) -> tuple[int | None, int | None]:
    """The attack and Speed defense levels that always hold. A reason ("due to size") is no condition."""
    attack = defense = None
    for modification in modifications:
        plain = word(modification[:500]).replace("-", " ").replace("melee and ranged ", "")
        for clause in re.split(r"\.|(?<=level [0-9]),|(?<=level [0-9]{2}),", plain):
            if not (said := _AS_LEVEL.match(clause.strip())):
                continue
            subject, level, rest = said[1], int(said[2]), said[3].strip(" ,(")
            is_reason = rest.startswith(("due to", "because", "thanks to")) and not _HAS_CONDITION.search(
                rest
            )
            if _OPENS_WITH_CONDITION.match(subject) or (rest and not is_reason):
                continue
            tasks = re.split(r", and |, | and ", subject)
            if any(_ATTACK.fullmatch(task) for task in tasks):
                attack = level
            shares_defense = "speed" in tasks and subject.endswith("defense")
            if shares_defense or any(_DEFENSE.fullmatch(task) for task in tasks):
                defense = level
    return attack, defense
