"""Buying, placing and earning."""
