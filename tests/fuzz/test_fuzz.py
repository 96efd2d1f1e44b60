"""A short, seeded run of each target. `make fuzz` is the long one."""

import pytest

from fuzz.targets import TARGETS, run_case

CASES = {
    "variant_files": 20,
    "game_files": 40,
    "triplea_games": 60,
    "saved_games": 60,
    "edits": 30,
    "standing_orders": 50,
}


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_input_is_read_or_refused(target, monkeypatch):
    monkeypatch.setattr("fuzz.targets.rulesets", lambda: [("1942", ())])
    accepted = [run_case(target, seed) for seed in range(CASES.get(target, 200))]
    assert any(accepted)  # or the cases would never get past the first check
