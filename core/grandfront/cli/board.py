"""`board` and `reach`."""

from argparse import Namespace
from collections.abc import Mapping
from typing import Any, TextIO

from grandfront import View
from grandfront.cli.arguments import rules_of
from grandfront.cli.tables import print_table
from grandfront.rules.names import army_text
from grandfront.rules.world import Space


def forces(view: View, space: Space) -> str:
    return "; ".join(f"{power}: {army_text(army)}" for power, army in view.units(space.name).items())


def print_spaces(view: View, spaces: list[Space], file: TextIO | None = None) -> None:
    def marks(space: Space) -> str:
        capital = any(power.capital is space for power in view.state.world.powers)
        return "impassable" if space.impassable else space.city + " (capital)" * capital

    def borders(space: Space) -> str:
        return ", ".join(map(str, space.neighbours))

    land = [
        (
            space,
            view.state["value", space],
            view.owner(space.name) or "",
            marks(space),
            forces(view, space),
            borders(space),
        )
        for space in spaces
        if space.kind == "land"
    ]
    if land:
        print_table("Land", ["space", "value", "owner", "marks", "units", "neighbours"], land, file)
    if sea := [(space, forces(view, space), borders(space)) for space in spaces if space.kind == "sea"]:
        print_table("Sea", ["zone", "units", "neighbours"], sea, file)


def print_powers(view: View, file: TextIO | None = None) -> None:
    state, rows = view.state, []
    for power in state.world.turn_order:
        held = state.territories(power)
        cities = ", ".join(space.city for space in held if space.city)
        income = sum(state["value", space] for space in held)
        units = len(state.units(owner=power))
        rows.append((power, power.side, state.cash(power), income, units, cities, ", ".join(view.techs(power.name))))
    print_table("Powers", ["power", "side", "cash", "territory", "units", "victory cities", "techs"], rows, file)


def print_reach(view: View, spaces: Mapping[str, int], file: TextIO | None = None) -> None:
    rows = [
        (name, steps, view.owner(name) or "", forces(view, view.state.world.space(name)))
        for name, steps in sorted(spaces.items(), key=lambda entry: entry[1])
    ]
    if rows:
        print_table(f"{len(rows)} within reach", ["space", "steps", "owner", "units"], rows, file)
    else:
        print("It can go nowhere.", file=file)


def _view(args: Namespace) -> View:
    """The position as given, before anything is played."""
    return View(rules_of(args)._start(args.position), None, None, ())


def board(args: Namespace) -> dict[str, Any]:
    view = _view(args)
    state, world = view.state, view.state.world
    if not args.json:
        print_powers(view)
        print_spaces(view, list(world.spaces))
        for canal in world.canals:
            print(f"{canal}: joins {' and '.join(map(str, canal.joins))}; needs {' and '.join(map(str, canal.needs))}")
    spaces = [
        {
            "name": space.name,
            "kind": space.kind,
            "value": state["value", space],
            "owner": view.owner(space.name),
            "impassable": space.impassable,
            "city": space.city or None,
            "neighbours": [near.name for near in space.neighbours],
            "units": view.units(space.name),
        }
        for space in world.spaces
    ]
    powers = [
        {
            "name": power.name,
            "side": power.side.name,
            "capital": power.capital and power.capital.name,
            "cash": state.cash(power),
        }
        for power in world.turn_order
    ]
    canals = [
        {"name": canal.name, "joins": list(map(str, canal.joins)), "needs": list(map(str, canal.needs))}
        for canal in world.canals
    ]
    return {"spaces": spaces, "powers": powers, "canals": canals}


def reach(args: Namespace) -> dict[str, Any]:
    view = _view(args)
    spaces = view.reach(args.space, args.unit, phase=args.phase, power=args.power)
    if not args.json:
        print_reach(view, spaces)
    return {"spaces": dict(spaces)}
