"""The cases of `grandfront bench`: the same orders and battles, with each rule and without it."""

from functools import lru_cache

import pytest

import grandfront
from grandfront.lab.runs import read_bots
from grandfront.lab.subjects import chosen_rules
from grandfront.lab.workloads import case_of

from .timing import Work

VARIANTS = {"simple-flak-subs": "1942", "wonder-weapons": "revised"}
SEED, ROUNDS = 1, 2


@lru_cache
def rules_with(variant):
    return grandfront.load(VARIANTS[variant], [variant])


@lru_cache(maxsize=1)
def case_for(rule):
    rules = rules_with(rule.partition(":")[0])
    return case_of(rules, rule, SEED, ROUNDS, read_bots([rules], {}))


def pytest_generate_tests(metafunc):
    # A run that times nothing only checks that the cases work, and one rule of each variant shows that.
    most = 1 if metafunc.config.getoption("benchmark_disable") else None
    names = [rule for variant in VARIANTS for rule in chosen_rules(rules_with(variant), None)[:most]]
    metafunc.parametrize("rule", names)


@pytest.mark.parametrize("work", ["play", "odds"])
def test_rule(race, rule, work):
    with_rule, without = getattr(case_for(rule), work)
    result = race(with_rule, "the rules without it", Work.calling(without))
    assert result.decision is None if work == "play" else all(0 <= odds.attacker_wins <= 1 for odds in result)
