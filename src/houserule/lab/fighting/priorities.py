"""The lines of a tactic: when this holds, do that, to them."""

from collections.abc import Iterator
from typing import Any

from houserule import limits
from houserule.engine import syntax
from houserule.engine.command import Command, fields
from houserule.engine.hooks import RuleFailure
from houserule.engine.play import Play
from houserule.engine.sheet import item_source
from houserule.lab.fighting.choices import feature_of, reach
from houserule.lab.fighting.referee import Note, Referee, is_hurt
from houserule.refusal import Refusal
from houserule.systems.common.using import Using
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.characters.records import Priority, Tactic
from houserule.systems.cypher.combat.attacks import Attack
from houserule.systems.cypher.rolls.attempts import Attempt, RollKeys
from houserule.systems.cypher.using.abilities import Activate
from houserule.systems.cypher.using.devices import Use
from houserule.systems.cypher.using.recovery import FirstAid, Recover
from houserule.words import find, read_duration, word

# Each in words, about the one whom the line is for.
WHEN = {
    "always": "whenever they can",
    "first-round": "in the first round",
    "hurt": "when {whom} has a Pool, or health, at half or less",
    "impaired": "when {whom} is impaired",
    "down": "when {whom} is down",
    "not-in-effect": "when it is not in effect on {whom} already",
    "hindered": "when it lifts a hindrance from {whom}",
    "several-foes": "while several foes stand",
}
ON = {
    "self": "",
    "ally": "on the first PC whom that fits",
    "foe": "on the first foe, or as many as it catches",
}
# No roll is this hard, so none is spared a hindrance by being routine.
_ANY_DIFFICULTY = 20


def follow(referee: Referee, pc: PcSheet, tactic: Tactic, priority: Priority) -> bool:
    """Whether it applied, and was done."""
    if _is_spent(pc, priority) or not (kind := kind_for(pc, priority.do)) or not _is_time(referee, priority):
        return False
    # Lifting a hindrance is what a reserve is kept for, and on most turns there is none to lift.
    mends = priority.when == "hindered"
    for targets in _candidates(referee, pc, priority):
        whom = pc.id if priority.when == "hindered" and priority.on == "foe" else targets[0]
        try:
            command = command_for(pc, kind, priority, [referee.sheet(id).name for id in targets])
            tried = referee.attempt(command, reserve=(pc.id, 0 if mends else tactic.reserve))
        except RuleFailure:
            raise
        except Refusal as refusal:
            if not mends and refusal.code not in ("cannot-pay", "cannot-act"):
                referee.notes[Note("refused", refusal.cause, pc.name, priority.do)] = None
            continue
        if _was_worth_it(priority, referee.sheet(whom), tried.play):
            # A blast has no source at the table, but the lab counts it for whoever set it off.
            tried.play.harms = [
                (victim, source or pc.id * (victim != pc.id), amount)
                for victim, source, amount in tried.play.harms
            ]
            referee.keep(tried)
            referee.notes[Note("done", priority.do, pc.name)] = None
            return True
    return False


def kind_for(pc: PcSheet, what: str) -> type[Command] | None:
    """The verb that does it. None if the PC has it no longer, or its rule is off."""
    if known := pc.ability(what):
        feature = feature_of(pc, known)
        return Attack if feature and feature.spec.attack else Activate
    if name := find(what, (item.name for item in pc.base.items.values())):
        return Attack if pc.find_item(name)[1].kind == "weapon" else Use
    return verbs_for(pc.play).get(word(what))


def verbs_for(play: Play) -> dict[str, type[Command]]:
    """Those that a PC can spend a turn on, besides attacking and using things."""
    own = (
        verb
        for verb, (first, *_) in play.book.actions.items()
        if first.spec.of in ("pc", "anyone") and not first.spec.gm_only
    )
    return {
        verb: play.rules.verbs[verb]
        for verb in (Recover.verb, FirstAid.verb, *own)
        if verb in play.rules.verbs
    }


def command_for(pc: PcSheet, kind: type[Command], priority: Priority, names: list[str]) -> Command:
    keys, whom = {"name": pc.name}, ",".join(names)
    if kind is Attack:
        keys |= {"foe": whom, "with": priority.do}
    elif kind is Activate or kind is Use:
        keys |= {"item" if kind is Use else "ability": priority.do} | (
            {} if names == [pc.name] else {"on": whom}
        )
    elif kind is Recover:
        keys |= {"to": ",".join(neediest_pools(pc))}
    else:
        asks = (key for key, field in fields(kind).items() if field.about.names in ("pc", "npc", "character"))
        keys |= {key: whom for key in asks if key != "name"}
    return syntax.build(kind, keys | priority.keys)


def neediest_pools(pc: PcSheet) -> list[str]:
    """Where a recovery goes: a point to each empty Pool, then those at half or less, then the others."""
    points = pc.base.points
    short = [stat for stat in pc.stats if points[stat] < pc.pool_max(stat)]
    low = [stat for stat in short if 2 * points[stat] <= pc.pool_max(stat)]
    return [*(f"{stat}:1" for stat in low if not points[stat]), *low, *(s for s in short if s not in low)]


def rest_seconds(rest: str) -> int:
    """A rest whose name is no duration takes an action, which is 0 here."""
    try:
        return read_duration("rest", rest)
    except Refusal:
        return 0


def _is_spent(pc: PcSheet, priority: Priority) -> bool:
    if "item" not in priority.keys:
        return False
    try:
        pc.find_item(priority.thing)
    except Refusal:
        return True
    return False


def _is_time(referee: Referee, priority: Priority) -> bool:
    if word(priority.do) == Recover.verb and rest_seconds(referee.sheet().next_rests()[0]):
        return False
    if priority.when == "first-round":
        return bool(referee.state.fight and referee.state.fight.round == 1)
    return priority.when != "several-foes" or len(referee.targets(2)) > 1


def _candidates(referee: Referee, pc: PcSheet, priority: Priority) -> Iterator[list[str]]:
    if priority.on == "foe":
        groups = [referee.targets(min(referee.terms.caught, _reach(pc, priority.do)))]
    else:
        groups = [[id] for id in (referee.party() if priority.on == "ally" else [pc.id])]
    for group in groups:
        standing = referee.standing(group[0])
        hurt = (
            standing.hurt
            if priority.on == "ally"
            else priority.when == "hurt" and is_hurt(referee.sheet(group[0]))
        )
        fits = {"hurt": hurt, "impaired": standing.impaired, "down": standing.down}
        if not standing.dead and fits.get(priority.when, True):
            yield group


def _reach(pc: PcSheet, what: str) -> int:
    if pc.ability(what):
        return reach(pc, what)
    if name := find(what, (item.name for item in pc.base.items.values())):
        id, item = pc.find_item(name)
        try:
            return Using(pc, item_source(pc.play.book, item), item=item, item_id=id).most_targets
        except Refusal:
            return 1
    asks = fields(verbs_for(pc.play)[word(what)])
    return limits.LAB_FOES if any(field.about.several for key, field in asks.items() if key != "name") else 1


def _was_worth_it(priority: Priority, before: Any, after: Play) -> bool:
    if priority.when not in ("not-in-effect", "hindered") or before.id not in after.characters:
        return True
    now = after.sheet(before.id)
    if priority.when == "hindered":
        return not now.down and hindrance(now) < hindrance(before)
    return not {held.title for held in now.held()} <= {held.title for held in before.held()}


def hindrance(pc: PcSheet) -> int:
    """The difficulties of a task of each stat, added up."""
    try:
        tasks = [Attempt(pc, RollKeys(name=pc.name), "task", stat) for stat in pc.stats]
    except Refusal:
        return limits.NUMBER
    return sum(task.against(_ANY_DIFFICULTY).difficulty for task in tasks)
