"""Seats bots at a game."""

from collections.abc import Callable, Mapping
from os.path import basename
from random import Random
from traceback import extract_tb
from typing import Any

from grandfront import Event, Game, GrandfrontError, IllegalAction
from grandfront.bots import make_bot
from grandfront.bots.discovery import find_maker
from grandfront.lab.watchdog import NoAnswer
from grandfront.rules.loading.discovery import blaming
from grandfront.rules.world import Power, World
from grandfront.support.names import Names

DEFAULT_BOT = "general"


def powers_named(world: World, name: str) -> list[Power]:
    """A power, or all of a side."""
    groups = {group.name: group for group in (*world.sides, *world.powers)}
    found = world.power.get(name) or world.side.get(name) or Names("side or power", groups)(name)
    return [power for power in world.powers if found in (power, power.side)]


def bots_by_power(world: World, chosen: Mapping[str, str]) -> dict[str, str]:
    """The name of each power's bot. `chosen` is by side or by power, and a power's own entry wins."""
    bots = {power.name: DEFAULT_BOT for power in world.powers}
    for name in sorted(chosen, key=lambda name: world.power.get(name) is not None):
        bots |= {power.name: chosen[name] for power in powers_named(world, name)}
    return bots


class _Unseeded(Random):
    """It becomes a seeded Random when it is first touched. Seeding is slow, and most decisions need no luck."""

    def __init__(self, seed: str) -> None:
        self._seed = seed

    def __getattribute__(self, name: str) -> Any:
        self.__class__ = Random  # type: ignore[assignment]
        self.seed(vars(self).pop("_seed"))
        return getattr(self, name)


class Seats:
    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self._makers = {name: find_maker(name) for name in dict.fromkeys(names.values())}
        for name in self._makers:
            make_bot(name)  # it refuses one that is broken
        self.reseat()

    def reseat(self) -> None:
        """Seat new bots, which remember nothing of an earlier game."""
        self._bots = {}
        for power, name in self._names.items():
            with blaming(name):
                self._bots[power] = self._makers[name].make()

    def move(self, game: Game, push: Callable[[Game, Any], list[Event]] = Game.push) -> list[Event]:
        """Let the bot that must decide do so. Its luck follows from the seed, but tells nothing of the dice."""
        assert game.decision is not None
        power = game.decision.power
        view = game.view(power)
        try:
            chosen = self._bots[power].choose(view, _Unseeded(f"bots/{game.seed}/{game._length}"))
        except (KeyboardInterrupt, NoAnswer):
            raise
        except BaseException as failure:
            place = extract_tb(failure.__traceback__)[-1]
            problem = f"{type(failure).__name__}: {failure} ({basename(place.filename)}, line {place.lineno})"
            raise GrandfrontError(f"the bot {self._names[power]} is broken for {power}: {problem}") from failure
        try:
            return push(game, chosen)
        except IllegalAction as failure:
            raise GrandfrontError(f"the bot {self._names[power]} made an illegal move for {power}: {failure}") from None
