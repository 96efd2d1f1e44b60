"""How the standard rules tell of units."""

from collections.abc import Sequence

from grandfront.plugin import Power, Space, State, Unit, army_of, army_text


def whereabouts(units: Sequence[Unit]) -> str:
    return f"{army_text(army_of(units))} in {' and '.join(dict.fromkeys(str(unit.space) for unit in units))}"


def report_move(state: State, power: Power, units: Sequence[Unit], route: Sequence[Space], text: str) -> None:
    state.emit("move", text, power=power, units=army_of(units), ids=[unit.id for unit in units], route=route)
