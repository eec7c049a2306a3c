"""What a form or a button was drawn from.

Commands go by names and places in lists, which can come to mean something else while a page is open. A mark
stands for a name together with what it meant. A form carries the marks of all that it could refer to, and is
refused if it refers to something whose mark it lacks.
"""

import hashlib
import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from houserule.content.records import Creature
from houserule.engine.backstage import encounter_id
from houserule.engine.command import Command, Field, fields
from houserule.engine.sheet import Sheet
from houserule.refusal import Refusal
from houserule.systems.common.pages import page_id
from houserule.table.forms.seat_view import SeatView, View

_CHARACTERS = ("pc", "npc", "character")
# These settle a PC's open roll again.
_OF_OPEN_ROLLS = ("reroll", "effect", "share", "amend")
# An open roll's command can hold a secret difficulty, which a plain digest would let a player guess.
_PEPPER = secrets.token_hex()


def mark(*parts: object) -> str:
    return hashlib.blake2s(repr(parts).encode(errors="replace"), digest_size=5).hexdigest()


def mark_of(one: View, name: str = "") -> str:
    """Of a character, or of an item with its name."""
    return mark(one["id"], name or one["name"])


def roll_mark(see: SeatView, pc: str) -> str:
    roll = see.play.table.open_rolls.get(pc)
    return mark(_PEPPER, pc, roll.command, roll.draws) if roll else ""


def marks_for(kind: type[Command], fixed: Mapping[str, str], see: SeatView) -> str:
    """For a form that has settled some keys, and asks for the rest."""
    marks = [mark_of(one) for one in see.characters]
    owner = see.named(fixed.get("name", ""))
    if any(_names_item(field) and key not in fixed for key, field in fields(kind).items()) or kind.open_keys:
        for one in [owner] if owner and "from" not in fields(kind) else see.characters:
            marks += [mark_of(item, name) for name, item in one.get("items", {}).items()]
    if see.is_gm and "in" in fields(kind) and "in" not in fixed:
        marks += map(mark, see.play.table.encounters)
    if kind.verb in _OF_OPEN_ROLLS:
        marks += [roll_mark(see, id) for id in see.table["open_rolls"]]
    marks += [found for found, _, _ in _referred(kind, fixed, see)]
    return " ".join(dict.fromkeys(marks))


def check_marks(kind: type[Command], keys: Mapping[str, str], carried: str, see: SeatView) -> None:
    known = carried.split()
    for found, key, change in _referred(kind, keys, see):
        if found not in known:
            raise Refusal(f"{change} since this was shown, so nothing was done.", code="stale", key=key)


def _names_item(field: Field) -> bool:
    return field.about.names == "item"


def _referred(kind: type[Command], keys: Mapping[str, str], see: SeatView) -> Iterator[tuple[str, str, str]]:
    """The mark of each thing that the keys mean now, with its key and what to say if it is news.

    A name that means nothing is left for the command to refuse.
    """
    given = {key: field for key, field in fields(kind).items() if keys.get(key, "").strip()}
    named: dict[str, list[Sheet[Any]]] = {}
    of_rules = [key for key, field in given.items() if see.rules_list(field)]
    for key in (key for key, field in given.items() if field.about.names in _CHARACTERS or key in of_rules):
        with suppress(Refusal):
            named[key] = see.play.find_each(keys[key], Sheet)
        for sheet in named.get(key, ()):
            yield mark(sheet.id, sheet.name), key, f"The name {sheet.name} has passed to someone else"
    yield from _prepared(kind, {key: keys[key] for key in given}, see)
    if kind.verb == "creature-power" and (creature := see.play.content.find(Creature, keys.get("name", ""))):
        # Offered powers go by number, and are numbered anew as each is settled.
        yield mark(creature.name, *creature.offered), "", "The powers on offer have changed"
    owner = next(iter(named.get("from") or named.get("name") or []), None)
    if owner is None:
        return
    # What is traded with one whom a rule lists goes by its name and price, which the form's terms hold.
    is_trade = not named.keys().isdisjoint(of_rules)
    for key in (key for key, field in given.items() if _names_item(field) and not is_trade):
        with suppress(Refusal):
            id, item = owner.find_item(keys[key])
            yield mark(id, item.name), key, f"{item.name} has been replaced by another of that name"
    if kind.verb in _OF_OPEN_ROLLS and (roll := roll_mark(see, named.get("of", [owner])[0].id)):
        yield roll, "", "Another roll has been made"
    if kind.verb == "tactic":
        # Its form sends the whole tactic, and not only what was changed.
        yield mark(owner.id, getattr(owner.base, "tactic", None)), "", f"{owner.name}'s tactic has changed"
    if kind.verb == "note" and (place := keys.get("erase", "")) in map(
        str, range(1, len(owner.base.notes) + 1)
    ):
        yield mark(int(place), owner.base.notes[int(place) - 1]), "", "The notes have changed"


def _prepared(kind: type[Command], keys: Mapping[str, str], see: SeatView) -> Iterator[tuple[str, str, str]]:
    """Encounters, handouts and the GM's notes. A player's marks must not tell which of these there are."""
    table = see.play.table
    for key, name in keys.items() if see.is_gm else ():
        names = fields(kind)[key].about.names
        if names == "encounter" and (id := encounter_id(table, name)):
            yield mark(id), "", f"The name {name} has passed to another encounter"
            if keys.get("step") == "start":
                yield mark(id, table.encounters[id].started), "", f"{name} has been started"
        elif names in ("handout", "gm note") and (
            id := page_id(table.handouts if names == "handout" else table.gm_notes, name)
        ):
            yield mark(id), "", f"The title {name} has passed to something else"


def marked(see: SeatView, verb: str, keys: Mapping[str, str]) -> dict[str, str]:
    """The keys of a button that needs no form."""
    marks = " ".join(found for found, _, _ in _referred(see.verbs[verb], keys, see))
    return {**keys, "_marks": marks}
