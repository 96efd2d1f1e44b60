from pathlib import Path

import pytest

import grandfront
from grandfront.lab import duel as duels_of


def by_pair(result):
    return {(each["attack"], each["defend"]): each for each in result["duels"]}


def test_one_against_one_by_arithmetic():
    # A tank hits on 3 and an infantry on 2. Of the 24 throws in 36 that end it, the tank wins 12, loses 6 and draws 6.
    found = by_pair(result := duels_of(grandfront.load("revised"), 5))["tank", "infantry"]
    assert found["attacker_wins"] == pytest.approx(1 / 2)
    assert found["swing"] == pytest.approx(3 * 18 / 24 - 5 * 12 / 24)
    assert (found["attack_cost"], found["defend_cost"], found["trials"]) == (5, 3, None)
    assert "Left out, since one costs more than the budget: fighter, bomber" in result["warnings"][0]
    assert "infantry (3), artillery (4)" in result["warnings"][1]


def test_each_type_meets_those_that_it_can_at_equal_cost():
    rules = grandfront.load("1942")
    found = by_pair(duels_of(rules))
    troops, aircraft = ["infantry", "artillery", "tank"], ["fighter", "bomber"]
    ships = ["submarine", "destroyer", "cruiser", "carrier", "battleship"]
    on_land = {(one, other) for one in troops + aircraft for other in troops + aircraft}
    assert found.keys() == on_land | {(one, other) for one in ships + aircraft for other in ships}
    assert found["bomber", "cruiser"]["battle"] == "sea"
    assert found["tank", "infantry"]["attacker_wins"] == rules.odds("10 tanks", "20 infantry").attacker_wins
    assert found["fighter", "submarine"]["stalemate"] == 1


def test_a_power_s_own_prices(write):
    rules = grandfront.load("1942", [write("mine.toml", "powers.USSR.units.tank.cost = 4")])
    found = by_pair(duels_of(rules, 12, attacker="Russia", defender="Germany"))["tank", "tank"]
    assert (found["attackers"], found["defenders"]) == (3, 2)


def test_it_resumes_and_is_the_same_on_any_workers():
    rules = grandfront.load("flames")
    whole = duels_of(rules, 48, results="run.jsonl")
    assert any("another resource" in warning for warning in whole["warnings"])
    text = Path("run.jsonl").read_text()
    Path("run.jsonl").write_text("".join(text.splitlines(keepends=True)[:9]))
    assert duels_of(rules, 48, results="run.jsonl", jobs=2) == whole
    assert Path("run.jsonl").read_text() == text


def test_it_warns_of_what_a_duel_leaves_out():
    Path("cheap.toml").write_text("powers.Germany.units.tank.cost = 3")
    rules = grandfront.load("1942", ["cheap.toml"])
    assert "--defender: Germany" in "".join(duels_of(rules, 6, attacker="Germany")["warnings"])
    assert "Germany" not in "".join(duels_of(rules, 6, attacker="Germany", defender="UK")["warnings"])
    assert "Nobody holds a tech" in "".join(duels_of(grandfront.load("revised", ["wonder-weapons"]), 3)["warnings"])


def test_a_duel_that_is_too_large_to_solve_is_sampled(monkeypatch):
    monkeypatch.setattr("grandfront.odds.dispatch.solve", lambda *arguments, **keywords: None)
    found = by_pair(duels_of(grandfront.load("revised"), 5, games=2000))["tank", "infantry"]
    assert found["trials"] == 2000
    assert found["attacker_wins"] == pytest.approx(1 / 2, abs=0.04)
