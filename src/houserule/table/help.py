"""The help verb."""

COMMANDS = ()
