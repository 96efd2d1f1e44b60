"""The plan for a move, and the search that improves it."""
