"""A prepared encounter is a table of its own, so the ordinary verbs build it: `in=` says where they play."""

from typing import Annotated, Any

from msgspec.structs import replace

from houserule import limits
from houserule.engine.command import Command, Key, Result, fields
from houserule.engine.play import Play
from houserule.engine.state import AnyState, Encounter
from houserule.engine.upkeep import settle_changed
from houserule.refusal import Refusal
from houserule.words import unknown, word

InEncounter = Annotated[str, Key("the prepared encounter that it is in", names="encounter", gm_only=True)]
IntoEncounter = Annotated[
    str, Key("a prepared encounter to put it in, made if new", form="name", names="encounter", gm_only=True)
]


def encounter_of(command: Command) -> str:
    name: str = getattr(command, "in_", "")
    return name if name and fields(type(command))["in"].about.names == "encounter" else ""


def encounter_id(state: AnyState, name: str) -> str | None:
    return next((id for id, one in state.encounters.items() if word(one.name) == word(name)), None)


def find_encounter(state: AnyState, name: str) -> tuple[str, Encounter[Any]]:
    if (id := encounter_id(state, name)) is None:
        raise unknown("prepared encounter named", name, (one.name for one in state.encounters.values()))
    return id, state.encounters[id]


def keep_encounter(play: Play, id: str | None, encounter: Encounter[Any]) -> None:
    """With no id, it is a new one."""
    if encounter_id(play.table, encounter.name) not in (None, id):
        raise Refusal(f"There is already an encounter named {encounter.name}; choose another name.")
    if id is None and len(play.table.encounters) >= limits.ENCOUNTERS:
        raise Refusal(
            f"A campaign holds {limits.ENCOUNTERS} prepared encounters at most; remove some first.",
            code="limit",
        )
    id = id or play.new_id()
    play.change(encounters=play.table.encounters | {id: encounter})


def backstage(play: Play, encounter: Encounter[Any]) -> Play:
    """The encounter's NPCs and loot, with the party beside them. Its clock stands at 0 until it starts."""
    party = {id: one for id, one in play.characters.items() if play.sheet(id).role == "pc"}
    state = replace(
        play.table,
        characters=encounter.characters | party,
        spoils=encounter.loot,
        clock=0,
        fight=None,
        calls={},
        open_rolls={},
    )
    return Play(state, play.rules, play.dice, play.content)


def perform_where_meant(play: Play, command: Command) -> Result:
    name = encounter_of(command)
    return _perform_backstage(play, command, name) if name else play.perform(command)


def _perform_backstage(play: Play, command: Command, name: str) -> Result:
    """Only the encounter changes, and only the GM hears of it."""
    id = encounter_id(play.table, name)
    is_new = id is None and fields(type(command))["in"].about.form == "name"
    encounter = Encounter(name=name) if is_new else find_encounter(play.table, name)[1]
    stage = backstage(play, encounter)
    party = {id: one for id, one in stage.characters.items() if id not in encounter.characters}
    result = stage.perform(command)
    if touched := [one.name for id, one in party.items() if stage.characters.get(id) != one]:
        if command.verb != "npc":
            raise Refusal(
                f"{touched[0]} is at the table, and not in {encounter.name}.", key="in", typed="leave out in="
            )
        play.warn(f"What a rule does to {touched[0]} when an NPC arrives is not played for a prepared one.")
    if stage.table.commons != play.table.commons:
        play.warn("What a rule would do to the table's own meters is not played while you prepare.")
    if command.only_reads:
        play.lines += stage.lines
        return result
    settle_changed(stage)
    npcs = {id: one for id, one in stage.characters.items() if id not in party}
    if len(npcs) > limits.NPC_GROUP:
        raise Refusal(f"An encounter holds {limits.NPC_GROUP} NPCs at most.", code="limit")
    play.change(last_id=stage.table.last_id)
    keep_encounter(play, id, replace(encounter, characters=npcs, loot=stage.table.spoils))
    if is_new:
        play.whisper(f"{name} is a new prepared encounter.")
    for place, line in enumerate(stage.lines):
        play.whisper(line.text if place else f"In {encounter.name}: {line.text}")
    play.warnings += stage.warnings
    play.draws = stage.draws
    return result | {"encounter": encounter.name}
