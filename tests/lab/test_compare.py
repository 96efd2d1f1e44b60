from statistics import mean

import grandfront
from grandfront.lab import compare, rerun
from grandfront.lab.stats import PairedShares


def test_a_ruleset_against_itself_gives_exactly_0(duel):
    result = compare(duel, duel, 3, 1, max_rounds=5)
    assert (result["difference"], result["interval"], result["rule_uses"]) == (0, [0, 0], {})
    assert result["arms"]["changed"] == result["arms"]["baseline"]
    assert (result["offsetting_bid"]["amount"], result["offsetting_bid"]["tried"]) == (0, [])


def test_about_95_percent_of_intervals_on_independent_seeds_cover_0(toss):
    wins, rules = [], toss()
    whole = compare(
        rules, rules, 1200, 1, paired=False, bid_games=0, on_game=lambda game: wins.append(game["winner"] == "Allies")
    )
    repeats = [PairedShares() for _ in range(80)]
    for number, pair in enumerate(zip(wins[::2], wins[1::2], strict=True)):
        repeats[number % 80].add(*pair)
    assert 0.9 <= mean(low <= 0 <= high for low, high in map(PairedShares.interval, repeats)) <= 0.99
    assert whole["interval"][0] < 0 < whole["interval"][1] < 0.08


def test_a_bid_of_60_is_a_clear_gain(board, duel):
    rules = grandfront.load("revised", [board], options={"bid": "Germany:60"})
    result = compare(rules, duel, 8, 1, side="axis", max_rounds=4, bid_games=0)
    assert result["side"] == "Axis"
    assert result["interval"][0] > 0
    assert (result["unfinished_change"]["mean"] < 0, result["length_change"]["mean"] < 0) == (True, True)
    assert list(result["rule_uses"]) == ["revised:bids"]


def test_the_difference_and_the_bid_that_offsets_it(toss):
    result = compare(toss(handicap=25), toss(), 300, 2, side="Axis", results="run.jsonl", on_game=(games := []).append)
    low, high = result["interval"]
    assert low < 0.25 < high < low + 0.12  # unpaired, it would be 0.15 wide
    bid = result["offsetting_bid"]
    assert (bid["status"], bid["side"], bid["power"]) == ("measured", "Allies", "USSR")
    assert 5 < bid["interval"][0] <= 25 <= bid["interval"][1] < 50
    assert sum(trial["games"] for trial in bid["tried"]) == 300
    for game in games[0], games[1], games[-1]:
        assert rerun("run.jsonl", game["seed"], game["arm"]).digest() == game["digest"]
    assert compare(toss(handicap=25), toss(), 300, side="Axis", results="run.jsonl") == result


def test_a_bid_that_is_out_of_reach(toss):
    bid = compare(toss(handicap=45), toss(), 100, 1, max_bid=4)["offsetting_bid"]
    assert (bid["status"], bid["amount"], bid["interval"]) == ("more than", None, [4, None])
    assert bid["power"] == "USSR"


def test_no_bid_is_invented(toss, duel, board):
    bid = compare(toss(["bids"], handicap=25), toss(["bids"]), 10, 1)["offsetting_bid"]
    assert (bid["status"], bid["amount"]) == ("no bids", None)
    undecided = compare(grandfront.load("revised", [board], ["blitz"]), duel, 1, max_rounds=1)
    assert (undecided["offsetting_bid"]["status"], undecided["offsetting_bid"]["amount"]) == ("cannot tell", None)


def test_an_unused_rule_is_not_taken_for_a_harmless_one(run, board):
    flags = "revised", "--both-with", board, "--without", "submarine-first-strike", "--games", 2, "--max-rounds", 1
    result = run("compare", *flags, "--json")
    assert result["rule_uses"] == {"revised:submarine-first-strike": 0}
    assert (result["difference"], result["interval"][1] > 0.5, result["pairs"]["diverged"]) == (0, True, 0)
    assert "Never came into play" in run("compare", *flags)


def test_a_rule_is_counted_in_the_arm_that_has_it(board, bot, write):
    guns = write(
        "guns.toml",
        """
        overrides = ["duel"]
        spaces.Poland.units.Germany = "1 aa_gun, 1 infantry"
        spaces.Russia.units.USSR = "1 fighter"
        """,
    )
    order = "'move 1 fighter from Russia to Poland'"
    name = bot("raider", f"if view.decision.kind == 'combat-move' and view.decision.allows({order}): return {order}")
    arms = [grandfront.load("revised", [board, guns], without) for without in (["aa-fire"], [])]
    result = compare(*arms, 3, 1, max_rounds=1, bots={"Allies": name, "Axis": name})
    assert {"id": "revised:aa-fire", "arm": "baseline", "uses": 3, "games": 3} in result["rules"]


def test_a_pair_with_a_failure_is_left_out(board, duel, bot):
    name = bot("nobid", "assert view.decision.kind != 'bid'")
    result = compare(
        grandfront.load("revised", [board], [], {"bid": "USSR:3"}), duel, 2, max_rounds=1, bots={"USSR": name}
    )
    assert (result["failed"], result["pairs"]["counted"], result["interval"]) == (2, 0, [-1, 1])
    assert {failure["arm"] for failure in result["failures"]} == {"changed"}


def test_set_overrides_both_set(run, toss, board):
    common = "--both-with", "toss", "--both-with", board, "--both-set", "handicap=100"
    result = run("compare", "revised", *common, "--set", "toss:handicap=0", "--games", 20, "--bid-games", 0, "--json")
    assert result["arms"]["baseline"]["wins"]["Allies"] == 0 < result["arms"]["changed"]["wins"]["Allies"]
    assert list(result["rule_uses"]) == ["toss:toss"]
