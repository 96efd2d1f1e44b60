"""Loads a game with its variants, and freezes them into a Ruleset. Start at ruleset.py."""
