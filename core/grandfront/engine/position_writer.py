"""Writes a position with the keys of a position file, so that it can be taken up exactly."""

from typing import Any

from grandfront.engine.events import plain
from grandfront.engine.set_up import settable_slots
from grandfront.engine.snapshot import snapshot
from grandfront.engine.state import State
from grandfront.engine.units import army_of
from grandfront.support.names import army_text


def position_of(state: State) -> dict[str, Any]:
    """`snapshot` holds what the other keys cannot say. They are laid over it, so changing them takes effect."""
    world, stored = state.world, snapshot(state)
    settable = {name: stored["slots"].pop(name) for name in settable_slots(state.rules) if name in stored["slots"]}
    spaces: dict[str, Any] = {
        space.name: {"owner": plain(state["owner", space]) or ""} for space in world.spaces if space.kind == "land"
    }
    for space, power in dict.fromkeys((unit.space, unit.owner) for unit in state.units()):
        armies = spaces.setdefault(space.name, {}).setdefault("units", {})
        armies[power.name] = army_text(army_of(state.units(space, power)))
    powers = {
        power.name: {
            "cash": state.cash(power),
            "stock": {resource.name: state.cash(power, resource) for resource in world.resources[1:]},
            "techs": [tech.name for tech in world.techs if state["tech", power, tech]],
            "secret_techs": [tech.name for tech in world.techs if state["secret_tech", power, tech]],
        }
        for power in world.powers
    }
    in_turn = state["phase"] is not None and state["phase"] not in state.rules.opening_names
    moment = {"round": state["round"], "power": state.power.name} | ({"phase": state["phase"]} if in_turn else {})
    board = {"clear": True, "powers": powers, "spaces": spaces, "state": settable, "snapshot": stored}
    return {"format": 1, "game": state.rules.game, **moment, **board}
