"""Finds one decision of each kind in seeded games, and brings a game on the server to it."""

from random import Random
from typing import NamedTuple

from grandfront import Game
from grandfront.bots import make_bot

SEED = 1
ROUNDS = {"greedy": 2, "random": 4}


class Stop(NamedTuple):
    """`actions` lead from `start`, where no battle had begun, to `game`. So the page hears all of any battle."""

    start: Game
    actions: list
    game: Game


def _size(action):
    return sum(sum(field.values()) for field in action.values() if isinstance(field, dict))


def stops(rules):
    """By the kind of decision. Of each, the one with the most units in its default."""
    found = {}
    for name, rounds in ROUNDS.items():
        game, bots, rng = rules.new_game(SEED, max_rounds=rounds), {}, Random(SEED)
        while decision := game.decision:
            if decision.space is None:
                start, actions = game.copy(), []
            kind = decision.kind
            if kind not in found or _size(decision.default) > _size(found[kind].game.decision.default):
                found[kind] = Stop(start, list(actions), game.copy())
            bot = bots.get(decision.power) or bots.setdefault(decision.power, make_bot(name))
            actions.append(bot.choose(game.view(decision.power), rng))
            game.push(actions[-1])
    return found


class Table:
    """One game on the server, with a page at it. Moving that game is much quicker than loading a page for each stop."""

    def __init__(self, board, page, rules):
        self.board, self.page, self._waits = board, page, []
        self.id = board.call("new_game", **rules, seed=SEED, notes={"handOver": False})["id"]
        page.route("**/wait", lambda route: self._waits.append(route))  # so that it hears only of the stop itself
        page.set_viewport_size({"width": 760, "height": 480})  # painting the map takes most of the time
        page.goto(f"{board.url}#game={self.id}")

    def call(self, method, **params):
        return self.board.call(method, id=self.id, **params)

    def go_to(self, stop):
        while not self._waits:
            self.page.wait_for_timeout(10)
        self.page.evaluate("document.querySelector('.decision')?.setAttribute('data-old', '')")
        for _ in range(self.call("status")["step"]):
            self.call("undo")
        self.call("edit", changes=stop.start.position())
        for action in stop.actions:
            self.call("push", action=dict(action))
        self._waits.pop().fulfill(json={"changed": True})
        self.page.locator(".decision:not([data-old])").wait_for()
