"""Effects meet edits, standing orders and real dice."""

from pathlib import Path

import pytest

import grandfront
from grandfront import GrandfrontError, OutOfDice, StandingOrders
from grandfront.testing import Scene

AIR_BASES = grandfront.load("1942", [Path(__file__).parents[2] / "docs/examples/house-rules/air-bases.toml"])
MOVES_ON = [{"power": "USA"}, {"phase": "noncombat-move"}]


def under_attack():
    units = {"United Kingdom": "UK: 4 fighters, 1 air_base", "SZ6": "UK: 1 destroyer", "SZ5": "Germany: 1 cruiser"}
    units |= {"Finland": "Germany: 1 infantry", "Karelia S.S.R.": "USSR: 1 infantry"}
    scene = Scene(AIR_BASES, "Germany", "combat-move", units).play("move 1 cruiser from SZ5 to SZ6")
    return scene.play("move 1 infantry from Finland to Karelia", "done")


@pytest.mark.parametrize("edit", MOVES_ON)
def test_an_edit_closes_the_treasury_that_was_buying(house, edit):
    rules = house('effects.east = { for = "UK", in = "India", treasury.cash = 8 }')
    scene = Scene(rules, "UK", "purchase", {"United Kingdom": "UK: 1 factory"}).play("buy 1 tank", "done")
    scene.game.edit(edit)
    assert (scene.view.cash("UK"), scene.view.state["treasuries", "east"]) == (31 - 6, 8)
    assert ("tank" in scene.until("purchase").at("United Kingdom")) == ("phase" in edit)


@pytest.mark.parametrize("edit", MOVES_ON)
def test_scrambled_aircraft_fly_home_when_an_edit_skips_the_battles(edit):
    scene = under_attack().play("scramble 3 fighters")
    scene.game.edit(edit | {"spaces": {"Karelia S.S.R.": {"units": {"USSR": "1 infantry"}}}})
    assert scene.until("purchase").at("United Kingdom") == "UK: 4 fighter, 1 air_base"


def test_an_edit_cannot_set_a_flag_that_only_a_move_gives():
    with pytest.raises(GrandfrontError, match="scrambled"):
        AIR_BASES.new_game(0).edit({"spaces": {"India": {"units": {"UK": "1 scrambled fighter"}}}})


def test_an_edit_elsewhere_changes_no_battle_that_is_under_way(house):
    rules = house('effects.x = { for = "USSR", when.holds = "Belorussia", units = "infantry", set.attack = 4 }')
    units = {"Karelia S.S.R.": "USSR: 2 infantry", "West Russia": "Germany: 1 infantry"}
    scene = Scene(rules, "USSR", "combat-move", units, dice=[6, 6])
    scene.play("move 1 infantry from Karelia to Belorussia", "move 1 infantry from Karelia to West Russia", "done")
    scene.game.edit({"spaces": {"Egypt": {"units": {"UK": "1 tank"}}}})
    assert scene.game.odds_at("West Russia").attacker_wins == pytest.approx(1 / 4)


def test_a_standing_order_scrambles_as_many_as_may_fly():
    answer = StandingOrders(AIR_BASES, {"scramble": "scramble"}).answer(under_attack().game.view("UK"))
    assert str(answer) == "scramble 3 fighter"
    with pytest.raises(GrandfrontError, match="Did you mean 'fighter'"):
        StandingOrders(AIR_BASES, {"scramble": "scramble 2 fihgters"})


def test_real_dice_are_asked_for_by_space_and_type(house):
    rules = house('effects.rust = { for = "USSR", at = "turn-end", units = "tank", roll = 1, destroy = true }')
    game = rules.new_game(
        dice=[],
        position={"phase": "noncombat-move", "clear": True, "spaces": {"Russia": {"units": {"USSR": "2 tanks"}}}},
    )
    with pytest.raises(OutOfDice) as shortage:
        game.push("done")
    assert (shortage.value.count, shortage.value.space, shortage.value.purpose) == (2, "Russia", "rust, for each tank")
