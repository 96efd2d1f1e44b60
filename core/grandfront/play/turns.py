"""The game loop: on through battles, phases, turns and rounds until someone must decide."""

from grandfront.kernels.situation import wipe
from grandfront.play.battle import resume_battle
from grandfront.play.questions import Question, answer
from grandfront.play.state import State
from grandfront.rules.world import Power


def _forget(state: State, lifetime: str) -> None:
    wipe(state, state.rules.shape.slots_lasting[lifetime], state.rules.shape.lists_lasting[lifetime])


def enter_phase(state: State, name: str) -> None:
    _forget(state, "phase")
    state["phase"] = name
    state.rules.phase[name].begin(state)


def begin_turn(state: State, power: Power) -> None:
    state["turn"] = power
    state.copy_slot("owner", "owner_at_start")
    state.emit(
        "turn", f"Round {state['round']}: {' and '.join(map(str, state.movers))}", round=state["round"], power=power
    )
    state.notify("turn-begins")


def end_turn(state: State) -> None:
    state.pass_turn_to((state.movers or state.team(state.power))[0])
    state.notify("turn-ends")
    state.refresh_units(state.rules.shape.turn_flags)
    _forget(state, "turn")
    _forget(state, "phase")
    state["phase"] = None


def _end_phase(state: State) -> None:
    phase, power, movers = state["phase"], state.power, state.movers
    in_turn, team = phase not in state.rules.opening_names, state.team(power)
    following = state["phase_to_follow"] or state.rules.next_phase.get(phase)
    waiting = team[1:] and [partner for partner in team[team.index(power) + 1 :] if partner in movers]
    if in_turn and waiting and not getattr(state.rules.phase[phase], "joint", False):
        state.pass_turn_to(waiting[0])
        enter_phase(state, phase)
    elif following and (movers or not in_turn):
        state.pass_turn_to((movers or team)[0])
        enter_phase(state, following)
    else:
        end_turn(state)
        if in_turn:
            _next_turn(state)


def _next_turn(state: State) -> None:
    order = [power for power in state.world.turn_order if state["plays_with", power] is None]
    senior = state.team(state.power)[0]
    if senior is order[-1]:
        state.notify("round-ends")
        if state["winner"]:
            return
        state["round"] += 1
    state["turn"] = order[(order.index(senior) + 1) % len(order)]


def settle(state: State, max_rounds: int) -> Question | None:
    """Play on to the next question, or to the end of the game. Between turns, the phase is None."""
    while not state["winner"]:
        if state["battle_kind"]:
            question = resume_battle(state)
        elif phase := state["phase"]:
            question = state.rules.phase[phase].decide(state)
            if question is None and not state["battle_kind"]:
                _end_phase(state)
        elif state["round"] > max_rounds:
            return None
        elif not state.movers:
            _next_turn(state)
            continue
        else:
            begin_turn(state, state.movers[0])
            enter_phase(state, state.rules.phases[0].name)
            continue
        if question and state["out_of_play", question.power]:  # nobody plays it, so it takes the default
            answer(state, question, question.default(state) if callable(question.default) else question.default)
        elif question:
            return question
    return None
