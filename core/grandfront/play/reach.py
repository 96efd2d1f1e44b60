"""Where a unit may go."""

from collections.abc import Iterator, Mapping
from typing import Any

from grandfront.errors import GrandfrontError
from grandfront.kernels.graph import Distances
from grandfront.kernels.sets import SpaceSet
from grandfront.play.state import State
from grandfront.rules.names import Names

_PHASES = Names(
    "phase", {"combat": True, "noncombat": False}, [("combat-move", "combat"), ("noncombat-move", "noncombat")]
)


class Reach(Mapping[str, int]):
    """Space name to steps. Names are looked up only when asked for, since that costs more than the search."""

    def __init__(self, state: State, spaces: SpaceSet, steps: Distances) -> None:
        self._find, self._spaces, self._steps = state.world.space, spaces, steps

    def __getitem__(self, name: str) -> int:
        space = self._find.get(name) if isinstance(name, str) else None
        if space is None or space not in self._spaces:
            raise KeyError(name)
        return self._steps[space]

    def __iter__(self) -> Iterator[str]:
        return (space.name for space in self._spaces)

    def __len__(self) -> int:
        return sum(1 for _ in self._spaces)

    def __repr__(self) -> str:
        return repr(dict(self))


def reach(state: State, space: Any, unit: Any, phase: Any, power: Any) -> Reach:
    world = state.world
    start, kind = world.space(space), world.unit_type(unit)
    if power is None:
        here = state.units(start)
        owners = [each.owner for each in here if each.type is kind] or [each.owner for each in here]
        mover = state.power if state.power in owners else owners[0] if owners else state["owner", start] or state.power
    else:
        mover = world.power(power)
    combat = None if phase is None else _PHASES(phase)
    found = state.first("reach", mover, start, kind, combat)
    if found is None:
        raise GrandfrontError(f"units do not move in {state.rules.game}")
    return Reach(state, *found)
