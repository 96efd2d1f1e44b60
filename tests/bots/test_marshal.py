from random import Random

import grandfront
from editions import REVISED, SECOND
from grandfront.bots import make_bot
from grandfront.bots.marshal import MarshalBot
from grandfront.bots.marshal.candidates import Search
from grandfront.bots.scoring import HIT_WORTH, Luck, material
from grandfront.testing import Scene

QUICK = {"combat-move": Search(4, 2, 1), "noncombat-move": Search(3, 2, 1)}


def orders(game, bot, until):
    rng, power = Random(1), game.decision.power
    while not until(game):
        game.push(bot.choose(game.view(power), rng))
    return game.log


def has_fought(game):
    return any(event.kind == "battle" for event in game.events)


def test_the_coming_dice_do_not_change_its_moves():
    logs = [orders(SECOND.new_game(seed), MarshalBot(QUICK), has_fought) for seed in (1, 2)]
    assert logs[0] == logs[1] and len(logs[0]) > 3


def test_it_does_not_always_follow_the_general():
    def opening(bot, power):
        game = REVISED.new_game(1, position={"power": power})
        return orders(game, bot, lambda game: has_fought(game) or game.decision.kind == "noncombat-move")

    assert any(opening(make_bot("marshal"), p) != opening(make_bot("general"), p) for p in ("USSR", "Germany", "UK"))


def test_it_plays_a_round_of_a_game_with_secrets():
    game, rng = grandfront.load("revised", ["wonder-weapons"]).new_game(3, max_rounds=1), Random(3)
    bots = {power: MarshalBot(QUICK) for power in game.view().to_json()["powers"]}
    while decision := game.decision:
        game.push(bots[decision.power].choose(game.view(decision.power), rng))
    assert {"buy", "move", "place"} <= {action["do"] for action in game.log}


def test_material_is_money_and_units_less_the_other_sides():
    units = {"Russia": "USSR: 2 infantry, 1 factory", "Germany": "Germany: 1 tank"}
    state = Scene(SECOND, "USSR", "purchase", units).view.state
    allies = [power for power in state.world.powers if power.side.name == "Allies"]
    cash = sum(state.cash(power) * (1 if power in allies else -1) for power in state.world.powers)
    assert material(state, allies) == cash + 2 * 3 + 0.6 * 15 - 6


def test_luck_is_the_hits_beyond_their_mean():
    units = {"Russia": "USSR: 2 tanks", "West Russia": "Germany: 3 infantry"}
    scene = Scene(SECOND, "USSR", "combat-move", units, dice=[1, 1, 6, 6, 6])
    state = scene.view.state
    ours, theirs = (Luck(state, [state.world.power(name)]) for name in ("USSR", "Germany"))
    scene.play("move 2 tanks from Russia to West Russia", "done")
    for luck in (ours, theirs):
        luck.note(scene.events)
    # Two hits where one is usual, and none against it where one is usual.
    assert (ours.worth(), theirs.worth()) == (2 * HIT_WORTH["land"], -2 * HIT_WORTH["land"])
