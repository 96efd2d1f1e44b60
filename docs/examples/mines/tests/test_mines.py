from collections import Counter
from random import Random

import pytest

import grandfront
from grandfront.bots import make_bot
from grandfront.testing import Scene, check_random_play

RULES = grandfront.load("1942", ["mines"])
LANDING = "move 2 infantry from United Kingdom to Norway via SZ7, SZ6"


def mined(units, dice, phase="combat-move", zone="SZ6", **more):
    return Scene(RULES, "UK", phase, units, dice=dice, state={"mines": {"Germany": {zone: 1}}}, **more)


@pytest.mark.rule("mines")
def test_a_minefield_costs_2_and_only_allies_learn_where_it_is():
    scene = Scene(RULES, "Germany", "purchase", {}, cash={"Germany": 3})
    assert scene.refuses("mine SZ60").code == "bad-place"
    assert scene.play("mine SZ6").view.cash("Germany") == 1
    assert scene.refuses("mine SZ5").code == "cannot-afford"
    assert "Germany mines SZ6." in [event.text for event in scene.game.view("Japan").events]
    assert "SZ6" not in str([event.text for event in scene.game.view("UK").events])
    assert "mines" not in scene.game.view("UK").to_json()["state"]


def test_a_transport_sinks_on_its_way_and_the_order_stands():
    scene = mined({"United Kingdom": "UK: 2 infantry", "SZ7": "UK: 1 transport"}, [1])
    assert scene.decision.allows(LANDING)
    scene.play(LANDING)
    assert [scene.at(space) for space in ("United Kingdom", "SZ7", "SZ6", "Norway")] == [""] * 4


def test_the_transport_that_lives_lands_its_troops():
    scene = mined({"United Kingdom": "UK: 4 infantry", "SZ7": "UK: 2 transports"}, [1, 6])
    scene.play(LANDING.replace("2", "4")).until("noncombat-move")
    assert (scene.at("Norway"), scene.at("SZ6")) == ("UK: 2 infantry", "UK: 1 transport")


def test_a_ship_rolls_as_it_passes_and_the_rest_sail_on():
    scene = mined({"SZ8": "UK: 3 destroyers"}, [6, 1, 2], "noncombat-move")
    assert scene.play("move 3 destroyers from SZ8 to SZ5").at("SZ5") == "UK: 2 destroyer"


def test_a_carrier_sinks_on_its_way_to_its_fighters():
    units = {"SZ7": "UK: 1 carrier", "Eastern Canada": "UK: 1 fighter"}
    scene = mined(units, [1], "noncombat-move", zone="SZ6", owners={"United Kingdom": "Germany"})
    scene.play("move 1 fighter from Eastern Canada to SZ6 via SZ10, SZ9, SZ8", "move 1 carrier from SZ7 to SZ6")
    assert scene.at("SZ6") == "UK: 1 fighter"
    assert scene.until("purchase").at("SZ6") == ""


def test_an_illegal_order_is_refused_whatever_the_mine_would_do():
    scene = mined({"United Kingdom": "UK: 3 infantry", "SZ7": "UK: 1 transport"}, [1])
    scene.refuses(LANDING.replace("2", "3"))
    assert scene.at("SZ7") == "UK: 1 transport"


def test_a_preview_warns_only_of_mines_that_the_side_has_met():
    scene = mined({"SZ8": "UK: 2 destroyers"}, [6], "noncombat-move")
    voyage = "move 1 destroyer from SZ8 to SZ5"
    assert not scene.decision.preview(voyage).outcomes
    assert [each.chance for each in scene.play(voyage).decision.preview(voyage).outcomes] == [1 / 6]


def test_random_play():
    assert check_random_play(RULES, games=2, max_rounds=3)


def test_bots_play_twenty_games_to_the_end():
    seen = Counter()
    for seed in range(20):
        game, rng = RULES.new_game(seed, max_rounds=6), Random(seed)
        bots = {power: make_bot("general") for power in ("USSR", "Germany", "UK", "Japan", "USA")}
        while game.decision:
            events = game.push(bots[game.decision.power].choose(game.view(game.decision.power), rng))
            seen.update("sunk" if "sunk by a mine" in event.text else event.kind for event in events)
    assert min(seen["mines"], seen["sunk"]) >= 20
