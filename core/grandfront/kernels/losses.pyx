"""Assigns hits by the order of loss, wasting none that could be placed."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from grandfront.kernels.field cimport Field, first_target, tally, wound
from grandfront.kernels.program cimport MOST_UNITS, NAMED, Tables, Target
from grandfront.kernels.volleys cimport named_firers, named_targets

cdef enum:
    MOST_CONTESTANTS = 8  # `placeable` tries every subset of the pools


cdef inline int exposed(const Tables *tables, const Target *target, const int *counts) noexcept nogil:
    """How many units may be lost at this place in the order."""
    if target.spared and counts[target.cell]:
        return max(0, min(counts[target.cell], tally(tables, tables.reserve, counts) - 1))
    return counts[target.cell]


cdef int strike(const Tables *tables, int pool, int hits, int *counts) noexcept nogil:
    cdef int at = tables.pool[pool].targets, taken
    cdef const Target *target
    while hits and at < tables.pool[pool].targets_end:
        target = tables.target + at
        taken = min(1 if target.feeds >= 0 else hits, exposed(tables, target, counts))
        wound(target, taken, counts)
        hits -= taken
        at = target.feeds if taken and target.feeds >= 0 else at + 1
    return hits


cdef void strike_unit(const Tables *tables, int pool, int at, int hits, int *counts) noexcept nogil:
    cdef int cell, end = tables.pool[pool].targets_end
    while hits and at < end and counts[tables.target[at].cell]:
        wound(tables.target + at, 1, counts)
        hits, cell, at = hits - 1, tables.target[at].becomes, tables.pool[pool].targets
        while hits and at < end and tables.target[at].cell != cell:
            at += 1


cdef void strike_named(Field *field, int pool) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef const uint8_t *scored = field.scored + t.pool[pool].side * MOST_UNITS
    cdef int firers = named_firers(field, pool), targets = named_targets(t, pool, field.counts)
    cdef int at, _unit, firer, hits, place = 0
    memcpy(field.spare_counts, field.counts, t.cells * sizeof(int))
    for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
        for _unit in range(min(field.spare_counts[t.target[at].cell], min(firers, targets) - place)):
            hits, firer = 0, place
            while firer < firers:
                hits += scored[firer]
                firer += targets
            strike_unit(t, pool, at, hits, field.counts)
            place += 1


cdef int placeable(const Field *field, int pool, const int *hits, const int *counts) noexcept nogil:
    # Maximum flow as a minimum cut: a set of pools is limited by its targets, and the rest by their hits.
    cdef const Tables *t = field.tables
    cdef int contestants[MOST_CONTESTANTS]
    cdef int count = 0, number, subset, member, at, cell, cut, best = -1
    for number in range(pool, t.op[field.op].pools_end):
        if hits[number] and t.pool[number].side == t.pool[pool].side and count < MOST_CONTESTANTS:
            contestants[count] = number
            count += 1
    for subset in range(1 << count):
        memset(field.claimed, 0, t.cells * sizeof(int))
        cut = 0
        for member in range(count):
            number = contestants[member]
            if not subset >> member & 1:
                cut += hits[number]
                continue
            for at in range(t.pool[number].targets, t.pool[number].targets_end):
                cell = t.target[at].cell
                if not field.claimed[cell]:
                    field.claimed[cell] = True
                    cut += counts[cell] * t.soak[cell]
        if best < 0 or cut < best:
            best = cut
    return best


cdef int careful_target(Field *field, int pool) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef int first = first_target(t, pool, field.counts), at, best, after
    while 0 <= first < t.pool[pool].targets_end - 1 and not exposed(t, t.target + first, field.counts):
        first += 1
    if first < 0 or not t.pool[pool].contested:
        return first
    best = placeable(field, pool, field.hits, field.counts)
    for at in range(first, t.pool[pool].targets_end):
        if t.target[at].tier == t.target[first].tier and exposed(t, t.target + at, field.counts):
            wound(t.target + at, 1, field.counts)
            field.hits[pool] -= 1
            after = placeable(field, pool, field.hits, field.counts)
            field.hits[pool] += 1
            wound(t.target + at, -1, field.counts)
            if after + 1 >= best:
                return at
    return first


cdef bint strike_without_waste(Field *field, int pool) noexcept nogil:
    """Whether the plain order of loss places every hit from `pool` on. It nearly always does, and is far cheaper."""
    cdef const Tables *t = field.tables
    cdef int number
    memcpy(field.spare_counts, field.counts, t.cells * sizeof(int))
    for number in range(pool, t.op[field.op].pools_end):
        if t.pool[number].side == t.pool[pool].side and strike(t, number, field.hits[number], field.spare_counts):
            return False
    return True


cdef void assign_hits(Field *field, int side) noexcept nogil:
    cdef const Tables *t = field.tables
    cdef int pool, at
    for pool in range(t.op[field.op].pools, t.op[field.op].pools_end):
        if t.pool[pool].side != side or not field.hits[pool]:
            continue
        if t.pool[pool].manner == NAMED:
            strike_named(field, pool)
        elif t.pool[pool].contested and not strike_without_waste(field, pool):
            while field.hits[pool]:
                at = careful_target(field, pool)
                if at < 0:
                    break
                wound(t.target + at, 1, field.counts)
                field.hits[pool] -= 1
        else:
            strike(t, pool, field.hits[pool], field.counts)
        field.hits[pool] = 0
