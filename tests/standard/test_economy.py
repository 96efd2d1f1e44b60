import pytest

import grandfront
from editions import BOTH, REVISED, SECOND
from grandfront.testing import Scene


def buying(rules, army, units, **more):
    return Scene(rules, "UK", "purchase", units, cash={"UK": 100}, **more).play(f"buy {army}").until("placement")


@BOTH
def test_a_round_of_defaults_pays_each_power_its_income(rules):
    game = rules.new_game(0, max_rounds=1)
    start, order = game.view(), []
    while game.decision:
        order += [game.decision.power] * (game.decision.kind == "purchase")
        game.push(game.decision.default)
    assert order == ["USSR", "Germany", "UK", "Japan", "USA"]
    assert all(game.view().cash(power) == 2 * start.cash(power) for power in order)
    assert (game.winner, game.leader, game.round) == (None, "Allies", 1)


@BOTH
def test_a_purchase_must_be_paid_for(rules):
    scene = Scene(rules, "USSR", "purchase", {"Russia": "USSR: 1 factory"})
    assert scene.refuses("buy 9 infantry").code == "cannot-afford"
    assert scene.play("buy 7 infantry").view.cash("USSR") == 3


@BOTH
def test_a_factory_places_up_to_its_value_ships_included(rules):
    scene = buying(rules, "3 inf, 1 sub", {"India": "UK: 1 factory", "United Kingdom": "UK: 1 factory"})
    assert scene.refuses("done").code == "must-place"
    assert scene.refuses("place 1 inf in Egypt").code == scene.refuses("place 1 sub in India").code == "bad-place"
    assert scene.play("place 1 sub in SZ35").refuses("place 3 inf in India").code == "no-room"
    assert scene.play("place 2 inf in India").at("India") == "UK: 2 infantry, 1 factory"


def test_a_zone_between_two_factories_draws_on_whichever_has_room():
    units = {"United Kingdom": "UK: 1 factory", "Norway": "UK: 1 factory"}
    scene = buying(REVISED, "8 inf, 3 subs", units, owners={"Norway": "UK"})
    assert scene.play("place 3 subs in SZ6", "place 8 inf in United Kingdom").decision.power == "Japan"


@BOTH
def test_ships_may_be_placed_in_a_hostile_zone_without_a_battle(rules):
    scene = buying(rules, "1 dd", {"United Kingdom": "UK: 1 factory", "SZ6": "Germany: 1 bb"})
    assert scene.play("place 1 dd in SZ6").at("SZ6") == "Germany: 1 battleship; UK: 1 destroyer"


@BOTH
def test_a_new_or_captured_factory_is_not_used_that_turn(rules):
    units = {"United Kingdom": "UK: 1 factory", "SZ6": "UK: 1 transport, 1 inf", "Norway": "Germany: 1 factory"}
    scene = (
        Scene(rules, "UK", "purchase", units)
        .play("buy 1 factory, 1 inf", "done", "move 1 inf from SZ6 to Norway")
        .until("placement")
    )
    for place in ("1 inf in Norway", "1 factory in United Kingdom", "1 factory in Gibraltar"):
        assert scene.refuses(f"place {place}").code == "bad-place"
    assert scene.play("place 1 factory in India").refuses("place 1 inf in India").code == "bad-place"


def test_in_revised_what_cannot_be_placed_is_lost():
    scene = buying(REVISED, "5 inf", {"India": "UK: 1 factory"}).until("purchase")
    assert (scene.at("India"), scene.view.cash("UK")) == ("UK: 3 infantry, 1 factory", 100 - 15 + 30)


@pytest.mark.rule("purchase-limit")
def test_in_1942_a_power_may_not_buy_more_than_it_can_place():
    assert Scene(SECOND, "UK", "purchase", {"India": "UK: 1 factory"}).refuses("buy 4 inf").code == "no-room"


@pytest.mark.rule("refunds")
def test_in_1942_what_cannot_be_placed_is_refunded():
    scene = buying(grandfront.load("1942", without=["purchase-limit"]), "5 inf", {"India": "UK: 1 factory"})
    assert scene.until("purchase").view.cash("UK") == 100 - 9 + 31


@pytest.mark.rule("new-carrier-boarding")
def test_in_revised_only_a_new_carrier_takes_fighters_at_placement():
    scene = buying(
        REVISED, "1 carrier, 1 fighter", {"United Kingdom": "UK: 1 factory; USA: 2 fighters", "SZ7": "UK: 1 carrier"}
    )
    assert scene.refuses("place 1 fighter in SZ7").code == "bad-place"
    scene.play("place 1 carrier, 1 fighter in SZ6").refuses("board 2 fighters from United Kingdom to SZ6")
    assert (
        scene.play("board 1 fighter from United Kingdom to SZ6").at("SZ6") == "UK: 1 fighter, 1 carrier; USA: 1 fighter"
    )


def test_in_1942_new_fighters_go_on_own_carriers_old_or_new():
    scene = buying(
        SECOND, "2 fighters", {"United Kingdom": "UK: 1 factory", "SZ7": "UK: 1 carrier", "SZ6": "USA: 1 carrier"}
    )
    assert scene.refuses("place 1 fighter in SZ6").code == "bad-place"
    assert scene.play("place 2 fighters in SZ7").at("SZ7") == "UK: 2 fighter, 1 carrier"


@BOTH
@pytest.mark.rule("capitals")
def test_losing_a_capital(rules):
    scene = Scene(
        rules,
        "Germany",
        "combat-move",
        {"West Russia": "Germany: 1 inf", "Archangel": "USSR: 1 inf"},
        cash={"Germany": 0},
    )
    scene.play("move 1 inf from West Russia to Russia", "done")
    assert (scene.view.cash("Germany"), scene.view.cash("USSR")) == (24, 0)
    scene.until("noncombat-move", "USA").play("done")
    assert (scene.decision.power, scene.decision.kind) == ("USSR", "combat-move")
    assert scene.play("move 1 inf from Archangel to West Russia").until("purchase").view.cash("USSR") == 0


@BOTH
@pytest.mark.rule("liberation")
def test_an_allys_territory_is_liberated_with_its_factory(rules):
    scene = Scene(
        rules,
        "UK",
        "combat-move",
        {"Persia": "UK: 1 inf", "Caucasus": "Germany: 1 factory"},
        owners={"Caucasus": "Germany"},
    )
    scene.play("move 1 inf from Persia to Caucasus", "done")
    assert (scene.view.owner("Caucasus"), scene.at("Caucasus")) == ("USSR", "USSR: 1 factory; UK: 1 infantry")


@pytest.mark.rule("victory-cities")
@pytest.mark.parametrize(
    ("rules", "taken"), [(REVISED, ["Karelia", "India"]), (SECOND, ["Karelia", "India", "Hawaii"])]
)
def test_victory_is_tested_only_after_the_usa(rules, taken):
    for count, winner in ((len(taken) - 1, None), (len(taken), "Axis")):
        scene = Scene(rules, "Japan", "noncombat-move", {}, owners=dict.fromkeys(taken[:count], "Japan"))
        assert scene.until("noncombat-move", "USA").play("done").game.winner == winner


def test_players_may_agree_on_another_target():
    rules = grandfront.load("revised", options={"victory_cities": 10})
    assert (
        Scene(rules, "USA", "noncombat-move", {}, owners={"Karelia": "Japan", "India": "Japan"})
        .play("done")
        .game.winner
        is None
    )
    with pytest.raises(grandfront.GrandfrontError, match="only 12"):
        grandfront.load("revised", options={"victory_cities": 13})


@pytest.mark.rule("bids")
def test_a_bid_buys_units_before_the_first_turn():
    game = grandfront.load("1942", options={"bid": "UK:10"}).new_game(0)
    assert (game.decision.power, game.decision.kind) == ("UK", "bid")
    for refused in ("1 inf in Libya", "1 sub in SZ6", "4 inf in India"):
        assert not game.decision.allows(f"place {refused}")
    game.push("place 1 sub in SZ7"), game.push("place 1 inf in Egypt"), game.push("done")
    assert (game.view().cash("UK"), game.view().units("SZ7")["UK"]["submarine"], game.decision.power) == (32, 1, "USSR")


def test_bid_restrictions():
    options = {
        "bid": {"UK": 20},
        "bid_one_per_space": True,
        "bid_occupied_only": True,
        "bid_factories": False,
        "bid_keeps_change": False,
    }
    game = grandfront.load("1942", options=options).new_game(0)
    game.push("place 1 inf in Egypt")
    for refused in ("1 inf in Egypt", "2 inf in India", "1 inf in Rhodesia", "1 factory in Burma"):
        assert not game.decision.allows(f"place {refused}")
    game.push("done")
    assert game.view().cash("UK") == 31


def test_new_fighters_cannot_take_an_allys_berths_while_their_own_carrier_is_full():
    units = {"United Kingdom": "UK: 1 factory", "SZ7": "UK: 1 carrier; USA: 2 fighters", "SZ6": "USA: 1 carrier"}
    scene = Scene(SECOND, "UK", "purchase", units).play(
        "buy 2 fighters", "done", "done", "move 1 carrier from SZ7 to SZ6"
    )
    assert scene.play("done").refuses("place 1 fighter in SZ6").code == "bad-place"
