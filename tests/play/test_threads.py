"""One game, used from several threads at once."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import grandfront
from grandfront.protocol import Server

POSITION = {
    "phase": "noncombat-move",
    "spaces": {"Russia": {"units": {"USSR": "600 infantry"}}, "Archangel": {"units": {}}},
}
MOVE = "move 1 infantry from Russia to Archangel"


@pytest.fixture(autouse=True)
def _switching_often():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


@pytest.fixture
def game():
    return grandfront.load("1942").new_game(1, position=POSITION)


def together(calls):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(lambda call: call(), calls))


def arrived(game):
    return game.view().units("Archangel").get("USSR", {}).get("infantry", 0)


def test_no_accepted_push_is_lost_between_threads(game):
    together([lambda: game.decision.allows(MOVE) and game.push(MOVE)] * 500)
    assert len(game.log) == arrived(game) == 500


def test_pops_copies_and_saves_see_whole_actions(game, tmp_path):
    together([lambda: game.push(MOVE)] * 100)

    def reopened():
        game.save(tmp_path / "war.json")
        return grandfront.open_game(tmp_path / "war.json")

    calls = [lambda: game.push(MOVE), game.pop, game.copy, lambda: game.push(MOVE)] * 10 + [reopened]
    twins = [each for each in together(calls * 10) if isinstance(each, grandfront.Game)]
    assert len(twins) == 110 and all(len(twin.log) == arrived(twin) for twin in twins)
    assert len(game.log) == arrived(game) == 200


def test_no_supplied_die_is_lost():
    game = grandfront.load("1942").new_game(dice=[])
    together([lambda: game.add_dice([1, 2, 3])] * 2000)
    assert len(game._origin.supply.supplied) == 6000


def test_the_server_loses_no_push():
    server = Server()

    def call(method, **params):
        return json.loads(server.handle(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})))

    host = call("new_game", game="1942", position=POSITION)["result"]["id"]
    replies = together([lambda: call("push", id=host, action=MOVE)] * 300)
    assert sorted(reply["result"]["step"] for reply in replies) == list(range(1, 301))
    assert call("view", id=host)["result"]["spaces"]["Archangel"]["units"] == {"USSR": {"infantry": 300}}
