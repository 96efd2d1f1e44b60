import json

import pytest

from grandfront.protocol import Server

SKIRMISH = {
    "clear": True,
    "phase": "combat-move",
    "spaces": {"Russia": {"units": {"USSR": "1 tank"}}, "West Russia": {"units": {"Germany": "1 infantry"}}},
}
POORER = {"powers": {"UK": {"cash": 12}}}


def attack(call, game="1942", **more):
    host = call.start(game, seed=None, dice=[], position=SKIRMISH | more)
    call.push(host, "move 1 tank from Russia to West Russia")
    return host


def owner(call, host):
    return call("view", id=host)["spaces"]["West Russia"]["owner"]


def test_only_the_host_edits_and_everyone_hears_of_it(call):
    host = call.start(free_undo=True)
    seat, spectator = call.seat(host, "USSR"), call.seat(host)
    call.push(seat, "buy 1 tank")
    before = call.digest(host)
    for id in (seat, spectator):
        for method, params in (("edit", {"changes": POORER}), ("position", {}), ("take_back_dice", {})):
            assert call.error(method, id=id, **params)["code"] == -32002
    assert call.error("push", id=seat, action={"do": "edit", "position": POORER})["code"] == -32001
    edited = call("edit", id=host, changes="powers.UK.cash = 12", revision=1)
    assert (edited["power"], edited["step"], edited["revision"]) == (None, 2, 2)
    assert call.error("edit", id=host, changes=POORER, revision=1)["code"] == -32006
    assert call("events", id=spectator, since=2)["steps"][0]["events"][0]["changes"] == ["UK has 12 IPC (was 31)"]
    assert call.error("undo", id=seat)["code"] == -32002
    assert (call("undo", id=host)["action"], call.digest(host)) == ({"do": "edit", "position": POORER}, before)


def test_an_impossible_edit_changes_nothing_and_no_edit_names_a_file(call, write):
    host = call.start()
    ashore = {"spaces": {"Russia": {"units": {"USSR": "1 battleship"}}}}
    assert "ship on land" in call.error("edit", id=host, changes=POORER | ashore)["message"]
    assert "not valid TOML" in call.error("edit", id=host, changes=str(write("a.toml", "round = 2")))["message"]
    assert (call("status", id=host)["revision"], call.digest(host)) == (0, call.digest(call.start()))


def test_a_position_starts_the_same_game(call):
    host = attack(call)
    assert call.digest(call.start(position=call("position", id=host)["position"])) == call.digest(host)


def test_dice_go_with_the_action_and_are_kept_only_if_it_goes_through(call):
    host = attack(call)
    assert call("status", id=host)["real_dice"] and not call("status", id=call.start())["real_dice"]
    roll = call.error("bot", id=host, name="greedy")["data"]
    assert roll["shots"] == [{"power": "USSR", "unit": "tank", "strength": 3, "dice": 1}]
    roll = call.error("push", id=host, action=roll["action"], dice=[6])["data"]
    assert (roll["power"], roll["missing"], roll["space"]) == ("Germany", 1, "West Russia")
    assert call("take_back_dice", id=host)["dice"] == []
    call("push", id=host, action=roll["action"], dice=[1, 6])
    assert owner(call, host) == "USSR"


def test_a_seat_neither_supplies_dice_nor_learns_them_or_a_secret(call):
    host = attack(call)
    call("add_dice", id=host, dice=[6])
    seat = call.seat(host, "USSR")
    assert call.error("push", id=seat, action="done", dice=[6])["code"] == -32002
    assert call.error("push", id=seat, action="done")["data"].keys().isdisjoint({"events", "action"})
    assert call("take_back_dice", id=host, count=1)["dice"] == [6]
    host = attack(call, "revised", powers={"Germany": {"secret_techs": ["rockets"]}})
    error = call.error("push", id=call.seat(host, "USSR"), action="done")
    assert (error["code"], "data" in error) == (-32004, False)


@pytest.fixture
def restart(call, tmp_path):
    def restart():
        call.server.close()
        call.server = Server(store=tmp_path / "games.sqlite")

    restart()
    yield restart
    call.server.close()


def test_edits_and_dice_are_kept_and_undone_across_a_restart(call, restart):
    host = attack(call)
    call("edit", id=host, changes=POORER)
    restart()
    call("push", id=host, action="done", dice=[1, 6])
    restart()
    call("undo", id=host)
    restart()
    call("push", id=host, action="done", dice=[6, 1])
    save = call("save", id=host)["save"]
    assert (owner(call, host), json.loads(save)["dice"]) == ("Germany", [6, 1])
    for id in (host, call("open", save=save)["id"]):
        assert [step["power"] for step in call("events", id=id)["steps"]] == [None, "USSR", None, "USSR"]
        assert [call("view", id=id, at=at)["powers"]["UK"]["cash"] for at in (1, 2)] == [31, 12]
        assert [call("undo", id=id)["power"] for _ in range(2)] == ["USSR", None]
