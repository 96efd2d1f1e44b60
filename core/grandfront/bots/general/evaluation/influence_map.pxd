cimport cython

from grandfront.bots.general.arena cimport Arena
from grandfront.bots.general.evaluation.lanchester cimport Force, Kind
from grandfront.bots.general.model cimport Model

# What is contested. Influence fades at its own rate for each.
cdef enum:
    INCOME, PRIZE, FLEET, SCALES
cdef enum:
    QUARTERS = 96  # of a turn, beyond which nothing has influence
    LANES = 8      # sums are kept in so many parts, so that they are vectorized

cdef struct Site:
    int space, scale
    const unsigned char *overland  # these three are the steps to each space
    const unsigned char *by_sea
    const unsigned char *direct


@cython.final
cdef class InfluenceMap(Arena):
    cdef Model model
    cdef Site *site
    cdef int count, padded, first_fleet
    cdef float *worth  # these three are by site
    cdef float *ours
    cdef float *theirs  # squared
    cdef float **rows   # by type and space: what one of the mover's units there adds to `ours`
    cdef float *spare_rows
    cdef int row_count
    cdef float *lift    # by power, the share of its troops that it could ship
    cdef float hp_worth, punch_worth
    cdef float[SCALES][QUARTERS + 1] fading

    cdef float stake_in(self, int space, int scale, const Force *held) noexcept
    cdef int choose_sites(self, const Force *held) except -1
    cdef void take_census(self) noexcept
    cdef float strength(self, const Kind *kind, int at_sea) noexcept
    cdef void spread(self, const Kind *kind, float lift, int space, float count, float *onto) noexcept
    cdef int prepare(self, int type, int space) except -1
    cdef float total(self) noexcept
    cdef void find_slopes(self, float *slopes) noexcept
    cdef void limit(self, float *slopes) noexcept
    cdef float gain_at_sea(self, int type, int space) except -1

    cdef inline void shift(self, int type, int space, float sign) noexcept:
        """Count one of the mover's units in or out, after `prepare`."""
        cdef const float *row = self.rows[<Py_ssize_t> type * self.model.size + space]
        cdef float *ours = self.ours
        cdef int at
        for at in range(self.padded):
            ours[at] += sign * row[at]


cdef InfluenceMap build_influence_map(Model m, const Force *held)
