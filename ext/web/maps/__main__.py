"""Draw the maps, and say where they disagree with the rules."""

import argparse
import sys
from pathlib import Path

from maps import atlas, recipe
from maps.agreement import disagreements
from maps.corners import pinch_corners
from maps.countries import Earth
from maps.land import divide_land
from maps.output import write_index, write_map
from maps.sea import divide_sea

WEB = Path(__file__).parent.parent


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m maps", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="RECIPE", help="default: all")
    parser.add_argument("--out", type=Path, default=WEB / "grandfront_web/static/maps", help="where the maps go")
    parser.add_argument("--cache", type=Path, default=WEB / "maps/.atlas_cache", help="where world-atlas is kept")
    args = parser.parse_args()
    recipes = {name: recipe.load(name) for name in recipe.names()}
    if unknown := set(args.names) - set(recipes):
        parser.error(f"no recipe for {', '.join(sorted(unknown))}; there are {', '.join(recipes)}")

    archive = atlas.fetch(args.cache)
    earth = Earth(atlas.Atlas(archive, "50m"), atlas.Atlas(archive, "10m"), recipe.tables_of("world")["pins"])
    args.out.mkdir(parents=True, exist_ok=True)
    agreed = True
    for name in args.names or recipes:
        board = recipes[name]
        shapes = divide_sea(pinch_corners(divide_land(earth, board), board), board)
        write_map(args.out, board, shapes)
        faults = disagreements(shapes, board)
        print(*(f"{name}: {fault}" for fault in faults or ["agrees with the rules"]), sep="\n")
        agreed &= not faults
    write_index(args.out, list(recipes.values()))
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
