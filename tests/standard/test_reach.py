from collections.abc import Mapping, Sequence
from copy import copy
from itertools import repeat
from random import Random

import pytest

import grandfront
from editions import REVISED, SECOND
from grandfront import GrandfrontError, View
from grandfront.bots import make_bot
from grandfront.testing import Scene
from reach_twin import twin

PHASES = (None, "combat", "noncombat")
ODD_UNITS = """
[units]
fighter = { combat_extra = 2 }
bomber = { combat_move = false, noncombat_extra = 1 }
tank = { move = 4, raid_dice = 1, noncombat_extra = 1 }
destroyer = { raid_dice = 1, combat_extra = 1 }
factory = { move = 1 }
balloon = { domain = "air", move = 100 }
"""
# Russia's infantry has one step, and only West Russia is hostile.
FROM_RUSSIA = {"West Russia": 1}


def check_against_twin(game, rng):
    state = game.view().state
    world = state.world
    pairs = list(dict.fromkeys((unit.space, unit.type) for unit in state.units() if unit.owner is state.power))
    pairs += [(rng.choice(world.spaces), rng.choice(world.unit_types)) for _ in range(80)]
    queries = [(space.name, kind.name) for space, kind in pairs]
    for phase in PHASES:
        for power in (None, rng.choice(world.powers)):
            expected = [list(twin(state, *pair, phase, power).items()) for pair in pairs]
            keywords = {"phase": phase, "power": power and power.name}
            assert [list(found.items()) for found in game.reach_many(queries, **keywords)] == expected
            assert [list(game.reach(*query, **keywords).items()) for query in queries] == expected


@pytest.mark.parametrize("odd", [False, True], ids=["printed", "odd units"])
@pytest.mark.parametrize("edition", ["revised", "1942"])
def test_reach_matches_its_twin_through_a_game(write, edition, odd):
    game = grandfront.load(edition, [write("odd.toml", ODD_UNITS)] * odd).new_game(seed=2)
    bot, rng = make_bot("random"), Random(2)
    for number in range(300):
        if number % 23 == 0:
            check_against_twin(game, rng)
        game.push(bot.choose(game.view(game.decision.power), rng))


def test_an_answer_is_a_read_only_mapping():
    found = SECOND.new_game(0).reach("Russia", "infantry", phase="combat")
    assert isinstance(found, Mapping)
    assert found == FROM_RUSSIA == dict(found) == copy(found)
    assert found != {"West Russia": 2}
    assert (len(found), repr(found), list(found.values())) == (1, repr(FROM_RUSSIA), [1])
    assert found.keys() & {"West Russia", "Russia"} == {"West Russia"}
    assert found["west russia"] == found.get("West Russia") == 1
    for absent in ("Russia", "Atlantis", 3, None, []):
        assert (absent in found, found.get(absent, "no")) == (False, "no")
        with pytest.raises(KeyError):
            found[absent]
    with pytest.raises(TypeError):
        found["Japan"] = 1


def test_a_batch_is_a_read_only_sequence():
    view = SECOND.new_game(0).view("UK")
    found = view.reach_many(iter([("Russia", "inf"), ["russia", "battleship"], ("Russia", "infantry")]), phase="combat")
    assert isinstance(found, Sequence)
    assert found == [FROM_RUSSIA, {}, FROM_RUSSIA] == list(reversed(found))
    assert (len(found), found[-2], found[1:], found[5:]) == (3, {}, ({}, FROM_RUSSIA), ())
    assert (found.index({}), found.count(FROM_RUSSIA), {} in found) == (1, 2, True)
    assert not view.reach_many([])
    for index in (3, -4, 2**70):
        with pytest.raises(IndexError):
            found[index]
    with pytest.raises(TypeError):
        found[0] = {}


@pytest.mark.parametrize(
    ("queries", "keywords", "message"),
    [
        (None, {}, "list of .space, unit. pairs"),
        ("Russia", {}, "list of .space, unit. pairs"),
        ({"Russia": "tank"}, {}, "list of .space, unit. pairs"),
        (("Russia", "tank"), {}, "each query is a .space, unit. pair, not 'Russia'"),
        ([("Russia",)], {}, "each query"),
        ([("Russia", "tank", "combat")], {}, "each query"),
        ([7], {}, "each query"),
        ([("Russia", "tank"), ("Rusia", "tank")], {}, "unknown space 'Rusia'. Did you mean 'Russia'"),
        ([("Russia", None)], {}, "name of a unit"),
        ([([], "tank")], {}, "name of a space"),
        ([], {"phase": "lunch"}, "unknown phase"),
        ([], {"phase": []}, "name of a phase"),
        ([], {"power": "Peru"}, "unknown power"),
        (repeat(("Russia", "tank")), {}, "at most 1,000,000"),
    ],
)
def test_bad_batches_are_refused(queries, keywords, message):
    with pytest.raises(GrandfrontError, match=message):
        SECOND.new_game(0).reach_many(queries, **keywords)


def test_answers_follow_the_position_and_outlive_it():
    game = Scene(SECOND, "USSR", "noncombat-move", {"Russia": "USSR: 1 tank, 1 infantry"}).game
    before, earlier = game.reach_many([("Archangel", "tank")]), game.copy()
    game.push("move 1 tank from Russia to Archangel")
    assert max(game.reach("Archangel", "tank").values()) == 1
    assert max(before[0].values()) == max(earlier.reach("Archangel", "tank").values()) == 2
    game.pop()
    assert game.reach("Archangel", "tank") == before[0]


def test_nothing_is_kept_of_a_position_that_can_change():
    state = SECOND.new_game(0).view().state.copy()
    view = View(state, None, None, ())
    assert view.reach("Russia", "infantry")
    for unit in state.units(state.world.space("Russia")):
        unit.moved = 1
    assert not view.reach("Russia", "infantry")


def test_a_batch_keeps_secrets():
    game = Scene(
        REVISED, "USSR", "combat-move", {"Russia": "USSR: 1 tank"}, secret_techs={"Germany": ["long-range-aircraft"]}
    ).game
    sources = (game, game.view("UK"), game.view("Japan"), game.view())
    assert [max(each.reach_many([("Germany", "fighter")])[0].values()) for each in sources] == [6, 4, 6, 4]


def test_each_power_flies_over_its_own_passable_spaces(variant):
    source = """
        def closed(state, spaces, power):
            return spaces - state.territories(state.enemies(power)) if power.name == "USSR" else spaces
        RULES = [Rule("shut", "A test.", lambda rules: rules.on("passable").add("shut", closed))]
    """
    game = grandfront.load("1942", [variant("shut", source)]).new_game(0)
    flown = [game.reach("Russia", "fighter", power=power) for power in ("UK", "USSR", "USA")]
    assert ["West Russia" in each for each in flown] == [True, False, True]
    check_against_twin(game, Random(1))


def test_a_rule_may_answer_first(variant):
    source = """
        def airlift(state, power, start, kind, combat):
            if kind.name == "infantry":
                return state.world.set_of([power.capital]), {power.capital: 9}
        RULES = [Rule("lift", "A test.", lambda rules: rules.on("reach").add("lift", airlift, first=True))]
    """
    game = grandfront.load("1942", [variant("lift", source)]).new_game(0)
    queries = [("Egypt", "infantry"), ("Egypt", "tank"), ("Egypt", "fighter")]
    for phase in PHASES:
        expected = [{"United Kingdom": 9}, *SECOND.new_game(0).reach_many(queries[1:], phase=phase)]
        assert game.reach_many(queries, phase=phase) == expected == [game.reach(*each, phase=phase) for each in queries]


def test_a_rule_may_build_on_the_printed_movement(variant):
    source = """
        from functools import wraps
        def configure(rules):
            printed = rules.on("reach")["movement"]
            @wraps(printed)
            def dry(state, *query):
                spaces, steps = printed(state, *query)
                return spaces - state.world.sea, steps
            rules.on("reach").replace("movement", dry)
        RULES = [Rule("dry", "A test.", configure)]
    """
    game, printed = grandfront.load("1942", [variant("dry", source)]).new_game(0), SECOND.new_game(0)
    land = {name: steps for name, steps in printed.reach("Japan", "fighter").items() if not name.startswith("SZ")}
    assert game.reach("Japan", "fighter") == land != {}


def test_a_game_with_no_movement_says_so(variant):
    source = 'RULES = [Rule("still", "A test.", lambda rules: rules.on("reach").remove("movement"))]'
    with pytest.raises(GrandfrontError, match="units do not move in 1942"):
        grandfront.load("1942", [variant("still", source)]).new_game(0).reach_many([("Japan", "fighter")])
