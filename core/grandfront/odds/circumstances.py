"""The changes to stats that hold in a battle between two armies, which are those of the board that it is asked on."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from grandfront.engine.set_up import MOST_ROUNDS
from grandfront.engine.state import State
from grandfront.errors import GrandfrontError
from grandfront.odds.armies import Circumstances, Force
from grandfront.odds.idle_options import refuse
from grandfront.rules.battle.stat_changes import InForce, in_force_for_all
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.world import Power, Space, UnitType
from grandfront.support.names import whole_number


def in_round(board: State, number: Any) -> State:
    """The board as it would be in another round."""
    if number is None:
        return board
    number = whole_number(number, "the round", 1, MOST_ROUNDS)
    if not any(change.reads_round for change in board.rules.changes):
        refuse({"round": "no stat or battle step of these rules goes by the round of the game; leave it out"})
    state = board.copy()
    state["round"] = number
    return state


def check_placed(rules: Ruleset, kinds: Collection[UnitType]) -> None:
    """Refuse a battle with no place, if one of its fixed units would do something only in a place."""
    for change in (change for change in rules.changes if not change.at_start):
        for kind in (kind for kind in change.landmarks if kind in kinds):
            raise GrandfrontError(f"what {kind} does depends on the place (rule {change.rule}); give `where`")


def _in_combat(state: State) -> list[InForce]:
    """For each power. It changes the state."""
    state.notify("odds-combat")
    return [state.rules.changes.in_force(state, power) for power in state.world.powers]


def _staged(board: State, space: Space | None, forces: Sequence[Force], leaders: Sequence[Power]) -> list[InForce]:
    """With the armies in the space, in place of what is there. Units that name no power are their leader's."""
    state = board.copy()
    state["turn"] = leaders[0]
    if space:
        for unit in state.units(space):
            state.delete_unit(unit)
        for force, leader in zip(forces, leaders, strict=True):
            for cell in Counter(force).elements():
                unit = state.create_unit(cell.type, cell.table.power or leader, space)
                unit.damage, unit.flags = cell.damage, state.layout.mask(*cell.flags)
    return _in_combat(state)


def with_battle(board: State, space: Space | None, forces: Sequence[Force], named: Sequence[Power | None]) -> State:
    """The board, with the circumstances of a battle between these armies of these powers."""
    playing = [power for power in board.world.powers if not power.side.neutral]
    known = [
        power or next((cell.table.power for cell in force if cell.table.power), None)
        for power, force in zip(named, forces, strict=True)
    ]

    def opponent(power: Power) -> Power:
        return next((other for other in playing if other.side is not power.side), power)

    def led_by(side: int, power: Power) -> list[InForce]:
        other = known[1 - side] or opponent(power)
        return _staged(board, space, forces, (other, power) if side else (power, other))

    each = led_by(0, known[0] or opponent(known[1] or playing[0]))
    unnamed = [in_force_for_all([led_by(side, power)[power.index] for power in playing]) for side in (0, 1)]
    state = board.copy()
    state.freeze()
    state.keep(circumstances_on, (*each, *unnamed))
    return state


def circumstances_on(board: State) -> Circumstances:
    changes = board.rules.changes
    if not changes:
        return ()
    if found := board.memo.get(circumstances_on):
        return found
    each = _in_combat(board.copy())
    unnamed = in_force_for_all([each[power.index] for power in board.world.powers if not power.side.neutral])
    return board.keep(circumstances_on, (*each, unnamed, unnamed))
