"""Canals."""

from collections.abc import Iterator

from grandfront.plugin import Power, RulesBuilder, State
from grandfront.standard.terrain import Barrier, Terrain


def _closed_canals(state: State, power: Power) -> Iterator[Barrier]:
    held = Terrain(state, power).held
    for canal in state.world.canals:
        if state.world.set_of(canal.needs) - held:
            banks = " and ".join(map(str, canal.needs))
            yield Barrier(
                *canal.joins, "canals", f"the {canal} needs {banks} to have been friendly since the turn began"
            )


def canals(rules: RulesBuilder) -> None:
    rules.on("closed-borders").add("canals", _closed_canals)
