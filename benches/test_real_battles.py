"""The battles of real games. Most are small, and they mix units in many ways, so most need a program of their own."""

import pytest

from .real_battles import SETS, rules_and_battles, seconds_on_new_rules, solve
from .timing import Work, in_new_process

EACH = pytest.mark.parametrize("name", SETS)
MEDIUM = "limit.c's medium"


@EACH
def test_real_battles_in_a_new_process(race, limit, name):
    count = len(rules_and_battles(name)[1])
    first = Work(lambda repeats: sum(in_new_process(seconds_on_new_rules, name) for _ in range(repeats)))
    assert race(first, MEDIUM, limit["medium"]["solve"] * count, at_most=4) > 0


@EACH
def test_real_battles_again(race, limit, name):
    rules, battles = rules_and_battles(name)
    peer = limit["medium"]["solve"] * len(battles)
    found = race(lambda: [solve(rules, battle) for battle in battles], MEDIUM, peer, at_most=2)
    assert [sum(attackers.values()) for _, attackers, _ in found] == pytest.approx([1] * len(battles))
