import pytest
from pytest import approx

from editions import REVISED, SECOND
from grandfront import GrandfrontError


@pytest.mark.parametrize(
    "army", ["3 inf, 1 tank", "3 Infantry + armour", "inf, 2x inf and 1 TANKS", {"inf": 3, "tank": 1}]
)
def test_armies_as_people_type_them(army):
    assert SECOND.odds(army, "4 infantry") == SECOND.odds({"infantry": 3, "tank": 1}, {"infantry": 4})


@pytest.mark.parametrize(
    ("attack", "keywords", "message"),
    [
        ("-1 inf", {}, "whole number"),
        ("1.5 inf", {}, "whole number"),
        ({"inf": 10**12}, {}, "whole number"),
        ("1 infntry", {}, "Did you mean 'infantry'"),
        ("", {}, "no unit"),
        (None, {}, "an army is"),
        ("1 destroyer", {}, "infantry cannot fight at sea"),
        ("1 inf", {"bombard": "1 carrier"}, "cannot bombard"),
        ("1 inf", {"trials": 0}, "trials must be"),
        ("1 inf", {"attack_tech": ["jets"]}, "unknown tech"),
    ],
)
def test_bad_input(attack, keywords, message):
    with pytest.raises(GrandfrontError, match=message):
        SECOND.odds(attack, "1 infantry", **keywords)


def test_ships_beyond_the_limit_do_not_bombard():
    assert SECOND.odds("1 inf", "2 inf", bombard="1 cruiser, 1 bb") == SECOND.odds("1 inf", "2 inf", bombard="1 bb")
    assert REVISED.odds("1 inf", "1 inf", bombard="2 bb").captures == approx(8 / 9 + 1 / 9 * 1 / 4)


def test_guns_take_no_part_in_an_attack():
    assert SECOND.odds("1 inf, 1 aa", "1 inf").attacker_wins == approx(1 / 4)


def test_an_undefended_territory_is_captured():
    assert SECOND.odds("1 inf", "").captures == REVISED.odds("1 inf", "1 aa, 1 factory").captures == 1


def test_a_battle_too_large_to_solve_is_sampled():
    odds = SECOND.odds("2000 infantry, 100 fighters", "4000 infantry, 30 aa", seed=1)
    assert (odds.method, odds.defender_wins) == ("sampled", 1)
