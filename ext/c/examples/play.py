"""Bots play a game through the protocol, in this process, and its digest is printed.

Usage: python play.py GAME VARIANT SEED ROUNDS
"""

import json
import sys

from grandfront.protocol import Server

server = Server()


def call(method, **params):
    reply = json.loads(server.handle(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})))
    if "error" in reply:
        sys.exit(reply["error"]["message"])
    return reply["result"]


if len(sys.argv) != 5:
    sys.exit("usage: python play.py GAME VARIANT SEED ROUNDS")
game, variant, seed, rounds = sys.argv[1:]

progress = call("new_game", game=game, variants=[variant], seed=seed, max_rounds=int(rounds))
host = progress["id"]
while progress["waiting_for"] is not None:
    progress = call("bot", id=host)
print(call("digest", id=host)["digest"])
