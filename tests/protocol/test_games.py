"""Playing through the protocol is playing through Python."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import grandfront
from grandfront.protocol import lobby, methods

SKIRMISH = {
    "clear": True,
    "phase": "combat-move",
    "spaces": {"Russia": {"units": {"USSR": "1 inf"}}, "West Russia": {"units": {"Germany": "1 inf"}}},
}
OPENING = ["done", "move 3 inf from Russia to West Russia", "done"]


def test_the_same_actions_give_the_same_events_and_digest(call):
    game, host = grandfront.load("1942").new_game(7), call.start()
    for action in OPENING:
        assert call("decision", id=host) == game.decision.to_json()
        assert call.push(host, action)["events"] == [event.to_json() for event in game.push(action)]
    assert call.digest(host) == game.digest()
    assert call("view", id=host, power="uk").items() >= game.view("UK").to_json().items()


def test_bots_play_as_they_do_on_the_command_line(call, run):
    host = call.start("revised", max_rounds=1)
    while call("bot", id=host)["waiting_for"]:
        pass
    assert call.digest(host) == run("play", "revised", "--seed", 7, "--max-rounds", 1, "--json")["digest"]
    assert call("decision", id=host) is None
    assert call("view", id=host)["round"] == 1
    for error in (call.error("bot", id=host), call.error("push", id=host, action="done")):
        assert (error["code"], error["data"]["code"]) == (-32001, "game-over")


def test_a_bot_can_take_over_from_a_person_and_after_an_undo(call):
    host = call.start()
    call.push(host, *OPENING[:2])
    for _ in range(3):
        call("bot", id=host)
    call("undo", id=host)
    call("undo", id=host)
    while (played := call("bot", id=host, name="General"))["waiting_for"] != "Germany":
        pass
    assert played["revision"] == played["step"] + 4


def test_games_are_independent_even_from_many_threads(call):
    def play(seed):
        host = call.start(seed=seed)
        call.push(host, *OPENING)
        return call.digest(host)

    def expected(seed):
        game = grandfront.load("1942").new_game(seed)
        for action in OPENING:
            game.push(action)
        return game.digest()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(play, range(8))) == list(map(expected, range(8)))


def test_a_refusal_says_why_and_changes_nothing(call):
    host = call.start()
    before = call.digest(host)
    error = call.error("push", id=host, action="buy 9 inf")
    assert (error["code"], error["data"]["code"]) == (-32001, "cannot-afford")
    assert call("allows", id=host, action="buy 9 inf") == {"allowed": False, "refusal": error["data"]}
    assert call("allows", id=host, action="done") == {"allowed": True}
    assert call("allows", id=host, action={"do": "buy", "units": {"infantry": 8}})["cost"] == {"IPC": 24}
    assert (call.digest(host), call("view", id=host)["revision"]) == (before, 0)


def test_describe_gives_the_board_and_the_units(call):
    assert {"1942", "revised"} <= {game["name"] for game in call("describe")["games"]}
    described = call("describe", game="revised")
    russia = next(space for space in described["spaces"] if space["name"] == "Russia")
    assert (russia["value"], russia["owner"], russia["city"]) == (8, "USSR", "Moscow")
    assert (len(described["spaces"]), described["units"]["tank"]["cost"]) == (143, 5)
    assert [power["name"] for power in described["powers"]] == ["USSR", "Germany", "UK", "Japan", "USA"]
    assert call("describe", id=call.start("revised")) == described


def test_reach_and_odds(call):
    host = call.start(position=SKIRMISH)
    assert call("reach", id=host, space="russia", unit="inf", phase="combat") == {"spaces": {"West Russia": 1}}
    # Of the 16 in 36 rounds with a hit, the attacker alone hits in 4.
    quarter = pytest.approx(4 / 16)
    assert call("odds", game=1942, attack="1 inf", defend={"infantry": 1})["attacker_wins"] == quarter
    assert call("odds", id=host, attack="1 inf", defend="1 inf")["attacker_wins"] == quarter
    assert call("odds", id=host, space="West Russia", attack="1 inf")["attacker_wins"] == quarter
    sampled = call("odds", game="1942", attack="1 inf", defend="1 inf", trials=1000, seed=1, waves=["1 tank"])
    assert (sampled["method"], len(sampled["waves"])) == ("sampled", 2)


def test_a_variant_travels_inline_and_stays_in_the_save(call):
    variant = {"toml": "\ufeffunits.tank.cost\u00a0= 4\r\n", "file": "cheap.toml"}
    host = call.start(variants=[variant], position="powers.USSR.cash = 8\r\n")
    opened = call("open", save=call("save", id=host)["save"])["id"]
    assert call("describe", id=opened)["variants"] == ["cheap"]
    call.push(opened, "buy 2 tanks")
    assert call("view", id=opened)["powers"]["USSR"]["cash"] == 0


def test_a_save_is_the_text_of_a_save_file(call, tmp_path):
    host = call.start()
    call.push(host, *OPENING)
    (tmp_path / "war.json").write_text(call("save", id=host)["save"])
    assert grandfront.open_game(tmp_path / "war.json").digest() == call.digest(host)
    sample = Path(__file__).parent.parent / "data/format-1/save.json"
    assert call.digest(call("open", save=sample.read_text())["id"]) == grandfront.open_game(sample).digest()


@pytest.mark.parametrize("reopened", [False, True])
def test_a_replay_shows_each_step_as_it_was(call, reopened):
    host = call.start()
    views, heard = [call("view", id=host)], []
    for action in OPENING:
        heard.append(call.push(host, action)["events"])
        views.append(call("view", id=host))
    if reopened:
        host = call("open", save=call("save", id=host)["save"])["id"]
    for step in (1, 2, 0, 3, 1):
        assert call("view", id=host, at=step) | {"revision": 0} == views[step] | {"revision": 0}
    steps = call("events", id=host)["steps"]
    assert [step["events"] for step in steps[1:]] == heard
    assert [(step["step"], step["power"]) for step in steps[:2]] == [(0, None), (1, "USSR")]
    assert call("events", id=host, since=2, until=2)["steps"] == [steps[2]]
    assert call("events", id=host, since=4)["steps"] == []
    assert "from 0 to 3" in call.error("view", id=host, at=4)["message"]
    assert [call("undo", id=host)["step"] for _ in OPENING] == [2, 1, 0]
    assert call.digest(host) == call.digest(call.start())
    assert "no action to undo" in call.error("undo", id=host)["message"]


def test_a_long_history_comes_in_pages(call, monkeypatch):
    monkeypatch.setattr(methods, "MOST_STEPS", 2)
    host = call.start()
    call.push(host, *OPENING)
    assert [step["step"] for step in call("events", id=host, since=1)["steps"]] == [1, 2]


def test_a_save_whose_log_no_longer_fits_can_still_be_played(call, resealed):
    host = call.start()
    call.push(host, "done")
    save = json.loads(call("save", id=host)["save"])
    opened = call("open", save=resealed(save | {"log": [{"do": "buy", "units": {"infantry": 9}}]}))["id"]
    moved = call.push(opened, OPENING[1])
    assert [step["events"] for step in call("events", id=opened)["steps"]] == [[], [], moved["events"]]
    assert call("undo", id=opened)["step"] == 1
    assert "no longer fits" in call.error("undo", id=opened)["message"]
    assert call.digest(opened) == call.digest(host)


def test_dice_from_the_table(call):
    host = call.start(seed=None, dice=[], position=SKIRMISH)
    call.push(host, "move 1 inf from Russia to West Russia")
    assert call.error("push", id=host, action="done")["code"] == -32004
    for dice, owner in (([1, 6], "USSR"), ([6, 1], "Germany")):
        call("add_dice", id=host, dice=dice)
        call.push(host, "done")
        assert call("view", id=host)["spaces"]["West Russia"]["owner"] == owner
        call("undo", id=host)


def test_closing_a_game_closes_its_seats_and_makes_room(call, monkeypatch):
    monkeypatch.setattr(lobby, "MOST_GAMES", 1)
    monkeypatch.setattr(lobby, "MOST_SEATS", 2)
    host = call.start()
    first, second = call.seat(host, "UK"), call.seat(host, "USA")
    assert call.error("new_game", game="1942")["code"] == call.error("seat", id=host, powers=[])["code"] == -32005
    call("close", id=first)
    assert call.error("new_game", game="1942")["code"] == -32005
    third = call.seat(host)
    call("close", id=host)
    assert {call.error("view", id=id)["code"] for id in (host, first, second, third)} == {-32003}
    assert call.start() != host
