# cython: nonecheck=True, allow_none_for_extension_args=False
"""What the general means to do next, and what to fall back on."""

cimport cython

from grandfront.engine.state cimport State
from grandfront.kernels.position.slots cimport item_in, number_in


@cython.final
@cython.freelist(64)
cdef class Attempt:
    """An action, and what to try if the rules refuse it."""

    def __cinit__(self, action, otherwise=()):
        self.action, self.otherwise = action, otherwise


@cython.final
cdef class Agenda:
    """A stack of iterators of attempts. The last is drawn from first."""

    cdef public list stack
    cdef readonly long refusals
    cdef public long extras_left
    cdef readonly tuple turn
    cdef object phase, power, kind
    cdef long most_extras
    cdef dict left  # the extras of this phase, by power and kind of decision

    def __cinit__(self, long most_extras):
        self.stack, self.turn, self.left, self.most_extras = [], (None, 0, None), {}, most_extras

    def moves_on(self, decision):
        """False for as long as one power is asked one kind of question in one phase."""
        cdef State state = decision._state
        cdef long round_ = number_in(state, "round", None)
        mover, phase = item_in(state, "turn", None), item_in(state, "phase", None)
        cdef bint same_turn = state.rules is self.turn[0] and round_ == self.turn[1] and mover is self.turn[2]
        if not (same_turn and phase == self.phase):
            self.turn, self.phase = (state.rules, round_, mover), phase
            self.left.clear()
        elif decision.power == self.power and decision.kind == self.kind:
            return False
        else:  # an extra may ask a further question, and the count must outlast that
            self.left[self.power, self.kind] = self.extras_left
        self.power, self.kind = decision.power, decision.kind
        self.extras_left = self.left.get((self.power, self.kind), self.most_extras)
        return True

    def next_action(self, decision):
        """The first that the rules allow, or else the default."""
        while self.stack:
            attempt = next(self.stack[-1], None)
            if attempt is None:
                self.stack.pop()
            elif decision.allows((<Attempt?> attempt).action):
                return (<Attempt> attempt).action
            else:
                self.refusals += 1
                self.stack.append(iter((<Attempt> attempt).otherwise))
        return decision.default


def offers_more(decision, known):
    """Whether it has a verb that is not `known`."""
    for verb in (*decision._question.verbs, *decision._state.added_verbs(decision.kind)):
        if verb.name not in known:
            return True
    return False
