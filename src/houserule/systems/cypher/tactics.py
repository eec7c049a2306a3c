"""The tactic verb."""

COMMANDS = ()
