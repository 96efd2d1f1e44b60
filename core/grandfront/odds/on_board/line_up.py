"""Begins a battle on a scratch position, and reads it from there."""

from collections.abc import Sequence

from grandfront.engine.battle.board_battle import BoardBattle, store_roster
from grandfront.engine.battle.casualties import settle_hits
from grandfront.engine.state import State
from grandfront.errors import GrandfrontError
from grandfront.kernels.battle.stepper import Stepper
from grandfront.odds.on_board.named_targets import after_named_salvo
from grandfront.odds.options import Policy
from grandfront.odds.prepared_battle import Battle, prepare_battle
from grandfront.rules.world import Space


def battle_on(state: State, policy: Policy) -> Battle:
    """The battle that is being fought, from this point on."""
    current = BoardBattle(state)
    prepared = prepare_battle(state.rules, current.kind, current.roster, current.space, policy)
    played, counts, ways = current.stepper, current.stepper.counts, None
    if current.has_fired:
        # The waiting hits were rolled with the game's own dice, whatever the policy says of those to come.
        program = state.rules.battles.compile(current.kind, current.roster, current.space, policy.orders).program
        played = Stepper(program, played.counts, played.round, played.op, played.hits)
        settle_hits(state, played)
        counts = played.counts
        played.finish_op()
    elif state.rows("battle_targets"):
        played = Stepper(prepared.program, counts, played.round, played.op)
        ways = after_named_salvo(state, prepared, played)
        played.finish_op()
    return Battle(prepared, counts, played.round, played.op, ways)


def line_up(state: State, space: Space, joining: Sequence[int], raid: bool | None) -> None:
    """`joining` are the ids of units that have been put there for the sake of the question."""
    sent = list(filter(None, map(state.unit, joining)))
    if not state.first("odds-line-up", space, sent, raid):
        raise GrandfrontError(f"{state.rules.game} cannot tell which battle would be fought in {space}")
    if any(unit.type.domain != "air" for unit in sent):  # the way that they came by is a way back
        for unit in state.units(flag="cornered"):
            unit.unmark("cornered")
        store_roster(state, state["battle_kind"], state.units(flag="engaged"))
