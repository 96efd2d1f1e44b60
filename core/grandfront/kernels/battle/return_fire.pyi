from collections.abc import Callable

from grandfront.kernels.battle.stepper import Played

def roll_return_fire(
    played: Played, cell: int, draw: Callable[[int, int, int], bytes]
) -> tuple[int, int, bytes, int] | None: ...
def return_fire_chances(played: Played, cell: int) -> tuple[int, list[float]] | None: ...
