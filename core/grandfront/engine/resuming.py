"""Takes up a saved position at a pause that the rules, corrected since, would no longer make."""

from collections.abc import Mapping
from typing import Any

from grandfront.engine.battle.board_battle import BoardBattle, store_roster
from grandfront.engine.questions import Question, Verb
from grandfront.engine.snapshot import restore
from grandfront.engine.state import State
from grandfront.rules.battle.compiled import CompiledBattle
from grandfront.rules.battle.steps import Volley
from grandfront.rules.ruleset import Ruleset

GO_ON = Verb("go-on", "Play on from the saved position.", lambda _state, _power, _order: None)


def ask_to_go_on(state: State) -> Question:
    """It stands in for the dropped question, where going straight on would take dice that have not been supplied."""
    prompt = "The rules no longer ask what this game was saved at. Supply more dice, and go on."
    return Question(state.power, GO_ON.name, prompt, [GO_ON], GO_ON.name)


def _program(state: State) -> CompiledBattle:
    try:
        return BoardBattle(state).compiled
    except KeyError:  # these rules tell the units apart in other ways than the stored roster does
        if not state.rows("battle_roster"):
            raise
        store_roster(state, state["battle_kind"], state.units(flag="engaged"))
        return BoardBattle(state).compiled


def restore_paused(rules: Ruleset, stored: Mapping[str, Any]) -> State:
    """`restore`, with a battle that is paused at a step which these rules skip moved past it."""
    slots = dict(stored["slots"])
    step = slots.pop("battle_step", None)
    state = restore(rules, {**stored, "slots": slots})
    if step is None:
        return state
    compiled, side = _program(state), state["battle_side"]
    entries = {entry.name: entry for entry in rules.battles._battles[state["battle_kind"]]}
    salvos = {name: getattr(entry.item, "salvo", "") or name for name, entry in entries.items()}
    pools = {pool.key for pool in compiled.pools if salvos[pool.entry.name] == salvos.get(step)}
    state.set_rows("battle_hits", [row for row in state.rows("battle_hits") if row[0] in pools])
    if (step, side) in compiled.op_numbers:
        state["battle_step"] = step
        return state

    ops = [(op.entry, op.side) for op in compiled.ops if op.entry]
    for entry, other in ops:
        if isinstance(entry.item, Volley) and salvos[entry.name] == salvos.get(step):
            state["battle_step"], state["battle_side"] = entry.name, other
            return state  # the rest of its salvo is paused where it was

    places = {name: place for place, name in enumerate(entries)}
    # A step that the rules no longer have at all has no place in the round, so the round ends.
    here = places.get(step, len(places)), side
    earlier = [op for op in ops if (places[op[0].name], op[1]) < here]
    state.set_rows("battle_targets", [])
    if ops:
        entry, state["battle_side"] = earlier[-1] if earlier else ops[0]
        state["battle_step"], state["battle_answered"] = entry.name, bool(earlier)
        state["battle_aiming"] = not earlier and isinstance(entry.item, Volley)  # its dice are yet to be rolled
    return state
