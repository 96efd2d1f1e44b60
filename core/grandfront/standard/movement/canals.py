"""A canal is closed to a power's ships unless its side has held the banks since the turn began."""

from grandfront.plugin import Power, RulesBuilder, SpaceSet, State, Stats
from grandfront.rules.world import Canal, World
from grandfront.standard.movement.terrain import Barrier, Terrain


def _gates(world: World, with_exemptions: bool) -> list[tuple[Canal, SpaceSet, Barrier]]:
    gates = []
    for canal in (canal for canal in world.canals if bool(canal.exempt) == with_exemptions):
        reason = f"the {canal} needs {' and '.join(map(str, canal.needs))} to have been friendly since the turn began"
        rule = world.set_by("canals", canal.name, "needs") or "canals"
        gates.append((canal, world.set_of(canal.needs), Barrier(*canal.joins, rule, reason)))
    return gates


def _closed(state: State, power: Power, stats: Stats | None = None) -> list[Barrier]:
    """The canals that stop all ships or, given `stats`, those that stop such a unit and exempt some others."""
    key = "canals", stats is not None
    if (gates := state.rules.memo.get(key)) is None:
        gates = state.rules.memo[key] = _gates(state.world, stats is not None)
    if stats is not None:
        gates = [gate for gate in gates if stats.domain == "sea" and stats.name not in map(str, gate[0].exempt)]
    held = Terrain(state, power).held
    return [barrier for _, banks, barrier in gates if banks - held]


def _add_exemptions(rules: RulesBuilder, world: World) -> None:
    if any(canal.exempt for canal in world.canals):
        rules.on("barriers").add("canals", _closed)


def canals(rules: RulesBuilder) -> None:
    rules.on("closed-borders").add("canals", _closed)
    rules.finishers.add("canals", _add_exemptions)
