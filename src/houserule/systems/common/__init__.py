"""Verbs that every game shares."""
