"""The general buys by what a unit does for its price."""

from random import Random

import pytest

import grandfront
from editions import SECOND
from grandfront.bots import make_bot
from grandfront.testing import Scene

SIEGE = {"Russia": "USSR: 1 factory, 8 infantry", "West Russia": "Germany: 6 infantry, 3 fighters, 3 bombers"}


def bought(turn, rules, power, units, cash):
    return turn(Scene(rules, power, "purchase", units, cash={power: cash}), until="combat-move")[0].get("units", {})


@pytest.mark.parametrize("ship", ["submarine", "destroyer", "cruiser", "battleship", "carrier"])
def test_demand_for_a_warship_falls_as_its_price_rises(write, ship):
    counts = []
    for cost in (SECOND.units[ship]["cost"] // 2, SECOND.units[ship]["cost"] * 2):
        rules = grandfront.load("1942", [write(f"price{cost}.toml", f"units.{ship}.cost = {cost}")])
        game, rng = rules.new_game(1, max_rounds=4), Random(1)
        bots = {power: make_bot("general") for power in game.view().to_json()["powers"]}
        while decision := game.decision:
            game.push(bots[decision.power].choose(game.view(decision.power), rng))
        counts.append(sum(action["units"].get(ship, 0) for action in game.log if action["do"] == "buy"))
    assert counts[0] >= 2 and counts[0] > 2 * counts[1]


def test_it_buys_no_warship_where_there_is_no_fleet_to_fight_or_guard(write, turn):
    rules = grandfront.load("1942", [write("cheap.toml", "units.submarine.cost = 3")])
    units = {"Caucasus": "USSR: 1 factory, 4 infantry", "Ukraine": "Germany: 2 infantry"}
    assert "submarine" not in bought(turn, rules, "USSR", units, 12)


def test_it_buys_cheap_guns_against_aircraft(write, turn):
    rules = grandfront.load("1942", [write("guns.toml", "units.aa_gun.cost = 2")])
    assert bought(turn, rules, "USSR", SIEGE, 14).get("aa_gun", 0) >= 1
