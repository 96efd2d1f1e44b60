"""The purchases that are listed are those that are accepted, whatever a rule does to the bill."""

from random import Random

import pytest

import grandfront
from grandfront.basegame import Limit
from grandfront.testing import Scene

BILLS = {
    "pairs": "bill - infantry // 2",
    "surcharge": "bill + max(0, infantry - 2)",
    "wholesale": "bill - 9 * (infantry >= 9)",
}


def billing(variant, formula, **more):
    source = f"""
    def billed(state, bill, power, army):
        infantry = army.get(state.world.unit_type("infantry"), 0)
        return {formula}
    RULES = [Rule("bill", "Other prices.", lambda rules: rules.on("bill").add("bill", billed))]
    """
    return grandfront.load("1942", [variant("billing", source)], ["purchase-limit"], **more)


def listed_cost(field, army):
    bills = field.get("bills", {})
    return sum(bills[k][n - 1]["IPC"] if k in bills else n * field["prices"][k]["IPC"] for k, n in army.items() if n)


@pytest.mark.parametrize(("name", "most"), [("pairs", 8), ("surcharge", 5), ("wholesale", 9)])
def test_a_purchase_is_listed_exactly_if_it_is_accepted(variant, name, most):
    decision = Scene(billing(variant, BILLS[name]), "UK", "purchase", {}, cash={"UK": 20}).decision
    (field,) = [each["fields"]["units"] for each in decision.answers if each["do"] == "buy"]
    assert field["most"]["infantry"] == most
    for army in ({"infantry": infantry, "artillery": guns} for infantry in range(1, 12) for guns in range(4)):
        is_listed = army["infantry"] <= most and listed_cost(field, army) <= 20
        assert decision.allows({"do": "buy", "units": {kind: n for kind, n in army.items() if n}}) == is_listed
    assert all(decision.allows(decision.sample(Random(seed))) for seed in range(20))


def test_a_refund_does_not_pay_out_a_discount(variant):
    scene = Scene(billing(variant, BILLS["pairs"]), "UK", "purchase", {}, cash={"UK": 20})
    scene.play("buy 8 infantry", "done").until("purchase")
    assert [event.data["change"] for event in scene.events if event.kind == "money"][:2] == [-20, 20]


def test_a_bid_buys_at_the_discount(variant):
    game = billing(variant, BILLS["pairs"], options={"bid": {"UK": 5}}).new_game(1)
    game.push("place 2 infantry in Egypt")
    assert game.decision.kind == "purchase"


def test_a_unit_that_its_owner_cannot_buy_is_not_lost_first_for_that(write):
    rules = grandfront.load("1942", [write("no-tanks.toml", "powers.USSR.units.tank.cost = 0")])
    odds = rules.odds("1 tank", "1 infantry, 1 tank", attacker="Germany", defender="USSR", retreat_after=1)
    assert odds.defender_left == pytest.approx({"infantry": 1 / 2, "tank": 1})


def test_a_limit_that_names_its_unit_by_a_string_is_refused():
    with pytest.raises(grandfront.GrandfrontError, match=r"UnitType.*tank"):
        Limit(1, "few-tanks", "at most one tank", kind="tank")
