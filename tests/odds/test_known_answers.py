"""Answers that are worked out here, apart from the engine and from the brute-force solver."""

import numpy as np
import pytest
from pytest import approx

import grandfront
from editions import SECOND
from grandfront.testing import Scene


def test_low_luck():
    # Round 1: 3 + 3 is one sure hit, which damages the battleship. It hits back 4 times in 6.
    # If it missed (1/3), round 2 sinks it for sure, and its one shot cannot kill both attackers: a win.
    # If it hit (2/3), the cruiser is alone, and hits 1/2 against 2/3. It wins (1/2 * 1/3) / (1 - 1/2 * 1/3) = 1/5.
    # In all, 1/3 + 2/3 * 1/5 = 7/15.
    assert SECOND.odds("1 fighter, 1 cruiser", "1 battleship", low_luck=True).attacker_wins == approx(7 / 15)


def test_at_equal_prices_the_weaker_in_its_role_is_lost_first():
    # Both cost 12. The bomber attacks at 4 and the cruiser at 3, and the destroyer hits 1 in 3.
    odds = SECOND.odds("1 bomber, 1 cruiser", "1 destroyer", retreat_after=1)
    assert odds.attacker_left == approx({"bomber": 1, "cruiser": 2 / 3})


def test_a_stalemate_comes_before_a_retreat():
    # If the fighter sinks the destroyer (2/3) and is not hit (2/3), neither it nor the submarine can hit the other.
    assert SECOND.odds("1 sub, 1 destroyer", "1 fighter", retreat_after=1).stalemate == approx(4 / 9)


def test_anti_aircraft_fire_alone_is_a_round():
    assert SECOND.odds("1 fighter", "1 aa").rounds == approx(1)


def hits(strengths):
    chances = np.ones(1)
    for strength in strengths:
        chances = np.convolve(chances, [1 - strength / 6, strength / 6])
    return chances


def test_the_large_battle_of_the_benchmarks():
    # (count, strength), first lost first. The 10 artillery outlive the infantry, so the last 10 infantry hit on 2.
    attack, defend = [(30, 1), (10, 2), (10, 2), (15, 3), (6, 3), (3, 4)], [(55, 2), (6, 2), (8, 3), (6, 4), (1, 1)]
    ours, theirs = ([strength for count, strength in side for _ in range(count)] for side in (attack, defend))
    a, d = len(ours), len(theirs)
    our_hits, their_hits = ([hits(side[lost:]) for lost in range(len(side))] for side in (ours, theirs))

    # The chance of coming to each pair of losses. Hits beyond the last unit are gathered afterwards.
    reached, rounds = np.zeros((a + d + 1, a + d + 1)), 0
    reached[0, 0] = 1
    for i in range(a):
        for j in range(d):
            step = np.outer(their_hits[j], our_hits[i])
            visits, step[0, 0] = reached[i, j] / (1 - step[0, 0]), 0
            reached[i : i + step.shape[0], j : j + step.shape[1]] += visits * step
            rounds += visits
    wins, defeats = reached[:a, d:].sum(axis=1), reached[a:, :d].sum(axis=0)

    odds = SECOND.odds(
        {"inf": 40, "art": 10, "tank": 15, "fighter": 6, "bomber": 3},
        {"inf": 55, "art": 6, "tank": 8, "fighter": 6, "bomber": 1},
    )
    assert odds.method == "exact"
    assert [odds.attacker_wins, odds.defender_wins, odds.draw, odds.captures, odds.rounds] == approx(
        [wins.sum(), defeats.sum(), reached[a:, d:].sum(), wins[: 40 + 10 + 15].sum(), rounds], abs=1e-9, rel=0
    )
    for survivors, by_losses in ((odds.attacker_survivors, wins), (odds.defender_survivors, defeats)):
        assert [survivors.get(n, 0) for n in range(len(by_losses), 0, -1)] == approx(by_losses, abs=1e-9, rel=0)


def test_a_counter_attack_does_not_meet_aircraft_that_must_land_elsewhere():
    units = {"Russia": "USSR: 1 infantry, 2 fighters", "West Russia": "Germany: 1 infantry"}
    scene = Scene(SECOND, "USSR", "combat-move", units, dice=[1, 1, 1, 6])
    game = scene.play("move 1 infantry, 2 fighters from Russia to West Russia", "done").game
    assert game.view().units("West Russia") == {"USSR": {"infantry": 1, "fighter": 2}}
    # One tank against one infantry: (1/2 * 2/3) / (1 - 1/2 * 2/3).
    assert game.odds_at("West Russia", "1 tank", attacker="Germany").captures == approx(1 / 2)


RAID_RULES = {
    # 3.5, and a sixth of the time 2.5 more.
    "rerolled ones": (
        "damage-dice",
        "[state.roll(1, 'again')[0] if roll == 1 else roll for roll in rolls]",
        1,
        47 / 12,
    ),
    # 3.5, and the mean of 0 1 1 2 2 3.
    "a lead bomber": ("damage-dice", "[rolls[0], *(roll // 2 for roll in rolls[1:])]", 2, 5),
    "duds": ("raid-damage", "state.roll(1, 'dud')[0] <= 3 or None", 1, 1.75),
}


@pytest.mark.parametrize(("event", "result", "bombers", "mean"), RAID_RULES.values(), ids=list(RAID_RULES))
def test_a_raid_rule_that_rolls_dice_or_goes_by_their_order_is_sampled(variant, event, result, bombers, mean):
    source = f"""
        def handler(state, rolls, *_):
            return {result}
        RULES = [Rule("odd", "A test.", lambda rules: rules.on("{event}").add("odd", handler, first=True))]
    """
    odds = grandfront.load("revised", [variant("odd", source)]).odds(
        {"bomber": bombers}, "0 aa", raid=True, where="Germany", seed=1
    )
    assert (odds.method, odds.defender_loss) == ("sampled", approx(mean, abs=0.07))
