# cython: binding=False, nonecheck=True, allow_none_for_extension_args=False
"""What the general means to do next, and what to fall back on."""

cimport cython

from grandfront.kernels.situation cimport Situation
from grandfront.kernels.slots cimport item_in, number_in
from grandfront.play.trials cimport Pending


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

    def __cinit__(self):
        self.stack = []

    def next_action(self, Pending decision):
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


def moment_of(Situation state, Pending decision):
    """Equal for as long as one power is asked one kind of question in one phase."""
    turn, phase = item_in(state, "turn", None), item_in(state, "phase", None)
    return state.rules, number_in(state, "round", None), turn, phase, decision.power, decision.kind
