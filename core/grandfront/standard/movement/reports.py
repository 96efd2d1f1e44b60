"""The event that reports a move, and a phrase that says where units are."""

from collections.abc import Iterable, Mapping, Sequence

from grandfront.plugin import Power, Space, State, Unit, UnitType, army_of, army_text


def report_move(state: State, power: Power, units: Iterable[Unit], route: Sequence[Space], text: str) -> None:
    """Tell the players of a move."""
    moved = list(units)
    state.emit("move", text, power=power, units=army_of(moved), ids=[unit.id for unit in moved], route=route)


def move_text(power: Power, army: Mapping[UnitType, int], stops: Sequence[Space], deed: str) -> str:
    via = " via " + ", ".join(map(str, stops[1:-1])) if len(stops) > 2 else ""
    return f"{power} {deed} {army_text(army)} from {stops[0]} to {stops[-1]}{via}."


def whereabouts(units: Sequence[Unit]) -> str:
    return f"{army_text(army_of(units))} in {' and '.join(dict.fromkeys(str(unit.space) for unit in units))}"
