"""In a shared turn, the odds are those of the partner that attacks, whoever is acting."""

from pytest import approx


def test_a_partner_attacks_an_enemy_that_is_only_its_own(base):
    # Japan is at war with China, and not with the US, whose infantry stands by.
    units = {"Sikang": "China: 1 infantry", "Manchuria": "Japan: 1 infantry"}
    units["Manchuria"] += "; China: 1 infantry; US: 1 tank"
    scene = base("US", "combat-move", units)
    assert scene.game.odds_at("Manchuria").captures == approx(1 / 4)


def test_the_odds_of_a_landing_are_the_same_while_the_partner_moves(base):
    units = {"SZ62": "US: 1 transport, 1 tank", "Japan": "Japan: 1 infantry", "Sikang": "China: 1 infantry"}
    scene = base("US", "combat-move", units, state={"relations": {"Japan": {"US": "war", "China": "neutral"}}})
    scene.play("move 1 tank from SZ62 to Japan", "done")
    assert scene.decision.power == "China"
    # Both hit on a 3, since the infantry is at home.
    assert scene.game.odds_at("Japan").captures == approx(1 / 3)


def test_an_army_that_is_supposed_joins_the_partners_attack(base):
    scene = base("US", "combat-move", {"Manchuria": "Japan: 1 infantry; China: 1 infantry"})
    assert scene.game.odds_at("Manchuria", "1 tank", retreat_after=1).defender_left["infantry"] == approx(5 / 12)
