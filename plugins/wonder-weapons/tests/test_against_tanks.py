import pytest


@pytest.mark.rule("intelligence")
def test_intelligence_saves_an_empty_capital_from_a_tank(armed):
    units = {"West Russia": "Germany: 1 tank", "Caucasus": "USSR: 5 infantry"}
    scene = armed("USSR: intelligence", "Germany", "combat-move", units, cash={"USSR": 30}, dice=[6, 1, 6, 6, 6, 6])
    scene.play("move 1 tank from West Russia to Russia", "done", "redeploy 5 infantry from Caucasus to Russia")
    assert (scene.view.owner("Russia"), scene.view.cash("USSR"), scene.at("Russia")) == ("USSR", 30, "USSR: 5 infantry")


@pytest.mark.rule("radar-d")
def test_fighters_scramble_against_a_tank_in_empty_land(armed):
    units = {"West Russia": "Germany: 1 tank", "Russia": "USSR: 1 fighter"}
    scene = armed("USSR: radar", "Germany", "combat-move", units, dice=[6, 1])
    scene.play("move 1 tank from West Russia to Archangel", "done", "scramble 1 fighter from Russia to Archangel")
    assert (scene.view.owner("Archangel"), scene.at("Archangel")) == ("USSR", "USSR: 1 fighter")


def test_a_tank_takes_the_capital_if_nobody_reacts(armed):
    units = {"West Russia": "Germany: 1 tank", "Caucasus": "USSR: 5 infantry"}
    scene = armed("USSR: intelligence", "Germany", "combat-move", units, cash={"USSR": 30})
    scene.play("move 1 tank from West Russia to Russia", "done", "pass")
    assert (scene.view.owner("Russia"), scene.view.cash("USSR")) == ("Germany", 0)
