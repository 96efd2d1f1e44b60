"""The two games, loaded once."""

from pathlib import Path

import pytest

import grandfront

DATA = Path(__file__).parent / "data"
REVISED, SECOND = grandfront.load("revised"), grandfront.load("1942")
BOTH = pytest.mark.parametrize("rules", [REVISED, SECOND], ids=["revised", "1942"])
