"""Verbs that every game shares."""

from houserule.engine.command import Command
from houserule.systems.common import calls, housekeeping, inventory, switching

COMMANDS: tuple[type[Command], ...] = (
    *switching.COMMANDS,
    *housekeeping.COMMANDS,
    *inventory.COMMANDS,
    *calls.COMMANDS,
)
