"""A raid that is given by its armies meets the flak that the set-up has in its target."""

import pytest

import grandfront


@pytest.mark.parametrize("game", ["1942", "revised"])
def test_the_flak_of_the_set_up_fires(game):
    odds = grandfront.load(game, ["simple-flak-subs"]).odds("1 bomber", "", raid=True, where="Germany")
    assert odds.attacker_wins == pytest.approx(5 / 6)
