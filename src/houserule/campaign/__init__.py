"""The campaign file, and what each viewer may see of it."""
