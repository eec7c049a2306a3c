"""Import and export."""

COMMANDS = ()
