from collections.abc import Sequence
from typing import Any

from grandfront.rules.battle.compiled import CompiledBattle
from grandfront.rules.battle.order_of_loss import Orders
from grandfront.rules.battle.steps import Cell
from grandfront.rules.battle.unit_states import Transitions
from grandfront.rules.builder import Entry

class StepCache:
    def __init__(self, transitions: Transitions, entries: Sequence[Entry[Any]], last_round: int) -> None: ...
    def __len__(self) -> int: ...

def write(cache: StepCache, roster: Sequence[Cell], orders: Orders, pooled: bool) -> CompiledBattle: ...
