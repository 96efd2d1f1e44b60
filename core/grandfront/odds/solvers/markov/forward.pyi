from collections.abc import Sequence
from typing import TypeAlias

from grandfront.odds.solvers.outcomes import Endings
from grandfront.odds.solvers.policy import PolicyProgram, RetreatOracle

_Starts: TypeAlias = list[tuple[Sequence[int], float]]

def clear_state_caches() -> None: ...
def solve(
    policy: PolicyProgram,
    starts: _Starts,
    round: int,
    op: int,
    oracle: RetreatOracle | None,
    work: int,
    memory: int,
    hands_off: bool | None = None,
) -> Endings | None: ...
