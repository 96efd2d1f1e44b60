"""Raids and rockets."""
