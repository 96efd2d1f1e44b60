"""Computer players. A bot is a class with one method, registered under the entry point `grandfront.bots`."""

from collections.abc import Mapping
from random import Random
from typing import Any, Protocol

from grandfront.bots.discovery import find_maker
from grandfront.play.view import View

__all__ = ["Bot", "make_bot"]


class Bot(Protocol):
    def choose(self, view: View, rng: Random) -> str | Mapping[str, Any]:
        """Answer `view.decision`."""


def make_bot(name: str) -> Bot:
    """A new instance of an installed bot, or of one written in C, if `name` is the path of its library."""
    return find_maker(name).new_bot()
