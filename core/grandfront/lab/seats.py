"""Seats bots at a game."""

from collections.abc import Mapping
from random import Random

from grandfront import Event, Game, GrandfrontError, IllegalAction
from grandfront.bots import make_bot
from grandfront.rules.names import Names
from grandfront.rules.sources import blaming
from grandfront.rules.world import Power, World

DEFAULT_BOT = "greedy"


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


class Seats:
    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self._bots = {power: make_bot(name) for power, name in names.items()}

    def move(self, game: Game) -> list[Event]:
        """Let the bot that must decide do so. Its luck follows from the seed, but tells nothing of the dice."""
        assert game.decision is not None
        power = game.decision.power
        with blaming(self._names[power]):
            chosen = self._bots[power].choose(game.view(power), Random(f"bots/{game.seed}/{game._length}"))
        try:
            return game.push(chosen)
        except IllegalAction as failure:
            raise GrandfrontError(f"the bot {self._names[power]} made an illegal move for {power}: {failure}") from None
