import itertools
import json
import os
import statistics
from pathlib import Path

import pytest

import grandfront
from grandfront.lab.seats import Seats
from grandfront.protocol import MOST_BYTES


@pytest.mark.parametrize("stack_kb", ["128", "800"])
def test_bad_requests_get_errors_and_the_game_carries_on(start, stack_kb):
    host = start(STACK_KB=stack_kb)
    assert host.open()
    game = host.result("new_game", game="1942", seed=1)["id"]
    deep = {"toml": "a = " + "[" * 5000 + "]" * 5000, "file": "deep.toml"}
    for command, code in [
        ("call", -32700),
        ("call ", -32700),
        ("call {", -32700),
        ('call "\udcff\udcfe"', -32700),
        ("call " + "[" * 100_000, -32600),
        ("call " + " " * (MOST_BYTES + 100) + "{}", -32600),
        ("call " + host.request("surrender"), -32601),
        ("call " + host.request("new_game", game="chess ♞"), -32602),
        ("call " + host.request("new_game", game="1942", variants=[deep]), -32602),
        ("call " + host.request("open", save="[" * 940), -32602),
        ("call " + host.request("open", save="[" * 50_000), -32602),
        ("call " + host.request("push", id=game, action='{"do":' + "[" * 50_000), -32001),
        ("call " + host.request("push", id=game, action="buy 100 tanks"), -32001),
    ]:
        # A second command puts each on a thread of its own, with a small stack.
        reply, _ = host.at_once(command, "free-null")
        assert json.loads(reply)["error"]["code"] == code, command[:80]
    assert host.result("push", id=game, action="buy 1 tank")["step"] == 1


def test_a_notification_is_obeyed_and_gets_an_empty_reply(host):
    game = host.result("new_game", game="1942")["id"]
    assert host.obey("call " + json.dumps({"jsonrpc": "2.0", "method": "close", "params": {"id": game}})) == ""
    assert host.call("decision", id=game)["error"]["code"] == -32003


def test_plugins_that_try_to_exit(start, install, tmp_path):
    install("leaver", "import sys; sys.exit(3)")
    for name, deed in [("quitter", "sys.exit(4)"), ("interrupter", "raise KeyboardInterrupt")]:
        install(name, f"import sys\nclass Bot:\n    def choose(self, view, rng): {deed}", "bots", ":Bot")
    host = start(PYTHONPATH=str(tmp_path / "site"))
    assert host.open()
    assert "SystemExit" in host.call("new_game", game="1942", variants=["leaver"])["error"]["message"]
    game = host.result("new_game", game="1942")["id"]
    assert "SystemExit" in host.call("bot", id=game, name="quitter")["error"]["message"]
    assert host.call("bot", id=game, name="interrupter")["error"]["code"] == -32603
    assert host.result("bot", id=game)["step"] == 1


def test_threads_play_games_side_by_side(host):
    steps, seeds = 30, range(4)
    games = [host.result("new_game", game="1942", seed=seed)["id"] for seed in seeds]
    # Two threads share each game.
    host.at_once(*[f"repeat {steps // 2} {host.request('bot', id=game, name='greedy')}" for game in games * 2])
    rules = grandfront.load("1942")
    for seed, game in zip(seeds, games, strict=True):
        alone = rules.new_game(seed)
        seats = Seats(dict.fromkeys(alone.view().to_json()["powers"], "greedy"))
        for _ in range(steps):
            seats.move(alone)
        assert host.result("digest", id=game)["digest"] == alone.digest()


def test_memory_does_not_grow_in_100_000_calls(start, install, tmp_path):
    # A closed game's position can wait for the cycle collector, which Python 3.13 runs only after 3 MB of them.
    source = """
        import gc
        class Bot:
            def choose(self, view, rng):
                gc.collect()
                return view.decision.default
    """
    install("collector", source, "bots", ":Bot")
    host = start(PYTHONPATH=str(tmp_path / "site"))
    assert host.open()

    def thousand_calls(seed):
        game = host.result("new_game", game="1942", seed=seed)["id"]
        host.result("push", id=game, action="buy 2 tanks")
        host.result("undo", id=game)
        host.result("view", id=host.result("seat", id=game, powers=["Axis"])["id"])
        host.result("odds", id=game, attack="3 inf, 1 tank", defend="2 inf")
        requests = [
            (1, host.request("decision", id=game)),
            (1, host.request("digest", id=game)),
            (1, host.request("surrender")),
            (5, host.request("push", id=game, action="buy 100 tanks")),
            (85, host.request("reach", id=game, space="Russia", unit="tank")),
            (300, host.request("decision", id=f"closed-{seed}")),
            (300, json.dumps({"jsonrpc": "2.0", "method": "close", "params": {"id": "none"}})),
            (296, '{"jsonrpc": '),
            (2, host.request("events", id=game)),
            (2, "[]"),
        ]
        commands = [f"repeat {count} {request}" for count, request in requests]
        assert sum(count for count, _ in requests) == 993
        for command in commands[:-2]:
            host.obey(command)
        host.at_once(*commands[-2:])  # a thread that has ended must leave nothing either
        host.result("close", id=game)

    def resident_bytes():
        return int(Path(f"/proc/{host.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    def after(thousands):
        for _ in range(thousands):
            thousand_calls(next(seeds))
        host.result("bot", id=idle, name="collector")
        return resident_bytes()

    seeds, idle = itertools.count(), host.result("new_game", game="1942")["id"]
    sizes = [after(5), *(after(10) for _ in range(10))]
    # Allocators take a step up now and then. A leak is steady, and 32 bytes lost in every third call would show.
    assert statistics.median(later - earlier for earlier, later in itertools.pairwise(sizes)) < 100_000, sizes
    assert sizes[-1] - sizes[0] < 1_500_000, sizes
