"""Houserule."""
