import pytest

import grandfront
from grandfront.lab import rank, rerun


def worths_are(result, truths):
    assert [entry["id"] for entry in result["ranking"]] == list(truths)
    for entry, truth in zip(result["ranking"], truths.values(), strict=True):
        low, high = entry["interval"]
        assert low < truth < high < low + 0.25


def test_techs(toss):
    result = rank(toss(), 800, 1)
    worths_are(result, {"sword": 0.2, "crown": 0.1, "spoon": 0})
    assert result["homogeneity"]["differ"]
    crown = result["ranking"][1]
    assert (crown["by_side"]["Allies"], crown["games"]) == (None, pytest.approx(800 / 3, abs=40))
    assert crown["by_side"]["Axis"]["interval"][0] < 0.1 < crown["by_side"]["Axis"]["interval"][1]


def test_rules(toss, monkeypatch):
    monkeypatch.setattr("grandfront.lab.ranking.MOST_RULESETS", 4)  # so that the 8 mixes come in groups
    result = rank(toss([]), 640, 1, only="tailwind, headwind, breeze", on_game=(games := []).append)
    worths_are(result, {"toss:tailwind": 0.2, "toss:breeze": 0, "toss:headwind": -0.1})
    assert [entry["games"] for entry in result["ranking"]] == [320, 160, 320]  # the breeze needs the tailwind
    assert rerun(result, games[5]["seed"]).digest() == games[5]["digest"]


def test_dealt_techs_leave_the_bids_in_place(toss):
    assert rank(toss(bid="USSR:200"), 10, 1)["wins"] == {"Allies": 10, "Axis": 0}


def test_too_few_games_claim_nothing(run, board):
    flags = "rank", "revised", "--with", board, "--by", "techs", "--games", 3, "--max-rounds", 1
    result = run(*flags, "--json")
    assert [entry["interval"] for entry in result["ranking"]] == [[-1, 1]] * 6
    assert result["homogeneity"] == {"p_value": None, "differ": False}
    text = run(*flags)
    assert "too few" in text
    assert text.count("unknown") == 6 * 3  # in all, and to each side


def test_bad_settings_are_refused_before_the_mixes_are_loaded(duel, monkeypatch):
    monkeypatch.delattr("grandfront.lab.ranking.rules_from_json")
    with pytest.raises(grandfront.GrandfrontError, match="not installed"):
        rank(duel, by="rules", bots={"Axis": "nobody"})


def test_the_sixteen_wonder_weapons(board):
    pytest.importorskip("grandfront_wonder_weapons")
    rules = grandfront.load("revised", ["wonder-weapons"], options={"start": "none"})
    result = rank(rules, 1, 1, max_rounds=1, on_game=(games := []).append)
    assert (result["by"], len(result["ranking"]), result["failed"]) == ("techs", 16, 0)
    view = rerun(result, games[0]["seed"]).view()
    allies, axis = set(view.techs("USA")), set(view.techs("Germany"))
    assert allies and axis and not allies & axis
    assert (set(view.techs("UK")), set(view.techs("Japan"))) == (allies - {"atomic-bomb"}, axis - {"atomic-bomb"})
    assert allies | axis == {entry["id"] for entry in result["ranking"] if entry["games"]}
