"""Reference material that a campaign draws on: creatures, abilities, items and the like."""
