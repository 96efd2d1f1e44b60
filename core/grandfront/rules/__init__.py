"""Assembles a ruleset from a game, its variants and their data, and compiles its battles."""
