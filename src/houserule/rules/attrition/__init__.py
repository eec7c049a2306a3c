"""Attrition, by Dean M. Lewis."""
