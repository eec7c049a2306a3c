"""The one error that a user is meant to read."""


class Refusal(Exception):
    """A command or file was turned down, and nothing changed. The message names the cause and the fix."""
