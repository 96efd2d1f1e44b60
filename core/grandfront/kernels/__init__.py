"""Compiled data structures and algorithms. They know no game, unit type or rule."""
