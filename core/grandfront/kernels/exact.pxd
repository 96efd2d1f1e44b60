from libc.stdint cimport int64_t

from grandfront.kernels.combat cimport Field, Totals
from grandfront.kernels.store cimport Allowance, Interner, Vector


cdef struct Chance:
    int state
    double chance

# A distribution over one side's states.
cdef struct Spread:
    Vector chances
    int count

# A state in which mass can wait. They are numbered apart, to keep the planes of mass small.
cdef struct Rest:
    int state, level
    int next_in_level  # number + 1, or 0

cdef struct Side:
    int low, width   # its cells
    Interner states
    Vector rests
    int rest_count
    Vector levels    # the first rest of each level, + 1
    int top_level
    Spread outcomes  # what the current salvo makes of this side
    Spread scratch

cdef struct Solver:
    Field field
    Totals totals
    Allowance allowance
    int64_t work_left
    int steady       # later rounds share this round's planes
    Side sides[2]
    Vector planes    # by (round, op): a Vector of rows by attacker's rest, each a Vector of mass by defender's rest
    Vector used      # the planes that hold mass, in the order in which they are drained
    int used_count
    Interner volleys  # dice by strength -> where their hit chances start
    Vector volley_key
    Vector hit_chances
    Py_ssize_t hit_chances_used
    Vector pool_chances
    Vector before    # the counts at the start of the round being expanded, then the hits being tried for each pool
