"""Between two armies nobody names the divers, so the odds point to the tech that makes all of them dive."""

import pytest

import grandfront
from grandfront import GrandfrontError

RULES = grandfront.load("flames-advanced", ["optional-rules"], without=["spring-1941", "initial-confusion"])


@pytest.mark.parametrize("techs", [["kamikaze"], ["fighters_3", "kamikaze"]])
def test_the_odds_refuse_the_tech_that_only_allows_a_dive(techs):
    with pytest.raises(GrandfrontError, match="give all_kamikazes"):
        RULES.odds("4 fighters", "1 battleship", attack_tech=techs, attacker="Japan", defender="UK")
