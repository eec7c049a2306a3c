"""Building characters."""

COMMANDS = ()
