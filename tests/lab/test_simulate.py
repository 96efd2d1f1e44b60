import pytest

import grandfront
from grandfront.lab import rerun, simulate


def test_seeds_and_the_signature_are_those_of_the_first_release():
    result = simulate(grandfront.load("revised"), 2, 1, max_rounds=1, bots={"Allies": "random", "Axis": "random"})
    assert result["signature"] == "79890d959c716dffdacf3f187bc981590a0ba3d5da586b3379d38281ba71c994"


def test_income_and_purchases(duel, bot):
    name = bot("thrifty", "if view.decision.kind == 'purchase' and view.cash(view.power) > 5: return 'buy 2 inf'")
    result = simulate(duel, 2, max_rounds=3, bots={"Allies": name, "Axis": name})
    assert result["income"] == {"USSR": [6, 6, 6], "Germany": [7, 7, 7]}
    assert result["purchases"] == {"USSR": {"infantry": 6}, "Germany": {"infantry": 6}}
    assert (result["wins"], result["unfinished"]) == ({"Allies": 0, "Axis": 0}, 2)
    assert result["unfinished_leaders"] == {"Allies": 0, "Axis": 2}
    assert (result["rounds_total"], result["length"]["games_reaching"]) == (6, [2, 2, 2])


def test_wins(toss):
    result = simulate(toss(handicap=20), 400, 1)
    low, high = result["win_rates"]["Allies"]["interval"]
    assert 0.2 < low < 0.3 < high < 0.4
    assert sum(result["wins"].values()) == 400


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("raise KeyError('oops')", "KeyError: 'oops' (fake_flaky.py, line 4)"),
        ("raise __import__('asyncio').CancelledError", "CancelledError"),
        ("raise SystemExit(1)", "SystemExit"),
        ("return 'buy 99 tanks'", "made an illegal move"),
        ("return None", "made an illegal move"),
        ("time.sleep(60)", "gave no answer"),
    ],
)
def test_a_bot_that_fails_is_counted_and_saved(duel, bot, monkeypatch, body, message):
    if "sleep" in body:
        monkeypatch.setattr("grandfront.lab.watchdog.TICK_SECONDS", 0.004)
    name = bot(
        "flaky", f"if view.state['round'] == 2 and view.decision.kind == 'purchase' and rng.random() < 0.5: {body}"
    )
    result = simulate(duel, 6, 1, max_rounds=2, bots={"Germany": name, "USSR": "greedy"})
    assert 0 < result["failed"] == len(result["failures"]) == 6 - result["unfinished"] < 6
    failure = result["failures"][0]
    assert (failure["bot"], failure["power"], failure["round"]) == ("flaky", "Germany", 2)
    assert message in failure["message"]
    saved = grandfront.open_game(failure["save"])
    assert (saved.seed, saved.round, saved.decision.power) == (failure["seed"], 2, "Germany")
    assert rerun(result, failure["seed"]).digest() == saved.digest()


def test_ctrl_c_in_a_bot_is_no_failure(duel, bot):
    with pytest.raises(KeyboardInterrupt):
        simulate(duel, 1, bots={"USSR": bot("stopped", "raise KeyboardInterrupt")})


def test_on_game_must_be_a_function(duel):
    with pytest.raises(grandfront.GrandfrontError, match="on_game must be a function"):
        simulate(duel, on_game=[])


def test_a_turn_that_never_ends(board, bot, write, monkeypatch):
    monkeypatch.setattr("grandfront.lab.runner.MOST_ACTIONS_IN_A_TURN", 30)
    rules = grandfront.load("revised", [board, write("rich.toml", "add.powers.USSR.cash = 900")])
    result = simulate(rules, 1, bots={"USSR": bot("shopper", "return 'buy 1 inf'")})
    assert "shopper did not end a turn in 30 actions" in result["failures"][0]["message"]


def test_each_game_has_new_bots(duel, bot):
    name = bot(
        "once", "assert vars(self).setdefault('round', 1) <= view.state['round']; self.round = view.state['round']"
    )
    assert simulate(duel, 2, max_rounds=2, bots={"Allies": name, "Axis": name})["failed"] == 0


def test_compiling_the_rules_afresh_changes_nothing(duel, monkeypatch):
    usual = simulate(duel, 3, 1, max_rounds=3)
    monkeypatch.setattr("grandfront.lab.runner.GAMES_TO_A_RULESET", 2)
    assert simulate(duel, 3, 1, max_rounds=3) == usual
