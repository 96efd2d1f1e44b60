from collections.abc import Sequence
from typing import Any

from grandfront.rules.battle.unit_states import Transitions
from grandfront.rules.builder import Entry

class Script:
    moves: Transitions
    def __init__(self, moves: Transitions, entries: Sequence[Entry[Any]], last_round: int) -> None: ...
