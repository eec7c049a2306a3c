"""The Cypher System, as the engine plays it."""

from houserule.content.records import STATS
from houserule.engine.play import Play
from houserule.engine.state import State
from houserule.engine.system import System
from houserule.refusal import Refusal
from houserule.rulebook.vocabulary import Vocabulary
from houserule.systems import common
from houserule.systems.common.vocabulary import RESERVED
from houserule.systems.cypher import (
    abilities,
    advancement,
    attacks,
    building,
    damage,
    defense,
    devices,
    fights,
    recovery,
    rerolls,
    roster,
    skills,
    tactics,
    tasks,
    xp,
)
from houserule.systems.cypher.characters import Npc, Pc
from houserule.systems.cypher.facts import FACTS
from houserule.systems.cypher.hooks import HOOKS
from houserule.systems.cypher.sheets import METERS, NpcSheet, PcSheet

_SHEET_KEYS = {
    "flavor",
    "track_steps",
    "armor_surcharge",
    "rests",
    "ability_details",
    "weakness",
    "recovery_bonus",
}
_WITH_COMMANDS = (
    roster,
    abilities,
    tasks,
    fights,
    attacks,
    defense,
    damage,
    recovery,
    devices,
    rerolls,
    xp,
    advancement,
    building,
    tactics,
)


def _review(before: Play, after: Play) -> None:
    """A shorter or longer track must neither kill nor revive anyone."""
    for pc in after.sheets(PcSheet):
        was, last = before.sheet(pc.id), len(pc.track_steps()) - 1
        try:
            was_dead = was.steps_down() == len(was.track_steps()) - 1
        except Refusal:
            continue
        if was_dead != (pc.steps_down() == last):
            empty = pc.empty_pools()
            pc.change(steps=last - empty if was_dead else max(0, last - 1 - empty))
            after.warn(f"The damage track has changed, and {pc.name} is {pc.track()} on it.")


CYPHER = System(
    name="cypher",
    title="the Cypher System",
    state=State[Pc | Npc],
    sheets={Pc: PcSheet, Npc: NpcSheet},
    vocabulary=Vocabulary(HOOKS, FACTS, STATS, METERS, reserved=RESERVED | _SHEET_KEYS),
    commands=(
        *common.COMMANDS,
        skills.Skill,
        *(command for module in _WITH_COMMANDS for command in module.COMMANDS),
    ),
    review=_review,
)
