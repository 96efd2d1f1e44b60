"""Each feature of the calculator, against a solver that shares nothing with it."""

import pytest

import brute_force
from brute_force.battles import CHOSEN, drawn
from brute_force.compare import assert_exact, assert_sampled, differ
from editions import REVISED, SECOND
from grandfront.odds import dispatch

RULES = {"revised": REVISED, "1942": SECOND}
TRIALS = 20_000
CASES = {f"{feature}-{number}": case for feature, cases in CHOSEN.items() for number, case in enumerate(cases)}
BATTLES = {name: battle for name, (_, battle) in CASES.items()}
BATTLES |= {f"{feature}-seed-{seed}": drawn(feature, seed) for feature in CHOSEN for seed in range(4)}


def calculate(game, attack, defend, **keywords):
    return RULES[game].odds(attack, defend, **keywords)


@pytest.mark.parametrize("name", BATTLES)
def test_exact(name):
    assert_exact(calculate(**BATTLES[name]), brute_force.odds(**BATTLES[name]))


@pytest.mark.parametrize("name", CASES)
def test_sampled(name, monkeypatch):
    expected = brute_force.odds(**BATTLES[name])
    assert_sampled(calculate(**BATTLES[name], trials=TRIALS, seed=1), expected, TRIALS)
    monkeypatch.setattr(dispatch, "MARKOV_MEMORY", 0)  # so that the dice are rolled, as in a large battle
    assert_sampled(calculate(**BATTLES[name], trials=TRIALS, seed=1), expected, TRIALS)


@pytest.mark.parametrize("name", CASES)
def test_the_feature_changes_the_result(name):
    """Or else a calculator that ignored it would pass."""
    assert differ(*(brute_force.odds(**battle) for battle in CASES[name]))


def test_allies_and_their_techs_may_be_written_either_way():
    expected = brute_force.odds(
        "revised", "3 tank", "UK: 1 fighter; USA: 1 fighter", defend_tech={"USA": ["jet-fighters"]}
    )
    allies = {"UK": "1 fighter", "USA": {"fighter": 1}}
    assert_exact(REVISED.odds("3 tank", allies, defend_tech="USA: jet-fighters"), expected)


@pytest.mark.parametrize(
    "order", [None, ["carrier", "submarine"], ["fighter", "submarine", "transport"], ["battleship"]]
)
@pytest.mark.parametrize("attack", ["2 submarine, 2 fighter", "1 submarine, 1 fighter, 1 cruiser"])
def test_the_order_of_loss_holds_across_kinds_of_hit(attack, order, monkeypatch):
    fleet = "2 submarine, 1 destroyer, 1 carrier, 1 fighter, 1 battleship, 1 transport"
    battle = {"game": "1942", "attack": attack, "defend": fleet, "defend_order": order, "retreat_after": 2}
    expected = brute_force.odds(**battle)
    assert_exact(calculate(**battle), expected)
    assert_sampled(calculate(**battle, trials=TRIALS, seed=1), expected, TRIALS)
    monkeypatch.setattr(dispatch, "MARKOV_MEMORY", 0)
    assert_sampled(calculate(**battle, trials=TRIALS, seed=1), expected, TRIALS)


def test_a_chance_may_be_a_percentage():
    expected = brute_force.odds("1942", "2 infantry, 1 tank", "2 infantry", retreat_chance=0.41)
    assert_exact(SECOND.odds("2 infantry, 1 tank", "2 infantry", retreat_chance="41%"), expected)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("game", RULES)
def test_a_batch_of_every_feature(game, threads):
    battles = [cases[-1][1] for cases in CHOSEN.values()] + [cases[0][1] for cases in CHOSEN.values()]
    battles = [{key: battle[key] for key in battle if key != "game"} for battle in battles if battle["game"] == game]
    for battle, odds in zip(battles, RULES[game].odds_batch(battles, threads=threads), strict=True):
        assert_exact(odds, brute_force.odds(game, **battle))


@pytest.mark.parametrize("game", RULES)
def test_a_battle_outranks_the_keywords_of_its_batch(game):
    attack, defend = "1 infantry, 2 fighter", "3 infantry"
    battles = [(attack, defend), {"attack": attack, "defend": defend, "retreat_after": 2}]
    expected = [brute_force.odds(game, attack, defend, keep_land=True, retreat_after=n) for n in (1, 2)]
    shared = {"keep_land": True, "retreat_after": 1}
    for odds, result in zip(RULES[game].odds_batch(battles, **shared), expected, strict=True):
        assert_exact(odds, result)
    for odds, result in zip(RULES[game].odds_batch(battles, **shared, trials=TRIALS, seed=1), expected, strict=True):
        assert_sampled(odds, result, TRIALS)
