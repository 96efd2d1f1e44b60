from collections.abc import Iterable

from grandfront.engine.actions import Action
from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.engine.state import State
from grandfront.kernels.battle.stepper import Stepper
from grandfront.kernels.position.buffer import Unit
from grandfront.rules.battle.order_of_loss import Orders

def in_order_of_loss(battle: BoardBattle, units: Iterable[Unit]) -> list[Unit]: ...
def usual_losses(state: State, orders: Orders | None = None) -> Action: ...
def settle_hits(state: State, stepper: Stepper) -> None: ...
