from random import Random

import pytest

import grandfront
from grandfront.bots import make_bot
from grandfront.testing import Scene, check_battle, check_random_play

POWERS = ("USSR", "Germany", "UK", "Japan", "USA")
BATTLE_WEAPONS = ["improved-fighters", "super-subs", "gunnery", "radar", "heavy-tanks", "fanaticism", "blitzkrieg"]
LAND = "2 inf, 2 art, 1 tank, 3 fighters", "4 inf, 1 art, 1 tank, 2 aa, 1 factory, 1 fighter"
SEA = "2 subs, 3 fighters, 1 transport", "1 sub, 2 transports, 1 dd, 1 carrier, 1 fighter, 1 bb"


def all_weapons(weapons, key):
    return {"powers": {p: {key: weapons if p in ("Germany", "USA") else weapons[:-1]} for p in POWERS}}


@pytest.mark.parametrize("weapon", BATTLE_WEAPONS)
@pytest.mark.parametrize("side", ["attack_tech", "defend_tech"])
def test_evaluators_agree_for_each_weapon(rules, weapon, side):
    at_sea = weapon in ("improved-fighters", "super-subs")
    armies, where = (SEA, "SZ6") if at_sea else (LAND, "Western Europe" if side == "defend_tech" else "Norway")
    check_battle(rules, *armies, attacker="UK", defender="Germany", where=where, plays=100, **{side: [weapon]})


@pytest.mark.parametrize("seed", range(16))
def test_evaluators_agree_for_random_weapons_and_armies(rules, seed):
    rng = Random(seed)
    if seed % 2:
        kinds, extra, where = ["submarine", "transport", "destroyer", "battleship", "fighter"], {"carrier": 1}, "SZ6"
    else:
        kinds, extra, where = (
            ["infantry", "artillery", "tank", "fighter", "bomber"],
            {"aa_gun": 2, "factory": 1},
            "West Russia",
        )
    attack, defend = ({kind: rng.randint(1, 2) for kind in rng.sample(kinds, 3)} for _ in range(2))
    techs = {side: rng.sample(BATTLE_WEAPONS, rng.randint(3, 7)) for side in ("attack_tech", "defend_tech")}
    check_battle(
        rules, attack, defend | extra, attacker="USSR", defender="Germany", where=where, plays=100, seed=seed, **techs
    )


@pytest.mark.parametrize("armies", [LAND, SEA])
@pytest.mark.parametrize(("runs", "trials"), [(100, 400), (1, 40_000)])
def test_small_and_large_samples_agree_with_the_exact_odds(rules, armies, runs, trials):
    """They are drawn in different ways."""
    where = "Russia" if armies is LAND else "SZ5"
    techs = {"attack_tech": BATTLE_WEAPONS, "defend_tech": BATTLE_WEAPONS, "where": where}
    exact, samples = (
        rules.odds(*armies, **techs),
        [rules.odds(*armies, trials=trials, seed=seed, **techs) for seed in range(runs)],
    )
    for side in ("attacker_survivors", "defender_survivors"):
        for number, chance in getattr(exact, side).items():
            share = sum(getattr(sample, side).get(number, 0) for sample in samples) / runs
            assert share == pytest.approx(chance, abs=4.5 * (chance * (1 - chance) / 40_000) ** 0.5 + 1e-4)


@pytest.mark.parametrize("start", ["choice", "historical"])
def test_random_play(start):
    assert (
        check_random_play(
            grandfront.load("revised", ["wonder-weapons"], options={"start": start}), games=2, max_rounds=5
        )
        > 500
    )


@pytest.mark.parametrize("key", ["techs", "secret_techs"])
def test_random_play_with_every_weapon(rules, weapons, key):
    assert check_random_play(rules, games=2, max_rounds=4, position=all_weapons(weapons, key)) > 500


def test_with_simple_flak_subs_three_rules_about_guns_give_way(weapons):
    pytest.importorskip("grandfront_simple_flak_subs")
    for variants in (["wonder-weapons", "simple-flak-subs"], ["simple-flak-subs", "wonder-weapons"]):
        both = grandfront.load("revised", variants)
        assert [rule["id"] for rule in both.rules if rule["source"] in variants and not rule["enabled"]] == [
            "historical-start",  # it is off under the default start
            "gunnery-c",
            "radar-a",
            "radar-c",
        ]
        assert check_random_play(both, games=1, max_rounds=3, position=all_weapons(weapons, "secret_techs"))


def play_out(game, seed):
    bot, rng, events = make_bot("greedy"), Random(seed), []
    while game.decision:
        events += game.push(bot.choose(game.view(game.decision.power), rng))
    return events


def test_bots_draw_research_and_win(rules):
    games = [rules.new_game(seed) for seed in range(3)]
    kinds = {event.kind for seed, game in enumerate(games) for event in play_out(game, seed)}
    assert kinds >= {"draw", "program", "weapon", "reveal", "victory"}


def test_bots_use_every_weapon(rules, weapons):
    games = [rules.new_game(seed, max_rounds=4, position=all_weapons(weapons, "secret_techs")) for seed in range(2)]
    used = {
        event.data["tech"]
        for seed, game in enumerate(games)
        for event in play_out(game, seed)
        if event.kind == "reveal"
    }
    assert used == set(weapons)


def test_a_bot_with_no_fleet_rejects_a_naval_weapon(rules):
    game = rules.new_game(0, dice=[6] + [1] * 7)
    game.push("draw")
    assert "fleet-train" in game.decision.prompt
    assert make_bot("greedy").choose(game.view("USSR"), Random(0)) == "reject"


def test_a_bot_reinforces_a_territory_that_it_can_save(rules):
    units = {"Ukraine": "Germany: 2 tanks", "Caucasus": "USSR: 1 inf", "Russia": "USSR: 5 inf"}
    scene = Scene(rules, "Germany", "combat-move", units, techs={"USSR": ["intelligence"]})
    scene.play("move 2 tanks from Ukraine to Caucasus", "done")
    assert make_bot("greedy").choose(scene.game.view("USSR"), Random(0))["to"] == "Caucasus"
