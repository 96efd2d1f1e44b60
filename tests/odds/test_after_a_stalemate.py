"""The odds at the decision to retreat from a stalemate."""

import pytest
from pytest import approx

from editions import SECOND
from grandfront.testing import Scene


@pytest.mark.parametrize("how", [{}, {"trials": 50}])
@pytest.mark.parametrize(("conduct", "outcome"), [({}, "stalemate"), ({"retreat_after": 1}, "retreat")])
def test_the_transports_stay_or_go_and_nothing_more_is_lost(conduct, outcome, how):
    units = {"SZ7": "UK: 1 destroyer, 1 transport", "SZ6": "Germany: 1 destroyer, 1 transport"}
    scene = Scene(SECOND, "UK", "combat-move", units, dice=[1, 1])
    scene.play("move 1 destroyer, 1 transport from SZ7 to SZ6", "done")
    assert scene.decision.kind == "retreat"
    odds = scene.game.odds_at(**conduct, **how)
    assert getattr(odds, outcome) == approx(1)
    for left in (odds.attacker_left, odds.defender_left):
        assert (left["transport"], left.get("destroyer", 0)) == approx((1, 0))
    assert (odds.rounds, odds.attacker_loss, odds.defender_loss) == approx((0, 0, 0))
