cimport cython
from libc.stdint cimport uint64_t

from grandfront.bots.general.arena cimport Arena
from grandfront.bots.general.evaluation.appraisal cimport Appraisal, Appraiser
from grandfront.bots.general.evaluation.influence_map cimport InfluenceMap
from grandfront.bots.general.evaluation.lanchester cimport Force
from grandfront.bots.general.evaluation.routes cimport Routes
from grandfront.bots.general.evaluation.threats cimport Threats
from grandfront.bots.general.model cimport IS_AIRFIELD, IS_SEA, Piece, Model
from grandfront.rules.unit_stats cimport AIR, LAND

cdef enum:
    UNPLACED = 10  # times its price: a recruit must go somewhere

# What a piece does this turn. Each field is an index, or -1.
cdef struct Post:
    int space    # where it ends
    int mission  # what it attacks on the way: by air, in a blitz or in a strafe
    int ship     # what carries it
    int line     # what builds it
    int pickup   # where a transport loads
    int beach    # and unloads

# The way back from one change: a piece's earlier post, or else a space's earlier appraisal.
cdef struct Change:
    int piece, space
    Appraisal appraisal
    Post post

# An appraisal, after a hash of all that it follows from between two surveys.
cdef struct Kept:
    uint64_t key
    Appraisal appraisal

# A unit that a transport could fetch.
cdef struct Offer:
    int piece, bulk
    float gain

cdef struct Mark:
    int changes
    float sway
    double total


@cython.final
cdef class Plan(Arena):
    cdef Model model
    cdef Appraiser appraiser
    cdef Threats threats
    cdef InfluenceMap influence
    cdef Routes routes
    cdef Post *post
    cdef int *carried  # by piece, the units aboard
    cdef int *built    # by line
    cdef Force *attack  # these two are the appraiser's
    cdef Force *held
    cdef float *worth  # by space
    cdef char *is_stale
    cdef int *stale
    cdef int *noted    # by space, its latest place in the journal
    cdef Change *journal
    cdef Kept *kept
    cdef uint64_t *signature  # by space: a sum of the tokens of the pieces that are posted there
    cdef Offer *offers  # room to choose a cargo in
    cdef int stale_count, changes, room
    cdef float sway  # the influence map's part of the total
    cdef double total
    cdef uint64_t surveyed  # the `fingerprint` at the last survey, or 0

    cdef Appraisal reappraise(self, int space) noexcept
    cdef void record(self, int space, Appraisal found, int since) noexcept
    cdef void refresh(self) noexcept
    cdef int put(self, int piece, Post post) except -1
    cdef void undo(self, Mark mark) noexcept
    cdef int add_recruit(self, int type) except -2
    cdef uint64_t fingerprint(self) noexcept
    cdef int survey(self) except -1
    cdef int check_space(self, int space) except -1

    cdef inline Mark mark(self) noexcept:
        """The worth of the plan, and a point to come back to."""
        if self.stale_count:
            self.refresh()
        return Mark(self.changes, self.sway, self.total)


cdef inline Post at(int space) noexcept:
    return Post(space, -1, -1, -1, -1, -1)


cdef inline double to_beat(Mark mark) noexcept:
    """Less than this is no improvement."""
    return mark.total + 0.01


cdef inline bint are_alike(Plan plan, int one, int other) noexcept:
    cdef const Piece *a = plan.model.piece + one
    cdef const Piece *b = plan.model.piece + other
    return (
        a.kind == b.kind and a.orders == b.orders and a.origin == b.origin
        and plan.post[one].space == plan.post[other].space and plan.post[one].mission == plan.post[other].mission
        and plan.post[one].ship == plan.post[other].ship and not plan.carried[one] and not plan.carried[other]
    )


cdef inline bint meets_guns(Model m, const Piece *unit, int mission, int space) noexcept:
    """Whether an aircraft lacks the range to fly round the guns that fire at it on the way."""
    if m.past_guns is None or unit.origin < 0:
        return False
    if mission < 0:
        return m.past_guns.row(unit.origin)[space] > unit.steps
    return m.past_guns.row(unit.origin)[mission] + m.past_guns.row(mission)[space] > unit.steps


cdef inline float standing(Plan plan, int piece) noexcept:
    """What its post is worth to a piece in the long run, if that is not -1."""
    if piece < 0:
        return 0
    cdef int space = plan.post[piece].space
    cdef const Piece *unit = plan.model.piece + piece
    cdef float cost = unit.kind.cost, turns
    if space < 0:
        return -UNPLACED * cost
    if unit.kind.domain == LAND:
        turns = plan.routes.troops[space] + plan.model.weights.stranded * plan.routes.overseas[space]
        turns += plan.model.weights.afloat * (plan.model.flags[space] & IS_SEA)
        return -plan.model.weights.march * cost * turns * (unit.kind.combat_steps > 0)
    if unit.kind.domain == AIR:
        if not plan.model.flags[space] & (IS_SEA | IS_AIRFIELD):
            return -2 * cost
        turns = plan.model.weights.flight * plan.routes.aircraft[space]
        if meets_guns(plan.model, unit, plan.post[piece].mission, space):
            turns += plan.model.flyover * (1 + plan.model.weights.air_worth)
        return -cost * turns
    if unit.kind.holds and not unit.kind.attack[1].punch:
        turns = plan.routes.transports[space]
        if plan.carried[piece]:
            return -plan.model.weights.return_trip * turns * (plan.post[piece].beach >= 0)
        return -plan.model.weights.idle_ship * turns
    return -plan.model.weights.sail * cost * plan.routes.warships[space]
