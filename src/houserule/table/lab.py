"""The lab's verbs."""

COMMANDS = ()
