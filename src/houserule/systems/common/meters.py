"""Setting the meters of rules by hand, and handing over those that are money."""

from typing import Any

from houserule import limits
from houserule.engine.command import Command, fields
from houserule.engine.sheet import Sheet
from houserule.refusal import Refusal
from houserule.words import read_number, tidy


def meter_to_shift(sheet: Sheet[Any], name: str) -> float | None:
    """A meter's value, unless it can go below 0, so that a sign is part of what it is set to."""
    return sheet.meter(name) if name in sheet.play.book.meters and sheet.meter_min(name) >= 0 else None


def set_meters(sheet: Sheet[Any], command: Command) -> None:
    """The keys of `pc` and `set` that are the meters of rules."""
    meters = {
        name: meter for name, meter in sheet.play.book.meters.items() if meter.stored and sheet.role == "pc"
    }
    for key, text in command.extra.items():
        if key not in meters:
            raise sheet.play.rules.stray_key(type(command), key, [*fields(type(command)), *meters])
        value = read_number(key, text, -limits.STORED_NUMBER, limits.STORED_NUMBER)
        sheet.set_meter(key, value)
        if sheet.meter(key) != value:
            raise Refusal(
                f"{key} cannot be {value}: the nearest that {sheet.name} can have is {sheet.meter(key)}."
            )


def money_of(sheet: Sheet[Any]) -> list[str]:
    return [name for name, meter in sheet.play.book.meters.items() if meter.spec.money and sheet.role == "pc"]


def pay(giver: Sheet[Any], taker: Sheet[Any], name: str, amount: int) -> None:
    """An NPC has no meters, so what is paid to one only leaves the PC's sheet."""
    if amount > (spare := tidy(giver.meter(name) - giver.meter_min(name))):
        raise Refusal(f"{giver.name} has only {spare} {name} to hand over, not {amount}.")
    giver.say(f"{giver.name} hands {amount} {name} to {taker.name}.")
    giver.set_meter(name, giver.meter(name) - amount)
    if taker.role == "pc":
        before = taker.meter(name)
        taker.set_meter(name, before + amount)
        if (room := tidy(taker.meter(name) - before)) < amount:
            raise Refusal(f"{taker.name} has room for only {room} more {name}, not {amount}.")
