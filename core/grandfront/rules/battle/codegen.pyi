from collections.abc import Sequence

from grandfront.rules.battle.compiled import CompiledBattle
from grandfront.rules.battle.order_of_loss import Orders
from grandfront.rules.battle.script import Script
from grandfront.rules.battle.steps import Cell

def write(script: Script, roster: Sequence[Cell], orders: Orders, pooled: bool) -> CompiledBattle: ...
