"""A named target's fire at the units that named it, before they strike."""

from libc.stdint cimport int64_t
from libc.string cimport memset

from grandfront.kernels.battle.fire cimport (
    confirmed_hits,
    confirming_dice,
    count_hits,
    dice_needed,
    hit_chances,
    most_hits,
    named_firers,
    named_targets,
)
from grandfront.kernels.battle.frame cimport BattleFrame, Shot
from grandfront.kernels.battle.program cimport Pool, Tables
from grandfront.kernels.battle.stepper cimport Stepper

cdef enum:
    MOST_RETURNED = 1000  # hits from one unit


cdef int plan_return_fire(BattleFrame *frame, int op, int cell) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef const Pool *pool
    cdef int source = t.op[op].most - 1, number, at
    cdef int64_t strength
    if not 0 <= source < t.ops:
        return -1
    for number in range(t.op[source].pools, t.op[source].pools_end):
        pool = t.pool + number
        for at in range(pool.firers, pool.firers_end):
            if pool.pooled and t.firer[at].cell == cell:
                strength = t.firer[at].dice * t.firer[at].strength
                if pool.weights >= 0:
                    strength = strength * max(0, t.tallies[pool.weights * t.cells + cell]) // pool.scale
                frame.fire[number].strength = strength
                return number
    return -1


cdef inline int aimed_at(int firers, int place, int targets) noexcept nogil:
    """How many of the first `firers` take that target."""
    return (firers + targets - 1 - place) // targets


cdef int survivors(const BattleFrame *frame, int pool, int place, int targets, int hits) noexcept nogil:
    cdef const Shot *shot
    cdef int at, before, units, killed, soak = 0, lost = 0
    while True:
        before, soak = 0, soak + 1
        for at in range(frame.fire[pool].shots, frame.fire[pool].shots_end):
            shot = frame.shots + at
            if shot.dice:
                units = aimed_at(before + shot.units, place, targets) - aimed_at(before, place, targets)
                before += shot.units
                killed = min(units, hits // soak) if frame.tables.soak[shot.cell] == soak else 0
                hits, lost = hits - killed * soak, lost + killed
        if hits <= soak:
            return aimed_at(before, place, targets) - lost


cdef void survivor_chances(const BattleFrame *frame, int pool, int answer, int place, int targets, double *chances,
                           int most) noexcept nogil:
    cdef double returned[MOST_RETURNED + 1]
    cdef int top = min(most_hits(frame, answer), <int> MOST_RETURNED), hits
    hit_chances(frame, answer, top, returned)
    memset(chances, 0, (most + 1) * sizeof(double))
    for hits in range(top + 1):
        chances[min(most, survivors(frame, pool, place, targets, hits))] += returned[hits]


cdef double chance_of_no_strike(BattleFrame *frame, int op, int pool) noexcept nogil:
    cdef const Tables *t = frame.tables
    cdef int firers = named_firers(frame, pool), targets = named_targets(t, pool, frame.counts)
    cdef int at, _unit, answer, place = 0
    cdef double chances[2]
    cdef double chance = 1
    for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
        answer = plan_return_fire(frame, op, t.target[at].cell)
        for _unit in range(min(frame.counts[t.target[at].cell], min(firers, targets) - place)):
            if answer < 0:
                return 0
            survivor_chances(frame, pool, answer, place, targets, chances, 1)
            chance, place = chance * chances[0], place + 1
    return chance


def return_fire_chances(Stepper stepper not None, int cell):
    """For one unit of `cell`: (pool, the chance of each number of hits), or None."""
    cdef BattleFrame *frame = &stepper.frame
    cdef double chances[MOST_RETURNED + 1]
    cdef int pool = plan_return_fire(frame, frame.op, cell), top, hits
    if pool < 0:
        return None
    top = min(most_hits(frame, pool), <int> MOST_RETURNED)
    hit_chances(frame, pool, top, chances)
    return pool, [chances[hits] for hits in range(top + 1)]


def roll_return_fire(Stepper stepper not None, int cell, draw):
    """For one unit of `cell`: (pool, strength, dice, hits), or None. `draw(count, sides, turn)` gives the dice."""
    cdef BattleFrame *frame = &stepper.frame
    cdef int pool = plan_return_fire(frame, frame.op, cell), hits
    if pool < 0:
        return None
    cdef bytes first = draw(dice_needed(frame, pool), frame.tables.pool[pool].die, 0), opening = first + b"\1"
    hits = count_hits(frame, pool, opening)
    cdef bytes second = draw(confirming_dice(frame, pool, hits), frame.tables.pool[pool].confirm_die, 1)
    if len(second) < confirming_dice(frame, pool, hits):
        raise ValueError("too few dice")
    return pool, frame.fire[pool].strength, first + second, confirmed_hits(frame, pool, hits, second)
