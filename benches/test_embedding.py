"""A call through the protocol, by each way in, beside the Python call that gives the same answer."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import grandfront
from grandfront.protocol import Server
from grandfront_c.library import build

from .timing import Work, share_cores

CALLS = 20  # at a time, so that asking the C driver for them costs little beside them
QUERIES = {
    "allows": ({"action": "buy 8 infantry"}, lambda game: {"allowed": game.decision.allows("buy 8 infantry")}),
    "reach": ({"space": "Russia", "unit": "tank"}, lambda game: {"spaces": dict(game.reach("Russia", "tank"))}),
    "view": ({"power": "USSR"}, lambda game: game.view("USSR").to_json()),
}


def message_of(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


@contextmanager
def conversation(*command):
    """A function that sends a process one line, and returns its answer."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def say(line):
            process.stdin.write(line.encode() + b"\n")
            process.stdin.flush()
            return process.stdout.readline()

        yield say, process.pid


# Each way in is a function that sends a request some number of times, and returns the last reply.
@pytest.fixture(scope="module")
def server():
    handle = Server().handle
    return lambda message, times: [handle(message) for _ in range(times)][-1]


@pytest.fixture(scope="module")
def stdio():
    with conversation(sys.executable, "-m", "grandfront", "serve", "--stdio") as (say, pid):

        def send(message, times):
            share_cores(pid)
            return [say(message) for _ in range(times)][-1]

        yield send


@pytest.fixture(scope="module")
def c(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    folder = tmp_path_factory.mktemp("c")
    library, _ = build(folder)
    source, driver = Path(__file__).with_name("call_driver.c"), folder / "driver"
    subprocess.run(["cc", "-O2", source, library, f"-I{folder}", "-Wl,-rpath,$ORIGIN", "-o", driver], check=True)
    with conversation(driver) as (say, pid):

        def send(message, times):
            share_cores(pid)
            return say(f"{times} {message}")

        yield send


@pytest.fixture(params=["server", "stdio", "c"])
def send(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("method", QUERIES)
def test_call(race, send, method):
    params, directly = QUERIES[method]
    game = grandfront.load("1942").new_game(1)
    host = json.loads(send(message_of("new_game", game="1942", seed=1), 1))["result"]["id"]
    message = message_of(method, id=host, **params)
    reply = race(lambda: send(message, CALLS), "the direct call", Work.calling(lambda: directly(game)) * CALLS)
    assert directly(game).items() <= json.loads(reply)["result"].items()
