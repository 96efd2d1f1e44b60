"""A board that others can reach gives them their own seats and nothing more, and cannot be swamped by one of them."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest
from starlette.datastructures import Headers

from grandfront.protocol.methods import METHODS
from grandfront.protocol.parameters import Parameters
from grandfront_web import limits
from grandfront_web.access import Site
from web.serving import Board

PUBLIC = "https://games.example/war/"
NEEDED = {"game": "1942", "save": "{}", "powers": [], "action": "done", "dice": [1], "space": "Russia", "unit": "tank"}
NEEDED["defend"] = "1 infantry"
FOR_SEATS = {"describe", "status", "decision", "view", "events", "reach", "summary", "standing_orders"}
FOR_SEATS |= {"cheapest", "can_undo"}


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    with closing(Board(tmp_path_factory.mktemp("shared") / "games.sqlite", "--public-url", PUBLIC[:-1])) as board:
        yield board


def game_with_seat(board, *powers, **rules):
    host = board.call("new_game", **{"game": "1942", "seed": 7} | rules)["id"]
    return host, board.call("seat", id=host, powers=list(powers))["id"]


def attempt(board, method, id, key=None):
    declared = Parameters(METHODS[method])
    params = {name: NEEDED.get(name, {}) for name in declared.required} | ({"id": id} if "id" in declared.types else {})
    return board.reply(method, key, **params)


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.7"])
def test_off_loopback_only_the_key_makes_a_host(address):
    site = Site(address, 80, key="k" * 43)
    shown = ["", "Bearer ", "Bearer " + "k" * 42, "Bearer " + "k" * 43]
    assert [site.is_host(Headers({"authorization": each})) for each in shown] == [False, False, False, True]


@pytest.mark.parametrize("key", [None, "wrong"])
def test_without_the_key_even_the_hosts_id_does_nothing(board, key):
    host, _ = game_with_seat(board)
    games = board.call("games")
    assert {attempt(board, method, host, key)["error"]["code"] for method in METHODS} == {-32002}
    assert board.reply("describe", key)["error"]["code"] == -32002
    assert board.reply("view", key, id="a" * 22)["error"]["code"] == -32003
    assert json.loads(board.ask("/site", key=key)[1]) == {"host": False}
    assert board.call("games") == games


@pytest.mark.parametrize("powers", [["Axis"], []], ids=["seat", "spectator"])
def test_no_method_gives_a_guest_a_secret_another_power_or_another_game(board, powers):
    seed, position = 987654321987, {"powers": {"USSR": {"secret_techs": ["super-subs"]}}}
    host, seat = game_with_seat(board, *powers, game="revised", seed=seed, position=position)
    others = [board.call("seat", id=host, powers=["Allies"])["id"], *game_with_seat(board)]
    board.call("push", id=others[0], action="done")
    (tech,) = board.reply("view", id=others[0])["result"]["powers"]["USSR"]["techs"]
    before = board.call("digest", id=host)
    replies = {method: attempt(board, method, seat) for method in METHODS}
    assert {method for method, reply in replies.items() if "result" in reply} == FOR_SEATS
    assert board.reply("view", id=seat, power="USSR")["error"]["code"] == -32002
    del replies["describe"]  # it lists every tech
    told = json.dumps(replies)
    assert [secret for secret in (str(seed), tech, host, board.key, *others) if secret in told] == []
    assert board.call("digest", id=host) == before


def test_it_goes_by_its_public_address_and_refuses_other_pages(board):
    through_a_proxy = {"Host": "games.example", "Origin": "https://games.example", "X-Forwarded-For": "192.0.2.7"}
    assert json.loads(board.ask("/site", headers=through_a_proxy, key=board.key)[1])["public_url"] == PUBLIC
    assert board.ask("/site", headers=through_a_proxy | {"Origin": "https://other.example"})[0] == 403


def test_a_guests_message_is_limited_in_size(board):
    _, seat = game_with_seat(board)
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "status", "params": {"id": seat}})
    sizes = (limits.GUEST_BYTES, limits.GUEST_BYTES + 1)
    assert [board.ask(body=message.ljust(size))[0] for size in sizes] == [200, 413]
    assert board.ask(body=message.ljust(sizes[1]), key=board.key)[0] == 200


def test_the_replies_to_a_guests_batch_are_limited_in_size(board):
    _, seat = game_with_seat(board)
    batch = [{"jsonrpc": "2.0", "id": n, "method": "describe", "params": {"id": seat}} for n in range(1000)]
    replies = json.loads(body := board.ask(body=json.dumps(batch))[1])
    assert (len(replies), "result" in replies[0], replies[-1]["error"]["code"]) == (1000, True, -32600)
    assert len(body) < 5e6


def test_a_guest_that_asks_too_fast_is_told_to_wait_and_others_are_not(board):
    (_, greedy), (_, other) = game_with_seat(board), game_with_seat(board)
    message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "status", "params": {"id": greedy}})
    answers = [board.ask(body=message.ljust(50 * limits.BYTES_PER_REQUEST)) for _ in range(30)]
    assert answers[0][0] == 200 and {status for status, _, _ in answers} == {200, 429}
    assert all(int(headers["Retry-After"]) >= 1 for status, _, headers in answers if status == 429)
    assert board.reply("status", id=other)["result"]["step"] == 0


def test_a_wait_ends_when_its_own_game_moves(board):
    (host, seat), (other, _) = game_with_seat(board), game_with_seat(board)
    with ThreadPoolExecutor() as threads:
        news = threads.submit(board.ask, "/wait", json.dumps({"id": seat, "revision": 0}))
        board.call("push", id=other, action="done")
        assert not wait([news], 0.2).done
        board.call("push", id=host, action="done")
        assert json.loads(news.result(10)[1]) == {"changed": True}
    for id in (seat, "unknown"):
        assert json.loads(board.ask("/wait", json.dumps({"id": id, "revision": 0}))[1]) == {"changed": True}
    assert {board.ask("/wait", body)[0] for body in ("{", "[]", '{"id": []}', "[" * 50_000)} == {400}


def test_slow_requests_stall_neither_another_game_nor_their_own(tmp_path):
    with ThreadPoolExecutor(60) as threads, closing(Board(tmp_path / "games.sqlite", "--public-url", PUBLIC)) as board:
        (host, hog), (_, other) = game_with_seat(board), game_with_seat(board, "USSR")
        battle = {"attack": "1000 infantry, 500 tanks", "defend": "1500 infantry", "trials": 5_000_000}
        slow = [threads.submit(board.reply, "odds", id=hog, **battle) for _ in range(60)]
        wait(slow, 0.5)
        assert board.reply("push", id=other, action="done")["result"]["step"] == 1
        assert board.call("push", id=host, action="done")["step"] == 1
        assert not any(each.done() for each in slow)


def test_the_key_outlasts_a_restart_and_stays_out_of_the_output(tmp_path, heeding_ctrl_c):
    with closing(Board(tmp_path / "games.sqlite", "--public-url", PUBLIC)) as board, ThreadPoolExecutor() as threads:
        key, ids = board.key, game_with_seat(board)
        board.restart()
        assert (board.key, len(key), os.stat(board.announced["key_file"]).st_mode & 0o777) == (key, 43, 0o600)
        board.ask(body="{", key=key)
        news = threads.submit(board.ask, "/wait", json.dumps({"id": ids[1], "revision": 0}))
        assert not wait([news], 0.3).done
        board.process.send_signal(signal.SIGINT)
        board.process.wait(60)
    assert board.log.read_text().strip() == "grandfront: interrupted" and key not in json.dumps(board.announced)


@pytest.mark.skipif(sys.platform != "linux", reason="the data folder is found in other ways")
def test_the_default_store_is_in_the_data_folder(tmp_path):
    command = [sys.executable, "-m", "grandfront", "web", "--port", "0"]
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path / "data")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        said = process.stdout.readline() + process.stdout.readline()
        process.kill()
    assert (store := tmp_path / "data/grandfront/games.sqlite").stat().st_size > 0
    assert "http://127.0.0.1:" in said and str(store) in said


@pytest.mark.parametrize("url", ["games.example", "ftp://games.example", "https://games.example:x", "https://a/#b", ""])
def test_a_bad_public_url_is_named(run, tmp_path, url):
    assert "--public-url" in run(
        "web", "--port", 0, "--store", tmp_path / "games.sqlite", "--public-url", url, status=2
    )


def test_a_key_that_could_be_guessed_is_refused(run, tmp_path):
    (tmp_path / "games.key").write_text("secret")
    said = run("web", "--port", 0, "--store", tmp_path / "games", "--public-url", PUBLIC, status=2)
    assert "games.key does not hold a key" in said
