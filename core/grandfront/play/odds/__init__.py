"""The calls of the odds calculator, and the parts of it that need a position."""
