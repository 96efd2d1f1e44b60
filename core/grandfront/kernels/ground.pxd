from grandfront.kernels.graph cimport Distances
from grandfront.kernels.sets cimport SpaceSet
from grandfront.kernels.situation cimport Situation


cdef class Ground:
    cdef readonly Situation state
    cdef readonly object world, power
    cdef readonly tuple friends, enemies, enemies_at_sea
    # Each is None until its property is first read.
    cdef object _bans, _on_turn, _closed_borders, _homeward
    cdef object _passable, _land, _friendly, _hostile, _held, _airfields, _infiltrated, _contested
    cdef object _occupied, _obstructed, _defended, _blocked, _watched

    cdef SpaceSet territories(self, str slot, tuple powers)
    cdef SpaceSet surfaced(self, powers, having, domain)
    cdef with_enemy(self, having)
    cdef refined(self, event, spaces)
    cpdef transit(self, stats)
    cpdef profile(self, stats, bint combat)
    cdef surface_profile(self, stats, bint combat)
    cpdef Distances flights(self, start, steps=*)


cpdef follows_blitz(stats)
