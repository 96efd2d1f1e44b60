import pytest

import grandfront
from grandfront.testing import Scene

RULES = grandfront.load("1942", ["twelve-sided-dice"])
DOUBLED = grandfront.load("revised", ["twelve-sided-dice:d12"])


@pytest.mark.rule("d12")
def test_a_tank_hits_on_6_and_infantry_misses_on_5():
    units = {"Russia": "USSR: 1 tank", "West Russia": "Germany: 1 infantry"}
    scene = Scene(RULES, "USSR", "combat-move", units, dice=[6, 5])
    scene.play("move 1 tank from Russia to West Russia", "done")
    assert scene.at("West Russia") == "USSR: 1 tank"


def test_doubling_changes_no_chance():
    battle = {"attack": "2 inf, 1 art, 1 fighter", "defend": "2 inf, 1 fighter, 1 aa", "defend_tech": ["jet_fighters"]}
    doubled, plain = (rules.odds(**battle, bombard="1 battleship") for rules in (DOUBLED, grandfront.load("revised")))
    assert (doubled.attacker_wins, doubled.draw) == pytest.approx((plain.attacker_wins, plain.draw))


def test_a_damage_die_counts_half():
    units = {"United Kingdom": "UK: 1 bomber", "Germany": "Germany: 1 factory"}
    scene = Scene(DOUBLED, "UK", "combat-move", units, dice=[11], cash={"Germany": 20})
    scene.play("raid 1 bomber from United Kingdom to Germany", "done")
    assert scene.view.cash("Germany") == 20 - 6


def test_a_research_die_counts_half():
    scene = Scene(DOUBLED, "UK", "purchase", {}, dice=[12]).play("research 1 for heavy bombers")
    assert scene.view.techs("UK") == ["heavy_bombers"]


@pytest.mark.rule("finer-values")
def test_a_tank_defends_at_5():
    # It hits first and alone with 5/12 * 6/12, in the 1 - 7/12 * 6/12 of rounds that end the battle.
    assert RULES.odds("1 tank", "1 tank").defender_wins == pytest.approx(30 / 102)
