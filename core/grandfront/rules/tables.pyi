from collections.abc import Sequence

from grandfront.rules.compiled import CompiledBattle
from grandfront.rules.loss_orders import Orders
from grandfront.rules.script import Script
from grandfront.rules.steps import Cell

def write(script: Script, roster: Sequence[Cell], orders: Orders, pooled: bool) -> CompiledBattle: ...
