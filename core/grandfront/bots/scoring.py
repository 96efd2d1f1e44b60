"""How a side has fared over a few turns, with as little of the dice in it as can be."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from grandfront.engine.events import Event
from grandfront.plugin import Power, State

HIT_WORTH = {"land": 6, "sea": 10}  # above the price of a unit, since a hit spares losses and wins land too
FIXED_SHARE = 0.6  # of its price: a factory fights no battle, and may have to be given up


def material(state: State, side: Collection[Power]) -> float:
    """The money and units of some powers, less those of the other sides'."""
    signs = {power: 1 if power in side else -1 for power in state.world.powers if not power.side.neutral}
    total: float = sum([sign * state.cash(power) for power, sign in signs.items()])
    for unit in state.units():
        total += signs.get(unit.owner, 0) * unit.stats.cost * (FIXED_SHARE if unit.type.domain == "fixed" else 1)
    return total


def _has_a_die_for_each_shot(volley: Mapping[str, Any]) -> bool:
    return "pool" not in volley and 0 < len(volley["dice"]) == sum([shot["dice"] for shot in volley["shots"]])


class Luck:
    """Adds up by how many hits a side's dice have beaten their mean, less the same for the others.

    That is 0 on average, so taking it from a result leaves the mean and narrows the spread.
    """

    def __init__(self, state: State, side: Collection[Power]) -> None:
        self._world, self._side, self._attacks = state.world, side, state.power in side
        self.hits = {"land": 0.0, "sea": 0.0}

    def note(self, events: Iterable[Event]) -> None:
        for event in (event for event in events if event.kind in ("turn", "volley")):
            data, die = event.data, self._world.die
            if event.kind == "turn":
                self._attacks = self._world.power(data["power"]) in self._side
            elif _has_a_die_for_each_shot(data):
                usual = sum([min(die, shot["strength"]) * shot["dice"] for shot in data["shots"]]) / die
                sign = 1 if self._attacks == (data["side"] == "attacker") else -1
                self.hits[self._world.space(data["space"]).kind] += sign * (data["hits"] - usual)

    def worth(self) -> float:
        """In money."""
        return sum(HIT_WORTH[kind] * hits for kind, hits in self.hits.items())
