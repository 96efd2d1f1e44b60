"""The odds of a battle in a game."""
