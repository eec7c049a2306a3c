"""Dice: their notation, their distributions, and the sources that supply their faces."""
