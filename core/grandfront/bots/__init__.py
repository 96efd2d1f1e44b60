"""Computer players. A bot is a class with one method, registered under the entry point `grandfront.bots`."""

from collections.abc import Mapping
from random import Random
from typing import Any, Protocol

from grandfront.play.view import View
from grandfront.rules.sources import blaming, find

__all__ = ["Bot", "make_bot"]


class Bot(Protocol):
    def choose(self, view: View, rng: Random) -> str | Mapping[str, Any]:
        """Answer `view.decision`."""


def make_bot(name: str) -> Bot:
    """A new instance of an installed bot."""
    point = find("bot", name)
    with blaming(point.name):
        bot: Bot = point.load()()
        if not callable(getattr(bot, "choose", None)):
            raise TypeError("a bot needs a method choose(view, rng)")
    return bot
