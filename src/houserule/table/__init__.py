"""A game in progress: the engine, a campaign file, and the verbs that need more than the engine."""
