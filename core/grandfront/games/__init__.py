"""The printed games: their data, and what sets each apart."""
