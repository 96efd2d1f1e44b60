"""Takes up a saved position at a pause that the rules, corrected since, would no longer make."""

from collections.abc import Mapping
from typing import Any

from grandfront.play.field import Field
from grandfront.play.questions import Question, Verb
from grandfront.play.snapshot import restore
from grandfront.play.state import State
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.steps import Volley

GO_ON = Verb("go-on", "Play on from the saved position.", lambda _state, _power, _order: None)


def ask_to_go_on(state: State) -> Question:
    """It stands in for the dropped question, where going straight on would take dice that have not been supplied."""
    prompt = "The rules no longer ask what this game was saved at. Supply more dice, and go on."
    return Question(state.power, GO_ON.name, prompt, [GO_ON], GO_ON.name)


def restore_paused(rules: Ruleset, stored: Mapping[str, Any]) -> State:
    """`restore`, with a battle that is paused at a step which these rules skip moved past it."""
    slots = dict(stored["slots"])
    step = slots.pop("battle_step", None)
    state = restore(rules, {**stored, "slots": slots})
    if step is None:
        return state
    compiled, side = Field(state).compiled, state["battle_side"]
    state.set_rows("battle_hits", [row for row in state.rows("battle_hits") if row[0] in compiled.pool_numbers])
    if (step, side) in compiled.op_numbers:
        state["battle_step"] = step
        return state

    entries = {entry.name: entry for entry in rules.battles._battles[state["battle_kind"]]}
    places = {name: place for place, name in enumerate(entries)}
    ops = [(op.entry, op.side) for op in compiled.ops if op.entry]
    salvo = getattr(entries[step].item, "salvo", "") if step in entries else ""
    if together := [op for op in ops if salvo and getattr(op[0].item, "salvo", "") == salvo]:
        state["battle_step"], state["battle_side"] = together[0][0].name, together[0][1]
        return state  # the rest of its salvo is paused where it was

    # A step that the rules no longer have at all has no place in the round, so the round ends.
    here = places.get(step, len(places)), side
    earlier = [op for op in ops if (places[op[0].name], op[1]) < here]
    state.set_rows("battle_hits", [])
    state.set_rows("battle_targets", [])
    if ops:
        entry, state["battle_side"] = earlier[-1] if earlier else ops[0]
        state["battle_step"], state["battle_answered"] = entry.name, bool(earlier)
        state["battle_aiming"] = not earlier and isinstance(entry.item, Volley)  # its dice are yet to be rolled
    return state
