"""The brute-force solver itself, against other calculators and figures worked out from the rules."""

import json
from fractions import Fraction

import pytest

import brute_force
from editions import DATA

ROWS = [
    row
    for row in json.loads((DATA / "odds.json").read_text())["rows"]
    if sum(row["attacker"].values()) + sum(row["defender"].values()) <= 7
]
OUTCOMES = {
    "attacker_wins": "attacker_wins",
    "defender_survives": "defender_wins",
    "both_destroyed": "draw",
    "stalemate": "stalemate",
}


def text(army):
    return ", ".join(f"{n} {kind}" for kind, n in army.items())


@pytest.mark.parametrize("row", ROWS, ids=[row["id"] for row in ROWS])
def test_the_small_reference_battles(row):
    result = brute_force.odds(
        "revised" if row["ruleset"] == "revised" else "1942",
        text(row["attacker"]),
        text(row["defender"]),
        attack_order=row["attacker_order_of_loss"],
        defend_order=row["defender_order_of_loss"],
        bombard=text(row["options"].get("bombarding", {})),
    )
    for theirs, ours in OUTCOMES.items():
        assert result.chance(ours) == pytest.approx(row.get("exact_cross_check", row["p"])[theirs], abs=1e-9)


def test_a_retreat_after_one_round():
    figures = brute_force.odds("1942", "1 infantry, 1 fighter", "2 infantry", retreat_after=1).figures()
    assert (figures["captures"], figures["retreat"], figures["rounds"]) == (Fraction(1, 27), Fraction(22, 27), 1)
    assert figures["attacker_left", "fighter"] == Fraction(8, 9)


def test_rounds_and_waves():
    # One infantry against one: a round decides it 4 times in 9, as a win, a loss or a draw in the ratio 2 : 5 : 1.
    first, second = brute_force.odds("1942", "1 infantry", "1 infantry", waves=["1 infantry"]).waves
    assert (first.chance("captures"), first.rounds) == (Fraction(1, 4), Fraction(9, 4))
    assert second.chance("captures") == Fraction(2, 8) + Fraction(5, 8) * Fraction(1, 4) + Fraction(1, 8)
    assert second.rounds == Fraction(9, 4) * (1 + Fraction(5, 8))


def test_one_bomber_raids():
    figures = brute_force.raid("1942", "1 bomber", "", value=10, cash=40).figures()
    assert [figures["damage", n] * 36 for n in range(7)] == [6, 5, 5, 5, 5, 5, 5]
