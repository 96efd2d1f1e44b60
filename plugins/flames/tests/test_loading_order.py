import pytest

import grandfront
from grandfront.testing import Scene

AIRCRAFT, TROOPS = "load 1 dive_bomber from United Kingdom to SZ6", "move 1 infantry from United Kingdom to SZ6"


@pytest.mark.parametrize("orders", [[TROOPS, TROOPS, AIRCRAFT, AIRCRAFT], [AIRCRAFT, AIRCRAFT, TROOPS, TROOPS]])
def test_aircraft_and_troops_share_transports_in_any_order(orders):
    units = {"United Kingdom": "UK: 2 infantry, 2 dive_bomber", "SZ6": "UK: 2 transport"}
    scene = Scene(grandfront.load("flames-advanced"), "UK", "noncombat-move", units).play(*orders)
    assert scene.view.units("SZ6") == {"UK": {"infantry": 2, "dive_bomber": 2, "transport": 2}}
