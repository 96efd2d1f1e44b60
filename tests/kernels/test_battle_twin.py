"""The exact solver against a plain Python solver in fractions."""

from fractions import Fraction
from functools import cache
from random import Random

import pytest

from editions import SECOND

ATTACK = {"infantry": 1, "artillery": 2, "tank": 3, "fighter": 3, "bomber": 4}
DEFENCE = {"infantry": 2, "artillery": 2, "tank": 3, "fighter": 4, "bomber": 1}


def hit_chances(strengths):
    chances = [Fraction(1)]
    for strength in strengths:
        hit = Fraction(strength, 6)
        chances = [miss * (1 - hit) + fewer * hit for miss, fewer in zip([*chances, 0], [0, *chances], strict=True)]
    return chances


@cache
def attacker_wins(attackers, defenders):
    if not attackers or not defenders:
        return Fraction(bool(attackers))
    supported = min(attackers.count("infantry"), attackers.count("artillery"))
    strengths = sorted(map(ATTACK.get, attackers))
    dealt, taken = hit_chances([2] * supported + strengths[supported:]), hit_chances(map(DEFENCE.get, defenders))
    onward = sum(
        dealt[hits] * taken[losses] * attacker_wins(attackers[losses:], defenders[hits:])
        for hits in range(len(dealt))
        for losses in range(len(taken))
        if hits or losses
    )
    return onward / (1 - dealt[0] * taken[0])


@pytest.mark.parametrize("seed", range(15))
def test_land_battles_in_any_order_of_loss(seed):
    rng = Random(seed)
    attack, defend = ({kind: rng.randint(1, 2) for kind in rng.sample(list(ATTACK), 3)} for _ in range(2))
    lines = [tuple(kind for kind, count in army.items() for _ in range(count)) for army in (attack, defend)]
    odds = SECOND.odds(attack, defend, attack_order=list(attack), defend_order=list(defend))
    assert odds.attacker_wins == pytest.approx(float(attacker_wins(*lines)), abs=1e-12)


@pytest.mark.parametrize("armies", [("6 inf, 2 art", "7 inf"), ("2 subs, 1 fighter, 1 bb", "1 sub, 1 dd, 1 carrier")])
def test_a_seed_gives_the_same_sample_on_any_number_of_threads(armies):
    one, two, other = (SECOND.odds(*armies, trials=5001, seed=s, threads=t) for s, t in ((1, 1), (1, 3), (2, 1)))
    assert one == two != other
