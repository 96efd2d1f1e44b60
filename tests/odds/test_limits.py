"""The limits that docs/odds.md states. Nothing is timed."""

import signal
import threading
from itertools import repeat

import pytest
from pytest import approx

from editions import REVISED, SECOND
from grandfront import GrandfrontError
from grandfront.odds import budget, dispatch
from grandfront.odds.scenario import Scenario

HUGE = "5000 inf", "4000 inf"
MOST = 1_000_000_000
RAID = {"raid": True, "where": "Germany"}


@pytest.mark.parametrize(
    ("attack", "keywords", "message"),
    [
        ("5001 inf", {}, "from 0 to 5,000"),
        ("4000 inf, 1001 tanks", {}, "at most 5,000 units, not 5,001"),
        ({"inf": 4000, "tank": 1001}, {}, "at most 5,000 units, not 5,001"),
        ("UK: 4000 inf; USA: 1001 inf", {}, "at most 5,000 units, not 5,001"),
        ("5000 inf", {"waves": ["5001 inf"]}, "wave 2: .* from 0 to 5,000"),
        ("5000 inf", {"waves": ["1 inf"] * 20}, "at most 20 waves"),
        ("5000 inf", {"waves": repeat("1 inf")}, "at most 20 waves"),
        ("5000 inf", {"trials": MOST + 1}, "from 1 to 1,000,000,000"),
        ("5000 inf", {"threads": 257}, "from 1 to 256"),
        ("5000 inf", {"retreat_after": 101}, "from 1 to 100"),
        ("500 bombers", {**RAID, "trials": 1_000_001}, "a raid takes at most 1,000,000 trials"),
    ],
)
def test_past_a_limit_is_refused_at_once(attack, keywords, message):
    with pytest.raises(GrandfrontError, match=message):
        SECOND.odds(attack, "4000 inf", **{"trials": MOST} | keywords)


TOO_MUCH_WORK = {
    "battle": lambda: SECOND.odds(*HUGE, trials=10_000_000),
    "small battle at sea": lambda: SECOND.odds("4 subs, 3 fighters", "3 dd, 1 bb", trials=MOST),
    "thousands of rounds": lambda: REVISED.odds("1 fighter", "5000 subs", trials=400_000),
    "retreat by chance": lambda: SECOND.odds("5000 inf", "3100 inf", trials=100_000, retreat_chance=0.5),
    "raid": lambda: SECOND.odds("5000 bombers", "", **RAID, trials=1_000_000),
    "waves": lambda: SECOND.odds(*HUGE, trials=1_000_000, waves=["5000 inf"] * 19),
    "cheapest": lambda: SECOND.cheapest_army("2000 inf", trials=1_000_000),
    "on the board": lambda: SECOND.new_game(1).odds_at("Germany", "5000 inf", trials=MOST),
    "raid on the board": lambda: SECOND.new_game(1).odds_at("Germany", "5000 bombers", raid=True, trials=100_000),
    "sampled batch": lambda: SECOND.odds_batch([HUGE] * 1000, trials=100_000),
    "exact batch": lambda: SECOND.odds_batch([("2000 inf", "1500 inf")] * 2000),
}


@pytest.mark.parametrize("call", TOO_MUCH_WORK)
def test_too_many_trials_for_the_units_are_refused_before_any_is_fought(call, monkeypatch):
    monkeypatch.delattr(dispatch, "sample")
    with pytest.raises(GrandfrontError, match=r"would take too long.*(at most [\d,]+ trials|split the batch)"):
        TOO_MUCH_WORK[call]()


def test_the_number_of_trials_that_a_refusal_offers_is_allowed(monkeypatch):
    monkeypatch.setattr(budget, "MOST_STEPS", 1_000_000)
    # 30 units and 20 for the trial itself.
    with pytest.raises(GrandfrontError, match="at most 20,000 trials"):
        SECOND.odds("20 inf", "10 inf", trials=20_001)
    assert SECOND.odds("20 inf", "10 inf", trials=20_000).trials == 20_000


def test_a_batch_stops_once_its_exact_answers_have_used_up_the_budget(monkeypatch):
    monkeypatch.setattr(budget, "MOST_STEPS", 5_000_000)
    fleet = "4 subs, 3 dd, 2 cruisers, 2 bb, 3 fighters"
    with pytest.raises(GrandfrontError, match="split the batch"):
        SECOND.odds_batch([(fleet, fleet)] * 200)


def test_an_endless_batch_is_refused_at_once():
    with pytest.raises(GrandfrontError, match="at most 100,000 battles"):
        SECOND.odds_batch(repeat(HUGE))


def test_the_limits_themselves_are_allowed():
    assert SECOND.odds("5000 tanks", "5000 inf", trials=10, seed=1, threads=256).attacker_wins == 1
    # Each wave leaves the defender standing 5 times in 8.
    odds = SECOND.odds("1 inf", "1 inf", waves=["1 inf"] * 19)
    assert (len(odds.waves), odds.defender_wins) == (20, approx((5 / 8) ** 20))


def test_a_raid_with_too_many_rolls_is_sampled():
    # Two dice fall in 21 ways, so 4 bombers have C(24, 4) = 10,626 rolls, and 5 have C(25, 5) = 53,130.
    four, five = (REVISED.odds({"bomber": n}, "", **RAID, attack_tech="heavy_bombers", seed=1) for n in (4, 5))
    assert (four.method, five.method, five.trials) == ("exact", "sampled", 20_000)


@pytest.mark.parametrize("keywords", [{}, {"threads": 2}, {"retreat_chance": 0.5}, {"waves": ["1000 subs"]}])
def test_a_battle_in_which_nobody_can_hit_returns_at_once(keywords):
    odds = SECOND.odds("1000 subs", "1000 fighters", trials=MOST, **keywords)
    assert (odds.stalemate, odds.rounds, odds.trials) == (1, 0, MOST)


def solve_without_a_budget():
    """The public call would give up after two seconds, so it could not show that the solver itself stops."""
    scenario = Scenario(SECOND._ruleset, retreat_after=100)
    dispatch.solve(scenario.battle(scenario.attacker.read("3000 inf"), scenario.defender.read("2200 inf")), 10**15)


LONG_CALLS = {
    "exact": solve_without_a_budget,
    "sampled": lambda: SECOND.odds(*HUGE, trials=2_000_000),
    "threaded": lambda: SECOND.odds(*HUGE, trials=2_000_000, threads=2),
    "sampled at sea": lambda: SECOND.odds("4 subs, 3 fighters", "3 dd, 1 bb", trials=50_000_000, threads=2),
    "waves": lambda: SECOND.odds(*HUGE, trials=1_000_000, waves=["5000 inf"]),
    "raid": lambda: SECOND.odds("1000 bombers", "", **RAID, trials=40_000),
    "cheapest": lambda: SECOND.cheapest_army("2000 inf", trials=200_000),
    "batch": lambda: SECOND.odds_batch([("2000 inf", "1500 inf")] * 100),
    "threaded batch": lambda: SECOND.odds_batch([HUGE] * 4, trials=600_000, threads=2),
}


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
@pytest.mark.parametrize("call", LONG_CALLS)
def test_ctrl_c_stops_a_long_call_and_its_threads(call):
    running = set(threading.enumerate())
    handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            # It repeats, since Python drops an exception that is raised in a finalizer of some earlier garbage.
            signal.setitimer(signal.ITIMER_REAL, 0.15, 2)
            LONG_CALLS[call]()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
    for helper in set(threading.enumerate()) - running:
        helper.join()
    assert SECOND.odds("1 inf", "1 inf").attacker_wins == approx(1 / 4)


def test_small_attacks_in_waves_do_not_use_up_a_batch(monkeypatch):
    count = 50
    monkeypatch.setattr("grandfront.odds.budget.MOST_STEPS", 25_000_000_000 * count // 100_000)
    battle = {"attack": "2 inf, 2 art", "defend": "2 inf, 2 tanks", "waves": ["2 tanks, 2 fighters"]}
    assert SECOND.odds_batch([battle] * count) == [SECOND.odds(**battle)] * count
