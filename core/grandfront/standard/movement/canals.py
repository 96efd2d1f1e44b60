"""A canal is closed to a power's ships unless its side has held the banks since the turn began."""

from grandfront.plugin import Power, RulesBuilder, State
from grandfront.rules.world import Canal
from grandfront.standard.movement.terrain import Barrier, Terrain


def _barrier(canal: Canal) -> Barrier:
    banks = " and ".join(map(str, canal.needs))
    return Barrier(*canal.joins, "canals", f"the {canal} needs {banks} to have been friendly since the turn began")


def _closed_canals(state: State, power: Power) -> list[Barrier]:
    needs = state.rules.memo.get("canals")
    if needs is None:
        world = state.world
        needs = state.rules.memo["canals"] = [(world.set_of(canal.needs), _barrier(canal)) for canal in world.canals]
    held = Terrain(state, power).held
    return [barrier for banks, barrier in needs if banks - held]


def canals(rules: RulesBuilder) -> None:
    rules.on("closed-borders").add("canals", _closed_canals)
