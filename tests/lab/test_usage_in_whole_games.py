"""Watched games against plain ones, and against the exact counterfactual."""

from collections import Counter
from random import Random

import pytest

import grandfront
from counterfactual import Counterfactual
from grandfront.bots import make_bot
from grandfront.lab.usage import UsageCounter

ARMED = {"USSR": ["heavy-tanks", "war-mobilization"], "Germany": ["production-technology", "blitzkrieg"]}


def steps(watch, seed, bot, turns, **keywords):
    """The game before and after each action of its first few turns."""
    game, bot, rng = watch.new_game(seed, max_rounds=1, **keywords), make_bot(bot), Random(seed)
    while game.decision and turns:
        before = game.copy()
        events = watch.push(game, bot.choose(game.view(game.decision.power), rng))
        turns -= sum(event.kind == "turn" for event in events)
        yield before, game


@pytest.mark.parametrize(
    ("game", "variants"),
    [("revised", ["wonder-weapons"]), ("flames", [])],
)
def test_a_watched_game_is_the_plain_game_and_counts_the_same_every_time(game, variants):
    rules = grandfront.load(game, variants)
    watch, plain = UsageCounter(rules), rules.new_game(3, max_rounds=1)
    for _, watched in steps(watch, 3, "random", 2):
        assert plain.push(watched._last.action) == list(watched.events)
    assert plain.digest() == watched.digest()
    counts = watch.rule_uses, watch.tech_uses
    assert counts[0]
    again = watch.new_game(3, max_rounds=1)  # with warm caches, and no bot trying things out
    for action in plain.log:
        watch.push(again, action)
    assert (watch.rule_uses, watch.tech_uses) == counts


@pytest.mark.parametrize(
    ("game", "variant", "names", "keywords"),
    [
        (
            "1942",
            "simple-flak-subs",
            ["flak-unit", "plain-subs", "destroyer-defence", "sub-raiding"],
            {},
        ),
        (
            "revised",
            "wonder-weapons",
            ["heavy-tanks", "war-mobilization-a", "production-technology", "blitzkrieg-a", "rockets"],
            {"position": {"powers": {power: {"techs": techs} for power, techs in ARMED.items()}}},
        ),
    ],
)
def test_counts_lie_within_those_of_the_exact_counterfactual(game, variant, names, keywords):
    watch, names = UsageCounter(grandfront.load(game, [variant])), [f"{variant}:{name}" for name in names]
    others = {name: Counterfactual(grandfront.load(game, [variant], [name])) for name in names}
    verdicts = Counter(
        (name, other.verdict(before, after))
        for before, after in steps(watch, 1, "greedy", 2, **keywords)
        for name, other in others.items()
    )
    assert 2 <= sum(bool(verdicts[name, True]) for name in names) < len(names)
    for name in names:
        assert verdicts[name, True] <= watch.rule_uses[name] <= verdicts[name, True] + verdicts[name, None], name
