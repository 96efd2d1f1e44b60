from random import Random

import pytest

import grandfront
from editions import BOTH
from grandfront.bots import make_bot
from grandfront.testing import check_battle, check_random_play


@BOTH
def test_random_play(rules):
    assert check_random_play(rules, games=3, max_rounds=6) > 1000


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("1942", {"escorts": True, "closed_straits": True, "low_luck": True, "bid": "UK:20,Japan:9"}),
        ("revised", {"low_luck": True, "low_luck_raids": True, "low_luck_research": True, "victory_cities": 12}),
    ],
)
def test_random_play_with_options(game, options):
    assert check_random_play(grandfront.load(game, options=options), games=2, max_rounds=5) > 500


@BOTH
def test_any_rule_can_be_dropped_alone(rules):
    for number, rule in enumerate(each["id"] for each in rules.rules if each["enabled"]):
        fewer = grandfront.load(rules.game, without=[rule])
        assert not fewer.enabled(rule)
        check_random_play(fewer, games=1, seed=number, max_rounds=1)


@BOTH
@pytest.mark.parametrize("low_luck", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_played_sampled_and_exact_agree(rules, low_luck, seed):
    rng, rules = Random(seed), grandfront.load(rules.game, options={"low_luck": low_luck})
    domain, where = ("sea", "SZ6") if seed % 2 else ("land", "Norway")
    kinds = [name for name, unit in rules.units.items() if unit["domain"] in (domain, "air")]
    attack, defend = ({kind: rng.randint(1, 2) for kind in rng.sample(kinds, 3)} for _ in range(2))
    if domain == "sea":
        defend = {kind: count for kind, count in defend.items() if kind != "bomber"} | {"carrier": 1}
    check_battle(rules, attack, defend, attacker="UK", defender="Germany", where=where, plays=120, seed=seed)


@BOTH
def test_greedy_wins_games_and_beats_random(rules):
    for seed, greedy_side in enumerate([("Germany", "Japan"), ("USSR", "UK", "USA")]):
        game, rng, greedy, random = rules.new_game(seed), Random(seed), make_bot("greedy"), make_bot("random")
        while game.decision:
            power = game.decision.power
            game.push((greedy if power in greedy_side else random).choose(game.view(power), rng))
        assert game.winner == ("Axis" if "Japan" in greedy_side else "Allies")
