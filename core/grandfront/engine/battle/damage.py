"""Tells the players of hits that a unit survives."""

from grandfront.engine.state import State
from grandfront.kernels.position.buffer import Unit
from grandfront.rules.battle.steps import Cell
from grandfront.rules.unit_stats import Stats
from grandfront.rules.world import Space


def _counts_hits(stats: Stats) -> bool:
    """Whether its damage is told as a tally, once for each run of hits that it survives."""
    return stats.hit_points > 2 or getattr(stats, "keeps_damage", False)


def tell_damage(state: State, space: Space, unit: Unit, cell: Cell) -> None:
    if not ("hit" in cell.flags and _counts_hits(cell.stats)):
        text = f"A{'n' * (unit.type.name[0] in 'aeiou')} {unit.type} of {unit.owner} is damaged"
        text += f": {cell.damage} of {cell.stats.hit_points}." if _counts_hits(cell.stats) else "."
        state.emit("damage", text, power=unit.owner, space=space, unit=unit.type, id=unit.id)


def untell_damage(state: State, unit: Unit, cell: Cell) -> None:
    """Take back the line for an earlier hit of the same run, in which other units may have been hit since."""
    events = state.events
    if _counts_hits(unit.stats) and (cell.damage != unit.damage or "hit" in cell.flags):
        for at in reversed(range(len(events))):
            if events[at].kind not in ("damage", "units"):
                return
            if events[at].kind == "damage" and events[at].data.get("id") == unit.id:
                del events[at]
                return
