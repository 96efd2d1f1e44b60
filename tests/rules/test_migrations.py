"""Files that release 0.4.0 wrote or read. The figures are that release's."""

import shutil

import pytest

import grandfront
from editions import DATA
from grandfront.lab import compare, report, rerun, simulate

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


@pytest.mark.parametrize(
    ("game", "start", "saved"),
    [
        ("waw", "2758a7a980d8ee4c", "bcff1cfb9eaf3beb"),
        ("flames", "fe7cb9b4ee007f08", "69e4e19f7278fadb"),
        ("flames-advanced", "897be74de9a2f6f8", "2fba13293b82212e"),
    ],
)
def test_a_game_that_began_from_the_first_set_up_keeps_it(run, game, start, saved):
    assert grandfront.open_game(RELEASE / f"{game}.json").digest().startswith(saved)
    assert "Verified" in run("replay", RELEASE / f"{game}.json")
    first = DATA.parent.parent / f"docs/first-set-ups/{game}.toml"
    assert grandfront.load(game, [first]).new_game(1).digest().startswith(start)
    assert not grandfront.load(game).new_game(1).digest().startswith(start)


def test_a_comparison_with_bids_and_no_lead_is_read(tmp_path):
    path, board = shutil.copy(RELEASE / "comparison.jsonl", tmp_path), [DATA / "duel.toml"]
    arms = grandfront.load("revised", board, options={"bid": "Germany:60"}), grandfront.load("revised", board)
    result = compare(*arms, 8, side="Axis", max_rounds=4, bid_games=6, results=path)
    assert (result["difference"], result["lead_change"]) == (1, {"mean": None, "interval": None})
    assert sum(trial["games"] for trial in result["offsetting_bid"]["tried"]) == 6
    report(result, html=tmp_path / "page.html")
    assert "That is a clear gain." in (tmp_path / "page.html").read_text()
