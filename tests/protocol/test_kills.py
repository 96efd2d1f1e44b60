"""A server that is killed loses nothing that it has acknowledged, and plays nothing twice."""

import json
import time
from contextlib import suppress
from random import Random
from threading import Timer

import grandfront
from grandfront.lab.seats import Seats
from killable_server import killable_server

KILLS = 100
# Supplied dice are used in order, so one that was rolled twice or skipped would shift all that follow.
DICE = list(grandfront.Dice(3).roll(3000))


def ask(pipe, method, **params):
    pipe.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    reply = json.loads(pipe.recv())
    return reply["result"] if "result" in reply else reply["error"]


class Reference:
    """The same game, played in this process and never interrupted."""

    def __init__(self):
        self.game = grandfront.load("1942").new_game(5, dice=DICE)
        self.bots = Seats(dict.fromkeys(self.game.view().to_json()["powers"], "greedy"))
        self.steps = [(None, [event.to_json() for event in self.game.events], self.game.digest())]

    def __getitem__(self, step):
        while len(self.steps) <= step:
            events = [event.to_json() for event in self.bots.move(self.game)]
            self.steps.append((self.game.log[-1], events, self.game.digest()))
        return self.steps[step]


def test_killed_a_hundred_times_in_play(tmp_path):
    store, reference, chance = tmp_path / "games.sqlite", Reference(), Random(1)
    with killable_server(store) as (_, pipe):
        host = ask(pipe, "new_game", game="1942", seed=5, dice=DICE)["id"]
        seat = ask(pipe, "seat", id=host, powers=["Allies", "Axis"])["id"]
    acknowledged, seconds = 0, 0.005

    def push(pipe):
        return ask(pipe, "push", id=seat, action=reference[acknowledged + 1][0], revision=acknowledged)

    kills = 0
    while kills < KILLS or acknowledged <= 2 * KILLS:
        reference[acknowledged + 20]  # so that the server, and not this process, is at work when the kill comes
        with killable_server(store) as (process, pipe):
            step = ask(pipe, "status", id=seat)["step"]
            assert step in (acknowledged, acknowledged + 1)
            assert ask(pipe, "digest", id=host)["digest"] == reference[step][2]
            if step > acknowledged:  # it was played, but the reply was lost
                assert push(pipe)["code"] == -32006
                acknowledged = step
            (kill := Timer(chance.uniform(0, 6) * seconds, process.kill)).start()
            with suppress(EOFError, ConnectionError):
                while True:
                    start = time.perf_counter()
                    assert push(pipe)["events"] == reference[acknowledged + 1][1]
                    acknowledged, seconds = acknowledged + 1, time.perf_counter() - start
            kill.join()
        kills += 1
        seconds *= 2 if acknowledged == step else 1  # or one quick action could leave too little time for the next

    with killable_server(store) as (_, pipe):
        told = ask(pipe, "events", id=seat, until=acknowledged)["steps"]
    assert [step["events"] for step in told] == [events for _, events, _ in reference.steps[: len(told)]]
    assert len(told) > KILLS and any(event["kind"] == "volley" for step in told for event in step["events"])
