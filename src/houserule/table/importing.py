"""Putting what a file held on the table."""

from collections import Counter
from typing import Any

from msgspec.structs import asdict, replace

from houserule.campaign import pictures
from houserule.campaign.views import Viewer
from houserule.content.catalog import identity
from houserule.content.records import AnyEntry, Creature, Item
from houserule.engine import syntax
from houserule.engine.backstage import encounter_id
from houserule.engine.command import Command, Result
from houserule.engine.explain import Line
from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.engine.state import Character, Encounter, retimed
from houserule.engine.upkeep import settle
from houserule.formats import reading
from houserule.formats.campaign_file import portable
from houserule.formats.foundry.settling import settle_in
from houserule.formats.imported import Imported, some
from houserule.formats.offered_powers import with_offers
from houserule.formats.prose import clean
from houserule.refusal import Refusal
from houserule.rulebook.attaching import as_chosen, attach_all
from houserule.systems.cypher.characters.mechanics import unattached
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.preparing.encounters import add_encounter
from houserule.table.bare import BareTable
from houserule.table.reply import Reply, reply
from houserule.words import listing, word

_ONE = {"abilities": "ability", "foci": "focus"}


def shown_name(filename: str) -> str:
    return " ".join(clean(filename.encode(errors="replace").decode()).split())[:200]


def bring_in(
    table: BareTable, filename: str, data: bytes, viewer: Viewer, request: str | None, replacing: bool
) -> Reply:
    filename = shown_name(filename)
    return keep(table, filename, reading.read(filename, data, table.look().rules), viewer, request, replacing)


def keep(
    table: BareTable, filename: str, found: Imported, viewer: Viewer, request: str | None, replacing: bool
) -> Reply:
    rules = table.look().rules
    entries, attached = found.entries, 0
    # A whole campaign arrives as it was left, until its GM accepts the new mechanics.
    if found.state is None:
        entries, attached, mismatched = attach_all(rules.shelf, entries)
        entries = [
            with_offers(one) if isinstance(one, Creature) and not one.mechanics else one for one in entries
        ]
        if offering := [one.name for one in entries if isinstance(one, Creature) and one.offered]:
            found.warn(
                "These seem to have powers, which act only once you accept them in their entries", *offering
            )
        if mismatched:
            found.warn(
                "These get no mechanics, as the known entry of the name has another level or kind",
                *mismatched,
            )
    line = syntax.write("import", [filename or "pasted text"], {"replace": True} if replacing else {})
    with table.lock:
        known = {identity(entry): entry for entry in table.shelved(table.state)}
        if found.state is None:
            entries = [as_chosen(rules.shelf, entry, known.get(identity(entry))) for entry in entries]
        fresh = [entry for entry in entries if known.get(identity(entry)) != entry]
        if outdated := [entry.name for entry in fresh if identity(entry) in known]:
            found.warn("These take the place of entries that were imported earlier", *outdated)
        added = dict.fromkeys((entry.section for entry in found.entries), 0)
        added |= Counter(entry.section for entry in fresh)
        if found.state is not None:
            return table.write(lambda: _restore(table, found, fresh, added, line), viewer, request)
        arrival = Arrival(
            characters=found.characters,
            added=added,
            warnings=found.warnings,
            replacing=replacing,
            attached=attached,
            foreign=frozenset(found.foreign),
            encounters=tuple(found.encounters),
        )
        return table.run(arrival, line, viewer, request, shelf=fresh)


class Arrival(Command, frozen=True, kw_only=True):
    """The part of an import that the engine plays. It cannot be typed."""

    verb = "import"

    characters: list[Character]
    added: dict[str, int]
    warnings: list[str]
    replacing: bool
    attached: int = 0
    foreign: frozenset[str] = frozenset()
    encounters: tuple[Encounter[Any], ...] = ()

    def run(self, play: Play) -> Result:
        added, present, warnings = dict(self.added), [], list(self.warnings)
        for character in self.characters:
            if type(character) not in play.rules.system.sheets:
                raise Refusal(
                    f"{character.name} is not for {play.rules.system.title}, which this campaign plays."
                )
            ids = (id for id, other in play.characters.items() if word(other.name) == word(character.name))
            namesake = next(ids, None)
            section = f"{character.__struct_config__.tag}s"
            added.setdefault(section, 0)
            if namesake and not self.replacing:
                present.append(character.name)
                continue
            _seat(
                play,
                retimed(character, play.table.clock),
                namesake,
                is_foreign=character.name in self.foreign,
            )
            added[section] += 1
        for encounter in self.encounters:
            added.setdefault("encounters", 0)
            if (namesake := encounter_id(play.table, encounter.name)) and not self.replacing:
                present.append(encounter.name)
            else:
                add_encounter(play, encounter, namesake)
                added["encounters"] += 1
        if present:
            warnings.append(
                f"Already at the table, and left as they are (replace=true replaces them): {some(present)}."
            )
        if waiting := [
            one.name
            for one in self.characters
            if one.name not in (*present, *self.foreign) and unattached(play, one)
        ]:
            warnings.append(f"These have things that act once you accept their mechanics: {some(waiting)}.")
        play.warnings[:0] = warnings
        play.whisper(_report(added))
        if self.attached:
            play.whisper(f"Mechanics are attached to {self.attached} of the file's entries.")
        return {"added": added, "attached": self.attached, "warnings": []}


def _seat(play: Play, character: Character, namesake: str | None, *, is_foreign: bool) -> None:
    """A character arrives as they were left: nothing is rolled but the levels that never were."""
    sheet: Sheet[Any]
    if namesake:
        if type(play.characters[namesake]) is not type(character):
            raise Refusal(
                f"{character.name} is {play.sheet(namesake).noun} here, so cannot be replaced; rename one."
            )
        # The id stays, and with it the player's link.
        sheet = play.sheet(namesake)
        sheet.change(
            **asdict(replace(character, items={play.new_id(): item for item in character.items.values()}))
        )
    else:
        sheet = play.add(character)
    said = len(play.lines)
    sheet.change(items={id: _prepared(sheet, item) for id, item in sheet.base.items.items()})
    if is_foreign and isinstance(sheet, PcSheet):
        settle_in(sheet)
    points = getattr(character, "points", None)
    settle(sheet)
    if getattr(sheet.base, "points", None) != points:
        play.warn(f"{sheet.name} had more points than a Pool holds here, and now has its maximum.")
    # A sheet that cannot be shown is refused now, and not in the middle of a game.
    sheet.view()
    sheet.check_load()
    sheet.say(f"{sheet.name} {'is replaced' if namesake else 'joins'}.")
    play.lines.insert(said, play.lines.pop())


def _prepared(sheet: Sheet[Any], item: Item) -> Item:
    if item.kind == "weapon" and item.class_ is None and item.stat:
        # Earlier files mark an attack that is no weapon, such as a spell, only by its stat.
        return replace(item, classless=True)
    try:
        return sheet.prepare(item)
    except Refusal as refusal:
        sheet.play.warn(f"{sheet.name} keeps {item.name}, although the rules would not give it: {refusal}")
        return item


def _restore(
    table: BareTable, found: Imported, fresh: list[AnyEntry], added: dict[str, int], line: str
) -> Reply:
    campaign, state = table.campaign, found.state
    before = campaign.state
    assert state is not None
    kinds = [f"{character.__struct_config__.tag}s" for character in state.characters.values()]
    kinds += ["encounters"] * len(state.encounters) + ["handouts"] * len(state.handouts)
    if state == portable(before) and not fresh:
        return reply({"added": added | dict.fromkeys(kinds, 0), "warnings": []}, _report({}))
    # Players' links name characters by id, so ids must not have been given out.
    if before.last_id or before.entries or before.rules.texts:
        raise Refusal(
            "A whole campaign can be imported only into a new one; start one with `houserule play NEW`."
        )
    draft = Play(state, table.look().rules.library.ruleset(state.system, state.rules))
    for id in state.characters:
        draft.sheet(id).view()
    campaign.retell(found.log)
    for picture in found.pictures:
        pictures.keep(campaign.database, picture)
    shelves = (*before.shelves, *([campaign.shelve(fresh)] if fresh else []))
    added |= Counter(kinds)
    report = _report(added) if any(added.values()) else "Imported the campaign's rules."
    campaign.append(replace(state, shelves=shelves), line, [Line(report, None)])
    return reply({"added": added, "warnings": found.warnings}, report)


def _report(added: dict[str, int]) -> str:
    counts = [_counted(count, section) for section, count in added.items() if count]
    return f"Imported {listing(counts)}." if counts else "Nothing new was imported."


def _counted(count: int, section: str) -> str:
    noun = _ONE.get(section, section.removesuffix("s")) if count == 1 else section
    return f"{count} {noun.replace('npc', 'NPC').replace('pc', 'PC')}"
