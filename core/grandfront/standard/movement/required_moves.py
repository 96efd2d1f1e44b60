"""What a power must do before it may end a move."""

from collections.abc import Iterator

from grandfront.engine.actions import action
from grandfront.errors import IllegalAction
from grandfront.plugin import Space, State, Unit
from grandfront.standard.constraints import Duty
from grandfront.standard.movement.destinations import Mobility
from grandfront.standard.movement.execute import move
from grandfront.standard.movement.steps import steps_left
from grandfront.standard.movement.terrain import Terrain


def _can_go(state: State, unit: Unit, goal: Space) -> bool:
    order = {"units": {unit.type: 1}, "from": unit.space, "to": goal, "via": None, "using": None}
    try:
        move(False, state.copy(), unit.owner, order)
    except IllegalAction:
        return False
    return True


def _ways_out(terrain: Terrain, unit: Unit) -> Iterator[Space]:
    """To other land, and failing that to a transport alongside, or to a carrier."""
    state, world, steps = terrain.state, terrain.world, steps_left(unit, False)
    goals = Mobility(terrain, unit.stats, False).destinations(unit.space, steps)
    yield from goals & world.land
    if steps:
        zones = goals if unit.type.domain == "air" else world.set_of(unit.space.neighbours)
        ships = state.spaces_with(state.friends(unit.owner), domain="sea")
        yield from (zone for zone in zones & ships if _can_go(state, unit, zone))


def _eviction(terrain: Terrain) -> Duty | None:
    for ban in (ban for ban in terrain.bans if ban.evicts):
        for space in ban.spaces & terrain.world.land & terrain.state.spaces_with(terrain.power):
            for unit in terrain.state.units(space, terrain.power):
                # Aircraft that are not on an airfield must land in any case.
                grounded = unit.type.domain == "land" or (unit.type.domain == "air" and space in terrain.airfields)
                bound = grounded and ban.binds(unit.stats, False, space) and space not in terrain.transit(unit.stats)
                for goal in _ways_out(terrain, unit) if bound else ():
                    reason = f"{unit.type} must leave {space}: {ban.reason.replace('{space}', space.name)}"
                    return Duty(ban.rule, reason, action("move", {"units": {unit.type: 1}, "from": space, "to": goal}))
    return None


def next_duty(state: State, combat: bool) -> Duty | None:
    eviction = None if combat else _eviction(Terrain(state, state.power))
    return eviction or state.first("move-duty", state.power, combat)


def check_duties(state: State, combat: bool) -> None:
    if duty := next_duty(state, combat):
        raise state.refusal("must-move", duty.rule, duty.reason)
