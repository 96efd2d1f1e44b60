"""What a power must do before it may end a move."""

from grandfront.play.actions import action
from grandfront.plugin import State
from grandfront.standard.destinations import destinations
from grandfront.standard.limits import Duty
from grandfront.standard.terrain import Terrain, steps_left


def _eviction(terrain: Terrain) -> Duty | None:
    for ban in (ban for ban in terrain.bans if ban.evicts):
        for space in ban.spaces & terrain.state.spaces_with(terrain.power, domain="land"):
            for unit in terrain.state.units(space, terrain.power):
                bound = unit.type.domain == "land" and ban.binds(unit.stats, False, space)
                bound = bound and space not in terrain.transit(unit.stats)
                for goal in destinations(terrain, unit.stats, space, steps_left(unit, False), False) if bound else ():
                    reason = f"{unit.type} must leave {space}: {ban.reason.replace('{space}', space.name)}"
                    return Duty(ban.rule, reason, action("move", {"units": {unit.type: 1}, "from": space, "to": goal}))
    return None


def next_duty(state: State, combat: bool) -> Duty | None:
    eviction = None if combat else _eviction(Terrain(state, state.power))
    return eviction or state.first("move-duty", state.power, combat)


def check_duties(state: State, combat: bool) -> None:
    if duty := next_duty(state, combat):
        raise state.refusal("must-move", duty.rule, duty.reason)
