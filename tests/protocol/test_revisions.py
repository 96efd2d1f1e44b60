"""A request that is sent again, or from a stale screen, changes nothing."""

import pytest


@pytest.mark.parametrize(("method", "params"), [("push", {"action": "done"}), ("bot", {}), ("undo", {})])
def test_a_request_that_is_sent_twice_is_played_once(call, method, params):
    host = call.start()
    call.push(host, "buy 1 tank", "buy 1 infantry")
    assert call(method, id=host, revision=2, **params)["revision"] == 3
    before = call.digest(host)
    for revision in (2, 4, -1):
        assert call.error(method, id=host, revision=revision, **params)["code"] == -32006
    assert (call.digest(host), call("status", id=host)["revision"]) == (before, 3)


def test_an_undo_does_not_bring_an_old_revision_back(call):
    host = call.start()
    call.push(host, "buy 1 tank")
    call("undo", id=host)
    assert call.error("push", id=host, action="done", revision=0)["code"] == -32006


def test_a_retry_is_known_as_one_after_the_turn_has_passed(call):
    seat = call.seat(call.start(), "USSR")
    while (played := call.push(seat, "done"))["waiting_for"] == "USSR":
        pass
    assert call.error("push", id=seat, action="done", revision=played["revision"] - 1)["code"] == -32006
    assert call.error("push", id=seat, action="done", revision=played["revision"])["code"] == -32002


def test_a_player_may_prompt_a_seated_bot_but_neither_choose_it_nor_read_its_action(call):
    host = call.start()
    seat, spectator = call.seat(host, "Axis"), call.seat(host)
    assert call.error("bot", id=seat)["code"] == call.error("configure", id=seat, bots={})["code"] == -32002
    assert "nobody" in call.error("configure", id=host, bots={"USSR": "nobody"})["message"]
    call("configure", id=host, bots={"Allies": "greedy"})
    refused = [("bot", seat, {"name": "random"}), ("push", seat, {"action": "done"}), ("bot", spectator, {})]
    assert {call.error(method, id=id, **params)["code"] for method, id, params in refused} == {-32002}
    played = call("bot", id=seat)
    assert (played["power"], played.keys() & {"action", "text"}) == ("USSR", set())
    assert played["events"] == call("bot", id=call.start(), name="greedy")["events"]
