"""Where a unit may go."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from grandfront.engine.state import State
from grandfront.errors import GrandfrontError
from grandfront.kernels.graph.reach import Atlas, Range, Scout
from grandfront.kernels.graph.search import Distances
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.rules.world import Power, Space, UnitType
from grandfront.support.names import Names, brief

Queries = Iterable[Sequence[str]]
MOST_QUERIES = 1_000_000
_PHASES = Names(
    "phase", {"combat": True, "noncombat": False}, [("combat-move", "combat"), ("noncombat-move", "noncombat")]
)


class Movement:
    """A handler of the event "reach" that describes moves to the kernel, instead of answering each query.

    `planner(state, atlas)` gives the `Range` for a power, a unit type and whether it is the combat move.
    """

    def __init__(self, planner: Callable[[State, Atlas], Callable[[Power, UnitType, bool | None], Range]]) -> None:
        self._planner = planner

    def scout(self, state: State) -> Scout:
        atlas = _atlas(state)
        return Scout(atlas, state, state.power, "owner", self._planner(state, atlas))

    def __call__(
        self, state: State, power: Power, start: Space, kind: UnitType, combat: bool | None
    ) -> tuple[SpaceSet, Distances]:
        """One answer, for when another rule's handler comes first or builds on this one."""
        scout = state.memo.get(self) or state.keep(self, self.scout(state))
        return scout.search(power, start, kind, combat)


class _Answer(Mapping[str, int]):
    """What a plain handler returned, as space name to steps."""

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


def _poll(state: State, *query: Any) -> _Answer:
    found = state.first("reach", *query)
    if found is None:
        raise GrandfrontError(f"units do not move in {state.rules.game}")
    return _Answer(state, *found)


def _read_batch(queries: Any) -> list[Any]:
    try:
        given = None if isinstance(queries, str | bytes | Mapping) else iter(queries)
    except TypeError:
        given = None
    if given is None:
        raise GrandfrontError(f"queries must be a list of (space, unit) pairs, not {brief(queries)}")
    batch = queries if type(queries) is list else list(islice(given, MOST_QUERIES + 1))
    if len(batch) > MOST_QUERIES:
        raise GrandfrontError(f"a batch may hold at most {MOST_QUERIES:,} queries")
    return batch


def _read_pair(query: Any) -> tuple[Any, Any]:
    if not isinstance(query, str | bytes | Mapping | Set):
        with suppress(TypeError, ValueError):
            space, unit = query
            return space, unit
    raise GrandfrontError(f"each query is a (space, unit) pair, not {brief(query)}")


def _atlas(state: State) -> Atlas:
    world, memo = state.world, state.rules.memo
    if (atlas := memo.get(Atlas)) is None:
        names = world.space, world.unit_type, world.power, _PHASES
        atlas = memo[Atlas] = Atlas(world.graph, *names, _read_batch, _read_pair)
    return atlas


def scout(state: State) -> Scout:
    """What answers `reach` for a position. It keeps what follows from the position, but never an answer."""
    if kept := state.memo.get(Scout):
        return kept
    handlers = state.rules.handlers["reach"]
    if handlers and isinstance(handlers[0].item, Movement):  # it always answers, so no later handler is asked
        return state.keep(Scout, handlers[0].item.scout(state))
    return state.keep(Scout, Scout(_atlas(state), state, state.power, "owner", None, partial(_poll, state)))
