"""How well each side stands, short of winning."""

from grandfront.engine.state import State


def production(state: State) -> dict[str, int]:
    """The value of the territories that each side holds."""
    worth = {side.name: 0 for side in state.world.contenders}
    for power in (power for power in state.world.powers if not power.side.neutral):
        worth[power.side.name] += sum(state["value", space] for space in state.territories(power))
    return worth


def unit_value(state: State) -> dict[str, int]:
    """The cost of each side's units, before techs and traits. Factories and other fixed things are left out."""
    worth, stats = {side.name: 0 for side in state.world.contenders}, state.world.table(None)
    for unit in state.units():
        if unit.type.domain != "fixed" and not unit.owner.side.neutral:
            worth[unit.owner.side.name] += stats[unit.type.index].cost
    return worth
