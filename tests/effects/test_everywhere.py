"""What a file says reaches ranges, odds, the count of uses and the bots."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest
from pytest import approx

import grandfront
from grandfront.bots import make_bot
from grandfront.lab.usage import UsageCounter
from grandfront.testing import Scene, check_battle

GALLERY = Path(__file__).parents[2] / "docs/examples/house-rules"


def gallery(name):
    return grandfront.load("1942", [GALLERY / f"{name}.toml"])


def bots_turn(scene, name):
    """Play the rest of the turn."""
    bot, rng, power = make_bot(name), Random(0), scene.decision.power
    while scene.game.decision and scene.view.state.power.name == power:
        scene.play(bot.choose(scene.game.view(scene.decision.power), rng))
    return scene


def test_reach_follows_the_round_and_the_place():
    def most_steps(round, space):
        scene = Scene(gallery("winter"), "USSR", "noncombat-move", {space: "USSR: 1 tank"}, round=round)
        return max(scene.game.reach(space, "tank", phase="noncombat").values())

    assert (most_steps(2, "Russia"), most_steps(3, "Russia"), most_steps(3, "Egypt")) == (2, 1, 2)


def test_the_odds_on_a_board_are_those_of_its_round():
    units = {"Russia": "USSR: 1 infantry", "West Russia": "Germany: 1 fighter"}
    for round, wins in ((2, 3 * 4 / (36 - 3 * 4)), (3, 2 * 4 / (36 - 4 * 4))):
        scene = Scene(gallery("winter"), "Germany", "combat-move", units, round=round)
        assert scene.play("move 1 fighter from West Russia to Russia").game.odds_at("Russia").attacker_wins == approx(
            wins
        )


def test_the_calculator_goes_by_the_armies_that_it_is_given(house):
    rules = house("""
        units.fort = { domain = "fixed", cost = 5, casualty = false }
        effects.walls = { in.own = "fort", units = "infantry", add.defence = 2 }
        effects.flak = { in.own = "aa_gun", units = "infantry", add.defence = 1 }
    """)
    for named in ({}, {"attacker": "Germany", "defender": "USSR"}):
        assert rules.odds("1 tank", "1 inf, 1 fort", where="Archangel", **named).attacker_wins == approx(6 / 30)
        assert rules.odds("1 tank", "1 inf", where="Russia", **named).attacker_wins == approx(1 / 2)
    with pytest.raises(grandfront.GrandfrontError, match="give `where`"):
        rules.odds("1 tank", "1 inf, 1 fort")


@pytest.mark.parametrize("moment", ['when.turn = "own"', 'at = "combat", lasts = "turn"'])
def test_odds_are_for_the_combat_phase_of_the_attacker(house, moment):
    rules, wins = house(f'effects.x = {{ {moment}, units = "tank", add.attack = 2 }}'), approx(5 * 4 / (36 - 4))
    assert rules.odds("1 tank", "1 inf", attacker="Germany").attacker_wins == wins
    assert rules.odds("1 tank", "1 inf").attacker_wins == wins
    scene = Scene(rules, "USSR", "combat-move", {"Russia": "USSR: 1 tank", "West Russia": "Germany: 1 infantry"})
    assert scene.play("move 1 tank from Russia to West Russia").game.odds_at("West Russia").attacker_wins == wins


def test_a_round_is_refused_where_it_would_change_nothing():
    with pytest.raises(grandfront.GrandfrontError, match="goes by the round"):
        gallery("forts").odds("1 tank", "1 infantry", round=3)


def test_a_wounded_ship_fights_worse_in_the_same_battle(house):
    rules = house("effects.listing = { units = { damaged = true }, set = { attack = 2, defence = 2 } }")
    assert rules.odds("1 damaged battleship", "1 destroyer").attacker_wins == approx(2 * 4 / (36 - 4 * 4))
    # Whole, in 36ths of a round: 24 sink the destroyer, 4 only damage the battleship, and 8 change nothing.
    assert rules.odds("1 battleship", "1 destroyer").attacker_wins == approx((24 + 4 * 8 / 20) / 28)
    check_battle(rules, "2 battleships", "1 battleship, 2 destroyers", attacker="UK", defender="Japan", where="SZ6")


def test_a_battle_step_may_ask_about_the_board(house):
    rules = house("""
        [battles.land.last-stand]
        new = "modifier"
        side = "defender"
        units = { type = "infantry", where = { capital = "own" } }
        when = { round = 1, board = { from_round = 2 } }
        add = 2
    """)

    def survives(**keywords):
        return rules.odds("1 tank", "1 infantry", defender="USSR", retreat_after=1, **keywords).attacker_survivors[1]

    assert survives(where="Russia", round=2) == approx(2 / 6)
    assert survives(where="Russia") == survives(where="Archangel", round=2) == approx(4 / 6)


def test_an_edit_sets_flags_and_the_stats_follow_the_new_board():
    game = gallery("entrenchment").new_game(0)
    game.edit({"spaces": {"Russia": {"units": {"USSR": "1 entrenched infantry, 2 infantry, 1 factory"}}}})
    game.edit({"spaces": {"Russia": {"units": {"USSR": "3 infantry, 1 factory, 1 tank"}}}})
    for copy in (game, gallery("entrenchment").new_game(0, position=game.position()), grandfront.loads(game.dumps())):
        assert len(copy.view().state.units(flag="entrenched")) == 1

    game = Scene(gallery("air-bases"), "UK", "noncombat-move", {"United Kingdom": "UK: 1 fighter"}).game
    game.edit({"spaces": {"United Kingdom": {"units": {"UK": "1 fighter, 1 air_base"}}}})
    assert game.decision.allows("move 1 fighter from United Kingdom to Russia")


def test_a_frontend_is_told_what_each_city_counts_for():
    spaces = gallery("city-points").spaces
    assert [spaces[name]["points"] for name in ("Russia", "Italy", "Norway")] == [3, 1, 0]


def test_uses_are_counted():
    def uses(name, position, *actions):
        counter = UsageCounter(gallery(name))
        game = counter.new_game(0, position={"clear": True} | position)
        for action in actions:
            counter.push(game, action)
        return counter.rule_uses[f"{name}:{name}"]

    assert uses("objectives", {"power": "Germany"}, "done", "done", "done") == 1
    assert uses("objectives", {"power": "UK"}, "done", "done", "done") == 0
    fleet = {
        "spaces": {"United Kingdom": {"units": {"UK": "2 fighters, 1 air_base"}}},
        "power": "UK",
        "phase": "noncombat-move",
    }
    flights = [f"move 1 fighter from United Kingdom to {goal}" for goal in ("Russia", "Iceland")]
    assert uses("air-bases", fleet, *flights) == 1


@pytest.mark.parametrize("bot", ["general", "greedy"])
@pytest.mark.parametrize("prize", ["Belorussia", "Baltic States"])
def test_bots_go_for_an_objective(house, bot, prize):
    rules = house(f'effects.prize = {{ for = "USSR", when.holds = "{prize}", income = 8 }}')
    scene = Scene(rules, "USSR", "combat-move", {"Karelia S.S.R.": "USSR: 1 infantry"})
    assert bots_turn(scene, bot).view.owner(prize) == "USSR"


@pytest.mark.parametrize("bot", ["general", "greedy"])
def test_bots_use_a_longer_range(house, bot):
    rules = house('effects.rail = { units = "infantry", in = "Yakut S.S.R.", set.move = 4 }')
    scene = Scene(rules, "USSR", "combat-move", {"Yakut S.S.R.": "USSR: 3 infantry"})
    assert "capture" in [event.kind for event in bots_turn(scene, bot).events]  # the nearest enemy is 3 steps away


def test_a_bot_sails_around_a_danger(variant):
    source = """
        from grandfront.basegame import Hint
        def reef(state, power): yield Hint(state.world.space("{}"), danger=0.5)
        RULES = [Rule("reef", "A reef.", lambda rules: rules.on("bot-hints").add("reef", reef))]
    """
    for number, (reef, safe) in enumerate((("SZ7", "SZ8"), ("SZ8", "SZ7"))):
        rules = grandfront.load("1942", [variant(f"reef{number}", source.format(reef))])
        scene = Scene(rules, "UK", "combat-move", {"SZ9": "UK: 2 battleships", "SZ6": "Germany: 1 cruiser"})
        assert next(e.data["route"] for e in bots_turn(scene, "general").events if e.kind == "move") == [
            "SZ9",
            safe,
            "SZ6",
        ]


def test_a_bot_scrambles_when_that_wins_the_battle():
    units = {"United Kingdom": "UK: 3 fighters, 1 air_base", "SZ6": "UK: 1 cruiser", "SZ5": "Germany: 1 destroyer"}
    scene = Scene(gallery("air-bases"), "Germany", "combat-move", units).play(
        "move 1 destroyer from SZ5 to SZ6", "done"
    )
    assert make_bot("general").choose(scene.game.view("UK"), Random(0))["do"] == "scramble"


def test_a_hundred_flags_each_keep_their_meaning(house, tmp_path):
    spaces = [space.name for space in grandfront.load("1942")._ruleset.world.land if not space.impassable][:70]
    lines = [f'effects.e{n} = {{ at = "turn-end", in = "{space}", mark = "f{n}" }}' for n, space in enumerate(spaces)]
    rules = house("\n".join([*lines, 'effects.last = { units.flag = "f69", add.defence = 2 }']))
    game = rules.new_game(0, max_rounds=2)
    while game.round == 1:
        game.push(game.decision.default)
    game.save(tmp_path / "game.json")
    state = grandfront.open_game(tmp_path / "game.json").view().state
    for n, space in enumerate(spaces):
        assert state.units(flag=f"f{n}") == state.units(state.world.space(space))
    assert rules.odds("1 tank", "1 f69 infantry", retreat_after=1).attacker_survivors[1] == approx(2 / 6)


@pytest.mark.parametrize("bot", ["general", "greedy"])
def test_bots_play_with_the_whole_gallery_at_once(bot):
    clashing = ("lhtr", "national-advantages", "cheaper-ships")  # for another game, or they set the same prices
    rules = grandfront.load("1942", [path for path in sorted(GALLERY.glob("*.toml")) if path.stem not in clashing])
    game, rng, bots, kinds = rules.new_game(1, max_rounds=4), Random(1), {}, Counter()
    while decision := game.decision:
        chooser = bots.setdefault(decision.power, make_bot(bot))
        kinds.update(event.kind for event in game.push(chooser.choose(game.view(decision.power), rng)))
    assert kinds["capture"] > 20
