"""How well each side stands, short of winning."""

from collections import Counter

from grandfront.engine.state import State


def production(state: State) -> dict[str, int]:
    """The value of the territories that each side holds."""
    worth = {side.name: 0 for side in state.world.contenders}
    for power in (power for power in state.world.powers if not power.side.neutral):
        worth[power.side.name] += sum(state["value", space] for space in state.territories(power))
    return worth


def forces(state: State) -> dict[str, Counter[str]]:
    """Each side's units by type. Factories and other fixed things are left out."""
    found = {side.name: Counter[str]() for side in state.world.contenders}
    for unit in state.units():
        if unit.type.domain != "fixed" and not unit.owner.side.neutral:
            found[unit.owner.side.name][unit.type.name] += 1
    return found


def unit_value(state: State) -> dict[str, int]:
    """The cost of each side's `forces`, before techs and traits."""
    prices = {stats.name: stats.cost for stats in state.world.table(None)}
    return {side: sum(prices[kind] * count for kind, count in units.items()) for side, units in forces(state).items()}
