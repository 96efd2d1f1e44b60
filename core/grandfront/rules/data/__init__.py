"""Reads and checks a game's data."""
