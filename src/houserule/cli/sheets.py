"""A character sheet, laid out for a terminal."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from houserule.cli.screen import columns, plain
from houserule.content.records import DEVICES, STATS
from houserule.systems.cypher.characters.records import sentence
from houserule.words import show_duration, tidy

Row = tuple[str, Text]

_BAR = 20
# Told in the heading, told through another key, or a menu for the web table.
_UNLISTED = ("id", "kind", "name", "track_steps", "perks_on_offer", "sheet_labels")
_PLAYED = {"acts": "acts", "partly": "acts partly", "story": "story"}


def sheet(
    view: Mapping[str, Any], durations: Collection[str], quiet: Collection[str]
) -> list[RenderableType]:
    """Each part takes the keys that it shows. What a rule has added is whatever is left, and is shown too.

    `durations` are the keys of items that hold seconds, and `quiet` the meters to leave out at 0.
    """
    left = {key: value for key, value in view.items() if key not in _UNLISTED and (value or key not in quiet)}
    if "might" in left:
        heading, rows = _sentence(left), [*_cypher_pc(left)]
    elif "level" in left:
        heading, rows = _npc_heading(left), [*_npc(left)]
    else:
        heading, rows = "", [*_stats(left)]
    rows += [*_meters(left), *_conditions(left)]
    belongings = [*_skills(left), *_abilities(left), *_powers(left), *_perks(left)]
    belongings += [*_items(left, durations), *_arcs(left), *_notes(left)]
    rows += [(_label(key), plain(_told(value))) for key, value in left.items() if _fits_a_line(value)]
    return [plain(view["name"], "bold") + plain(heading, "not bold"), columns(rows + belongings)]


def roster(table: Mapping[str, Any]) -> list[RenderableType]:
    """How everyone at the table is doing, a line each."""
    rows = []
    for view in table["characters"]:
        gauges = (key for key in (*view.get("pools", STATS), "health") if {key, f"{key}_max"} <= view.keys())
        parts = [f"{key.title()} {view[key]}/{view[f'{key}_max']}" for key in gauges]
        parts += [
            f"{_label(key)} {view[key]}/{view[f'{key}_max']}"
            for key in view.get("boxed", ())
            if view.get(key)
        ]
        parts += [view["track"]] if view.get("track", "hale") != "hale" else []
        parts += [state for state in ("hidden", "down") if view.get(state) is True]
        parts += [*view.get("conditions", ()), *([view["error"]] if "error" in view else [])]
        rows += [(view["name"], plain(", ".join(parts)))] if parts else []
    return [columns(rows)] if rows else []


def _label(key: str) -> str:
    words = [word.upper() if word in ("xp", "ap") else word for word in key.split("_")]
    return " ".join([words[0][:1].upper() + words[0][1:], *words[1:]])


def _fits_a_line(value: object) -> bool:
    """A table of tables is for a page or a program to lay out."""
    return bool(value) and not (isinstance(value, dict) and all(isinstance(v, dict) for v in value.values()))


def _worth_telling(value: object) -> bool:
    return bool(value) or type(value) is int


def _told(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(
            key
            if entry is True
            else f"{key} ({_told(entry)})"
            if isinstance(entry, dict)
            else f"{key} {_told(entry)}"
            for key, entry in value.items()
            if _worth_telling(entry)
        )
    if isinstance(value, list):
        return ", ".join(map(_told, value))
    return "yes" if value is True else str(tidy(value) if isinstance(value, float) else value)


def _listed(label: str, lines: list[Text]) -> Iterator[Row]:
    return ((label if place == 0 else "", line) for place, line in enumerate(lines))


def _gauge(points: float, most: float, after: str = "", color: str = "") -> Text:
    share = min(1, max(0, points / most)) if most > 0 else 0
    filled = max(round(_BAR * share), points > 0)
    color = color or ("green" if share > 0.5 else "yellow" if share > 0.25 else "red")
    return Text.assemble(
        ("█" * filled, color), ("░" * (_BAR - filled), "dim"), f" {points}/{most}", plain(after)
    )


def _sentence(left: dict[str, Any]) -> str:
    descriptor, kind, focus, flavor = (left.pop(key) for key in ("descriptor", "type", "focus", "flavor"))
    who = " ".join(filter(None, (sentence(descriptor, kind, focus), flavor and f"({flavor} flavor)")))
    return f", tier {left.pop('tier')} {who}".rstrip()


def _cypher_pc(left: dict[str, Any]) -> Iterator[Row]:
    for stat in left.pop("pools"):
        yield (
            stat.title(),
            _gauge(left.pop(stat), left.pop(f"{stat}_max"), f", Edge {left.pop(f'{stat}_edge')}"),
        )
    track, surcharge = left.pop("track"), left.pop("armor_surcharge")
    yield "Track", plain(track, "" if track == "hale" else "bold red")
    yield "Effort", plain(left.pop("effort"))
    costs = f" (Speed Effort costs {surcharge} more a level)" if surcharge else ""
    yield "Armor", plain(f"{left.pop('armor')}{costs}")
    yield "XP", plain(left.pop("xp"))
    carried = sum(item["quantity"] for item in left["items"].values() if item["kind"] == "cypher")
    yield "Cyphers", plain(f"{carried} of {left.pop('cypher_limit')}")
    yield "Rests left", plain(_told(left.pop("rests")))


def _npc_heading(left: dict[str, Any]) -> str:
    rank, creature, side = left.pop("rank"), left.pop("creature"), left.pop("side")
    marks = [f"level {left['level']}", creature, rank != "regular" and rank, side]
    marks += [state for state in ("hidden", "down") if left.pop(state)]
    return "".join(f", {mark}" for mark in marks if mark)


def _npc(left: dict[str, Any]) -> Iterator[Row]:
    del left["level"]
    yield "Health", _gauge(left.pop("health"), left.pop("health_max"))
    attack = f"level {left.pop('attack_level')}, {left.pop('damage')} damage ({left.pop('weapon')})"
    yield "Attack", plain(attack + (f", {times} times" if (times := left.pop("attacks")) > 1 else ""))
    yield "Defense", plain(f"level {left.pop('defense_level')}, Armor {left.pop('armor')}")
    yield from _listed("Modifications", [plain(text) for text in left.pop("modifications")])


def _stats(left: dict[str, Any]) -> Iterator[Row]:
    bonuses = left.pop("stat_bonuses", {})
    stats = [plain(f"{stat} {score} ({bonuses[stat]:+d})") for stat, score in left.pop("stats", {}).items()]
    return _listed("Stats", stats or [plain("none yet", "dim")])


def _meters(left: dict[str, Any]) -> Iterator[Row]:
    boxed = left.pop("boxed", {})
    for name in [name for name in left.pop("meters", ()) if name in left]:
        value, most = left.pop(name), left.pop(f"{name}_max", None)
        # Empty boxes whose panel is not there, such as those of a shield that is not carried, say nothing.
        if value or boxed.get(name, True):
            yield _label(name), plain(value) if most is None else _gauge(value, most, color="blue")


def _explained(name: str, text: str, style: str = "") -> Text:
    return Text.assemble(plain(name, style), plain(f"  {text}" if text else "", "dim"))


def _conditions(left: dict[str, Any]) -> Iterator[Row]:
    details, _ = left.pop("condition_details", {}), left.pop("condition_help", {})
    lines = [
        _explained(name, details.get(name, {}).get("text", ""), "yellow")
        for name in left.pop("conditions", ())
    ]
    return _listed("Conditions", lines)


def _skills(left: dict[str, Any]) -> Iterator[Row]:
    if skills := left.pop("skills", {}):
        yield "Skills", plain(", ".join(f"{name} ({rank})" for name, rank in skills.items()))


def _abilities(left: dict[str, Any]) -> Iterator[Row]:
    details, lines = left.pop("ability_details", {}), []
    for name in left.pop("abilities", ()):
        known = details.get(name, {})
        pools = " or ".join(pool.title() for pool in known.get("pools", ())) or "points"
        notes = [f"{known['cost']} {pools}"] if known.get("cost") else []
        notes += known.get("choices", ())
        notes += [_PLAYED[known["played"]]] if known else []
        lines.append(_explained(name, ", ".join(notes)))
    return _listed("Abilities", lines)


def _powers(left: dict[str, Any]) -> Iterator[Row]:
    details, lines = left.pop("power_details", {}), []
    for name in left.pop("powers", ()):
        power = details[name]
        told = [power["text"], "Not ready." * (power["action"] and not power["ready"])]
        told += [f"Left to the GM: {'; '.join(power['left'])}"] if power["left"] else []
        lines.append(_explained(name, " ".join(filter(None, told))))
    return _listed("Powers", lines)


def _perks(left: dict[str, Any]) -> Iterator[Row]:
    help, ranks = left.pop("perk_help", {}), left.pop("perks", {})
    return _listed(
        "Perks", [_explained(f"{name} {rank}", help.get(name, "")) for name, rank in ranks.items()]
    )


def _items(left: dict[str, Any], durations: Collection[str]) -> Iterator[Row]:
    uses, lines = left.pop("item_uses", {}), []
    for name, item in left.pop("items", {}).items():
        kind = " ".join(filter(None, (item.get("class"), item["kind"] != "gear" and item["kind"])))
        keys = {
            key: value
            for key, value in item.items()
            if key not in ("id", "kind", "class", "quantity", "text", "mechanics")
        }
        keys |= {key: show_duration(keys[key]) for key in durations if keys.get(key)}
        notes = [kind, "not identified" if keys.get("identified") is False else "", _told(keys)]
        notes += [_PLAYED[uses[name]["played"]]] if name in uses and item["kind"] in DEVICES else []
        count = f" ×{item['quantity']}" if item["quantity"] != 1 else ""
        lines.append(_explained(name + count, ", ".join(filter(None, notes))))
    return _listed("Items", lines)


def _arcs(left: dict[str, Any]) -> Iterator[Row]:
    left.pop("arcs", None)
    lines = []
    for arc in left.pop("arc_details", ()):
        lines.append(_explained(arc["name"], ", ".join(filter(None, (arc["text"], arc["state"])))))
        lines += [_explained(f"  {step['part']}, {step['xp']} XP", step["text"]) for step in arc["steps"]]
    return _listed("Arcs", lines)


def _notes(left: dict[str, Any]) -> Iterator[Row]:
    return _listed(
        "Notes", [plain(f"{number}. {note}") for number, note in enumerate(left.pop("notes", ()), 1)]
    )
