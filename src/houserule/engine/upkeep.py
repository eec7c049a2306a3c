"""What follows by itself: conditions start and end, meters keep within bounds, and timers run."""

from typing import Any

from houserule import limits
from houserule.engine import moments
from houserule.engine.hooks import failure, read
from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.engine.state import Held
from houserule.refusal import Refusal
from houserule.rulebook.book import Condition
from houserule.words import show_duration

# Timers tick one at a time for this many steps of a wait, and then in bulk, so that a year passes at once.
_SINGLE_TICKS = 60


def settle_changed(play: Play) -> None:
    for sheet in list(play.met.values()):
        if sheet.unsettled and sheet.id in play.characters:
            settle(sheet)


def settle_everyone(play: Play) -> None:
    for id in play.characters:
        settle(play.sheet(id))


def settle(sheet: Sheet[Any]) -> None:
    """Repeat until nothing changes, as one condition may set off another."""
    changed = ""
    for _ in range(2 * limits.TRIGGER_DEPTH):
        sheet.tidy()
        sheet.unsettled = False
        _bound_meters(sheet)
        changed = _update_conditions(sheet) or changed
        if not sheet.unsettled:
            _update_timers(sheet)
            sheet.recap()
            sheet.unsettled = False
            return
    raise failure(changed or "in force", "its conditions keep starting and ending each other")


def pass_time(play: Play, seconds: int) -> None:
    end = play.table.clock + seconds
    if end > limits.STORED_NUMBER:
        raise Refusal(f"The clock cannot pass {show_duration(limits.STORED_NUMBER)}.")
    settle_changed(play)
    sheets: list[Sheet[Any]] = [play.sheet(id) for id in play.characters]
    readings = [(s, name, s.meter(name)) for s in sheets if s.role == "pc" for name in play.book.meters]
    play.time_passing = True
    steps = 0
    while play.table.clock < end:
        play.change(clock=min([end, *_due(play, sheets, ticks=steps < _SINGLE_TICKS)]))
        for sheet in sheets:
            _tick(sheet)
            settle(sheet)
        steps += 1
    play.time_passing = False
    for sheet, name, before in readings:
        if sheet.meter(name) != before:
            sheet.tell_meter(name, before)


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
        if timer and (times := (sheet.play.table.clock - start) // timer.every):
            sheet.change(timers=sheet.base.timers | {name: start + times * timer.every})
            moments.perform(sheet, moments.plan(sheet, timer.effects, sheet.scene()), times)


def _bound_meters(sheet: Sheet[Any]) -> None:
    for name, stored in sheet.base.meters.items():
        if name in sheet.play.book.meters and (value := sheet.meter(name)) != stored:
            sheet.change(meters=sheet.base.meters | {name: value})


def _update_conditions(sheet: Sheet[Any]) -> str:
    """Returns the rule of the last automatic condition that changed."""
    play = sheet.play
    for title, held in sheet.base.conditions.items():
        if _expired(play, held) and title in sheet.base.conditions:
            sheet.lose(title)
    automatic = play.book.automatic.get("pc" if sheet.role == "pc" else "npc")
    if not automatic:
        return ""
    changes = [change for condition in automatic for change in _changes(sheet, condition)]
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


def _expired(play: Play, held: Held) -> bool:
    fight = play.table.fight
    if held.ends_with_fight or held.until is None:
        return False
    return play.table.clock > held.until or (
        play.table.clock == held.until and (not fight or fight.turn >= held.turn)
    )


def _update_timers(sheet: Sheet[Any]) -> None:
    play = sheet.play
    if sheet.role == "pc" and (play.book.timers or sheet.base.timers):
        running = {
            name: sheet.base.timers.get(name, play.table.clock)
            for name, timer in sorted(play.book.timers.items())
            if read(play, timer.rule, timer.when, sheet.scene())
        }
        if running != sheet.base.timers:
            sheet.change(timers=running)
