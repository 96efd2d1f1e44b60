"""The position after each step as the store keeps it: by name, and mostly as a JSON merge patch on the one before."""

from functools import reduce
from typing import Any

from grandfront.engine.snapshot import snapshot
from grandfront.engine.state import State

Json = dict[str, Any]
_WHOLE_EVERY = 64


def keyed(state: State) -> Json:
    """A snapshot with its units by id, so that a patch can name one."""
    stored = snapshot(state)
    return stored | {"units": {str(unit["id"]): unit for unit in stored["units"]}}


def as_snapshot(position: Json) -> Json:
    return position | {"units": list(position["units"].values())}


def _patch(old: Json, new: Json) -> Json:
    patch: Json = dict.fromkeys(old.keys() - new.keys())
    for key, value in new.items():
        if (was := old.get(key)) != value:
            patch[key] = _patch(was, value) if isinstance(was, dict) and isinstance(value, dict) else value
    return patch


def _patched(old: Json, patch: Json) -> Json:
    new = dict(old)
    for key, value in patch.items():
        if value is None:
            new.pop(key, None)
        else:
            new[key] = _patched(new.get(key, {}), value) if isinstance(value, dict) else value
    return new


def encode(step: int, before: Json | None, position: Json) -> tuple[bool, Json]:
    """Whether it must be stored whole, and what to store."""
    if before is not None and step % _WHOLE_EVERY:
        patch = _patch(before, position)
        if list(_patched(before, patch)["units"]) == list(position["units"]):  # a patch cannot reorder them
            return False, patch
    return True, position


def decode(stored: list[Json]) -> Json:
    return reduce(_patched, stored)
