"""Rule files: their schema, their expressions, and how they compile into a book of effects."""
