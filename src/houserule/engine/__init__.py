"""Commands, state, events and the one function that applies a command."""
