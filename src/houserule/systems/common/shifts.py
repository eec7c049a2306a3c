"""Overrides by a difference: `xp=+2` is 2 more than there is, and `might=-3` is 3 less."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from houserule import limits
from houserule.engine.command import Command, fields
from houserule.refusal import Refusal
from houserule.words import is_signed, read_number, tidy

C = TypeVar("C", bound=Command)


def shifted(command: C, current: Callable[[str], float | None]) -> C:
    """The command with a plain value for each signed one.

    `current` gives a key's value now, or None where a sign is part of the value, as on a scale of -5 to 5.
    """
    known, values, extra = fields(type(command)), {}, dict(command.extra)
    for key, text in command.extra.items():
        if is_signed(text) and (now := current(key)) is not None:
            by = read_number(key, text, -limits.STORED_NUMBER, limits.STORED_NUMBER)
            if (value := tidy(now + by)) < 0:
                raise Refusal(f"{key} is {now}, so {-by} cannot be taken from it.")
            extra[key] = f"{value:.9f}".rstrip("0").rstrip(".")
        if key in known:
            values[known[key].attribute] = known[key].read(extra.pop(key))
    return replace(command, extra=extra, **values)
