"""The one function that changes a game. The table, the odds and the lab all call it, with different dice."""

from itertools import filterfalse
from typing import NamedTuple

import msgspec

from houserule import limits
from houserule.content.catalog import Catalog
from houserule.dice.sources import Dice, Draw
from houserule.engine import events, titles
from houserule.engine.backstage import perform_where_meant
from houserule.engine.command import Command, Result, fields
from houserule.engine.explain import Line
from houserule.engine.library import Ruleset
from houserule.engine.play import NO_CONTENT, Play
from houserule.engine.state import AnyState, OpenRoll
from houserule.engine.syntax import build
from houserule.engine.upkeep import settle_changed
from houserule.words import listing, word


class Outcome(NamedTuple):
    state: AnyState
    result: Result
    lines: list[Line]
    draws: list[Draw]
    # The result would give away a secret difficulty or a hidden foe.
    secret: bool
    # Roughly how much the command had to do, in the units of `limits.RULE_WORK`.
    work: int


def apply(
    state: AnyState,
    command: Command,
    rules: Ruleset,
    dice: Dice,
    content: Catalog = NO_CONTENT,
    *,
    player: str | None = None,
    brief: bool = False,
    supposing: bool = False,
) -> Outcome:
    """Play one command, or raise `Refusal`. Pure: `state` is never changed, and only `dice` are consulted.

    `player` is the id of the PC whose player gave the command. `brief` leaves out what only people at a table
    need (most narration, open rolls, answered calls). `supposing` takes the XP for a reroll as given.
    """
    play = Play(state, rules, dice, content, player, narrating=not brief)
    play.supposing = supposing
    result = perform_where_meant(play, command)
    if (
        play.applied
        and (play.draws or command.is_roll or "damage" in result)
        and (house := [rule for rule in play.applied if rule not in rules.core and rule in rules.book.rules])
    ):
        result["rules"] = house
        if not brief:
            _name_rules(play, house)
    settle_changed(play)
    if play.warnings:
        result["warnings"] = play.warnings
    if play.tips:
        result["tips"] = play.tips
    if not brief:
        if state.calls:
            _close_answered_call(play, state, command)
        _update_open_rolls(play, state)
    work = limits.RULE_WORK - play.work_left + 100 * len(play.met) + 20 * len(play.draws)
    return Outcome(play.state, result, play.lines, play.draws, play.secret, work)


def _name_rules(play: Play, rules: list[str]) -> None:
    """A rule that changed a sheet value or a die has no part of its own in the working."""
    said = " ".join([line.text for line in play.lines])
    named = [titles.of_rule(play.book, rule) for rule in rules]
    if unnamed := [title for title in named if title not in said]:
        text = f"Under {listing(unnamed)}."
        play.whisper(text, None if play.secret else text)


def _close_answered_call(play: Play, before: AnyState, command: Command) -> None:
    """Typing the command that was called for answers the call. For a player, that would test a secret."""
    if not before.calls.keys() <= play.table.calls.keys():
        return
    known = fields(type(command))
    for id, call in before.calls.items():
        if call.verb == command.verb and not (call.pending or (play.player and "secret" in call.keys)):
            called = build(type(command), call.keys)
            asked = [known[key].attribute for key in call.keys if key in known and key != "secret"]
            if all(word(str(getattr(called, key))) == word(str(getattr(command, key))) for key in asked):
                play.change(calls={other: call for other, call in play.table.calls.items() if other != id})
                return


def _update_open_rolls(play: Play, before: AnyState) -> None:
    """A roll stays open until a later command changes what settling it again would contradict."""
    # Everyone may have a roll open, and few have changed.
    now, in_a_roll = play.characters, {one for roll in before.open_rolls.values() for one in roll.involved}
    contradicted = {
        one
        for one in in_a_roll
        if (later := now.get(one)) is not before.characters[one]
        and (later is None or before.characters[one].contradicted_by(later))
    }
    still_open = {
        id: roll
        for id, roll in before.open_rolls.items()
        if play.table.rules is before.rules
        and contradicted.isdisjoint(roll.involved)
        and not (roll.commons and play.table.commons != before.commons)
    }
    if opened := play.opened:
        changes = events.encode(events.between(opened.before, play.characters))
        command = msgspec.json.encode(opened.command).decode()
        involved = tuple(filter(play.characters.__contains__, play.met))
        # An action that needed no die is still its actor's last.
        actor = word(getattr(opened.command, "name", ""))
        for id in list(still_open):
            if id not in opened.chances and word(play.characters[id].name) == actor:
                del still_open[id]
        calls = tuple(filterfalse(before.calls.__contains__, play.table.calls))
        commons = play.table.commons
        shared = "" if commons is before.commons else events.encode(events.between(before.commons, commons))
        # What has left the table, or passed on the clock, cannot be taken back by a reroll.
        can_return = play.table.clock == before.clock and opened.before.keys() <= play.characters.keys()
        for id, chances in opened.chances.items():
            if not can_return:
                still_open.pop(id, None)
                continue
            # It keeps its place, so that only what changed is stored.
            still_open[id] = OpenRoll(
                verb=opened.command.verb,
                command=command,
                draws=tuple(opened.draws),
                chances=tuple(chances),
                events=changes,
                involved=involved,
                calls=calls,
                commons=shared,
            )
    if still_open != before.open_rolls:
        play.change(open_rolls=still_open)
    if play.table.calls and any(call.lapses for call in play.table.calls.values()):
        live = {id for roll in still_open.values() for id in roll.calls}
        play.change(
            calls={id: call for id, call in play.table.calls.items() if id in live or not call.lapses}
        )
