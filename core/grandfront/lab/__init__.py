"""Plays games with bots, one or many."""
