cimport cython

from grandfront.kernels.support.item cimport Item


@cython.final
cdef class Member:
    cdef object cell
    cdef Item type
    cdef int side, soak, rank
    cdef bint is_fielded, is_present, is_target, is_grounded, is_captor, in_reserve
    cdef dict matching  # by selector
    cdef dict onward    # by the steps that are idle
    cdef list answers   # by the place of a line, and then by question


@cython.final
cdef class Line:
    cdef object entry, step
    cdef tuple sides, ops  # `ops` is by side
    cdef Py_ssize_t place


# What may be asked of a line, about one cell.
cdef enum Question:
    CHANGE      # the member that it becomes, None if it is gone, or False if the step passes it by
    SHOT        # its dice, their strength and the member that it is after firing; None if it does not fire
    HIT         # the member that a hit makes of it
    LOSS_ORDER  # in the usual orders
    SELECTED
    QUESTIONS


@cython.final
cdef class Script:
    cdef readonly object moves
    cdef int last_round
    cdef Py_ssize_t size
    cdef Line rest    # the end of a round
    cdef list groups  # of lines, in order: the volleys of one salvo, or any other step alone
    cdef list aims, modifiers, weakenings
    cdef dict members

    cdef Member member(self, cell)
    cdef list members_from(self, roster)
    cdef bint matches(self, units, Member member) except -1
    cdef ask(self, Question question, Line line, Member member)
    cdef work_out(self, Question question, step, cell)
    cdef change(self, step, cell)
