"""Sets of spaces, and searches over a board."""
