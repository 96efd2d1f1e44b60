import pytest

import grandfront


@pytest.fixture
def house(write):
    """The rules of a game with one variant file."""
    return lambda text, game="1942": grandfront.load(game, [write("house.toml", text)])
