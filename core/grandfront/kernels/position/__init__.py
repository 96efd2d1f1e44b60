"""A position as one flat buffer of integers."""
