"""What a form for the calculator needs: the cheapest army, the techs that powers hold, and what is on offer."""

import pytest

from editions import RULESETS


def test_the_cheapest_army(call):
    best = call("cheapest", game="revised", defend="1 infantry", chance=0.9, units=["tank"])
    assert (best["units"], best["cost"], best["proven"]) == ({"tank": 2}, 10, True)
    assert best["odds"]["captures"] == pytest.approx((9 + 1 / 2) / 10)


def test_techs_that_are_held_count_for_their_power_and_are_never_refused(call):
    techs = {"Germany": ["jet_fighters"], "UK": ["rockets"]}
    battle = {"game": "revised", "attack": "1 tank", "defend": "1 fighter", "attacker": "UK", "techs": techs}
    assert call("odds", **battle, defender="Germany")["attacker_wins"] == pytest.approx(3 / 33)
    assert call("odds", **battle, defender="Japan")["attacker_wins"] == pytest.approx(6 / 30)


def test_what_is_on_offer_follows_the_rules(call):
    offers = call("describe", game="revised", calculator=True)["calculator"]
    assert (offers["bombarding"], offers["damageable"]) == (["battleship", "destroyer"], ["battleship"])
    land, sea = (set(offers["battles"][kind]["keywords"]) for kind in ("land", "sea"))
    assert (land - sea, sea - land) == ({"keep_land"}, {"attack_submerge", "defend_submerge"})


@pytest.mark.parametrize(("game", "variants"), RULESETS, ids=str)
def test_the_request_of_every_installed_ruleset_loads_it_again(call, game, variants):
    first = call("describe", game=game, variants=variants, options={"victory_cities": 7} if game == "1942" else {})
    again = call("describe", **first["request"], calculator=True)
    assert again | {"calculator": None} == first
