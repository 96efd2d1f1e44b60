"""What goes into a pickle: rules as the request that loads them, and a position by name."""

from typing import Any

from grandfront.engine.snapshot import restore, snapshot
from grandfront.engine.state import State
from grandfront.play.saves import Rulesets, rules_json

PackedState = tuple[dict[str, Any], dict[str, Any]]

shared_rules = Rulesets()  # a worker is sent the same rules again and again


def pack(state: State) -> PackedState:
    return rules_json(state.rules), snapshot(state)


def unpack(packed: PackedState) -> State:
    state = restore(shared_rules(packed[0]), packed[1])
    state.freeze()
    return state
