import csv
import json
from functools import partial
from pathlib import Path

import pytest

import grandfront
from grandfront import GrandfrontError
from grandfront.lab import Maker, match, rerun

# The first power of each side calls a number. A die of 100 is added to the Allies' call, less the Axis's, and above 50
# they win. So every chance is known. A call of 99 leaves the game to be played.
CALLING = """
def call(state, power, order):
    state["called", power] = 1 + order["number"]

class Calling(Phase):
    def decide(self, state):
        callers = [state.world.power(name) for name in ("USSR", "Germany")]
        for power in (power for power in callers if not state["called", power]):
            verb = Verb("call", "Call.", call, fields={"number": "number"})
            return Question(power, "call", "Call.", [verb], "call 0")
        ours, theirs = (state["called", power] - 1 for power in callers)
        if 99 not in (ours, theirs):
            state["winner"] = callers[state.draw(1, 100, "toss")[0] + ours - theirs <= 50].side

def calling(rules):
    rules.declare_slot("called", per=["power"])
    rules.opening.add("calling", Calling())

RULES = [Rule("calling", "A test.", calling)]
"""


class Caller:
    def __init__(self, number):
        self.number = number

    def choose(self, view, rng):
        return f"call {self.number}" if view.decision.kind == "call" else view.decision.default


def caller(number):
    return Maker(f"caller-{number}", partial(Caller, number))


@pytest.fixture
def calling(variant, board):
    return grandfront.load("revised", [variant("calling", CALLING), board])


@pytest.fixture
def bots(bot):
    """The first wins 80% of its games against the second."""
    return [bot("bold", "if view.decision.kind == 'call': return 'call 30'"), bot("meek", "pass")]


def test_the_score_is_the_first_bots_from_both_sides(calling):
    games = []
    result = match(calling, [caller(20), caller(0)], 400, 1, on_game=games.append)
    assert [game["arm"] for game in games] == ["Allies", "Axis"] * 200
    assert [game["seed"] for game in games[::2]] == [game["seed"] for game in games[1::2]]
    won = {side: sum(game["winner"] == game["arm"] == side for game in games) for side in ("Allies", "Axis")}
    assert {side: own["wins"] for side, own in result["by_side"].items()} == won
    assert (result["games"], result["score"], result["losses"]) == (400, sum(won.values()) / 400, 400 - result["wins"])
    assert 0.63 < result["interval"][0] < 0.7 < result["interval"][1] < 0.77
    assert (result["verdict"], result["stopped_early"]) == ("stronger", False)
    other = match(calling, [caller(0), caller(20)], 400, 1)
    assert (other["score"], other["verdict"]) == (pytest.approx(1 - result["score"]), "weaker")


def test_an_unfinished_game_is_half_and_the_shares_are_those_at_the_end(bot):
    idle, shopper = bot("idle", "pass"), "if view.decision.kind == 'purchase' and view.cash(view.power) > 23"
    shopper = bot("shopper", f"{shopper} and view.power == 'USSR': return 'buy 8 inf'")
    rules, games = grandfront.load("revised"), []
    view = rules.new_game(0).view().to_json()
    worth = {"Allies": 0, "Axis": 0}
    for unit in (unit for unit in view["units"] if unit["type"] != "factory"):
        worth[view["powers"][unit["owner"]]["side"]] += rules.units[unit["type"]]["cost"]
    result = match(rules, [shopper, idle], 2, 1, max_rounds=1, on_game=games.append)
    assert (result["score"], result["unfinished"], result["verdict"]) == (0.5, 2, "cannot tell")
    assert games[1]["production"] == {"Allies": 24 + 30 + 42, "Axis": 40 + 30}
    assert games[1]["unit_value"] == worth
    assert result["by_side"]["Axis"]["production"]["mean"] == 70 / 166
    assert result["by_side"]["Axis"]["unit_value"]["mean"] == worth["Axis"] / sum(worth.values())
    assert result["production"]["mean"] == 0.5


def test_a_bot_against_itself_is_level(calling):
    result = match(calling, [caller(5)] * 2, seed=1)
    assert (result["score"], result["verdict"], result["pairs"]["diverged"]) == (0.5, "level", 0)


def test_it_stops_early_unless_it_is_given_a_number_of_games(calling):
    sure = [caller(60), caller(0)]
    early, whole = match(calling, sure, seed=1), match(calling, sure, 40, 1)
    assert (early["games"], early["stopped_early"], early["verdict"]) == (16, True, "stronger")
    assert (whole["games"], whole["stopped_early"], whole["score"]) == (40, False, 1)
    assert match(calling, sure, 40, 1, stop_early=True) == early
    assert early["interval"][0] < match(calling, sure, 16, 1)["interval"][0] < whole["interval"][0] < 1


def test_an_early_stop_is_the_same_in_other_processes_and_after_a_resume(calling, bots):
    file = Path("one.jsonl")
    result, whole = match(calling, bots, seed=1, results=file), file.read_text()
    assert (result["stopped_early"], whole.count("\n")) == (True, 1 + result["games"])
    assert match(calling, bots, seed=1, results="two.jsonl", jobs=2) == result
    assert Path("two.jsonl").read_text() == whole
    file.write_text("".join(whole.splitlines(keepends=True)[:4]))  # in the middle of a pair
    assert (match(calling, bots, results=file), file.read_text()) == (result, whole)
    assert match(calling, bots, 100, results=file) == match(calling, bots, 100, 1)
    assert match(calling, bots, results=file) == result
    with pytest.raises(GrandfrontError, match="differs in its bots"):
        match(calling, bots[::-1], results=file)


def test_a_game_is_played_again_with_its_own_seating(calling, bots):
    games = []
    result = match(calling, bots, 2, 1, results="run.jsonl", on_game=games.append)
    assert games[0]["digest"] != games[1]["digest"]
    for run in (result, "run.jsonl"):
        assert [rerun(run, game["seed"], game["arm"]).digest() for game in games] == [game["digest"] for game in games]


def test_a_pair_with_a_failed_game_is_left_out(calling, bots, bot):
    flaky = bot("flaky", "assert view.power != 'USSR' or rng.random() < 0.5")
    result = match(calling, [bots[0], flaky], 20, 1)
    assert 0 < result["failed"] == 10 - result["pairs"]["counted"] < 10
    assert result["wins"] + result["losses"] == 2 * result["pairs"]["counted"]
    assert {(failure["arm"], failure["bot"]) for failure in result["failures"]} == {("Axis", "flaky")}


def test_with_three_sides_one_bot_takes_the_first_and_the_other_the_rest(write):
    text = '[sides.Pacific]\ncities_to_win = 12\n[powers.Japan]\nside = "Pacific"'
    rules, seen = grandfront.load("revised", [write("three.toml", text)]), set()

    class Watcher(Caller):
        def choose(self, view, rng):
            seen.add(view.power)
            return view.decision.default

    def after(game):
        seated.append(set(seen))
        seen.clear()

    seated = []
    result = match(rules, [Maker("watcher", partial(Watcher, 0)), caller(0)], 2, max_rounds=1, on_game=after)
    assert seated == [{"USSR", "UK", "USA"}, {"Germany", "Japan"}]
    assert result["by_side"]["Axis and Pacific"]["production"]["mean"] == 70 / 166


def test_a_program_plays_bots_of_its_own_making_in_other_processes(calling):
    assert match(calling, [caller(20), caller(0)], 8, 1, jobs=2) == match(calling, [caller(20), caller(0)], 8, 1)


@pytest.mark.parametrize(
    ("players", "settings", "message"),
    [
        (caller(1), {}, "takes two bots"),
        ({"Allies": "general", "Axis": "greedy"}, {}, "must be a list"),
        ([Caller(1), "random"], {}, "bot"),
        ([Maker("General", Caller), "random"], {}, "name of another bot"),
        ([caller(1), caller(2)._replace(name="caller-1")], {}, "name of another bot"),
        ([Maker("mine", None), "random"], {}, "a function that makes a bot"),
        ([Maker("mine", object), "random"], {}, "needs a method choose"),
        ([Maker("mine", lambda: Caller(1)), "random"], {"jobs": 2}, "cannot be sent to the workers"),
        ([caller(1), "random"], {"results": "run.jsonl"}, "cannot tell whether caller-1 has changed"),
        ("greedy,random", {"stop_early": "no"}, "true or false"),
    ],
)
def test_bad_arguments_are_refused_before_any_game(duel, players, settings, message):
    with pytest.raises(GrandfrontError, match=message):
        match(duel, players, 2, on_game=pytest.fail, **settings)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--bots general", "takes two bots, such as general,greedy, not 1"),
        ("--bots general,greedy,random", "not 3"),
        ("--bots general,greedy --bots random,greedy", "not 4"),
        ("--bots general,gredy", "Did you mean 'greedy'"),
        ("--bots general,greedy --games 5", "must be even, not 5"),
        ("--bots general,greedy --games 0", "--games must be a whole number"),
        ("--bots general,greedy --bot Axis=random", "leave out --bot"),
    ],
)
def test_bad_flags_are_refused_before_any_game(run, flags, message):
    assert message in run("match", "1942", *flags.split(), "--results", "run.jsonl", status=2)
    assert not Path("run.jsonl").exists()


def test_the_command_and_its_reports(run, calling, board, bots):
    flags = "match", "revised", "--with", "calling", "--with", board, "--bots", ",".join(bots), "--seed", 1
    result = run(*flags, "--games", 100, "--stop-early", "--json")
    assert result == json.loads(json.dumps(match(calling, bots, seed=1)))
    text = run(*flags, "--html", "r.html", "--csv", "r.csv", "--games-csv", "g.csv", "--charts", "charts")
    for said in (f"bold scores {result['score']:.1%}", "It is stronger than meek.", "stopped as soon as"):
        assert said in text and said in Path("r.html").read_text()
    assert "Score, Axis" in Path("charts/score.svg").read_text()
    findings, games = (list(csv.DictReader(Path(name).read_text().splitlines())) for name in ("r.csv", "g.csv"))
    assert (findings[0]["measure"], float(findings[0]["value"]), len(games)) == (
        "score",
        result["score"],
        result["games"],
    )


def test_a_match_whose_games_all_fail_has_no_score(run, board, bot):
    flags = "match", "revised", "--with", board, "--bots", f"random,{bot('broken', 'raise KeyError')}", "--games", 2
    assert "there is no score" in run(*flags, "--html", "r.html", "--csv", "r.csv")
    assert run(*flags, "--json")["score"] is None
