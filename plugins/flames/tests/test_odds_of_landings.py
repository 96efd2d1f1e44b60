"""The odds of a landing count the retreat from a stand-off off its beach."""

from pytest import approx

from grandfront.testing import Scene


def test_troops_go_back_with_their_transport(original):
    units = {"SZ7": "UK: 1 transport, 1 destroyer", "United Kingdom": "UK: 1 infantry"}
    units["SZ6"] = "Germany: 1 transport, 1 destroyer"
    position = original, "UK", "combat-move", units
    moves = [
        "move 1 infantry from United Kingdom to SZ7",
        "move 1 transport, 1 destroyer from SZ7 to SZ6",
        "move 1 infantry from SZ6 to Norway",
    ]
    afloat = original.odds("1 transport, 1 destroyer", "1 transport, 1 destroyer", attacker="UK", defender="Germany")
    assert afloat.stalemate > 0.1
    odds = Scene(*position, owners={"Norway": "Germany"}).play(*moves).game.odds_at("Norway")
    # The beach is empty, so it falls just when the zone is cleared with the transport afloat.
    cleared = (
        sum(each["chance"] for each in afloat.attacker_armies if each["units"].get("transport")) - afloat.stalemate
    )
    assert odds.captures == approx(cleared)
    assert odds.attacker_left["infantry"] == approx(cleared + afloat.stalemate)
