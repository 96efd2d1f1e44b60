"""Whichever rule is dropped, bots can play a turn of each power, and the defaults on the way are legal."""

from random import Random

import pytest

import grandfront
from grandfront.bots import make_bot

VARIANTS = {
    "1942": ["simple-flak-subs"],
    "revised": ["wonder-weapons"],
    "waw": ["waw-enhanced"],
    "flames": ["optional-units"],
    "flames-advanced": ["optional-units", "optional-nations", "optional-rules"],
}
# In these the general takes twice as long as greedy, which follows the plugins' advice as well.
LARGE = ("waw", "flames-advanced")


def enabled(game, variants):
    return [f"{rule['source']}:{rule['id']}" for rule in grandfront.load(game, variants).rules if rule["enabled"]]


def cases():
    """Each rule of a game with its variants; and in the plain game, each rule that they replace."""
    for game, variants in VARIANTS.items():
        kept = enabled(game, variants)
        yield from (pytest.param(game, variants, rule, id=f"{game} without {rule}") for rule in kept)
        replaced = (rule for rule in enabled(game, []) if rule not in kept)
        yield from (pytest.param(game, [], rule, id=f"plain {game} without {rule}") for rule in replaced)


def play_a_round(rules, bot):
    game, rng, asked = rules.new_game(1, max_rounds=1), Random(1), None
    while decision := game.decision:
        if (decision.power, decision.kind) != asked:  # once in each phase, to keep this quick
            asked = decision.power, decision.kind
            assert decision.allows(decision.default), f"{decision} refuses its default, {decision.default}"
        game.push(bot.choose(game.view(decision.power), rng))
    return [action["do"] for action in game.log]


@pytest.mark.parametrize(("game", "variants", "rule"), list(cases()))
def test_bots_play_a_round_without_it(game, variants, rule):
    rules = grandfront.load(game, variants, without=[rule])
    assert "buy" in play_a_round(rules, make_bot("greedy" if game in LARGE else "general"))


def test_the_general_plays_waw_without_lend_lease():
    verbs = play_a_round(grandfront.load("waw", without=["lend-lease"]), make_bot("general"))
    assert "buy" in verbs and "lend" not in verbs


@pytest.mark.parametrize(("game", "variant"), [(game, each) for game in VARIANTS for each in VARIANTS[game]])
def test_each_rule_of_a_variant_is_on_when_taken_alone(game, variant):
    listed = grandfront.load(game, [variant]).rules
    fitting = [rule["id"] for rule in listed if rule["source"] == variant and "it is for" not in rule["why_off"]]
    alone = {name: grandfront.load(game, [name]) for name in (f"{variant}:{rule}" for rule in fitting)}
    assert [name for name, rules in alone.items() if not rules.enabled(name)] == []
