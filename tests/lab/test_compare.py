import json
from pathlib import Path
from statistics import mean

import pytest

import grandfront
from grandfront.lab import compare, rank, rerun
from grandfront.lab.changes import in_words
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


def test_no_bid_is_offered_for_a_change_that_is_not_clear(toss):
    result = compare(toss(handicap=2), toss(), 50, 1, on_game=(games := []).append)
    assert (result["verdict"]["win_rate"], len(games)) == ("no clear change", 100)
    assert (result["offsetting_bid"]["status"], result["offsetting_bid"]["amount"]) == ("cannot tell", None)


def test_a_side_can_take_the_offsetting_bid(toss):
    bid = compare(toss(handicap=30), toss(), 200, 1, bid_to="Allies")["offsetting_bid"]
    assert (bid["status"], bid["power"]) == ("measured", "Allies")
    assert bid["interval"][0] <= 30 <= bid["interval"][1]


def test_a_run_stops_at_the_precision_that_is_asked_for(toss):
    result = compare(toss(handicap=20), toss(), seed=1, precision=8, bid_games=0, results="run.jsonl")
    low, high = result["interval"]
    assert 0.155 < high - low <= 0.16
    assert (result["precision"], 60 < result["games"] < 140) == ({"wanted": 8, "reached": True}, True)
    assert compare(toss(handicap=20), toss(), result["games"], 1, bid_games=0)["signature"] == result["signature"]
    short = compare(toss(handicap=20), toss(), 30, precision=8, bid_games=0, results="run.jsonl")
    assert "30 games did not reach a precision of ±8. Raise --games." in short["warnings"]


@pytest.fixture
def changed(board, write):
    return lambda text: grandfront.load("revised", [board, write("mine.toml", f'overrides = ["duel"]\n{text}')])


@pytest.fixture
def buyer(bot):
    """It buys all the tanks that it can, and does nothing else."""
    name = bot("buyer", "if view.decision.allows('buy 1 tank'): return 'buy 1 tank'")
    return {"Allies": name, "Axis": name}


def test_a_purchase_that_a_price_prevented_is_a_use(changed, duel, buyer):
    result = compare(changed("units.tank.cost = 14"), duel, 3, 1, max_rounds=1, bots=buyer)
    assert result["changes"][0] == "tank: cost 5 to 14"
    assert result["rules"] == [{"id": "mine:mine", "arm": "changed", "uses": 6, "games": 3, "prevented": 6}]
    assert not any("Never" in warning for warning in result["warnings"])
    assert any("stop buying tank: from 2.0 in a game to 0.0" in warning for warning in result["warnings"])
    ranked = rank(changed("units.tank.cost = 14"), 4, 1, only="mine", max_rounds=1, bots=buyer)["ranking"][0]
    assert (ranked["games"], ranked["uses"]) == (2, 4)


def test_a_unit_that_is_hardly_bought_is_warned_of(changed, duel, buyer):
    result = compare(changed("units.battleship.cost = 20"), duel, 2, 1, max_rounds=1, bots=buyer)
    assert any("Hardly bought" in warning and "battleship (0.0)" in warning for warning in result["warnings"])
    assert result["rule_uses"] == {"mine:mine": 0}


def test_the_lead_counts_production_and_units_at_the_old_prices(changed, duel, bot):
    idle = dict.fromkeys(("Allies", "Axis"), bot("idle", "pass"))
    more = 'spaces.Russia = { value = 8, units.USSR = "3 infantry, 1 factory" }\nunits.infantry.cost = 1'
    result = compare(changed(more), duel, 2, 1, max_rounds=2, bots=idle)
    assert result["lead_change"]["mean"] == 3 * 2 + 3
    assert result["verdict"] == {"win_rate": "no clear change", "lead": "no clear change"}  # two pairs are too few
    assert compare(changed(more), duel, 9, 1, max_rounds=2, bots=idle, side="Axis")["verdict"]["lead"] == "loss"


def test_the_lead_is_measured_after_its_round(changed, duel, buyer):
    # With an income of 10 for 6, the USSR buys 2 tanks for 1 in each round after the first. That is 5 more a round.
    richer = changed("spaces.Russia.value = 10")
    leads = [compare(richer, duel, 1, 1, max_rounds=4, lead_round=n, bots=buyer)["lead_change"] for n in (1, 2, 3)]
    assert [lead["mean"] for lead in leads] == [3 * 4, 3 * 4 + 5, 3 * 4 + 10]


@pytest.mark.parametrize(
    ("text", "options", "lines"),
    [
        ("powers.USSR.units.tank.attack = 4", {}, ["tank: attack 3 to 4 for USSR"]),
        ("add.powers.Germany.cash = 40", {}, ["Germany: cash 6 to 46"]),
        ("units.tank = { cost = 6, blitz = false }", {}, ["tank: cost 5 to 6, blitz true to false"]),
        (
            "units.guards = { domain = 'land', like = 'infantry', cost = 4 }",
            {},
            ["guards: new, cost 4, attack 1, defence 2, move 1"],
        ),
        ("spaces.Poland.units.Germany = '2 tanks'", {}, ["Poland: Germany's units from 1 infantry to 2 tank"]),
        ("numbers.research_die = 4", {"bid": "Allies:12"}, ["bid: none to Allies:12", "research_die: 5 to 4"]),
    ],
)  # fmt: skip
def test_the_change_in_words(board, duel, write, text, options, lines):
    file = write("mine.toml", f'summary = "Mine."\noverrides = ["duel"]\n{text}')
    assert in_words(duel, grandfront.load("revised", [board, file], options=options)) == [
        *lines,
        "adds the rule mine: Mine.",
    ]


def test_a_whole_variant_is_one_line_and_its_units_follow():
    lines = in_words(grandfront.load("1942"), grandfront.load("1942", ["simple-flak-subs"]))
    assert lines[0].startswith("adds simple-flak-subs: ")
    assert not any(line.startswith("adds the rule") for line in lines)
    assert any(line.startswith("submarine: ") for line in lines)


def test_a_second_bot_may_disagree(changed, duel, buyer, bot):
    spender = bot("spender", "if view.cash('USSR') > 50 and view.decision.allows('buy 1 tank'): return 'buy 1 tank'")
    rich, settings = changed("add.powers.USSR.cash = 94"), {"max_rounds": 1, "results": "run.jsonl", "bots": buyer}
    alone = compare(rich, duel, 12, 1, **settings)
    assert (alone["verdict"]["lead"], alone["second_opinion"]) == ("gain", None)
    opinions = [compare(rich, duel, 12, second_bot=name, **settings) for name in (spender, bot("idle", "pass"))]
    assert [each["second_opinion"]["agreement"] for each in opinions] == ["agree", "disagree"]
    assert "The second bot, idle, disagrees" in opinions[1]["warnings"][-1]
    game = json.loads(Path("run.jsonl").read_text().splitlines()[-1])
    assert rerun("run.jsonl", game["seed"], "changed played by idle").digest() == game["digest"]
