"""Larger boards, made of copies of Revised that are joined in a ring by land and by sea."""

import json

import grandfront


def tiled(copies):
    """The text of a variant file. Each copy has the whole set-up; the capitals and cities stay in the first."""
    view = grandfront.load("revised").new_game(0).view()
    lines = []
    for copy in range(1, copies):
        for space in view.state.world.spaces:
            near = [f"{each} x{copy}" for each in space.neighbours]
            if space.name in ("Sinkiang", "SZ28", "SZ52"):
                near += [f"{space} x{other}" if other else space.name for other in {copy - 1, (copy + 1) % copies}]
            table = {"kind": space.kind, "neighbours": near}
            if space.kind == "land":
                table |= {"value": space.value, "impassable": space.impassable}
                table |= {"owner": owner} if (owner := view.owner(space.name)) else {}
            lines += [f'[spaces."{space} x{copy}"]', *(f"{key} = {json.dumps(value)}" for key, value in table.items())]
            for power, army in view.units(space.name).items():
                lines.append(f'units.{power} = "{", ".join(f"{count} {kind}" for kind, count in army.items())}"')
    return "\n".join(["numbers.research_die = 5", *lines])
