import json

import pytest

from editions import DATA, REVISED, SECOND

ROWS = json.loads((DATA / "odds.json").read_text())["rows"]
OUTCOMES = {
    "attacker_wins": "attacker_wins",
    "defender_survives": "defender_wins",
    "both_destroyed": "draw",
    "stalemate": "stalemate",
}


def test_all_rows_are_here():
    assert len(ROWS) == 69


@pytest.mark.parametrize("row", ROWS, ids=[row["id"] for row in ROWS])
def test_row(row):
    rules = REVISED if row["ruleset"] == "revised" else SECOND
    battle = {
        "attack_order": row["attacker_order_of_loss"],
        "defend_order": row["defender_order_of_loss"],
        "bombard": row["options"].get("bombarding"),
        "amphibious": row["options"].get("amphibious", False),
    }
    exact = rules.odds(row["attacker"], row["defender"], **battle)
    sampled = rules.odds(row["attacker"], row["defender"], trials=10_000, seed=1, **battle)
    assert (exact.method, sampled.method) == ("exact", "sampled")
    for theirs, ours in OUTCOMES.items():
        assert getattr(exact, ours) == pytest.approx(row.get("exact_cross_check", row["p"])[theirs], abs=1e-9)
        assert getattr(exact, ours) == pytest.approx(row["p"][theirs], abs=row["tolerance"])
        assert getattr(sampled, ours) == pytest.approx(getattr(exact, ours), abs=0.02)
