"""The other end of release_match.py. The release's own Python runs it, so it uses only public names.

It keeps a copy of the game in the release's engine, so that the released bot has views of its own kind. Each line of
input is a request in JSON, and gets one line in reply.
"""

import json
import sys
from random import Random
from time import process_time
from typing import Any

import grandfront
from grandfront.bots import make_bot


class ReleasedBot:
    def __init__(self, name: str) -> None:
        self._make, self._rules = type(make_bot(name)), {}

    def new(self, edition: str, seed: int, max_rounds: int) -> None:
        if edition not in self._rules:
            self._rules[edition] = grandfront.load(edition)
        self._game = self._rules[edition].new_game(seed, max_rounds=max_rounds)
        self._bots, self._rng = {}, Random(seed)

    def open(self, path: str) -> None:
        """Plans that were made in the old copy would not fit the new one."""
        self._game, self._bots = grandfront.open_game(path), {}

    def choose(self, actions: list[Any], asked: list[str | None], digest: str | None) -> dict[str, Any] | None:
        """Catch up with the game, and answer. None means that this copy has parted from it."""
        game = self._game
        try:
            for action in actions:
                game.push(action)
        except grandfront.IllegalAction:
            return None
        decision = game.decision
        if not decision or [decision.power, decision.kind, decision.space] != asked:
            return None
        if digest and digest != game.digest():
            return None
        start = process_time()
        if decision.power not in self._bots:
            self._bots[decision.power] = self._make()
        action = self._bots[decision.power].choose(game.view(decision.power), self._rng)
        return {"action": action if isinstance(action, str) else dict(action), "seconds": process_time() - start}


def main() -> None:
    bot = ReleasedBot(sys.argv[1])
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            reply = getattr(bot, method)(*arguments)
        except grandfront.SaveError:
            reply = False
        print(json.dumps(reply, default=str), flush=True)


if __name__ == "__main__":
    main()
