"""Games in a store outlast the server, as they were played."""

import gc
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from threading import Event, Thread

import pytest

import grandfront
from grandfront.protocol import Server, lobby
from old_saves import DIVERGENCES, NEXT, OPENING, aged, played
from protocol_client import Client

SAMPLE = Path(__file__).parent.parent / "data/store-1.sqlite"


@pytest.fixture
def store(tmp_path):
    return tmp_path / "games.sqlite"


@pytest.fixture
def call(store):
    client = Client(store)
    yield client
    client.server.close()


def unchecked(call, method, **params):
    """Checking a view against the schema is slow."""
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return json.loads(call.server.handle(json.dumps(request)))["result"]


def saved(call, host):
    (path := call.store.with_name("save.json")).write_text(call("save", id=host)["save"])
    return grandfront.open_game(path)


def test_ids_revisions_and_settings_outlast_a_restart(call):
    settings = {"bots": {"axis": "greedy", "Japan": "random"}, "notes": {"title": "Tuesday"}, "free_undo": True}
    started = call("new_game", game="1942", seed=7, **settings)
    host = started["id"]
    seat, gone, ended = call.seat(host, "USSR"), call.seat(host), call.start()
    call.push(seat, *OPENING, NEXT)
    call("undo", id=seat)
    call("close", id=gone)
    call("close", id=ended)
    commitment = call("status", id=host)["commitment"]
    call.restart()
    assert call("status", id=host) == {
        "commitment": commitment,
        "real_dice": False,
        "powers": None,
        "bots": {"Germany": "greedy", "Japan": "random"},
        "free_undo": True,
        "notes": {"title": "Tuesday"},
        "seats": [{"id": seat, "powers": ["USSR"]}],
        "step": 3,
        "revision": 5,
        "waiting_for": "USSR",
    }
    assert call("status", id=seat).keys().isdisjoint({"notes", "seats"})
    assert {call.error("status", id=id)["code"] for id in (gone, ended)} == {-32003}
    assert call.error("save", id=seat)["code"] == -32002
    call.push(seat, NEXT, "done")
    assert call.digest(host) == played([*OPENING, NEXT, "done"]).digest()


@pytest.mark.parametrize(("game", "variants"), [("1942", []), ("revised", ["wonder-weapons"])])
def test_every_step_is_shown_undone_and_saved_as_it_was(call, game, variants):
    host = call.start(game, variants=variants)
    seat = call.seat(host, "Axis")
    views, digests = [unchecked(call, "view", id=seat)], [call.digest(host)]
    for step in range(1, 141):
        call("bot", id=host, name="greedy")
        views.append(unchecked(call, "view", id=seat))
        digests.append(call.digest(host))
        if step == 70:
            call.restart()
    told = [call("events", id=id)["steps"] for id in (host, seat)]
    call.restart()
    assert [call("events", id=id)["steps"] for id in (host, seat)] == told
    for step, view in enumerate(views):
        assert unchecked(call, "view", id=seat, at=step) == view | {"revision": 140}
    for step in range(139, 120, -1):
        call("undo", id=host)
        assert call.digest(host) == digests[step]
    call.restart()
    reopened = saved(call, host)
    assert (len(reopened.log), reopened._replayed().digest()) == (121, digests[121])


def test_a_corrected_rule_strands_neither_the_replay_nor_undo(call, variant, tmp_path):
    source = """
        RULES = [Rule("prices", "")]
        @hookimpl
        def configure_rules(rules):
            rules.merge({'units': {'infantry': {'cost': 3}}})
        """
    name = variant("prices", source)
    host = call.start(variants=[name])
    call.push(host, *OPENING, "done")
    before = [call("events", id=host), call("view", id=host, at=1)]
    call.server.close()
    (module,) = (tmp_path / "site").rglob("*prices*.py")
    module.write_text(module.read_text().replace("'cost': 3", "'cost': 10"))

    requests = [("events", {}), ("view", {"at": 1}), *[("undo", {})] * 4, ("push", {"action": OPENING[0]})]
    lines = [json.dumps({"jsonrpc": "2.0", "id": 1, "method": m, "params": {"id": host} | p}) for m, p in requests]
    command = [sys.executable, "-m", "grandfront", "serve", "--stdio", "--store", call.store]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    ran = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, env=environment)
    *replies, refused = map(json.loads, ran.stdout.splitlines())
    assert [reply["result"] for reply in replies[:2]] == before
    assert [reply["result"]["step"] for reply in replies[2:]] == [3, 2, 1, 0]
    assert refused["error"]["data"]["code"] == "cannot-afford"


def test_a_game_goes_on_past_a_question_that_the_rules_have_dropped(call, variant, monkeypatch):
    source = """
        import os
        RULES = [Rule("oath", "")]
        class Oath(Phase):
            def decide(self, state):
                if os.environ.get("OATH"):
                    return Question(state.power, "oath", "Swear.", [Verb("swear", "Swear.", lambda *_: None)], "swear")
                state.emit("roll", "No oath is needed.")
        @hookimpl
        def configure_rules(rules):
            rules.phases.add("oath", Oath(), after="purchase")
        """
    monkeypatch.setenv("OATH", "1")
    host = call.start(variants=[variant("oath", source)])
    call.push(host, "done")
    assert call("decision", id=host)["kind"] == "oath"
    monkeypatch.delenv("OATH")
    for _ in range(2):
        call.restart()
        assert unchecked(call, "decision", id=host)["kind"] == "combat-move"
        assert [event["text"] for event in unchecked(call, "events", id=host)["steps"][1]["events"]] == [
            "No oath is needed."
        ]
        assert call.error("push", id=host, action="done", revision=1)["code"] == -32006
        assert call("status", id=host)["revision"] == 2


@pytest.mark.parametrize("divergence", [None, *DIVERGENCES])
def test_the_past_of_an_opened_save_is_found_after_a_restart(call, tmp_path, divergence):
    save = aged(played(), tmp_path / "old.json", *DIVERGENCES[divergence][:1] if divergence else ())
    host = call("open", save=save.read_text())["id"]
    moved = call.push(host, NEXT)
    for _ in range(2):
        call.restart()
        steps = call("events", id=host)["steps"]
        assert [step.get("logged") for step in steps[3:]] == [OPENING[2] if divergence else None, None]
        assert steps[4]["events"] == moved["events"]
    assert call("undo", id=host)["step"] == 3
    call.restart()
    if divergence:
        assert "no longer fits" in call.error("undo", id=host)["message"]
    else:
        assert call("undo", id=host)["step"] == 2
    assert saved(call, host).digest() == call.digest(host)


def test_supplied_dice_are_kept(call):
    host = call.start(seed=None, dice=[])
    call.push(host, *OPENING)
    call("add_dice", id=host, dice=[6] * 40)
    call.restart()
    assert call.push(host, "done")["events"] == [
        each.to_json() for each in played(seed=None, dice=[6] * 40).push("done")
    ]


def test_games_are_listed_with_the_last_changed_first(call):
    first, second = call.start(), call.start("revised")
    call.push(first, *OPENING)
    call.restart()
    listed = [(each["id"], each["game"], each["step"], each["round"]) for each in call("games")["games"]]
    assert listed == [(first, "1942", 3, 1), (second, "revised", 0, 1)]
    assert Client().error("games")["code"] == -32002


def test_idle_games_leave_memory_and_come_back(call, monkeypatch):
    def in_memory():
        gc.collect()
        return sum(type(each) is grandfront.Game and each.seed == 918273 for each in gc.get_objects())

    monkeypatch.setattr(lobby, "MOST_LOADED", 2)
    hosts = [call.start(seed=918273) for _ in range(5)]
    for action in OPENING:
        for host in hosts:
            call.push(host, action)
    assert in_memory() == 2
    monkeypatch.setattr(lobby, "IDLE_SECONDS", 0)
    call.server._lobby.unload_idle()
    assert in_memory() == 0
    assert set(map(call.digest, hosts)) == {played(seed=918273).digest()}


def test_a_change_that_cannot_be_written_is_not_made(call):
    host = call.start()
    call.push(host, OPENING[0])
    before = call("status", id=host), call.digest(host)
    call.server._lobby.store._db.execute("PRAGMA query_only = ON")
    asked = {"push": {"action": "done"}, "bot": {}, "undo": {}, "seat": {"powers": []}, "close": {}}
    for method, params in (asked | {"configure": {"notes": {"a": 1}}}).items():
        error = call.error(method, id=host, **params)
        assert (error["code"], "games.sqlite" in error["message"]) == (-32007, True)
    assert call.error("new_game", game="1942")["code"] == -32007
    assert (call("status", id=host), call.digest(host)) == before
    call.server._lobby.store._db.execute("PRAGMA query_only = OFF")
    assert call.push(host, "done")["revision"] == 2


def test_a_game_that_is_busy_holds_up_no_other(call, monkeypatch):
    slow, quick, begun, released = call.start(), call.start(), Event(), Event()
    monkeypatch.setattr(grandfront.Game, "digest", lambda _: begun.set() or (released.wait(60) and "late"))
    (busy := Thread(target=call.digest, args=[slow])).start()
    begun.wait(60)
    assert call.push(quick, "done")["step"] == 1 and busy.is_alive()
    released.set()
    busy.join()


def test_a_store_of_format_1_opens_whole(tmp_path):
    call = Client(shutil.copy(SAMPLE, tmp_path))
    with call.server:
        secret, battle = (game["id"] for game in call("games")["games"])
        status = call("status", id=battle)
        assert (status["notes"], status["bots"]) == ({"friends": ["Germany"]}, {"Japan": "general"})
        (seat,) = (seat["id"] for seat in status["seats"] if seat["powers"] == ["Germany"])
        assert call("standing_orders", id=seat)["orders"] == {"Germany": {"casualties": ["tank"]}}
        assert "Battle for West Russia" in call("summary", id=seat)["text"]
        assert [unchecked(call, "view", id=seat, at=at)["powers"]["USSR"]["cash"] for at in (0, 1)] == [24, 0]
        assert call("bot", id=battle)["revision"] > status["revision"]
        heard = [json.dumps(call("events", id=id)["steps"]) for id in (secret, call.seat(secret))]
        assert ['"audience"' in each for each in heard] == [True, False]
        assert [call("undo", id=secret)["step"] for _ in range(2)] == [1, 0]


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def overwrite(path, at, data):
    content = bytearray(path.read_bytes())
    content[at : at + len(data)] = data
    path.write_bytes(content)


SPOILT = {
    "text": (lambda path: path.write_text("my notes\n" * 100), "is damaged"),
    "one byte": (lambda path: path.write_text("x"), "is not a grandfront store"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
    "a lost page": (lambda path: overwrite(path, 4096, bytes(4096)), "is damaged"),
    "a changed byte": (lambda path: execute(path, "UPDATE steps SET record = x'789c0102'"), "is damaged"),
    "a lost table": (lambda path: execute(path, "DROP TABLE seats"), "is damaged"),
    "a lost step": (lambda path: execute(path, "DELETE FROM steps WHERE step = 2"), "is damaged"),
    "a lost save": (lambda path: execute(path, "DELETE FROM saves"), "is damaged"),
    "another program's": (lambda path: execute(path, "PRAGMA application_id = 0"), "is not a grandfront store"),
    "newer": (lambda path: execute(path, "PRAGMA user_version = 2"), "newer than this grandfront"),
}


@pytest.mark.parametrize("how", SPOILT)
def test_a_bad_store_is_refused_by_name_and_left_as_it_is(call, store, how):
    call.push(call.start(), *OPENING)
    call.server.close()
    spoil, complaint = SPOILT[how]
    spoil(store)
    content = store.read_bytes()
    with pytest.raises(grandfront.GrandfrontError, match=complaint) as refusal:
        Server(store)
    assert str(store) in str(refusal.value)
    assert (store.read_bytes(), list(store.parent.iterdir())) == (content, [store])


def test_a_store_in_use_is_refused_and_its_server_carries_on(call, store):
    host = call.start()
    call.restart()  # even one that has only read it
    command = [sys.executable, "-m", "grandfront", "serve", "--stdio", "--store", store]
    ran = subprocess.run(command, input="", capture_output=True, text=True)
    assert (ran.returncode, f"{store} is locked" in ran.stderr) == (2, True)
    assert call.push(host, "done")["step"] == 1
    assert store.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["", "missing/games.sqlite"])
def test_a_place_that_cannot_hold_a_store_is_named(tmp_path, name):
    with pytest.raises(grandfront.GrandfrontError, match=f"{tmp_path / name} cannot be used"):
        Server(tmp_path / name)
