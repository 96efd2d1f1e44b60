"""Checks for any ruleset, and for plugins' own tests. The pytest side is in `pytest_plugin`."""

from grandfront.testing.random_play import check_random_play

__all__ = ["check_random_play"]
