cimport cython
from libc.stdint cimport uint64_t

from grandfront.bots.general.arena cimport Arena
from grandfront.bots.general.evaluation.influence_map cimport InfluenceMap
from grandfront.bots.general.evaluation.lanchester cimport Force
from grandfront.bots.general.model cimport IS_AIRFIELD, IS_SEA, Piece, Model
from grandfront.rules.unit_stats cimport AIR, LAND


# What a piece does this turn. Each field is an index, or -1.
cdef struct Post:
    int space    # where it ends
    int mission  # what an aircraft attacks on the way
    int ship     # what carries it
    int line     # what builds it
    int pickup   # where a transport loads
    int beach    # and unloads

# The way back from one change: a piece's earlier post, or else a space's earlier worth and state.
cdef struct Change:
    int piece, space
    float worth
    bint taken
    Post post

# A space's worth, after a hash of all that it follows from between two surveys.
cdef struct Appraisal:
    uint64_t key
    float worth
    bint taken

# A unit that a transport could fetch.
cdef struct Offer:
    int piece, bulk
    float gain

cdef struct Mark:
    int changes
    double total


@cython.final
cdef class Plan(Arena):
    cdef Model model
    cdef InfluenceMap influence
    cdef Post *post
    cdef int *carried  # by piece, the units aboard
    cdef int *built    # by line
    cdef Force *attack
    cdef Force *held
    cdef Force *threat
    cdef Force *imminent
    cdef Force *sequel  # what the partner could send against a target that outlasts this attack
    cdef float *worth
    cdef float *stake
    cdef float *cover
    cdef char *taken  # by space: the attack on it is as good as won
    cdef uint64_t *beaten  # by space, a bit for each of its first 64 borders beyond which an enemy is `taken`
    cdef char *is_stale
    cdef int *stale
    cdef Change *journal
    cdef Appraisal *appraisals
    cdef uint64_t *signature  # by space: a sum of the tokens of the pieces that are posted there
    cdef Offer *offers  # room to choose a cargo in
    cdef int stale_count, changes, room
    cdef int margin  # of the journal: the most changes that one `put` and the next `mark` can make
    cdef double total
    cdef uint64_t surveyed  # the `fingerprint` at the last survey, or 0

    cdef float risk(self, int space, const Force *held, const Force *threat) noexcept
    cdef const Force *less_the_beaten(self, int space, const Force *threat, Force *rest) noexcept
    cdef void note_beaten(self, int space) noexcept
    cdef float second_blow(self, int space, float share, float gain) noexcept
    cdef float appraise(self, int space) noexcept
    cdef float reappraise(self, int space) noexcept
    cdef int grow_journal(self) except -1
    cdef void refresh(self) noexcept
    cdef int put(self, int piece, Post post) except -1
    cdef void undo(self, Mark mark) noexcept
    cdef int add_recruit(self, int type) except -2
    cdef uint64_t fingerprint(self) noexcept
    cdef int survey(self) except -1

    cdef inline Mark mark(self) noexcept:
        """The worth of the plan, and a point to come back to."""
        if self.stale_count:
            self.refresh()
        return Mark(self.changes, self.total)


cdef inline Post at(int space) noexcept:
    return Post(space, -1, -1, -1, -1, -1)


cdef inline float standing_at(Plan plan, int piece, int space) noexcept:
    """What a post there is worth to a piece in the long run."""
    cdef const Piece *unit = plan.model.piece + piece
    cdef float cost = unit.kind.cost, turns
    if space < 0:
        return -3 * cost
    if unit.kind.domain == LAND:
        turns = plan.influence.troops[space] + plan.model.weights.afloat * (plan.model.flags[space] & IS_SEA)
        return -plan.model.weights.march * cost * turns * (unit.kind.combat_steps > 0)
    if unit.kind.domain == AIR:
        if not plan.model.flags[space] & (IS_SEA | IS_AIRFIELD):
            return -2 * cost
        return -plan.model.weights.flight * cost * plan.influence.aircraft[space]
    if unit.kind.holds and not unit.kind.attack[1].punch:
        return 0 if plan.carried[piece] else -plan.model.weights.idle_ship * plan.influence.transports[space]
    return -plan.model.weights.sail * cost * plan.influence.warships[space]
