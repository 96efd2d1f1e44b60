from collections.abc import Callable

from grandfront.kernels.battle.stepper import Stepper

def roll_return_fire(
    stepper: Stepper, cell: int, draw: Callable[[int, int, int], bytes]
) -> tuple[int, int, bytes, int] | None: ...
def return_fire_chances(stepper: Stepper, cell: int) -> tuple[int, list[float]] | None: ...
