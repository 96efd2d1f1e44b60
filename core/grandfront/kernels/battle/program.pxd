# A battle is a vector of counts, one for each cell. A cell is one kind of unit in one condition, such as damaged or hit
# but still firing. Everything that happens moves counts between cells, so the kernels know no unit and no rule.
#
# A program is one round, as a list of ops. Those refer by number to these:
#   tally  a weight for each cell, and so a weighted sum of the counts
#   map    a destination for each cell
#   test   a condition on tallies and on the round
#   pool   dice whose hits are assigned together
cimport cython

cdef enum:
    MOST_UNITS = 20000
    MOST_HITS = 1 << 24  # more than any army can take, and safe to add up
    GONE = -1
    PRESENT = 1 << 30    # the bit of `threat_bits` that says that such a unit keeps its side in the battle

cpdef enum OpKind:
    SALVO    # pools fire together, all counted from the state before the salvo
    SHIFT    # apply a map
    LEAVE    # the owner may apply a map to any of the units; by default to none
    RETREAT  # the attacker may apply a map to all of them
    CHECK    # end the battle if a side is gone or nobody can hit
    PICK     # the owner may apply a map to up to `most` units; by default to as many as the tally `usual`

cdef enum Manner:
    MASSED   # every die may hit, and the hits are assigned afterwards
    IN_TURN  # firer after firer, each with no more dice than the tally `limit` less the hits so far
    NAMED    # each firer has one target, among the first `limit`, and scores at most one hit on it

cdef enum TestKind:
    ALWAYS
    AT_LEAST  # tally a >= b
    ROUNDS    # a <= round <= b
    NEGATE
    BOTH
    EITHER
    THREAT    # side a can still hit a cell of tally b

cpdef enum Outcome:
    ATTACKER_WINS, DEFENDER_WINS, DRAW, STALEMATE, RETREATED, UNDECIDED

cdef struct Test:
    int kind, a, b

cdef struct Firer:
    int cell, dice, strength, spent  # `spent` is the cell that it moves to after firing
    int best_of                      # each of its dice is the best of so many

cdef struct Target:
    int cell, becomes, tier  # in order of loss; a lower tier must be emptied first
    int feeds                # where `becomes` stands, if earlier in the list, so that hits go one at a time; or -1
    # Passed over when it is the last of the tally `reserve`, and a later target repeats it. A unit that does not fight
    # is passed over instead once the pool has no target left that does.
    bint spared

cdef struct Modifier:
    int test, cells, add, cap
    int limit  # a tally of how many units it can serve, or -1

# Dice whose hits are assigned together.
cdef struct Pool:
    int side, test, die, manner
    int limit         # a tally that caps the dice or the targets, or -1
    bint pooled       # add up the strengths: each full `die` is a hit, and one die settles the rest
    bint shares       # pooled with the pool before it, on the same die
    bint claims       # its firers are not available to later pools of the salvo
    bint spends       # firing moves some of its firers to another cell
    bint contested    # its choice of victim could waste a later pool's hit
    # These refine pooled dice alone, in this order.
    int weights, scale        # a tally, or -1: each firer adds its strength times its weight, over the scale
    int confirm, confirm_die  # each hit stands only on a roll of `confirm` or less; 0 if all stand
    int hits_per              # so many hits count as one
    int firers, firers_end, targets, targets_end, modifiers, modifiers_end

cdef struct Op:
    int kind, test, map, pools, pools_end
    # A PICK's default takes at most so many units. For a SALVO whose targets fire back first, it is 1 more than the
    # op whose pools hold that return fire, and for any other SALVO it is 0.
    int most
    int usual
    # A tally, or -1. A PICK's default takes the cells that weigh most in it first; with -1, the first cells. For a
    # SALVO it gives each cell's place in an order of loss that spans the pools.
    int order

# A cell and its weight in a tally, or its destination in a map.
cdef struct Term:
    int cell, value

cdef struct Tables:
    int cells, ops, pools, tests
    int bounds[3]     # the cells of side s are bounds[s] to bounds[s + 1]
    int present[2]    # the tally of the units that keep a side in the battle
    int watched[2]    # a tally of some of those, which a policy may wait to see gone
    int reserve       # the tally that `spared` targets go by
    int decisive      # a win that leaves any of this tally is counted apart
    int rest          # the map that ends a round
    int steady        # every round from this one on is alike
    int last_round    # 0 if the battle has no limit
    int modifiers, most_shots
    bint names_targets
    bint takes_best   # some firer has a `best_of` above 1
    int *rank         # by cell; every hit lowers it and no map raises it
    int *soak         # by cell: the hits that one unit can take
    int *tallies      # rows of weights, by cell
    int *maps         # rows of destinations, by cell
    # The same rows without the cells that they ignore. Side s of row r is terms[at[2r + s]:at[2r + s + 1]].
    Term *terms
    int *tally_at
    int *map_at
    int *removes_only  # by map: whether it destroys every unit that it changes
    # By cell. If an attacker's and a defender's share another bit, one is sure to fire at the other next round.
    int *threat_bits
    int *modifier_refs
    Test *test
    Firer *firer
    Target *target
    Modifier *modifier
    Pool *pool
    Op *op


@cython.final
cdef class Program:
    cdef Tables tables
    cdef list blocks  # owns the memory that `tables` points to

    cdef int *matrix(self, rows, int low, int high) except NULL
    cdef list read_tests(self, list tests, int tallies)
    cdef int read_pools(self, list pools, list plain, int tallies) except -1
    cdef int read_ops(self, list ops, list plain, int maps, int tallies) except -1
    cdef int list_terms(self, int tallies, int maps) except -1
    cdef bytearray checked_counts(self, counts)
