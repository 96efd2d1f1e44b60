"""No test here reads the real clock."""

import pytest

import grandfront
from grandfront.lab import bench, report
from grandfront.lab.workloads import case_of

BOTS = {"USSR": "greedy", "Germany": "greedy"}
SLOW = """
CLOCK = [0]

def look(state, power):
    CLOCK[0] += 10
    return []

RULES = [Rule("audit", "A test.", lambda rules: rules.on("income").add("audit", look)), Rule("idle", "A test.")]
"""


def test_a_ratio_is_the_time_with_the_rule_over_the_time_without(variant, board, monkeypatch, tmp_path):
    """On this clock an action takes 1, and each income that the rule looks at 10 more."""
    variant("slow", SLOW)
    rules = grandfront.load("revised", ["slow", board])
    from fake_slow import CLOCK

    def ticking(method):
        def call(*arguments, **keywords):
            CLOCK[0] += 1
            return method(*arguments, **keywords)

        return call

    monkeypatch.setattr(grandfront.Game, "push", ticking(grandfront.Game.push))
    monkeypatch.setattr(grandfront.Rules, "odds", ticking(lambda *_, **__: None))
    monkeypatch.setattr("grandfront.lab.rule_costs.process_time", lambda: CLOCK[0])
    result = bench(rules, only=["idle", "audit"], repeats=6, bots=BOTS)
    audit, idle = result["rules"]
    assert (idle["id"], idle["ratio"], idle["noise"], audit["odds_ratio"]) == ("slow:idle", 1, 0, 1)
    assert audit["ratio"] == pytest.approx(audit["seconds"] / (audit["seconds"] - 2 * 2 * 10))  # 2 powers, 2 rounds
    assert idle["seconds"] >= idle["orders"] > 0
    report(result, html="bench.html", csv="bench.csv", charts="charts")
    assert sorted(path.name for path in (tmp_path / "charts").iterdir()) == ["odds.svg", "play.svg"]


def test_both_rulesets_get_the_same_orders(board, write):
    dear = write("dear.toml", "units.tank.cost = 7")
    case = case_of(grandfront.load("revised", [board, dear]), "dear", 1, 3, BOTS)
    with_rule, without = (work() for work in case.play)
    assert (with_rule.decision, with_rule.round, without.decision, without.round) == (None, 3, None, 3)
    bought = [[action for action in game.log if action["do"] == "buy"] for game in (with_rule, without)]
    assert bought[0] == bought[1] != []


def test_a_techs_rule_is_timed_with_the_tech_in_hand(duel):
    case = case_of(duel, "super-submarines", 1, 1, BOTS)
    assert case.play[0]().view().techs("USSR") == ["super_submarines"]
    with_rule, without = (work() for work in case.odds)
    assert with_rule[1].attacker_wins != without[1].attacker_wins
    assert case.odds[0]()[1] is not with_rule[1]
