"""Standing orders, summaries and the commitment through the protocol, and the example that uses them."""

import io
import re
import runpy
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import grandfront
from old_saves import DIVERGENCES, aged, played
from protocol_client import Client

EXAMPLE = Path(__file__).parents[2] / "docs/examples/play_by_post.py"
AWAY = {"casualties": ["tank", "artillery"], "otherwise": "default"}
ATTACK = ["done", "move 4 infantry, 2 tanks from Russia to West Russia", "done"]


def attack(call, seat):
    """The replies, until the battle is over or waits for the defender."""
    replies = [call.push(seat, action) for action in ATTACK]
    while replies[-1]["waiting_for"] == "USSR" and (pending := call("decision", id=seat))["space"]:
        replies.append(call.push(seat, pending["default"]))
    return replies


def test_standing_orders_outlast_a_restart_and_answer_in_the_attackers_request(tmp_path):
    call = Client(tmp_path / "games.sqlite")
    host = call.start()
    allies, axis = call.seat(host, "Allies"), call.seat(host, "Axis")
    assert call("standing_orders", id=axis, orders=AWAY)["orders"] == {"Germany": AWAY, "Japan": AWAY}
    call.restart()
    replies = attack(call, allies)
    assert {reply["waiting_for"] for reply in replies} == {"USSR"}
    steps = call("events", id=allies)["steps"][1:]
    assert [event for reply in replies for event in reply["events"]] == [e for step in steps for e in step["events"]]
    assert all(step.get("standing", False) == (step["power"] == "Germany") for step in steps)
    assert replies[-1]["revision"] == replies[-1]["step"] > len(replies)
    game = grandfront.loads(call("save", id=host)["save"])
    first_loss = next(action for action, step in zip(game.log, steps, strict=True) if step["power"] == "Germany")
    assert str(first_loss) == "lose 1 tank"
    assert grandfront.verify(game, call("status", id=axis)["commitment"]).problems == []
    call.server.close()


def test_ask_me_waits_and_new_orders_answer_at_once(call):
    host = call.start()
    allies, axis = call.seat(host, "Allies"), call.seat(host, "Axis")
    call("standing_orders", id=axis, orders=AWAY | {"spaces": {"West Russia": {"casualties": "ask me"}}})
    waiting = attack(call, allies)[-1]
    assert waiting["waiting_for"] == "Germany"
    answered = call("standing_orders", id=axis, orders=AWAY, powers="Germany")
    assert answered["waiting_for"] == "USSR" and answered["step"] > waiting["step"]
    assert call("standing_orders", id=axis, orders={}, powers="Japan")["orders"] == {}
    assert call("standing_orders", id=host)["orders"] == {"Germany": AWAY}


def test_orders_are_a_seats_own_and_bad_ones_change_nothing(call):
    host = call.start()
    allies, axis, spectator = call.seat(host, "Allies"), call.seat(host, "Axis"), call.seat(host)
    call("standing_orders", id=axis, orders=AWAY)
    assert [call("standing_orders", id=id)["orders"] for id in (allies, spectator)] == [{}, {}]
    forbidden = [
        (allies, {"powers": "Germany"}),
        (allies, {"powers": "Axis", "orders": {}}),
        (spectator, {"orders": {}}),
    ]
    assert {call.error("standing_orders", id=id, **params)["code"] for id, params in forbidden} == {-32002}
    assert "powers" in call.error("standing_orders", id=host, orders={})["message"]
    assert "tenk" in call.error("standing_orders", id=axis, orders={"casualties": ["tenk"]})["message"]
    assert call("standing_orders", id=axis)["orders"] == {"Germany": AWAY, "Japan": AWAY}


def test_summaries_are_those_of_python_and_hold_no_secret_unless_asked(call):
    host = call.start("revised", variants=["wonder-weapons"])
    axis = call.seat(host, "Axis")
    while not any(
        event["kind"] == "turn" and event["power"] == "Germany"
        for event in call("bot", id=host, name="greedy")["events"]
    ):
        pass
    game = grandfront.loads(call("save", id=host)["save"])
    public, secret = game.summaries(), game.summaries("Germany")
    assert public[0].to_text() != secret[0].to_text()
    assert call("summary", id=axis, turn=0)["text"] == call("summary", id=host, turn=0)["text"] == public[0].to_text()
    assert call("summary", id=axis, turn=0, power="Germany")["text"] == secret[0].to_text()
    assert call.error("summary", id=axis, power="USSR")["code"] == -32002
    latest = call("summary", id=axis, dice=True, picture=True)
    assert (latest["markdown"], latest["svg"]) == (public[1].to_markdown(dice=True), public[1].to_svg())
    assert [(turn["power"], turn["finished"]) for turn in latest["turns"]] == [
        (None, True),
        ("USSR", True),
        ("Germany", False),
    ]
    assert "from 0 to 2" in call.error("summary", id=axis, turn=3)["message"]


@pytest.mark.parametrize("divergence", DIVERGENCES)
def test_a_save_whose_log_no_longer_fits_has_a_summary_from_where_it_was_opened(call, tmp_path, divergence):
    host = call("open", save=aged(played(), tmp_path / "old.json", DIVERGENCES[divergence][0]).read_text())["id"]
    assert [(turn["power"], turn["first_step"]) for turn in call("summary", id=host)["turns"]] == [("USSR", 3)]


def test_the_example_service_plays_a_round_with_the_defender_away(tmp_path, monkeypatch, capsys):
    def service(*words, letter=""):
        monkeypatch.setattr(sys, "argv", ["play_by_post.py", str(tmp_path), *map(str, words)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(letter))
        runpy.run_path(str(EXAMPLE), run_name="__main__")
        return capsys.readouterr().out

    def post(seat, revision, *lines):
        answer = service("letter", seat, revision, letter="\n".join(lines))
        return answer, *re.search(r"Revision (\d+), waiting for (\w+)", answer).groups()

    commitment, *seats = re.findall(r": (\S+)", started := service("new", "1942", 1))
    seat_of = dict(zip(re.findall(r"for the (\w+)", started), seats, strict=True))
    post(seat_of["Axis"], 0, 'orders { casualties = ["infantry", "artillery"], otherwise = "default" }')
    answer, revision, waiting_for = post(seat_of["Allies"], 0, "buy 8 infantry", *ATTACK)
    assert "USSR pays 24 IPC" in answer and waiting_for == "USSR"
    again, same, _ = post(seat_of["Allies"], 0, "buy 8 infantry", *ATTACK)
    assert "the game has moved on" in again and same == revision
    while waiting_for != "nobody":
        seat = seat_of["Axis" if waiting_for in ("Germany", "Japan") else "Allies"]
        _, revision, waiting_for = post(seat, revision, *["default"] * 40)

    (thread,) = (tmp_path / "forum").iterdir()
    assert len(list(thread.glob("turn-*.md"))) == 5 and "West Russia" in (thread / "turn-1.md").read_text()
    assert ElementTree.parse(thread / "turn-5.svg").getroot().tag.endswith("svg")
    assert grandfront.verify(grandfront.open_game(thread / "save.json"), commitment)
