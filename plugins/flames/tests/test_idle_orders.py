"""The firer puts the hits, so the odds take no order of loss."""

import pytest

import grandfront
from grandfront import GrandfrontError


@pytest.mark.parametrize("game", ["flames", "flames-advanced"])
@pytest.mark.parametrize("keywords", [{"attack_order": "tank"}, {"defend_order": "inf"}, {"keep_land": True}])
def test_an_order_of_loss_is_refused(game, keywords):
    with pytest.raises(GrandfrontError, match="the firer chooses the casualties"):
        grandfront.load(game).odds("2 inf, 1 tank", "2 inf, 1 art", **keywords)
