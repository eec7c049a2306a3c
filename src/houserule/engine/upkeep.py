"""What follows by itself: conditions start and end, meters keep within bounds, and timers run."""

from typing import Any

from houserule import limits
from houserule.engine import moments
from houserule.engine.conditions import ROUND, has_run_out
from houserule.engine.hooks import failure, read
from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.refusal import Refusal
from houserule.rulebook.book import Condition, is_for
from houserule.words import show_duration

# Timers tick one at a time for this many steps of a wait, and then in bulk, so that a year passes at once.
_SINGLE_TICKS = 60
_SINGLE_TURNS = 600
# What a turn does to a character by itself, in order. Time does the same outside a fight.
EACH_TURN = ("ongoing", "tick", "regenerate")


def settle_changed(play: Play) -> None:
    """Settling one sheet may unsettle another."""
    for _ in range(2 * limits.TRIGGER_DEPTH):
        sheets = [sheet for sheet in play.met.values() if sheet.unsettled and not sheet.has_left]
        if play.commons_changed:
            # Anyone's conditions may hang on the table's meters.
            sheets = list(dict.fromkeys([*play.hanging_on_commons(), *sheets]))
        for sheet in sheets:
            settle(sheet)
        if not sheets and not _loosen_ties(play):
            return
    raise failure("in force", "its conditions keep starting and ending each other")


def _loosen_ties(play: Play) -> bool:
    """End the conditions that last only while whoever imposed them stands. Returns whether any did end."""
    loosened = False
    for id, character in play.with_conditions():
        for title, held in character.conditions.items():
            is_loose = held.tied and (held.by not in play.characters or play.sheet(held.by).down)
            if is_loose and id in play.characters and title in play.characters[id].conditions:
                play.sheet(id).lose(title)
                loosened = True
    return loosened


def settle_everyone(play: Play) -> None:
    for sheet in play.reached():
        settle(sheet)


def live_a_turn(sheet: Sheet[Any], times: int = 1) -> None:
    for hook in EACH_TURN:
        if (acting := sheet.acting.get(hook)) and not (sheet.has_left or sheet.down):
            own = tuple(
                pair for pair in acting if hook != "tick" or (pair[1] and pair[1].kind == "condition")
            )
            moments.perform(sheet, moments.plan(sheet, own, sheet.scene()), times)


def settle(sheet: Sheet[Any]) -> None:
    """Repeat until nothing changes, as one condition may set off another."""
    changed = ""
    for _ in range(2 * limits.TRIGGER_DEPTH):
        if sheet.has_left:
            return
        sheet.tidy()
        sheet.unsettled = False
        if sheet.base.meters:
            _bound_meters(sheet)
        if sheet.base.conditions or sheet.play.book.automatic:
            changed = _update_conditions(sheet) or changed
        if not sheet.unsettled:
            _update_timers(sheet)
            sheet.recap()
            sheet.unsettled = False
            return
    raise failure(changed or "in force", "its conditions keep starting and ending each other")


def pass_time(play: Play, seconds: int, *, turns: bool = True) -> None:
    """Without `turns`, it is a fight's own time, whose turns are taken one by one."""
    end = play.table.clock + seconds
    if end > limits.STORED_NUMBER:
        raise Refusal(f"The clock cannot pass {show_duration(limits.STORED_NUMBER)}.")
    settle_changed(play)
    sheets: list[Sheet[Any]] = play.reached()
    readings = [(sheet, name, sheet.meter(name)) for sheet in sheets for name in sheet.meters()]
    vitals = [(sheet, sheet.vitals()) for sheet in sheets if turns and _lives_by_turns(sheet)]
    was_passing, play.time_passing = play.time_passing, True
    steps, taken, stirring = 0, 0, turns
    while (start := play.table.clock) < end:
        restless = [sheet for sheet in sheets if turns and _lives_by_turns(sheet)]
        due = _due(play, sheets, ticks=steps < _SINGLE_TICKS)
        singly = stirring and bool(restless) and taken < _SINGLE_TURNS
        play.change(clock=min([end, *due, *([start - start % ROUND + ROUND] if singly else ())]))
        before = [sheet.base for sheet in sheets]
        times = play.table.clock // ROUND - start // ROUND if restless else 0
        play.idling = True
        for sheet in restless if stirring and times else ():
            live_a_turn(sheet, times)
        play.idling = False
        for sheet in sheets:
            _tick(sheet)
            settle(sheet)
        # Once a turn changes nothing, no later one will until something else does.
        stirring = turns and (not times or before != [sheet.base for sheet in sheets])
        taken += singly
        steps += play.table.clock in due
    play.time_passing = was_passing
    for sheet, name, was in readings:
        if sheet.meter(name) != was and not sheet.has_left:
            sheet.tell_meter(name, was)
    for sheet, earlier in vitals:
        if moved := [
            f"{name} {earlier[name]} to {now}" for name, now in sheet.vitals().items() if now != earlier[name]
        ]:
            sheet.say(f"Turn by turn, {sheet}: {', '.join(moved)}.")


def _lives_by_turns(sheet: Sheet[Any]) -> bool:
    return not sheet.acting.keys().isdisjoint(EACH_TURN)


def _due(play: Play, sheets: list[Sheet[Any]], *, ticks: bool) -> list[int]:
    timers = play.book.timers
    times = [
        held.until for sheet in sheets for held in sheet.base.conditions.values() if held.until is not None
    ]
    if ticks:
        times += [
            start + timers[name].every
            for sheet in sheets
            for name, start in sheet.base.timers.items()
            if name in timers
        ]
    return [time for time in times if time > play.table.clock]


def _tick(sheet: Sheet[Any]) -> None:
    for name, start in sheet.base.timers.items():
        timer = sheet.play.book.timers.get(name)
        if timer and not sheet.has_left and (times := (sheet.play.table.clock - start) // timer.every):
            sheet.change(timers=sheet.base.timers | {name: start + times * timer.every})
            moments.perform(sheet, moments.plan(sheet, timer.effects, sheet.scene()), times)


def _bound_meters(sheet: Sheet[Any]) -> None:
    for name, stored in sheet.base.meters.items():
        if sheet.has_meter(name) and (value := sheet.meter(name)) != stored:
            sheet.change(meters=sheet.base.meters | {name: value})


def _update_conditions(sheet: Sheet[Any]) -> str:
    """Returns the rule of the last automatic condition that changed."""
    play = sheet.play
    for title, held in sheet.base.conditions.items():
        if has_run_out(held, play.table) and title in sheet.base.conditions and not sheet.has_left:
            sheet.lose(title)
    automatic = play.book.automatic.get(sheet.holder)
    if not automatic or sheet.has_left:
        return ""
    # A later rule may have replaced one of the game's own.
    in_force = (condition for condition in automatic if play.book.conditions[condition.name] is condition)
    sheet.readings = {}
    try:
        changes = [change for condition in in_force for change in _changes(sheet, condition)]
    finally:
        sheet.readings = None
    for condition, title in changes:
        if title is None:
            sheet.gain(condition.name)
        elif title in sheet.base.conditions:
            sheet.lose(title)
    return changes[-1][0].rule if changes else ""


def _changes(sheet: Sheet[Any], condition: Condition) -> list[tuple[Condition, str | None]]:
    """The titles under which it ends, or None if it starts."""
    play, scene = sheet.play, sheet.scene()
    holding = [held for held in sheet.base.conditions.values() if held.name == condition.name]
    if not holding:
        return (
            [(condition, None)]
            if condition.starts and read(play, condition.rule, condition.starts, scene)
            else []
        )
    if condition.ends:
        ends = read(play, condition.rule, condition.ends, scene)
    else:
        ends = condition.starts and not read(play, condition.rule, condition.starts, scene)
    # Where both hold, as odd parameters can make them, it stays: otherwise it would flicker for ever.
    if ends and condition.ends and condition.starts and read(play, condition.rule, condition.starts, scene):
        return []
    return [(condition, held.title) for held in holding if ends and held.override != "kept"]


def _update_timers(sheet: Sheet[Any]) -> None:
    play = sheet.play
    if (play.book.timers or sheet.base.timers) and not sheet.has_left:
        running = {}
        for name, timer in play.book.timers.items():
            if is_for(timer.of, sheet.holder) and read(play, timer.rule, timer.when, sheet.scene()):
                running[name] = sheet.base.timers.get(name, play.table.clock)
        if running != sheet.base.timers:
            sheet.change(timers=dict(sorted(running.items())))
