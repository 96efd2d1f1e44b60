"""A keyword that would change nothing is refused, with what is needed."""

import pytest
from pytest import approx

import grandfront
from editions import REVISED, SECOND
from grandfront import GrandfrontError

DUEL = "1 inf", "1 inf"
IDLE = [
    ({"attacker": "UK", "defender": "USA"}, "UK cannot attack its ally, USA"),
    ({"attacker": "UK", "defender": "UK"}, "UK cannot attack itself"),
    ({"where": "Sahara"}, "Sahara is impassable"),
    ({"attack_tech": "long range"}, "attack_tech would change nothing: no battle .* reads long_range_aircraft"),
    ({"defend_submerge": "always"}, "defend_submerge would change nothing: no unit of the defender may submerge"),
]
CALLS = {
    "odds": lambda keywords: REVISED.odds(*DUEL, **keywords),
    "waves": lambda keywords: REVISED.odds(*DUEL, waves=["1 inf"], **keywords),
    "cheapest": lambda keywords: REVISED.cheapest_army("1 inf", **keywords),
    "batch": lambda keywords: REVISED.odds_batch([DUEL], **keywords),
    "battle of a batch": lambda keywords: REVISED.odds_batch([DUEL, {"attack": "1 inf", "defend": "", **keywords}]),
    "view": lambda keywords: REVISED.new_game(1).view("UK").odds(*DUEL, **keywords),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(("keywords", "message"), IDLE)
def test_every_call_refuses_them(call, keywords, message):
    with pytest.raises(GrandfrontError, match=message):
        CALLS[call](keywords)


def test_so_is_an_army_that_names_an_ally_of_its_enemy():
    with pytest.raises(GrandfrontError, match="UK cannot attack its ally, USA"):
        SECOND.odds("UK: 1 inf", "Germany: 1 inf; USA: 1 inf")


def test_a_later_wave_is_checked_too():
    with pytest.raises(GrandfrontError, match="wave 2: Japan cannot attack its ally"):
        SECOND.odds(*DUEL, defender="Germany", waves=[{"attack": "1 inf", "attacker": "Japan"}])


def test_a_retreat_needs_its_rule():
    rules = grandfront.load("1942", without=["retreat"])
    with pytest.raises(GrandfrontError, match="retreat_after would change nothing: nobody may retreat"):
        rules.odds(*DUEL, retreat_after=1)
    with pytest.raises(GrandfrontError, match="retreat_below would change nothing"):
        rules.new_game(1).odds_at("West Russia", "3 inf", retreat_below=2)


def test_a_shared_keyword_need_only_matter_to_one_battle_of_a_batch():
    ashore, afloat = SECOND.odds_batch([DUEL, ("1 cruiser", "1 sub")], defend_submerge="always")
    assert (ashore.attacker_wins, afloat.defender_left["submarine"]) == approx((1 / 4, 1))


def test_a_power_may_be_given_all_of_its_techs():
    # The bomber hits 8 times in 9, and the infantry 1 in 3: 16 wins in the 25 27ths that decide it.
    odds = REVISED.odds("1 bomber", "1 inf", attack_tech=["long range", "heavy bombers", "super subs"])
    assert odds.attacker_wins == approx(16 / 25)


def test_no_land_unit_is_kept_at_sea():
    with pytest.raises(GrandfrontError, match="keep_land would change nothing: nothing is captured in a sea battle"):
        SECOND.odds("1 cruiser", "1 cruiser", keep_land=True)
    assert SECOND.cheapest_army("1 transport", units=["submarine"]).units == {"submarine": 1}


@pytest.mark.parametrize("key", ["attack_tech", "defend_tech"])
def test_a_raid_refuses_a_tech_that_it_never_reads(key):
    with pytest.raises(GrandfrontError, match=f"{key} would change nothing: this raid never reads super_sub"):
        REVISED.odds("1 bomber", "", raid=True, where="Germany", **{key: "super subs"})


def test_a_raid_takes_a_list_in_which_one_tech_counts():
    odds = REVISED.odds("1 bomber", "0 aa", raid=True, where="Germany", attack_tech=["super subs", "heavy bombers"])
    assert odds.damage.get(1, 0) < 1 / 6
