from pathlib import Path

import pytest

import grandfront
from grandfront import GrandfrontError
from grandfront.lab import rerun, simulate, sweep
from grandfront.lab.varying import Varied, read_vary


@pytest.mark.parametrize(
    ("text", "path", "values"),
    [
        ("units.cruiser.cost=8..12", ("units", "cruiser", "cost"), [8, 9, 10, 11, 12]),
        (" add.units.tank.cost = -2 .. 3:2 ", ("add", "units", "tank", "cost"), [-2, 0, 2]),
        ("units.tank.land=1.1..1.5:0.2", ("units", "tank", "land"), [1.1, 1.3, 1.5]),
        ('spaces."Karelia S.S.R.".value=2, 5,3', ("spaces", "Karelia S.S.R.", "value"), [2, 5, 3]),
        ("spaces.West Russia.value=1\u20262", ("spaces", "West Russia", "value"), [1, 2]),
        ("low_luck=False,true", ("low_luck",), [False, True]),
        ({"bid.Allies": range(0, 7, 3)}, ("bid", "Allies"), [0, 3, 6]),
    ],
)
def test_what_is_varied_as_people_type_it(text, path, values):
    assert read_vary(text) == (path, values)


def arms(rules, text):
    path, values = read_vary(text)
    return list(Varied(rules, path).arms(values).values())


def test_a_number_of_a_file_is_replaced_and_any_other_is_set_over_it(write):
    text = '[rules.cheap]\nsummary = "A test."\nadd.units.tanks.cost = -1\nours.units.bomber.cost = 10'
    rules = grandfront.load("1942", [write("mine.toml", text), "simple-flak-subs"])
    for key in "add.units.tank.cost", "rules.cheap.add.units.tank.cost":
        assert [each.units["tank"]["cost"] for each in arms(rules, f"{key}=-2,1")] == [4, 7]
    assert [each.units["bomber"]["cost"] for each in arms(rules, "units.bomber.cost=9,14")] == [9, 14]
    assert [each.units["submarine"]["attack"] for each in arms(rules, "units.sub.attack=1,4")] == [1, 4]
    with pytest.raises(GrandfrontError, match="a rule that is off"):
        arms(grandfront.load("1942", ["mine.toml"], ["cheap"]), "units.bomber.cost=9,14")


def test_an_option_keeps_the_rest_of_its_table():
    rules = grandfront.load("1942", options={"bid": "UK:3,allies:9"})
    assert [each.options["1942:bid"] for each in arms(rules, "bid.Allies=0,6")] == [
        {"UK": 3, "Allies": n} for n in (0, 6)
    ]
    assert [each.enabled("low-luck") for each in arms(rules, "options.low_luck=false,true")] == [False, True]


def test_the_win_rate_follows_the_value(toss):
    result = sweep(toss(), "handicap=0..40:20", 300, 1, side="Axis")
    for point, (value, rate) in zip(result["points"], [(0, 0.5), (20, 0.7), (40, 0.9)], strict=True):
        assert point["value"] == value
        assert point["interval"][0] < point["win_rate"] < point["interval"][1]
        assert point["win_rate"] == pytest.approx(rate, abs=3 * (rate * (1 - rate) / 300) ** 0.5)
    assert result["changes"] == ["handicap: 0 to 40"]
    assert result["first_to_last"]["interval"][0] < 0.4 < result["first_to_last"]["interval"][1]


def test_demand_falls_as_the_price_rises():
    result = sweep(grandfront.load("1942"), "units.tank.cost=3,6,12", 2, 1, max_rounds=2)
    cheap, printed, dear = (point["bought"]["tank"] for point in result["points"])
    assert cheap > printed > dear == 0
    assert (result["units"], result["points"][0]["bought"]["battleship"]) == (["tank"], 0)
    assert result["points"][1]["purchases"] == simulate(grandfront.load("1942"), 2, 1, max_rounds=2)["purchases"]


def test_a_longer_run_carries_on_from_its_file_on_any_workers(duel):
    vary, settings = "powers.USSR.cash=0..12:6", {"max_rounds": 3, "results": "run.jsonl"}
    sweep(duel, vary, 2, 1, **settings)
    result = sweep(duel, vary, 4, jobs=2, on_game=(games := []).append, **settings)
    assert result == sweep(duel, vary, 4, 1, max_rounds=3)
    assert len(Path("run.jsonl").read_text().splitlines()) == 1 + 3 * 4
    assert rerun(result, games[-1]["seed"], "12").digest() == games[-1]["digest"]
    with pytest.raises(GrandfrontError, match="holds another run"):
        sweep(duel, "powers.USSR.cash=0,1", 4, **settings)


def test_a_value_that_changes_no_game_is_warned_of(duel):
    warnings = sweep(duel, "units.battleship.cost=20,30", 2, 1, max_rounds=1)["warnings"]
    assert any("Hardly bought" in each for each in warnings)
    assert "It hardly came into play: 0 of 2 games differ from 20 to 30." in warnings


def test_a_varied_bid_replaces_one_given_by_another_name():
    rules = grandfront.load("1942", options={"bid": "UK:6,USSR:3"})
    (arm,) = Varied(rules, ("bid", "Britain")).arms([12]).values()
    assert sorted(arm.options["1942:bid"].values()) == [3, 12]
    with pytest.raises(GrandfrontError, match="twice"):
        grandfront.load("1942", options={"bid": "Allies:12,Allies:3"})


def test_a_value_with_no_winner_is_not_judged():
    rules, bots = grandfront.load("1942", options={"victory_cities": 8}), {"Allies": "greedy", "Axis": "greedy"}
    result = sweep(rules, "victory_cities=7,13", 2, 1, max_rounds=1, bots=bots)
    assert [point["unfinished"] for point in result["points"]] == [0, 2]
    assert "An arm has no winner by round 1" in result["warnings"][0]
    assert result["base"] == "1942"
