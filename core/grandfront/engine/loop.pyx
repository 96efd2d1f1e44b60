# cython: nonecheck=True, allow_none_for_extension_args=False
"""The game loop: on through battles, phases, turns and rounds until someone must decide."""

from cpython.exc cimport PyErr_CheckSignals

from grandfront.engine.battle.driver cimport resume_battle
from grandfront.engine.events cimport plain
from grandfront.kernels.position.buffer cimport wipe
from grandfront.kernels.position.slots cimport item_in, number_in, set_item, set_number

from grandfront.engine.action_reader import answer


cdef forget(State state, lifetime):
    shape = state.rules.shape
    wipe(state, shape.slots_lasting[lifetime], shape.lists_lasting[lifetime])


cpdef enter_phase(State state, name):
    forget(state, "phase")
    set_item(state, "phase", None, name)
    state.notify("phase-begins")
    state.rules.phase[name].begin(state)


cpdef begin_turn(State state, power):
    set_item(state, "turn", None, power)
    state.copy_slot("owner", "owner_at_start")
    number, movers = number_in(state, "round", None), " and ".join(plain(state.movers))
    state.emit("turn", f"Round {number}: {movers}", round=number, power=power)
    state.notify("turn-begins")


cpdef end_turn(State state):
    state.pass_turn_to((state.movers or state.team(item_in(state, "turn", None)))[0])
    state.notify("turn-ends")
    state.refresh_units(state.rules.shape.turn_flags)
    forget(state, "turn")
    forget(state, "phase")
    set_item(state, "phase", None, None)


cdef end_phase(State state):
    rules, phase, power = state.rules, item_in(state, "phase", None), item_in(state, "turn", None)
    cdef tuple movers = state.movers, team = state.team(power)
    cdef bint in_turn = phase not in rules.opening_names
    following = item_in(state, "phase_to_follow", None) or rules.next_phase.get(phase)
    waiting = [partner for partner in team[team.index(power) + 1:] if partner in movers] if len(team) > 1 else None
    if in_turn and waiting and not getattr(rules.phase[phase], "joint", False):
        state.pass_turn_to(waiting[0])
        enter_phase(state, phase)
    elif following and (movers or not in_turn):
        state.pass_turn_to((movers or team)[0])
        enter_phase(state, following)
    else:
        end_turn(state)
        if in_turn:
            next_turn(state)


cdef next_turn(State state):
    cdef list order = [power for power in state.world.turn_order if not number_in(state, "plays_with", power)]
    senior = state.team(item_in(state, "turn", None))[0]
    if senior is order[-1]:
        state.notify("round-ends")
        if number_in(state, "winner", None):
            return
        set_number(state, "round", None, number_in(state, "round", None) + 1)
    set_item(state, "turn", None, order[(order.index(senior) + 1) % len(order)])


cpdef settle(State state, long max_rounds):
    """Play on to the next question, or to the end of the game. Between turns, the phase is None."""
    while not number_in(state, "winner", None):
        PyErr_CheckSignals()
        question = None
        if number_in(state, "battle_kind", None):
            question = resume_battle(state)
        elif (phase := item_in(state, "phase", None)) is not None:
            question = state.rules.phase[phase].decide(state)
            if question is None and not number_in(state, "battle_kind", None):
                end_phase(state)
        elif number_in(state, "round", None) > max_rounds:
            return None
        elif movers := state.movers:
            begin_turn(state, movers[0])
            enter_phase(state, state.rules.phases[0].name)
        else:
            next_turn(state)
        if question:
            if not number_in(state, "out_of_play", question.power):
                return question
            # Nobody plays it, so it takes the default.
            answer(state, question, question.default(state) if callable(question.default) else question.default)
    return None
