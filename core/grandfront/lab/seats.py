"""Seats bots at a game."""

from collections.abc import Callable, Mapping
from os.path import basename
from random import Random
from traceback import extract_tb
from typing import Any

from grandfront import Event, Game, GrandfrontError, IllegalAction
from grandfront.bots.discovery import Maker, find_maker
from grandfront.lab.watchdog import NoAnswer
from grandfront.rules.world import Power, World

DEFAULT_BOT = "general"

Player = str | Maker  # a Maker comes only from a Python program, since it is code


def powers_named(world: World, name: str) -> list[Power]:
    """A power, or all of a side."""
    found = world.power_or_side(name)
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


def name_of(player: Player) -> str:
    return player.name if isinstance(player, Maker) else player


def checked_maker(player: Player) -> Maker:
    """It refuses a bot that is broken."""
    maker = player if isinstance(player, Maker) else find_maker(player)
    maker.new_bot()
    return maker


class Seats:
    def __init__(self, players: Mapping[str, Player]) -> None:
        """`players` are by power."""
        found = {name: find_maker(name) for name in dict.fromkeys(p for p in players.values() if isinstance(p, str))}
        self._makers = {power: found[each] if isinstance(each, str) else each for power, each in players.items()}
        self._names = {power: name_of(player) for power, player in players.items()}
        self.reseat()

    def reseat(self) -> None:
        """Seat new bots, which remember nothing of an earlier game."""
        self._bots = {power: maker.new_bot() for power, maker in self._makers.items()}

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
