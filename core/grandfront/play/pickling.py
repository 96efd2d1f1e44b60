"""What goes into a pickle: rules as the request that loads them, and a position by name."""

import json
from functools import lru_cache
from typing import Any

from grandfront.engine.snapshot import restore, snapshot
from grandfront.engine.state import State
from grandfront.play.saves import rules_from_json, rules_json
from grandfront.rules.ruleset import Ruleset

PackedState = tuple[dict[str, Any], dict[str, Any]]


@lru_cache(maxsize=8)
def _loaded(text: str) -> Ruleset:
    return rules_from_json(json.loads(text))


def shared_rules(stored: dict[str, Any]) -> Ruleset:
    """Loading takes far longer than the rest of unpickling, and a worker is sent the same rules again and again."""
    return _loaded(json.dumps(stored))


def pack(state: State) -> PackedState:
    return rules_json(state.rules), snapshot(state)


def unpack(packed: PackedState) -> State:
    state = restore(shared_rules(packed[0]), packed[1])
    state.freeze()
    return state
