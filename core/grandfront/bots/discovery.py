"""Finds what makes a bot: an installed class by its name, or a C library by its path."""

import os
from collections.abc import Callable
from functools import partial
from importlib import metadata
from typing import Any, NamedTuple

from grandfront.rules.loading.discovery import blaming, find


class Maker(NamedTuple):
    """`name` finds the same bot from any folder."""

    name: str
    make: Callable[[], Any]
    package: metadata.Distribution | None = None

    def new_bot(self) -> Any:
        """It refuses a bot that is broken."""
        with blaming(self.name):
            bot = self.make()
            if not callable(getattr(bot, "choose", None)):
                raise TypeError("a bot needs a method choose(view, rng)")
        return bot


def is_library(name: Any) -> bool:
    return isinstance(name, str) and name.endswith(".so")


def find_maker(name: Any) -> Maker:
    """A path leads to code that will be run, so it must be the user's own word: never a request's or a file's."""
    if is_library(name):
        from grandfront_c.bot import CBot

        path = os.path.abspath(os.path.expanduser(name))  # a shell leaves the ~ of SIDE=~/bot.so alone
        return Maker(path, partial(CBot, path))
    point = find("bot", name)
    return Maker(point.name, lambda: point.load()(), point.dist)
