"""The `mechanics` verb: the GM's say over which abilities, items and creatures act by themselves."""

import random
from typing import Annotated, Any, Literal

from msgspec.structs import replace

from houserule.campaign.views import Viewer
from houserule.content.records import AnyEntry
from houserule.dice.sources import Seeded
from houserule.engine import syntax
from houserule.engine.apply import apply
from houserule.engine.command import Command, Key, Result
from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.refusal import Refusal
from houserule.rulebook.attaching import attach, kind_of
from houserule.systems.cypher.characters import mechanics
from houserule.table.bare import BareTable, TableCommand
from houserule.table.reply import Reply, reply
from houserule.words import listing, unknown, word


class Mechanics(TableCommand, frozen=True, kw_only=True):
    """See, accept, attach or detach the mechanics of abilities, items and creatures.

    With nothing, it shows what accepting would change on each sheet: a campaign keeps its numbers until then.
    `accept` takes them, for everyone or for one character. `detach` and `attach` take a character and one of
    their things, or else an entry of the content; like= gives it the mechanics of another entry.
    """

    verb = "mechanics"
    topic = "Rules"
    example = "mechanics accept"
    positional = ("step", "name", "thing")
    systems = ("cypher",)

    step: Annotated[Literal["accept", "attach", "detach"] | None, Key("accept, attach or detach")] = None
    name: Annotated[str, Key("a character, or an entry of the content", names="character")] = ""
    thing: Annotated[str, Key("one of that character's abilities or items")] = ""
    like: Annotated[str, Key("the entry whose mechanics it gets; its own name by default")] = ""

    def at(self, table: BareTable, viewer: Viewer) -> Reply:
        if self.step is None:
            offer = on_offer(table)
            return reply(offer, *_in_words(offer))
        names = list(filter(None, (self.step, self.name, self.thing)))
        line = syntax.write(self.verb, names, {"like": self.like} if self.like else {})
        like = None if self.step == "detach" else self.like
        with table.lock:
            if self.step == "accept":
                entries = [] if self.name else _attachable(table)
                return table.run(_Accept(name=self.name, entries=len(entries)), line, viewer, shelf=entries)
            if self.thing:
                return table.run(_Change(name=self.name, thing=self.thing, like=like), line, viewer)
            entries = self._entries(table.look(), like)
            return table.run(
                _Changed(entries=entries, attached=like is not None), line, viewer, shelf=entries
            )

    def _entries(self, play: Play, like: str | None) -> list[AnyEntry]:
        known = [entry for entry in play.content.entries if kind_of(entry)]
        if not self.name:
            raise Refusal("Say whose mechanics.", code="missing", key="name")
        if not (found := [entry for entry in known if word(entry.name) == word(self.name)]):
            raise unknown("entry named", self.name, (entry.name for entry in known)).about("name")
        shelf = play.rules.shelf
        fitting = [entry for entry in found if like is None or shelf.find(kind_of(entry), like or entry.name)]
        return [
            replace(entry, mechanics=mechanics.entry_like(play, entry, like)) for entry in fitting or found
        ]


class _Accept(Command, frozen=True, kw_only=True):
    verb = "mechanics"

    name: str
    entries: int

    def run(self, play: Play) -> Result:
        named = [play.find(self.name, Sheet)] if self.name else play.everyone()
        sheets = {sheet: things for sheet in named if (things := mechanics.unattached(play, sheet.base))}
        if not (sheets or self.entries):
            raise Refusal(
                "There are no new mechanics to accept; they may have been accepted already.", code="stale"
            )
        for sheet, things in sheets.items():
            sheet.say(f"{sheet} has the mechanics for {listing(things)}.")
            mechanics.accept(sheet)
        if self.entries:
            play.whisper(f"Mechanics are attached to {self.entries} of the content's entries.")
        return {"attached": self.entries, "names": [sheet.name for sheet in sheets]}


class _Change(Command, frozen=True, kw_only=True):
    verb = "mechanics"

    name: str
    thing: str
    like: str | None

    def run(self, play: Play) -> Result:
        sheet = play.find(self.name, Sheet)
        thing = mechanics.change(sheet, self.thing, self.like)
        sheet.say(
            f"{sheet}'s {thing} {'is for the GM to play' if self.like is None else 'has its mechanics'}."
        )
        return {"name": sheet.name, "thing": thing}


class _Changed(Command, frozen=True, kw_only=True):
    verb = "mechanics"

    entries: list[AnyEntry]
    attached: bool

    def run(self, play: Play) -> Result:
        # What was typed in at the table outranks the shelf that this brings.
        changed = {(type(entry), word(entry.name)): entry for entry in self.entries}
        play.change(
            entries=tuple(changed.get((type(one), word(one.name)), one) for one in play.table.entries)
        )
        name = self.entries[0].name
        play.whisper(
            f"{name} now comes {'with' if self.attached else 'without'} mechanics. Sheets keep theirs."
        )
        return {"name": name}


def _attachable(table: BareTable) -> list[AnyEntry]:
    shelf = table.look().rules.shelf
    return [
        attached for entry in table.shelved(table.state) if (attached := attach(shelf, entry)) is not entry
    ]


def on_offer(table: BareTable) -> Result:
    """What `mechanics accept` would do: the entries that it attaches to, and each sheet's changes."""
    before, sheets = table.look(), {}
    for sheet in before.everyone():
        if things := mechanics.unattached(before, sheet.base):
            state = apply(
                before.table,
                _Accept(name=sheet.name, entries=0),
                before.rules,
                Seeded(random.Random(0)),
                before.content,
            ).state
            after = Play(state, before.rules, content=before.content).sheet(sheet.id)
            sheets[sheet.name] = {"things": things, "changes": _changes(sheet.view(), after.view())}
    return {"entries": len(_attachable(table)), "sheets": sheets}


def _changes(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    changes = [
        f"{key.replace('_', ' ').capitalize()} {before[key]} to {value}"
        for key, value in after.items()
        if type(value) is int and before.get(key, value) != value
    ]
    changes += [
        f"{rank} in {skill}"
        for skill, rank in after.get("skills", {}).items()
        if before["skills"].get(skill) != rank
    ]
    for name, item in after["items"].items():
        if item.get("damage") != (damage := before["items"][name].get("damage")):
            changes.append(f"{name}'s damage {damage or 0} to {item['damage']}")
    return changes + [f"the power {name}" for name in after.get("powers", ()) if name not in before["powers"]]


def _in_words(offer: Result) -> list[str]:
    lines = [
        f"{name}: {listing(sheet['things'])} would act. "
        + (
            f"On the sheet: {listing(sheet['changes'])}."
            if sheet["changes"]
            else "No figure on the sheet changes."
        )
        for name, sheet in offer["sheets"].items()
    ]
    if offer["entries"]:
        lines.append(f"Mechanics would attach to {offer['entries']} of the imported entries.")
    if not lines:
        return ["Everything that can have mechanics has them."]
    return [
        *lines,
        "Take off any of those bonuses that you added yourself. `mechanics accept` attaches them.",
    ]


COMMANDS = (Mechanics,)
