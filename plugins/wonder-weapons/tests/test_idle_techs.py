"""The odds refuse a weapon whose effect they would leave out."""

import pytest

import grandfront
from grandfront import GrandfrontError

RULES = grandfront.load("revised", ["wonder-weapons"])


@pytest.mark.parametrize("techs", [["fanaticism"], ["heavy-tanks", "fanaticism"]])
def test_fanaticism_needs_a_place(techs):
    with pytest.raises(GrandfrontError, match=r"fanaticism .* give `where`"):
        RULES.odds("3 tanks", "3 infantry", defend_tech=techs, defender="USSR")


@pytest.mark.parametrize("techs", [["heavy-tanks"], ["heavy-tanks", "blitzkrieg"]])
def test_a_weapon_needs_its_rule(techs):
    rules = grandfront.load("revised", ["wonder-weapons"], without=["heavy-tanks"])
    with pytest.raises(GrandfrontError, match="needs the rule wonder-weapons:heavy-tanks, which is off"):
        rules.odds("3 tanks", "3 infantry", attack_tech=techs)
