"""Shows where a reconstructed game's figures come from."""

import json
from collections import Counter
from typing import Any

from grandfront.cli.tables import print_table
from grandfront.engine.events import plain
from grandfront.rules.data.schema import Path, dotted
from grandfront.rules.world import World

OURS = "†"
_WORDS = ("summary", "aliases", "city", "kind", "domain", "side")


def dagger(world: World, *path: str) -> str:
    origins = world.data.origins
    origin = origins.get(path) or (origins.get((*path[:2], "premium_over")) if path[-1] == "cost" else None)
    entry = world.tree[path[0]][path[1]]
    if origin is None and path[0] == "units" and entry.get("like"):
        origin = origins.get(("units", entry["like"], path[2]))
    derived = origin is None and path[0] == "spaces" and path[2] in entry  # a rule worked it out
    return OURS if derived or (origin and origin.mark == "ours") else ""


def _figures(world: World) -> list[tuple[Path, Any, str, str]]:
    """Each marked figure, and each that a variant has put among them, with its mark and its author."""
    data = world.data
    entries = [(path, value, data.origins[path]) for path, value in data.leaves.items()]
    entries += [(("add", *path), amount, origin) for path, amount, origin in data.additions]
    if not any(origin.mark for _, _, origin in entries):
        return []
    return [
        (path, value, origin.mark, origin.author.name)
        for path, value, origin in entries
        if origin.mark or not (origin.author.base or path[-1] in _WORDS)
    ]


def figures_json(world: World) -> list[dict[str, Any]]:
    return [
        {"key": dotted(path), "value": plain(value), "mark": mark or None, "set_by": author}
        for path, value, mark, author in _figures(world)
    ]


def _text(value: Any) -> str:
    return (
        ", ".join(map(str, value))
        if isinstance(value, tuple)
        else json.dumps(value)
        if isinstance(value, bool)
        else str(value)
    )


def print_figures(world: World) -> None:
    rows: dict[tuple[str, str], list[str]] = {}
    board: Counter[tuple[str, str]] = Counter()
    for path, value, mark, author in _figures(world):
        source = mark or f"set by {author}"
        if path[0] == "spaces":
            board[path[2], source] += 1
        else:
            rows.setdefault((dotted(path[:2]), source), []).append(f"{dotted(path[2:])} {_text(value)}".strip())
    table = [(key, source, "; ".join(values)) for (key, source), values in rows.items()]
    table += [
        (f"spaces.*.{key}", source, f"of {count} spaces; see `grandfront board`")
        for (key, source), count in board.items()
    ]
    if table:
        title = "Figures (sourced: from a published source; ours: this project's own)"
        print_table(title, ["key", "mark", "value"], sorted(table))
