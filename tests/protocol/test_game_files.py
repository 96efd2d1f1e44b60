"""A game file travels as text."""

import json

import pytest

from editions import DATA

SAMPLE = DATA / "format-1" / "game.toml"
GAME = {"toml": SAMPLE.read_text(encoding="utf-8"), "file": "shores.toml"}


def test_describe_gives_its_base_and_its_outlines(call):
    described = call("describe", game=GAME)
    assert (described["game"], described["game_file"]["based_on"]) == ("Two Shores", "1942")
    norhold = {"rings": [[[0, 0], [600, 0], [600, 200], [0, 200]]], "centre": [300, 100]}
    assert described["outlines"]["spaces"]["Norhold"] == norhold
    assert described["layout"] is call("describe", game="1942")["game_file"] is None


def test_it_is_played_saved_and_opened(call):
    id = call("new_game", game=GAME, seed=1)["id"]
    call("push", id=id, action="buy 7 militia")
    again = call("open", save=call("save", id=id)["save"])["id"]
    assert call("digest", id=again) == call("digest", id=id) and call("describe", id=again)["outlines"]["width"] == 900
    assert call("odds", game=GAME, attack="2 lancers", defend="1 militia")["attacker_wins"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (str(SAMPLE), "is not installed"),
        ({"toml": f"based_on = '{SAMPLE}'"}, "game.toml: based_on: the game"),
        ({"file": str(SAMPLE)}, "a game is an installed name, or"),
        ({"path": str(SAMPLE)}, "path"),
    ],
)
def test_no_request_names_a_path(call, game, message):
    reply = call.send({"jsonrpc": "2.0", "id": 1, "method": "new_game", "params": {"game": game}})
    assert reply["error"]["code"] == -32602 and message in reply["error"]["message"]


def test_nor_does_a_save(call, resealed):
    save = json.loads(SAMPLE.with_name("game-save.json").read_text())
    save["rules"]["game"] = str(SAMPLE)
    reply = call.send({"jsonrpc": "2.0", "id": 1, "method": "open", "params": {"save": resealed(save)}})
    assert "is not installed" in reply["error"]["message"]
