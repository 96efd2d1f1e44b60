"""Canals."""

from functools import lru_cache

from grandfront.plugin import Power, RulesBuilder, State
from grandfront.rules.world import Canal
from grandfront.standard.terrain import Barrier, Terrain


@lru_cache(maxsize=64)
def _barrier(canal: Canal) -> Barrier:
    banks = " and ".join(map(str, canal.needs))
    return Barrier(*canal.joins, "canals", f"the {canal} needs {banks} to have been friendly since the turn began")


def _closed_canals(state: State, power: Power) -> list[Barrier]:
    held = Terrain(state, power).held
    closed = []
    for canal in state.world.canals:
        for bank in canal.needs:
            if bank not in held:
                closed.append(_barrier(canal))
                break
    return closed


def canals(rules: RulesBuilder) -> None:
    rules.on("closed-borders").add("canals", _closed_canals)
