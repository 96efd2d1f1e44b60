"""Plays a battle program on the board, with the game's dice, and stops wherever a player must choose."""

from collections.abc import Sequence
from dataclasses import dataclass

from grandfront.errors import GrandfrontError
from grandfront.kernels.position import Unit
from grandfront.kernels.program import OpKind
from grandfront.kernels.situation import wipe
from grandfront.kernels.troops import mark_all, unmark_all
from grandfront.play.casualties import assign_hits
from grandfront.play.choices import ask_to_choose, ask_to_leave, ask_to_retreat
from grandfront.play.field import Field, store_roster
from grandfront.play.foundation import BATTLE_FLAGS
from grandfront.play.questions import Question
from grandfront.play.state import State, army_of
from grandfront.play.targeting import ask_for_targets
from grandfront.play.volleys import fire
from grandfront.rules.compiler import FOUGHT_OUT
from grandfront.rules.names import army_text
from grandfront.rules.steps import Destroy
from grandfront.rules.world import Space

MOST_FIGHTERS = 20_000
# Looking up an enum's member takes as long as a call.
_SALVO, _PICK, _SHIFT, _LEAVE = OpKind.SALVO, OpKind.PICK, OpKind.SHIFT, OpKind.LEAVE
_SLOTS = [f"battle_{name}" for name in ("kind", "space", "round", "step", "side", "answered", "aiming")]
_LISTS = [f"battle_{name}" for name in ("roster", "hits", "routes")]


@dataclass(frozen=True)
class BattleResult:
    """`attackers` and `defenders` are those left on the field. `survivors` includes those that withdrew."""

    kind: str
    space: Space
    attackers: list[Unit]
    defenders: list[Unit]
    survivors: list[Unit]


def start_battle(
    state: State,
    kind: str,
    space: Space,
    attackers: Sequence[Unit],
    defenders: Sequence[Unit],
    routes: Sequence[Space] = (),
) -> None:
    """Begin a battle. The game fights it before it asks the phase again. `routes` are open to a retreat."""
    if len(attackers) + len(defenders) > MOST_FIGHTERS:
        raise GrandfrontError(f"the battle in {space} has more than {MOST_FIGHTERS:,} units")
    state["battle_kind"], state["battle_space"] = kind, space
    state["rolls_at", space] += 1
    state.set_rows("battle_routes", [(route,) for route in routes])
    mark_all(attackers, "engaged")
    mark_all(() if routes else [unit for unit in attackers if unit.type.domain != "air"], "cornered")
    mark_all(defenders, "engaged", "defending")
    store_roster(state, kind, [*attackers, *defenders])
    attack, defend = army_of(attackers), army_of(defenders)
    if kind in FOUGHT_OUT:
        text = f"Battle for {space}: {army_text(attack)} against {army_text(defend)}."
    else:
        text = f"{kind.capitalize()}, {space}: {army_text(attack)}."
    state.emit("battle", text, battle=kind, space=space, attackers=attack, defenders=defend)


def resume_battle(state: State) -> Question | None:
    field = Field(state)
    played = field.played
    if state["battle_answered"]:
        played.finish_op()
    fired = field.has_fired
    while (kind := _SALVO if fired else played.seek()) is not None:
        question = None
        if kind == _SALVO:
            question = None if fired else ask_for_targets(field)
            state["battle_aiming"] = question is not None
            if question is None:
                if not fired:
                    fire(field)
                question, fired = assign_hits(field), False
        elif kind == _PICK:
            question = ask_to_choose(field)
        elif kind == _SHIFT:
            step = field.op.entry and field.op.entry.item
            if state.rules.observer:
                state.rules.observer(field, {})
            field.change_all(played.moves(), step.why if isinstance(step, Destroy) else "")
            played.shift()
        else:
            question = ask_to_leave(field) if kind == _LEAVE else ask_to_retreat(field)
        if question:
            field.pause()
            return question
        played.finish_op()
    _finish(field)
    return None


def clear_battle(state: State) -> None:
    """Leave no battle on the board. Its units stay where they are."""
    unmark_all(state.units(flag="engaged"), *BATTLE_FLAGS)
    wipe(state, _SLOTS, _LISTS)


def _finish(field: Field) -> None:
    state = field.state
    field.change_all(field.compiled.conversions)  # a battle may end before its round does
    attackers, defenders = ([unit for unit in field.present(side) if not unit.has("hit")] for side in (0, 1))
    state.remove_units(state.units(flag="hit"))
    result = BattleResult(field.kind, field.space, attackers, defenders, state.units(flag="engaged"))
    outcome = (("draw", "defender_wins"), ("attacker_wins", "stalemate"))[bool(attackers)][bool(defenders)]
    if not attackers and any(unit.has("withdrawn") and not unit.has("defending") for unit in result.survivors):
        outcome = "retreat"
    clear_battle(state)
    if field.kind in FOUGHT_OUT:
        attack, defend = army_of(attackers), army_of(defenders)
        text = {
            "attacker_wins": f"The attacker wins with {army_text(attack)} left.",
            "defender_wins": f"The defender holds with {army_text(defend)} left.",
            "draw": "Nobody is left.",
            "stalemate": "Neither side can hit the other.",
            "retreat": "The attack is over.",
        }[outcome]
        state.emit("battle-end", text, space=field.space, outcome=outcome, attackers=attack, defenders=defend)
    state.notify("battle-ends", result)
