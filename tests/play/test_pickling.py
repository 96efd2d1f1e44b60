import copy
import json
import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random

import pytest

import grandfront
from editions import DATA, REVISED, SECOND
from grandfront import GrandfrontError

COPIES = pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))], ids=["deepcopy", "pickle"]
)


def in_battle():
    game = SECOND.new_game(7)
    for action in ("buy 8 infantry", "done", "move 4 infantry, 1 tank from Russia to West Russia", "done"):
        game.push(action)
    assert game.view().to_json()["battle"]
    return game


def test_a_save_travels_as_text(tmp_path):
    game = in_battle()
    game.save(tmp_path / "game.json")
    assert game.dumps() == (tmp_path / "game.json").read_text()
    for text in (game.dumps(), game.dumps().encode(), "\ufeff" + game.dumps().replace("\n", "\r\n")):
        opened = grandfront.loads(text)
        assert (opened.digest(), opened.decision, opened.dumps()) == (game.digest(), game.decision, game.dumps())
    assert grandfront.loads(game.dumps(), max_rounds=50).max_rounds == 50


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "not valid JSON"), ("{}", "not a grandfront save"), (DATA, "use open_game"), (b"\xff", "damaged")],
)
def test_text_that_is_no_save_is_refused(text, message):
    with pytest.raises(GrandfrontError, match=message):
        grandfront.loads(text)


@COPIES
def test_a_game_keeps_its_dice_its_events_and_its_past(duplicate):
    game = in_battle()
    twin = duplicate(game)
    assert (twin.events, twin.log, twin.commitment) == (game.events, game.log, game.commitment)
    assert twin.push(twin.decision.default) == game.copy().push(game.decision.default)
    assert [twin.pop() for _ in range(5)][1:] == game.log[::-1]
    assert twin.digest() == SECOND.new_game(7).digest() != game.digest()


@COPIES
def test_rules_keep_their_files_and_options_though_the_files_are_gone(duplicate, write):
    path = write("cheap.toml", "units.tank.cost = 2")
    rules = grandfront.load("1942", [path], options={"low_luck": True, "bid": {"UK": 6}})
    path.unlink()
    twin = duplicate(rules)
    assert twin.units["tank"]["cost"] == 2
    assert (twin.rules, twin.options, twin.variants) == (rules.rules, rules.options, rules.variants)
    assert twin.new_game(1).digest() == rules.new_game(1).digest()


@COPIES
def test_a_view_keeps_its_decision_at_every_step(duplicate):
    game, rng = REVISED.new_game(3, max_rounds=1), Random(3)
    while game.decision:
        view = game.view(game.decision.power)
        twin, action = duplicate(view), game.decision.sample(rng)
        assert (twin, twin.events, twin.decision.allows(action)) == (view, view.events, True)
        game.push(action)
    assert duplicate(game.view("UK")) == game.view("UK")


def test_the_pickle_of_a_view_is_the_same_whatever_the_seed_and_the_secrets():
    def view(seed, tech, power):
        return REVISED.new_game(seed, position={"powers": {"Germany": {"secret_techs": [tech]}}}).view(power)

    for power in ("USSR", "UK", None):
        assert pickle.dumps(view(0, "rockets", power)) == pickle.dumps(view(987654321, "heavy bombers", power))
    assert pickle.loads(pickle.dumps(view(0, "rockets", "Japan"))).techs("Germany") == ["rockets"]


def test_a_game_is_played_on_in_other_processes():
    game = in_battle()
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(game.push, game.decision.default).result() == game.push(game.decision.default)
        assert pool.submit(game.view("UK").cash, "UK").result() == 31


def test_rules_list_their_spaces_and_powers():
    assert list(SECOND.powers) == ["USSR", "Germany", "UK", "Japan", "USA"]
    assert SECOND.powers["UK"] == {"side": "Allies", "capital": "United Kingdom", "plays_with": None}
    russia = json.loads(json.dumps(SECOND.spaces))["Russia"]
    assert (russia["kind"], russia["value"], russia["owner"], russia["city"]) == ("land", 8, "USSR", "Moscow")
    assert "Caucasus" in russia["neighbours"] and SECOND.spaces["SZ5"]["kind"] == "sea"
