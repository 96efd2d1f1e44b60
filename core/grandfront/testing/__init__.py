"""Checks for any ruleset, and for plugins' own tests. The pytest side is in `pytest_plugin`."""

from grandfront.testing.evaluators import check_battle
from grandfront.testing.random_play import check_random_play
from grandfront.testing.scene import Scene

__all__ = ["Scene", "check_battle", "check_random_play"]
