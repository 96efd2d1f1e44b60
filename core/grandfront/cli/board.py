"""`board` and `reach`."""

from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TextIO

from grandfront import GrandfrontError, View
from grandfront.cli.arguments import resumed_game, rules_of
from grandfront.cli.descriptions import print_standing, space_text
from grandfront.cli.provenance import OURS, dagger
from grandfront.cli.tables import print_table
from grandfront.descriptions.accounts import income_text, treasury_title
from grandfront.engine.events import plain
from grandfront.rules.world import Space
from grandfront.support.files import write_atomically
from grandfront.support.names import army_text


def forces(view: View, space: Space) -> str:
    return "; ".join(f"{power}: {army_text(army)}" for power, army in view.units(space.name).items())


def _city(space: Space) -> str:
    return space.city if space.points == bool(space.city) else f"{space.city or space} ({space.points} points)"


def print_spaces(view: View, spaces: list[Space], file: TextIO | None = None, marked: bool = False) -> None:
    described = view.describe()["spaces"]

    def notes(space: Space) -> str:
        return space_text(described.get(space.name))

    def marks(space: Space) -> str:
        capital = any(power.capital is space for power in view.state.world.powers)
        city = _city(space) + " (capital)" * capital
        return "impassable" if space.impassable else "; ".join(filter(None, [city, notes(space)]))

    def borders(space: Space) -> str:
        return ", ".join(map(str, space.neighbours)) + ours(space, "neighbours")

    def ours(space: Space, key: str) -> str:
        return dagger(view.state.world, "spaces", space.name, key) if marked else ""

    land = [
        (
            space,
            f"{view.state['value', space]}{ours(space, 'value')}",
            (view.owner(space.name) or "") + ours(space, "owner"),
            marks(space),
            forces(view, space) + ours(space, "units"),
            borders(space),
        )
        for space in spaces
        if space.kind == "land"
    ]
    if land:
        print_table("Land", ["space", "value", "owner", "marks", "units", "neighbours"], land, file)
    if sea := [
        (space, "; ".join(filter(None, [forces(view, space) + ours(space, "units"), notes(space)])), borders(space))
        for space in spaces
        if space.kind == "sea"
    ]:
        print_table("Sea", ["zone", "units", "neighbours"], sea, file)


def print_powers(view: View, file: TextIO | None = None) -> None:
    state, world, told, rows = view.state, view.state.world, view.describe(), list[tuple[object, ...]]()
    has_cities = any(space.points for space in world.spaces)
    for power in world.turn_order:
        held, about = state.territories(power), told["powers"][power.name]
        cities = ", ".join(_city(space) for space in held if space.points)
        worth, units = sum(state["value", space] for space in held), len(state.units(owner=power))
        for treasury in about["treasuries"]:
            funds = [treasury["funds"].get(resource.name, "") for resource in world.resources]
            rest = worth, income_text(treasury), units, *[cities] * has_cities, ", ".join(view.techs(power.name))
            rest = ("", rest[1], *[""] * len(rest[2:])) if treasury["name"] else rest
            rows.append((treasury_title(power, treasury), power.side, *funds, *rest))
    money = list(map(str, world.resources)) if world.resources[1:] else ["cash"]
    headings = ["power", "side", *money, "territory", "income", "units", *["victory cities"] * has_cities, "techs"]
    print_table("Powers", headings, rows, file)
    print_standing(told, file)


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


def _draw(view: View, args: Namespace) -> None:
    picture = view.to_svg(args.around).encode("ascii", "xmlcharrefreplace") + b"\n"
    if args.svg != "-":
        write_atomically(Path(args.svg), picture, GrandfrontError)
    elif args.json:
        raise GrandfrontError("--json takes the standard output, so give --svg a file")
    else:
        print(picture.decode(), end="")


def _board_view(args: Namespace) -> View:
    if args.around and args.svg is None:
        raise GrandfrontError("--around is for a picture; add --svg")
    for given in filter(None, (args.game, args.resume, args.position, *args.variants)):
        if args.svg and Path(args.svg).is_file() and Path(args.svg).resolve() == Path(given).resolve():
            raise GrandfrontError(f"--svg would overwrite {given}; choose another name")
    if args.resume:
        return resumed_game(args).view()
    if args.game is None:
        raise GrandfrontError("name a game first, as in `grandfront board 1942 --svg`, or give --resume FILE")
    return _view(args)


def board(args: Namespace) -> dict[str, Any]:
    view = _board_view(args)
    state, world = view.state, view.state.world
    if args.svg is not None:
        _draw(view, args)
    elif not args.json:
        print_powers(view)
        marked = not (args.position or args.resume) and any(origin.mark for origin in world.data.origins.values())
        print_spaces(view, list(world.spaces), marked=marked)
        if marked:
            print(f"{OURS} Ours, not sourced.")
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
            "points": space.points,
            "neighbours": [near.name for near in space.neighbours],
            "units": view.units(space.name),
            "fields": plain(world.shown_fields(space)),
        }
        for space in world.spaces
    ]
    powers = [
        {
            "name": power.name,
            "side": power.side.name,
            "capital": power.capital and power.capital.name,
            "cash": state.cash(power),
            "resources": {resource.name: state.cash(power, resource) for resource in world.resources},
        }
        for power in world.turn_order
    ]
    canals = [
        {"name": canal.name, "joins": list(map(str, canal.joins)), "needs": list(map(str, canal.needs))}
        for canal in world.canals
    ]
    return {"spaces": spaces, "powers": powers, "canals": canals, "description": view.describe()}


def reach(args: Namespace) -> dict[str, Any]:
    view = _view(args)
    spaces = view.reach(args.space, args.unit, phase=args.phase, power=args.power)
    if not args.json:
        print_reach(view, spaces)
    return {"spaces": dict(spaces)}
