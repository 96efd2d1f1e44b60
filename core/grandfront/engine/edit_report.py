"""Tells the players what an edit has changed. It compares the positions, so nothing can be changed unseen."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from grandfront.engine.board_json import units_json
from grandfront.engine.state import State
from grandfront.kernels.position.buffer import filled_keys
from grandfront.support.names import army_text

# These have sentences of their own, or follow from those that have.
_TOLD_APART = ("round", "turn", "phase", "owner", "cash", "tech", "secrets_held")


def _changed_cells(state: State, before: State, slot: str) -> Iterator[tuple[tuple[Any, ...], Any, Any]]:
    """The keys of each, its value, and the value that it had."""
    if state.raw(slot) != before.raw(slot):
        for keys in dict.fromkeys([*filled_keys(before, slot), *filled_keys(state, slot)]):
            if (now := state[(slot, *keys)]) != (was := before[(slot, *keys)]):
                yield keys, now, was


def _cell(slot: str, keys: tuple[Any, ...], now: Any, was: Any) -> str:
    name = f"{slot} of {', '.join(map(str, keys))}" if keys else slot
    return f"{name} is {'none' if now is None else now} (was {'none' if was is None else was})"


def _moment(state: State, before: State) -> Iterator[str]:
    for slot in ("round", "turn", "phase"):
        for _, now, was in _changed_cells(state, before, slot):
            yield _cell(f"the {slot}", (), now, was)


def _holdings(state: State, before: State) -> Iterator[str]:
    for (power, resource), now, was in _changed_cells(state, before, "cash"):
        state.emit("money", "", power=power, resource=resource, change=now - was)
        yield f"{power} has {now} {resource} (was {was})"
    for (power, tech), now, _ in _changed_cells(state, before, "tech"):
        yield f"{power} {'gains' if now else 'loses'} {tech}"
    for (space,), now, was in _changed_cells(state, before, "owner"):
        yield f"{space} belongs to {now or 'nobody'} (was {was or 'nobody'})"


def _units(state: State, before: State) -> Iterator[str]:
    groups: dict[tuple[str, str], tuple[list[Any], list[Any]]] = {}
    for which, position in enumerate((state, before)):
        for unit in units_json(position):
            groups.setdefault((unit["space"], unit["owner"]), ([], []))[which].append(unit)
    for (space, power), (now, was) in groups.items():
        army, earlier = (Counter(unit["type"] for unit in units) for units in (now, was))
        if army != earlier:
            change = {kind: army[kind] - earlier[kind] for kind in earlier | army if army[kind] != earlier[kind]}
            state.emit("units", "", power=power, space=space, change=change)
            yield f"{power} has {army_text(army)} in {space} (was {army_text(earlier)})"
        elif now != was:
            yield f"the moves, damage, flags or places aboard of the units of {power} in {space} are changed"


def _other_state(state: State, before: State) -> Iterator[str]:
    shape, secrets = state.rules.shape, dict[Any, list[str]]()
    for slot in (slot for slot in shape.slots if slot not in _TOLD_APART):
        for keys, now, was in _changed_cells(state, before, slot):
            if slot in shape.secrets:
                secrets.setdefault(keys[0], []).append(_cell(slot, keys, now, was))
            elif slot != "owner_at_start" or now is not state[("owner", *keys)]:
                yield _cell(slot, keys, now, was)
    yield from (f"the list {name} is changed" for name in shape.lists if state.get_list(name) != before.get_list(name))
    for power, changes in secrets.items():
        state.emit("edit", f"In secret: {'; '.join(changes)}.", secret_of=power, changes=changes)
        yield f"the secrets of {power} are changed"


def report(state: State, before: State, original: State) -> None:
    """`before` is `original` with its turn ended, if the edit ends it. The `edit` event is put first."""
    changes = [*_moment(state, original), *_holdings(state, before), *_units(state, before)]
    changes += _other_state(state, before)
    state.emit("edit", f"The position is edited: {'; '.join(changes) or 'nothing changes'}.", changes=changes)
    state.events.insert(0, state.events.pop())
