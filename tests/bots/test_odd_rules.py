"""The general is the default for every ruleset that a user can write."""

from pathlib import Path
from random import Random

import pytest

import grandfront
from editions import REVISED
from grandfront.bots.general import MOST_EXTRAS, GeneralBot
from grandfront.testing import Scene

DUEL = Path(__file__).parent.parent / "data" / "duel.toml"
MOBILE = [kind.name for kind in REVISED.new_game(0).view().state.world.unit_types if kind.domain != "fixed"]


def every_unit(stats):
    return "\n".join(f"units.{name} = {{ {stats} }}" for name in MOBILE)


def play_out(game, most=1000):
    bot, rng = GeneralBot(), Random(0)
    for _ in range(most):
        if game.decision:
            game.push(bot.choose(game.view(game.decision.power), rng))
    assert game.decision is None
    return [action["do"] for action in game.log]


@pytest.mark.parametrize(
    "data",
    [
        every_unit("cost = 0"),
        every_unit("move = 0"),
        every_unit("move = 50"),
        every_unit("attack = 0, defence = 0"),
        every_unit("berths = 1, carrier_based = true, raid_dice = 1"),
        'sides.Comintern.cities_to_win = 12\npowers.USSR.side = "Comintern"',
        'powers.Exile = { side = "Allies", cash = 30, plays_with = "UK" }',
    ],
    ids=["free", "still", "swift", "unarmed", "all-purpose", "three-sides", "landless"],
)
def test_it_plays_a_round_with_odd_data(write, data):
    game = grandfront.load("revised", [write("odd.toml", data)]).new_game(1, max_rounds=1)
    assert "done" in play_out(game)


def test_it_buys_units_that_are_priced_in_another_resource(write, turn):
    data = 'resources = ["IPC", "men"]\nunits.infantry = { cost = 0, also_costs = { men = 2 } }'
    rules = grandfront.load("revised", [write("men.toml", data)])
    scene = Scene(
        rules, "USSR", "purchase", {"Russia": "USSR: 1 factory"}, cash={"USSR": 0}, stock={"USSR": {"men": 7}}
    )
    assert turn(scene, until="combat-move")[0] == {"do": "buy", "units": {"infantry": 3}}


@pytest.mark.parametrize("kind", ["bid", "retreat", "casualties", "engagement"])
def test_a_plugin_may_give_its_own_decision_a_familiar_name(variant, kind):
    source = f"""
        def collect(state, power, order):
            state.earn(power, 5, "as a gift")
            state["closed"] = 1
        class Gift(Phase):
            def decide(self, state):
                verbs = [Verb("collect", "", collect), DONE]
                return None if state["closed"] else Question(state.power, "{kind}", "A gift?", verbs, "done")
        RULES = [Rule("gift", "", lambda rules: rules.opening.add("gift", Gift()))]
    """
    game = grandfront.load("revised", [DUEL, variant("gift", source)]).new_game(1, max_rounds=1)
    assert play_out(game)[0] == "collect"


def test_a_plugin_may_repair_something_other_than_factories(variant):
    source = """
        def roads(state, power):
            yield Answer({"road": OneOf(state.territories(power))})
        repair = Verb("repair", "", lambda state, power, order: None, fields={"road": "space"}, answers=roads)
        RULES = [Rule("roads", "", lambda rules: rules.verbs("purchase").add("repair", repair))]
    """
    game = grandfront.load("revised", [DUEL, variant("roads", source)]).new_game(1, max_rounds=1)
    assert "buy" in play_out(game)


def test_it_leaves_an_endless_gain_that_asks_a_further_question(variant):
    source = """
        def ask(state, power, order):
            state.earn(power, 1, "as alms")
            state["owes_thanks"] = 1
        def thank(state, power, order):
            state["owes_thanks"] = 0
        class Alms(Phase):
            def decide(self, state):
                if state["owes_thanks"]:
                    return Question(state.power, "thanks", "", [Verb("thank", "", thank)], "thank")
                verbs = [Verb("ask", "", ask), DONE]
                return None if state["closed"] else Question(state.power, "alms", "", verbs, "done")
        def set_up(rules):
            rules.declare_slot("owes_thanks")
            rules.opening.add("alms", Alms())
        RULES = [Rule("alms", "", set_up)]
    """
    game = grandfront.load("revised", [DUEL, variant("alms", source)]).new_game(1, max_rounds=1)
    assert 0 < play_out(game).count("ask") <= MOST_EXTRAS


@pytest.mark.parametrize("seed", [0, 1])
def test_it_cannot_foresee_the_die_of_an_action_that_it_tries_out(variant, seed):
    source = """
        def bet(state, power, order):
            state.earn(power, 1 if state.draw(1, 6, "bet", state["bets"])[0] == order["on"] else -1, "on a bet")
            state["bets"] += 1
        def faces(state, power):
            return [Answer({"on": Number(face, face)}) for face in range(1, 7)]
        class Casino(Phase):
            def decide(self, state):
                verbs = [Verb("bet", "", bet, fields={"on": "number"}, answers=faces)]
                if state["bets"] < 30:
                    return Question(state.power, "bet", "", verbs, {"do": "bet", "on": 1})
        def set_up(rules):
            rules.declare_slot("bets")
            rules.opening.add("casino", Casino())
        RULES = [Rule("casino", "", set_up)]
    """
    rules = grandfront.load("revised", [DUEL, variant("casino", source)])
    game, bot = rules.new_game(seed, position={"opening": True, "powers": {"USSR": {"cash": 100}}}), GeneralBot()
    while game.decision.kind == "bet":
        game.push(bot.choose(game.view("USSR"), Random(0)))
    assert game.view().cash("USSR") < 100  # a fair die is called right 15 times in 30 less than once in 10,000


def test_an_enemy_secret_does_not_change_its_moves():
    def moves(infantry, **techs):
        units = {"Russia": f"USSR: {infantry} infantry, 2 tanks, 1 factory", "West Russia": "Germany: 5 fighters"}
        scene, bot, made = Scene(REVISED, "USSR", "purchase", units, **techs), GeneralBot(), []
        while made.count({"do": "done"}) < 2:
            made.append(bot.choose(scene.game.view("USSR"), Random(0)))
            scene.play(made[-1])
        return made

    held, armies = {"Germany": ["jet-fighters", "long-range-aircraft"]}, range(4, 12)
    usual = [moves(count) for count in armies]
    assert [moves(count, secret_techs=held) for count in armies] == usual
    assert [moves(count, techs=held) for count in armies] != usual


def test_it_bids_again_after_a_person_takes_back_a_move(run):
    options = "--with", DUEL, "--set", "bid=USSR:3,Germany:3", "--human", "USSR", "--seed", 1
    told = run("play", "revised", *options, typed="done\nundo\n" * 5 + "quit\n")
    assert told.count("Germany places 1 infantry") == 5
