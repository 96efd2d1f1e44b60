cdef enum Domain:
    LAND, AIR, SEA, FIXED


cdef class Stats:
    cdef dict __dict__
    cdef readonly frozenset _changes  # the names of the `StatChange`s that such a unit is under
    cdef Domain domain
    cdef long move, combat_extra, noncombat_extra, bulk, holds, berths, per_transport
    # Of these, only whether it has any.
    cdef bint attack, bombard, casualty, combat_move, keeps_damage
    cdef bint blitz, follows_blitz, passes, lurks, carrier_based, rides, evades_aa, second_phase, loads_under_fire
