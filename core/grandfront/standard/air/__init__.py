"""Carriers, and where aircraft land."""
