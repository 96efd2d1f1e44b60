"""The odds of a battle that needs no position."""
