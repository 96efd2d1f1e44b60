"""Raids, against the brute-force solver."""

from functools import cache
from random import Random

import pytest

import brute_force
import grandfront
from brute_force.compare import assert_exact, assert_sampled, differ

TRIALS = 20_000
# As the games are set up.
TARGETS = {
    "Germany": {"value": 10, "cash": 40},
    "Caucasus": {"value": 4, "cash": 24},
    "Russia": {"value": 8, "cash": 24},
    "West Russia": {"value": 2, "cash": 40},
}
HEAVY, ESCORTS, FLAK = {"attack_tech": ["heavy-bombers"]}, {"escorts": True}, {"flak": True}
# The last of each row changes the raid that the rest describes.
CHOSEN = [
    ("1942", "1 bomber", "", {"where": "Germany"}, {"attack": "2 bomber"}),
    ("1942", "3 bomber", "", {"where": "Germany"}, {"where": "Caucasus"}),
    ("1942", "3 bomber", "", {"where": "Germany"}, {"low_luck": True}),
    ("1942", "2 bomber", "", {"where": "Germany"}, {"low_luck_raids": True}),
    ("1942", "2 bomber, 1 fighter", "", {"where": "Germany", **ESCORTS}, {"defend": "2 fighter"}),
    ("1942", "1 bomber, 1 fighter", "2 fighter", {"where": "Russia", **ESCORTS}, {"attack_order": ["bomber"]}),
    ("1942", "2 bomber, 1 fighter", "2 fighter", {"where": "Russia", **ESCORTS}, {"low_luck": True}),
    ("revised", "2 bomber", "0 aa_gun", {"where": "Germany"}, {"defend": "2 aa_gun"}),
    ("revised", "2 bomber", "1 aa_gun", {"where": "Germany"}, {"where": "Caucasus"}),
    ("revised", "3 bomber", "1 aa_gun", {"where": "Caucasus"}, {"low_luck": True}),
    ("revised", "2 bomber", "1 aa_gun", {"where": "Russia"}, HEAVY),
    ("revised", "4 bomber", "1 aa_gun", {"where": "Germany", **HEAVY}, {"where": "Russia"}),  # the cash runs out
    ("1942", "2 bomber", "0 aa_gun", {"where": "Caucasus"}, FLAK),
    ("1942", "2 bomber, 1 fighter", "", {"where": "West Russia", **FLAK}, {"defend": "2 aa_gun, 1 fighter"}),
    ("revised", "2 bomber", "1 aa_gun, 1 fighter", {"where": "Germany", **FLAK}, HEAVY),
]  # fmt: skip
PLAIN = [{"game": game, "attack": attack, "defend": defend, **given} for game, attack, defend, given, _ in CHOSEN]
CHANGED = [plain | row[-1] for plain, row in zip(PLAIN, CHOSEN, strict=True)]


def drawn(seed):
    rng = Random(seed)
    attack, fighters = f"{rng.randint(1, 4)} bomber", f"{rng.randint(1, 3)} fighter"
    raid = [
        {"game": "revised", "attack": attack, "defend": "1 aa_gun", **rng.choice([{}, HEAVY])},
        {"game": "1942", "attack": f"{attack}, 1 fighter", "defend": fighters, **ESCORTS},
        {"game": "1942", "attack": f"{attack}, 1 fighter", "defend": f"1 aa_gun, {fighters}", **FLAK},
    ][seed % 3]
    return raid | {"where": rng.choice(["Germany", "Caucasus", "Russia"])}


@cache
def load(game, flak, escorts, low_luck_raids):
    options = {name: True for name, on in (("escorts", escorts), ("low_luck_raids", low_luck_raids)) if on}
    return grandfront.load(game, ["simple-flak-subs"] * flak, options=options)


def calculate(game, attack, defend, flak=False, escorts=False, low_luck_raids=False, **keywords):
    return load(game, flak, escorts, low_luck_raids).odds(attack, defend, raid=True, **keywords)


def solve(where, **raid):
    return brute_force.raid(**raid, **TARGETS[where])


@pytest.mark.parametrize("raid", CHANGED + [drawn(seed) for seed in range(6)])
def test_exact(raid):
    assert_exact(calculate(**raid), solve(**raid))


@pytest.mark.parametrize("raid", CHANGED)
def test_sampled(raid):
    assert_sampled(calculate(**raid, trials=TRIALS, seed=1), solve(**raid), TRIALS)


@pytest.mark.parametrize(("plain", "changed"), list(zip(PLAIN, CHANGED, strict=True)))
def test_the_feature_changes_the_result(plain, changed):
    assert differ(solve(**plain), solve(**changed))
