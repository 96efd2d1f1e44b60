"""Finds plugins, and works out which of their rules are on."""
