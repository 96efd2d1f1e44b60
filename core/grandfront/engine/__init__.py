"""The state of a game, and the loop that takes it from one decision to the next."""
