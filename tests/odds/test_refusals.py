"""A question that makes no sense is refused with its cause."""

import re
from decimal import Decimal

import numpy as np
import pytest
from pytest import approx

from editions import REVISED, SECOND
from grandfront.errors import GrandfrontError, UnknownName
from grandfront.testing import Scene


def refused(message):
    return pytest.raises(GrandfrontError, match=re.escape(message))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"keepland": True}, "unknown keyword 'keepland'. Did you mean 'keep_land'?"),
        ({"keep_land": "no"}, "keep_land must be true or false, not 'no'"),
        ({"low_luck": 1}, "low_luck must be true or false"),
        ({"retreat_after": 0}, "retreat_after must be a whole number from 1 to 100"),
        ({"retreat_below": 1.5}, "retreat_below must be a whole number"),
        *(
            ({"retreat_chance": chance}, "retreat_chance must be from 0 to 1")
            for chance in (40, -0.1, "101%", "often", True, float("nan"), Decimal("nan"), 10**400, np.zeros(2))
        ),
        ({"attack_submerge": "sometimes"}, "Choose from: never, always, against-air"),
        ({"defend_order": "inf, tnak"}, "Did you mean 'tank'?"),
        ({"attack_order": 3}, "an order of loss must be a list"),
        ({"attacker": "Prussia"}, "unknown power 'Prussia'"),
        ({"where": "SZ5"}, "infantry cannot fight in SZ5"),
        ({"bombard": "1 inf"}, "infantry cannot bombard"),
        ({"seed": -1}, "the seed must be a whole number"),
        ({"trials": "1,5"}, "trials must be a whole number"),
        ({"waves": "1 inf"}, "waves must be a list of armies"),
        ({"waves": ["1 inf", "1 tnak"]}, "wave 3: unknown unit 'tnak'"),
        ({"waves": [""]}, "wave 2: the attacker has no unit that can fight"),
        ({"waves": [{"keep_land": True}]}, "wave 2: it needs an army as `attack`"),
        ({"waves": [{"attack": "1 inf", "low_luck": True}]}, "wave 2: unknown keyword of a wave 'low_luck'"),
        ({"waves": [{"attack": "1 fighter", "amphibious": True}]}, "wave 2: a landing or a bombardment needs"),
        ({"waves": ["1 battleship"]}, "infantry cannot fight at sea"),
    ],
)
def test_keywords(keywords, message):
    with refused(message):
        SECOND.odds("1 inf", "1 inf", **keywords)


def test_an_unknown_keyword_is_a_type_error_as_well():
    with pytest.raises(TypeError):
        SECOND.odds("1 inf", "1 inf", luck=True)


@pytest.mark.parametrize(
    ("defend", "message"),
    [
        ("Prussia: 1 sub", "unknown power 'Prussia'"),
        ({"Prussia": "1 sub"}, "unknown power 'Prussia'"),
        ("UK 1 sub", "write allies as 'UK: 3 inf; USA: 2 fighters'"),
        ("UK: 1 sub USA: 1 sub", "write allies as"),
        ({"UK": 3}, "write allies as"),
        ("UK: 1 sub; USA: 2", "'2' names no unit"),
        ("1 damaged sub", "'submarine' cannot be damaged under these rules"),
        ("1 damaged batleship", "Did you mean 'battleship'?"),
    ],
)
def test_allies_and_damage(defend, message):
    with refused(message):
        SECOND.odds("1 destroyer", defend)


@pytest.mark.parametrize(
    "defend", ["1 damaged bb", "1 Battleship (damaged)", "1 bb damaged", {"UK": {"damaged bb": 1}}]
)
def test_damage_as_people_type_it(defend):
    # Both hit on 4 and die of one hit: 2/9 win, out of the 8/9 that decide it.
    assert SECOND.odds("1 bomber", defend).attacker_wins == approx(1 / 4)


def test_a_powers_techs_need_an_army_that_names_its_powers():
    with refused("techs are given for USA, but the defender's units name no power"):
        REVISED.odds("1 inf", "1 fighter", defend_tech="USA: jets")
    with refused("techs are given for USA, but the attacker's units name no power"):
        REVISED.cheapest_army("1 inf", attack_tech="USA: heavy bombers")
    # The jet misses 1 in 6: 1/36 win, out of the 31/36 that decide it.
    assert REVISED.odds("1 inf", "USA: 1 fighter", defend_tech="USA: jets").attacker_wins == approx(1 / 31)


@pytest.mark.parametrize(
    ("attack", "keywords", "message"),
    [
        ("1 bomber", {"where": None}, "a raid needs `where`"),
        ("1 bomber", {"where": "SZ5"}, "nobody holds SZ5"),
        ("1 bomber", {"where": "Norway"}, "there is nothing in Norway"),
        ("1 bomber, 1 inf", {}, "infantry can neither raid nor escort"),
        ("", {}, "no bomber raids Germany"),
        ("UK: 1 bomber; USA: 1 bomber", {}, "a raid is flown by one power, not by UK and USA"),
        ("UK: 1 bomber", {"attacker": "USA"}, "a raid is flown by one power, not by UK and USA"),
        ("Japan: 1 bomber", {}, "Japan cannot raid Germany: it is not at war with its owner"),
        ("1 bomber", {"defend": "UK: 1 fighter"}, "UK cannot defend Germany"),
        ("1 bomber", {"defend": "1 sub"}, "submarine cannot fight in Germany"),
        ("1 bomber", {"waves": ["1 bomber"]}, "a raid has no waves"),
        ("1 bomber", {"retreat_after": 1}, "no retreat"),
    ],
)
def test_raids(attack, keywords, message):
    with refused(message):
        SECOND.odds(attack, **{"defend": "", "raid": True, "where": "Germany"} | keywords)


@pytest.mark.parametrize(
    ("battle", "message"),
    [
        (("1 inf",), "a battle is a pair of armies or a mapping"),
        ({"attack": "1 inf"}, "it needs both `attack` and `defend`"),
        (("1 inf", "1 tnak"), "unknown unit 'tnak'"),
        (("1 inf", "1 sub"), "infantry cannot fight at sea"),
        ({"attack": "1 inf", "defend": "", "threads": 2}, "unknown keyword 'threads'"),
        ({"attack": "1 inf", "defend": "", "waves": [""]}, "wave 2: the attacker has no unit"),
        ({"attack": "1 bomber", "defend": "", "raid": True, "where": "Germany", "trials": 10**7}, "a raid takes at"),
    ],
)
def test_a_batch_names_the_battle_before_it_solves_any(battle, message):
    endless = {"attack": "5000 inf", "defend": "4000 inf", "trials": 10**6}
    with refused(f"battles[1]: {message}"):
        SECOND.odds_batch([endless, battle])


def test_an_error_in_a_batch_keeps_its_class_and_suggestions():
    with pytest.raises(UnknownName) as failure:
        SECOND.odds_batch([("1 inf", "1 inf")], waves=["1 tnak"])
    assert failure.value.suggestions == ("tank",)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"chance": 90}, "chance must be from 0 to 1"),
        ({"units": "fighter"}, "do not include a land unit to capture with"),
        ({"units": "1 inf"}, "even 1 infantry has a chance of 25.0%"),
        ({"waves": ["1 inf"]}, "unknown keyword 'waves'"),
    ],
)
def test_cheapest(keywords, message):
    with refused(message):
        SECOND.cheapest_army("1 inf", **keywords)


def test_on_the_board():
    scene = Scene(
        SECOND, "USSR", "combat-move", {"Russia": "USSR: 1 inf", "West Russia": "Germany: 1 inf"}, dice=[6, 6]
    )
    with refused("only USSR attacks, not UK"):
        scene.game.odds_at("West Russia", "UK: 1 inf")
    with refused("unknown keyword 'bombard'"):
        scene.game.odds_at("West Russia", "1 inf", bombard="1 battleship")
    scene.play("move 1 inf from Russia to West Russia", "done")
    with refused("the battle in West Russia has begun, so nobody can join it"):
        scene.game.odds_at("West Russia", "1 tank")


def test_a_raid_on_the_board_has_no_retreat_either():
    with pytest.raises(GrandfrontError, match="a raid has no landing"):
        SECOND.new_game(1).odds_at("Germany", "1 bomber", raid=True, retreat_after=1)
