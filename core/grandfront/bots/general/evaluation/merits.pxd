cimport cython

from grandfront.bots.general.arena cimport Arena
from grandfront.bots.general.evaluation.lanchester cimport Force
from grandfront.bots.general.model cimport Model


cdef struct Army:
    Force attack, defence


@cython.final
cdef class Merits(Arena):
    cdef Model model
    cdef Army[2] ours, theirs  # on land, and at sea
    cdef float *owned          # by type
    cdef float defence_share

    cdef void meet_enemy(self) noexcept
    cdef void count_in(self, int type, float count) noexcept
    cdef float on_land(self, int type) noexcept
    cdef float at_sea(self, int type) noexcept
    cdef float novelty(self, int type) noexcept


cdef float gain_in_defence(const Force *threat, const Force *held, const Force *more) noexcept
