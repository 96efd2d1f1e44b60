"""Plays a battle on the board."""
