"""Searching the content."""

COMMANDS = ()
