"""The 2d10 skill system."""
