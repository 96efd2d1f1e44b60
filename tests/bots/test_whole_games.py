from random import Random

import pytest

import grandfront
from editions import REVISED, SECOND
from grandfront.bots import make_bot


def play(game, names, stop=lambda game: False):
    powers, rng, events = game.view().state.world.powers, Random(1), []
    bots = {power.name: make_bot(names.get(power.side.name, "general")) for power in powers}
    while game.decision and not stop(game):
        power = game.decision.power
        events += game.push(bots[power].choose(game.view(power), rng))
    return events


@pytest.mark.parametrize(("side", "other"), [("Axis", "Allies"), ("Allies", "Axis")])
def test_it_beats_random(side, other):
    game = REVISED.new_game(1, max_rounds=12)
    play(game, {other: "random"})
    assert game.winner == side


def test_the_island_powers_carry_troops_overseas():
    events = play(SECOND.new_game(1, max_rounds=4), {})
    routes = [(event.data["power"], event.data["route"]) for event in events if event.kind == "move"]
    troops = [
        event.data["units"].keys() & {"infantry", "artillery", "tank"} for event in events if event.kind == "move"
    ]
    landed = {
        power for (power, route), kinds in zip(routes, troops, strict=True) if kinds and route[0].startswith("SZ")
    }
    assert landed >= {"UK", "Japan", "USA"}


def test_the_coming_dice_do_not_change_its_moves():
    logs = []
    for seed in (1, 2):
        game = SECOND.new_game(seed)
        play(game, {}, stop=lambda game: any(event.kind == "battle" for event in game.events))
        logs.append(game.log)
    assert logs[0] == logs[1] and len(logs[0]) > 3


def test_earlier_games_on_the_same_rules_do_not_change_a_game():
    digests = []
    for warm_up in ((), (5, 6)):
        rules = grandfront.load("1942")
        for seed in (*warm_up, 7):
            play(game := rules.new_game(seed, max_rounds=2), {})
        digests.append(game.digest())
    assert digests[0] == digests[1]


@pytest.mark.parametrize("options", [{}, {"bid_one_per_space": True}, {"bid_occupied_only": True}])
def test_it_spends_a_bid(options):
    game = grandfront.load("1942", options={"bid": {"UK": 12, "USSR": 9}} | options).new_game(1)
    play(game, {}, stop=lambda game: game.decision.kind != "bid")
    usual = SECOND.new_game(1).view()
    assert all(0 <= game.view().cash(power) - usual.cash(power) < 3 for power in ("UK", "USSR"))


def test_it_takes_over_in_mid_turn_after_random_play():
    game, rng = SECOND.new_game(3, max_rounds=3), Random(3)
    bots = make_bot("general"), make_bot("random")
    while game.decision:
        game.push(bots[rng.random() < 0.3].choose(game.view(game.decision.power), rng))
    assert game.round == 3
