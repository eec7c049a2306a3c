"""What each character does when the lab plays them. Every move is made of the table's own commands."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from houserule import limits
from houserule.dice.sources import Replayed
from houserule.engine import syntax
from houserule.engine.command import Command, fields
from houserule.engine.hooks import RuleFailure
from houserule.engine.play import Play
from houserule.engine.state import Call
from houserule.lab.fighting import priorities
from houserule.lab.fighting.choices import action_powers, attack_commands, keys_for
from houserule.lab.fighting.prudent import way_keys
from houserule.lab.fighting.referee import TABLE, Move, Note, Referee, Tried
from houserule.refusal import Refusal
from houserule.systems.common.calls import Answer, is_live
from houserule.systems.common.using import Using, recharging
from houserule.systems.cypher.characters.npcs import NpcSheet
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.systems.cypher.characters.records import Tactic
from houserule.systems.cypher.combat import acting, npc_attacks
from houserule.systems.cypher.combat.defense import Defend
from houserule.systems.cypher.rolls.tasks import Escape
from houserule.words import word

# No name or id can be one of these.
_CALLED, _CALLER = "\0called", "\0caller"


class Action(Move, frozen=True):
    """What a character does with their turn."""

    needs_both_sides = True

    def make(self, referee: Referee) -> None:
        sheet = referee.sheet()
        if sheet.down or sheet.side == "bystander":
            return
        if any(held.escape for held in sheet.held()) and first_allowed(
            referee, sheet, [Escape(name=sheet.name)]
        ):
            pass
        elif isinstance(sheet, PcSheet):
            _act_as_pc(referee, sheet)
        else:
            _act_as_npc(referee, sheet)
        settle_calls(referee)


class Strike(Move, frozen=True):
    """One of an NPC's attacks, on a target that is picked afresh unless it was picked already."""

    needs_both_sides = True
    is_aimed: bool

    def make(self, referee: Referee) -> None:
        npc = referee.sheet()
        if not (npc.down or npc.restraints()):
            for target in [referee.other] if self.is_aimed else referee.targets():
                referee.do(partial(_strike, npc.id, target))
            settle_calls(referee)


class Reply(Move, frozen=True):
    """A PC answers a call. It names neither them nor whoever called, so that it serves for all alike."""

    call: Call

    def make(self, referee: Referee) -> None:
        call = _recast(self.call, {_CALLED: referee.actor, _CALLER: referee.other})
        names = {"name": referee.sheet().name}
        names |= {"foe": referee.sheet(referee.other).name} if call.keys.get("foe") == _CALLER else {}
        _reply(referee, replace(call, keys=call.keys | names))
        settle_calls(referee)


def settle_calls(referee: Referee) -> None:
    """In the order in which they were opened, each with all that follows from it."""
    while len(referee.calls) == 1 and referee.can_go_on():
        _reply(referee, referee.calls.pop())
    queue_calls(referee)


def queue_calls(referee: Referee) -> None:
    calls, referee.calls = referee.calls, []
    for call in calls:
        _queue(referee, call)


def _queue(referee: Referee, call: Call) -> None:
    pending, keys = call.pending, call.keys | {"name": _CALLED}
    named = (id for id, one in referee.state.characters.items() if one.name == keys.get("foe"))
    foe = next(named, "")
    caller = foe or (pending.actor if pending and pending.actor not in (TABLE, call.pc) else "")
    roles = {call.pc: _CALLED} | ({caller: _CALLER} if caller else {})
    if pending and (
        not {pending.actor, *pending.targets} <= {*roles, TABLE}
        or (pending.source and pending.source.holder)
        or any(key.endswith(".") for key in pending.values)
    ):
        referee.single_out()
    keys |= {"foe": _CALLER} if foe else {}
    referee.then(Reply(_recast(replace(call, keys=keys, prompt=""), roles)), call.pc, caller)


def _recast(call: Call, ids: Mapping[str, str]) -> Call:
    if pending := call.pending:
        targets = tuple(ids.get(id, id) for id in pending.targets)
        pending = replace(pending, actor=ids.get(pending.actor, pending.actor), targets=targets)
    return replace(call, pc=ids[call.pc], pending=pending)


def first_allowed(
    referee: Referee, sheet: Any, commands: Sequence[Command], spending: int = 0, call: Call | None = None
) -> bool:
    """Play the first that the rules allow. So many of them, from the first, must leave the reserve."""
    tactic: Tactic | None = getattr(sheet.base, "tactic", None)
    for place, command in enumerate(commands):
        reserve = (sheet.id, tactic.reserve) if tactic and place < spending else None
        try:
            if tactic and tactic.amend:
                referee.tell_faces_apart()
            drawn = len(referee.dice.draws)
            tried = referee.attempt(command, reserve=reserve, call=call)
            if tactic and tactic.amend:
                tried = _amended(referee, sheet, tactic, command, call, drawn, tried) or tried
            referee.keep(tried)
            return True
        except RuleFailure:
            raise
        except Refusal as refusal:
            # A tactic expects to run short of points.
            if not (reserve and (refusal.code == "cannot-pay" or refusal.key == "effort")):
                verb = call.verb if call else command.verb
                referee.notes[Note("refused", refusal.cause, sheet.name, verb)] = None
    return False


def _amended(
    referee: Referee,
    pc: PcSheet,
    tactic: Tactic,
    command: Command,
    call: Call | None,
    drawn: int,
    tried: Tried,
) -> Tried | None:
    """The same roll with what a rule offers after the die, if that turns a failure into a success."""
    keys = {key: text for key, text in tactic.amend.items() if key in tried.play.offered}
    if not keys or tried.result.get("success") is not False:
        return None
    if call:
        command = syntax.build(referee.terms.rules.verbs[call.verb], call.keys | command.extra | keys)
        command = replace(command, pending=call.pending)
    else:
        known = fields(type(command))
        values = {known[key].attribute: known[key].read(text) for key, text in keys.items() if key in known}
        command = replace(
            command, **values, extra=command.extra | {k: v for k, v in keys.items() if k not in known}
        )
    dice = Replayed(referee.dice.draws[drawn:], referee.dice)
    try:
        again = referee.attempt(replace(command, amended=True), reserve=(pc.id, tactic.reserve), dice=dice)
    except RuleFailure:
        raise
    except Refusal:
        return None
    return again if again.result.get("success") else None


def _act_as_pc(referee: Referee, pc: PcSheet) -> None:
    tactic = pc.base.tactic
    assert tactic
    if pc.restraints() or any(priorities.follow(referee, pc, tactic, each) for each in tactic.priorities):
        return
    for commands, spending in attack_commands(pc, tactic, partial(_names_of_targets, referee)):
        if first_allowed(referee, pc, commands, spending):
            return


def _names_of_targets(referee: Referee, most: int) -> str:
    return ",".join(referee.sheet(id).name for id in referee.targets(min(most, referee.terms.caught)))


def _act_as_npc(referee: Referee, npc: NpcSheet) -> None:
    if npc.restraints():
        return
    fight = referee.state.fight
    for source, only_opens in action_powers(npc):
        if not recharging(npc, source) and not (only_opens and fight and fight.round > 1):
            using = Using(npc, source)
            on = _names_of_targets(referee, using.most_targets) if using.side in ("enemy", "anyone") else ""
            if first_allowed(referee, npc, [acting.Act(name=npc.name, power=source.title, on=on)]):
                return
    count = min(limits.ATTACKS, npc.figure("foe_attacks", 1))
    if count == 1:
        for target in referee.targets():
            referee.do(partial(_strike, npc.id, target))
    else:
        for target in referee.targets(count) if npc.adjust("foe_spreads", False) else [""] * count:
            referee.then(Strike(bool(target)), npc.id, target)


def _strike(npc: str, target: str, play: Play) -> None:
    if not play.sheet(target).down:
        acting.attack(play.sheet(npc), play.sheet(target), {})


def _reply(referee: Referee, call: Call) -> None:
    play = referee.look()
    pc = play.sheet(call.pc)
    if pc.beyond_help or not _still_stands(play, call):
        return
    answers = [Answer(name=pc.name, extra=dict(keys)) for keys in _answers(pc, call)]
    if not first_allowed(referee, pc, answers, len(answers) - 1, call) and _is_plain_attack(call):
        referee.do(partial(_undefended, call))


def _is_plain_attack(call: Call) -> bool:
    return call.verb == Defend.verb and not call.pending


def _still_stands(play: Play, call: Call) -> bool:
    """The table withdraws a call whose foe has fallen or left. A power's has happened already."""
    if call.pending:
        return is_live(play, call.pending)
    name = word(call.keys.get("foe", ""))
    return not name or any(
        word(one.name) == name and not play.sheet(id).down for id, one in play.characters.items()
    )


def _answers(pc: PcSheet, call: Call) -> Iterator[Mapping[str, str]]:
    """Keys to answer with, in the order of preference. The last costs nothing."""
    tactic = pc.base.tactic
    assert tactic
    if call.verb == "decide" and call.pending:
        yield {"choice": next(iter(pc.play.book.waiting[call.pending.step].branches))}
        return
    if call.verb == Defend.verb:
        keys = {key: text for key, text in keys_for(pc, tactic, Defend).items() if key not in call.keys}
        if tactic.defense_effort:
            yield keys | {"effort": str(tactic.defense_effort)}
        if keys:
            yield keys
            # Where another of the keys is refused, the PC still defends in their own way.
            if (ways := {key: keys[key] for key in way_keys(pc) if key in keys}) not in ({}, keys):
                yield ways
            if tactic.defense_effort:
                yield {"effort": str(tactic.defense_effort)}
    yield {}


def _undefended(call: Call, play: Play) -> None:
    pc, foe = play.sheet(call.pc), play.find(call.keys["foe"], NpcSheet)
    npc_attacks.land(foe, pc, npc_attacks.own_harm(foe, npc_attacks.damage_of(foe)))
