"""Battles in which each side's losses follow one order."""
