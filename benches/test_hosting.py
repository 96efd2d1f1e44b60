"""A shared board under load: 200 stored games and 20 clients at once, and a quick request beside a slow one."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from statistics import median, quantiles
from threading import Event
from time import perf_counter

import psutil
import pytest

import grandfront
from grandfront.lab.seats import Seats
from web.serving import Board

from .conftest import RATIOS
from .timing import duration, figure

GAMES, CLIENTS, PUSHES = 200, 20, 3
AGE = 300  # actions, which is two and a half rounds


@pytest.fixture
def board(tmp_path):
    with closing(Board(tmp_path / "games.sqlite", "--public-url", "https://games.example/")) as board:
        yield board


class Client:
    def __init__(self, board):
        self.connection, self.times = HTTPConnection("127.0.0.1", board.port, timeout=120), {}

    def __call__(self, label, method, **params):
        message, start = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), perf_counter()
        self.connection.request("POST", "/rpc", message, {"Content-Type": "application/json"})
        reply = self.connection.getresponse().read()
        self.times.setdefault(label, []).append(perf_counter() - start)
        return json.loads(reply)["result"]


def test_many_games_and_clients(board, request):
    """Games are visited in turn, so each has left memory since its last visit: the worst case for the store."""
    is_timed = not request.config.getoption("benchmark_disable")
    waves = 10 if is_timed else 1
    game = grandfront.load("1942").new_game(1)
    bots = Seats(dict.fromkeys(game.view().to_json()["powers"], "greedy"))
    for _ in range(AGE):
        bots.move(game)
    hosts = [board.call("open", save=save)["id"] for save in [game.dumps()] * GAMES]
    seats = [board.call("seat", id=host, powers=["Allies", "Axis"])["id"] for host in hosts]
    for _ in range((waves + is_timed) * PUSHES):
        bots.move(game)
    actions = game.log[AGE:]

    def visit(seats, wave):
        client = Client(board)
        with closing(client.connection):
            for seat in seats:
                client("`view` of a game that has left memory", "view", id=seat)
                for revision in range(wave * PUSHES, (wave + 1) * PUSHES):
                    client("`push`", "push", id=seat, action=actions[revision], revision=revision)
                client("`view`", "view", id=seat)
        return client.times

    together, memory, start = [], [], perf_counter()
    with ThreadPoolExecutor(CLIENTS) as threads:
        for wave in range(waves):
            together += threads.map(visit, [seats[first::CLIENTS] for first in range(CLIENTS)], [wave] * CLIENTS)
            memory.append(psutil.Process(board.process.pid).memory_info().rss / 1e6)
    rate = waves * GAMES * (PUSHES + 2) / (perf_counter() - start)
    alone = visit(seats, waves) if is_timed else {}
    assert {board.call("digest", id=host)["digest"] for host in hosts} == {game.digest()}
    assert board.log.read_text() == ""
    if not is_timed:
        return
    assert memory[-1] < 1.1 * memory[len(memory) // 2]
    for label, quiet in alone.items():
        cuts = quantiles([each for times in together for each in times[label]], n=100)
        RATIOS.append(
            f"hosting, {label}: {duration(median(quiet))} for one client; for {CLIENTS} at once {duration(cuts[49])},"
            f" {figure(cuts[49] / median(quiet))} times that, and {duration(cuts[98])} at the 99th percentile"
        )
    RATIOS.append(f"hosting: {figure(rate)} requests a second; MB after each wave: {', '.join(map(figure, memory))}")


@pytest.mark.parametrize(
    "slow",
    [
        ("bot", {"name": "marshal"}),
        ("odds", {"attack": "90 infantry, 40 tanks", "defend": "150 infantry", "trials": 10**6}),
    ],
    ids=lambda slow: slow[0],
)
def test_a_request_beside_a_slow_one(board, slow, request):
    pushes = 5 if request.config.getoption("benchmark_disable") else 150
    busy, quick = (board.call("new_game", game="1942", seed=1)["id"] for _ in range(2))
    client, finished = Client(board), Event()

    def play(label):
        seat = board.call("seat", id=quick, powers=["USSR"])["id"]  # a new one, to stay within its rate
        for _ in range(pushes):
            client(label, "push", id=seat, action="buy 1 infantry")
            client("undo", "undo", id=seat)

    def keep_busy():
        while not finished.is_set():
            board.call(slow[0], id=busy, **slow[1])

    with closing(client.connection), ThreadPoolExecutor(1) as thread:
        play("idle")
        background = thread.submit(keep_busy)
        try:
            play("busy")
        finally:
            finished.set()
        background.result()
    assert board.call("status", id=quick)["revision"] == 4 * pushes
    if pushes > 5:
        idle, beside = median(client.times["idle"]), client.times["busy"]
        RATIOS.append(
            f"hosting, `push` beside another game's {slow[0]}: {duration(median(beside))},"
            f" {figure(median(beside) / idle)} times the time on an idle server; at worst {duration(max(beside))}"
        )
