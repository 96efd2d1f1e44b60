"""What a battle has left, for the rules that act on it."""

from dataclasses import dataclass

from grandfront.kernels.position.buffer import Unit
from grandfront.rules.world import Space


@dataclass(frozen=True)
class BattleResult:
    """`attackers` and `defenders` are those still in the battle. `survivors` includes those that withdrew."""

    kind: str
    space: Space
    attackers: list[Unit]
    defenders: list[Unit]
    survivors: list[Unit]
