"""Files that release 0.4.0 wrote or read, which hold what has since been retired. The figures are that release's."""

import shutil

import pytest

import grandfront
from editions import DATA
from grandfront.lab import rerun, simulate

RELEASE = DATA / "release-0.4"


def test_a_save_that_lists_a_retired_option_replays(run):
    path = RELEASE / "air-apart-false.json"
    assert grandfront.open_game(path).digest().startswith("c7c85244552d32e9")
    assert "Verified 3 actions" in run("replay", path)


def test_a_save_that_was_played_with_it_opens_and_plays_on_though_its_log_parts(run, tmp_path):
    game = grandfront.open_game(RELEASE / "air-apart-true.json")
    assert game.digest().startswith("0c29a641119768af")
    game.push(game.decision.default)
    game.save(path := tmp_path / "again.json")
    assert "air_apart" not in path.read_text() and grandfront.open_game(path).digest() == game.digest()
    report = run("replay", path, status=1)
    assert "written with grandfront 0.4.0" in report and "damaged" not in report


@pytest.mark.parametrize("name", ["low_luck_air_apart", '"1942:low_luck_air_apart"', "Low-Luck-Air-Apart"])
def test_a_game_file_may_set_it(write, name):
    heading = f'based_on = "1942"\noptions = {{ low_luck = true, {name} = true }}\n'
    assert grandfront.load(write("game.toml", heading + (DATA / "isles.toml").read_text())).enabled("low-luck")


def test_a_results_file_that_lists_it_is_read_and_its_games_are_played_again(tmp_path):
    path = shutil.copy(RELEASE / "results.jsonl", tmp_path)
    assert rerun(path, 5292855155618322).digest().startswith("b3b139")
    result = simulate(
        grandfront.load("1942"), 2, max_rounds=1, bots={"Allies": "random", "Axis": "random"}, results=path
    )
    assert (result["seed"], result["unfinished"]) == (1, 2)


@pytest.mark.parametrize("game", ["1942", "revised"])
def test_a_variant_keeps_stats_of_its_own_under_names_that_are_now_standard(game):
    rules = grandfront.load(game, [RELEASE / "own-stats.toml"])
    assert (rules.units["bomber"]["lifts"], rules.units["tank"]["stacks"]) == (True, 300)
    assert (rules.units["infantry"]["shelter"], rules.units["infantry"]["shelters"]) == (3, 0)
    assert rules.odds("2 tanks, 1 bomber", "3 infantry").attacker_wins == pytest.approx(0.625552544283118)
