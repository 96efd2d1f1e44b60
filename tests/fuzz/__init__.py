"""Feeds the parsers damaged input. Only a GrandfrontError may come of it."""
