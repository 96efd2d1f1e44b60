"""The odds of a drop count the guns that fire at its aircraft."""

from pytest import approx

import grandfront
from grandfront.testing import Scene

RULES = grandfront.load("waw", ["waw-enhanced"])


def test_a_drop_on_five_guns_captures_only_if_all_miss():
    units = {"Germany": "Germany: 1 air_transport, 1 paratrooper", "France": "France: 5 aa_gun"}
    scene = Scene(RULES, "Germany", "combat-move", units, round=2).play("drop 1 paratrooper from Germany to France")
    odds = scene.game.view("Germany").odds_at("France")
    assert (odds.captures, odds.attacker_left["paratrooper"]) == approx(((5 / 6) ** 5, (5 / 6) ** 5))
