"""Estimates a battle in some tens of nanoseconds, which a search needs and exact odds cannot give.

By Lanchester's square law, the side with more hit points times punch wins. The dice blur that by about the root of all
the punch. The constants are fitted to exact odds; tests/bots/test_estimates.py holds them to those.
"""

cimport cython
from libc.math cimport sqrtf

cdef Force NO_FORCE
FORCE_FIELDS = tuple(<dict> NO_FORCE)
cdef float NOTHING = 1e-3


@cython.final
cdef class UnitValues:
    """One power's unit types, from mappings with the fields of a Kind."""

    def __cinit__(self, list kinds not None):
        cdef int at
        self.size, self.block = len(kinds), bytearray((len(kinds) + 1) * sizeof(Kind))
        self.kinds = <Kind *> <char *> self.block
        for at in range(self.size):
            self.kinds[at] = kinds[at]


cdef inline float chance_of(float z) noexcept nogil:
    """Close to the normal distribution, and the same on every machine."""
    cdef float odds = 1 + abs(z) * (<float> 0.2 + <float> 0.028 * z * z)
    odds *= odds
    odds *= odds
    odds = 1 / (1 + odds * odds)
    return 1 - odds if z > 0 else odds


cdef inline float margin_of_a_win(float z) noexcept nogil:
    return z + <float> 0.8 / ((1 + z) * (1 + z)) if z > 0 else <float> 0.8 / (1 - <float> 0.45 * z)


cdef inline float order_bonus(const Force *force, float punch) noexcept nogil:
    """The weak are lost first, so a mixed force beats an even one with the same sums."""
    cdef float squares = force.squares + <float> 0.5 * min(force.supports, force.supported)
    return 1 + <float> 0.5 * sqrtf(within(squares * force.hp / (punch * punch) - 1, 0, 1))


cdef inline float punch_against(const Force *force, const Force *foe) noexcept nogil:
    cdef float punch = force.punch + min(force.supports, force.supported)
    if force.torpedoes > 0 and foe.air_hp > 0:
        punch -= force.torpedoes * max(0, 1 - 2 * surface(foe) / foe.hp)
    return punch


cdef inline float cost_of(const Force *force, float hits) noexcept nogil:
    """Free hits go first, then the cheaper surface units, and aircraft last."""
    cdef float below = surface(force) - force.free, share
    hits -= force.free
    if hits <= 0:
        return 0
    if hits < below:
        share = hits / below
        return (force.cost - force.air_cost) * share * (<float> 0.8 + <float> 0.2 * share)
    return force.cost - force.air_cost * max(0, 1 - (hits - below) / (force.air_hp + NOTHING))


cdef inline float hits_taken(const Force *force, float bonus, float kept, float fire) noexcept nogil:
    """By a winner that keeps this share of its strength, against an enemy whose first round has this much `fire`."""
    return min(force.hp * <float> 0.9, max(fire, force.hp * (1 - kept) * bonus + <float> 0.45 * fire))


cdef inline void ground(Force *force, float share) noexcept nogil:
    """Take a share of the aircraft out."""
    force.squares -= share * force.air_punch * force.air_punch / force.air_hp
    force.hp -= share * force.air_hp
    force.punch -= share * force.air_punch
    force.cost -= share * force.air_cost
    force.air_hp *= 1 - share
    force.air_punch *= 1 - share
    force.air_cost *= 1 - share


cdef void clash(const Force *attacker, const Force *defender, float edge, Clash *result) noexcept nogil:
    """`edge` is added to the attacker's lead, in standard deviations."""
    cdef Force a = attacker[0], d = defender[0]
    cdef float punch_a, punch_d, bonus_a, bonus_d, might_a, might_d, blur, z, lost, share, shot_down = 0
    if d.flak > 0 and a.air_hp > 0:
        share = min(d.flak / d.watchers, <float> 0.9)
        shot_down = a.air_cost * share
        ground(&a, share)
    if d.stealth > 0 and a.watchers <= 0 and a.air_hp > surface(&a):
        d.cost *= 1 - d.stealth / d.hp
        d.hp, d.punch, d.torpedoes = d.hp - d.stealth, d.punch - d.torpedoes, 0
    punch_a = punch_against(&a, &d) if a.hp > NOTHING else 0
    punch_d = punch_against(&d, &a) if d.hp > NOTHING else 0
    if punch_a < NOTHING:
        result[0] = Clash(0, 0, a.cost + a.burden if punch_d > NOTHING else 0, 0, 1)
        return
    if punch_d < NOTHING:
        result[0] = Clash(1, surface(&a) > NOTHING, shot_down, d.cost + d.burden, 1)
        return
    bonus_a, bonus_d = order_bonus(&a, punch_a), order_bonus(&d, punch_d)
    might_a, might_d = sqrtf(a.hp * punch_a * bonus_a), sqrtf(d.hp * punch_d * bonus_d)
    blur = sqrtf(
        <float> 0.34 * (
            punch_a * max(<float> 0.25, 1 - punch_a / a.hp) + punch_d * max(<float> 0.25, 1 - punch_d / d.hp)
        )
    )
    z = (might_a - might_d) / blur + edge
    result.win = chance_of(z - <float> 0.06)
    lost = hits_taken(&a, bonus_a, sqrtf(blur * margin_of_a_win(z) * (might_a + might_d)) / might_a, punch_d)
    result.left = within(1 - (lost - a.free) / (surface(&a) + NOTHING), 0.05, 1)
    result.capture = result.win * within(surface(&a) - lost, 0.25, 1) if surface(&a) > NOTHING else 0
    result.attacker_loss = shot_down + result.win * cost_of(&a, lost) + (1 - result.win) * (a.cost + a.burden)
    lost = hits_taken(&d, bonus_d, sqrtf(blur * margin_of_a_win(-z) * (might_a + might_d)) / might_d, punch_a)
    result.defender_loss = (1 - result.win) * cost_of(&d, lost) + result.win * (d.cost + d.burden)


cdef Force force_of(list army, bint attacking, bint at_sea):
    cdef Force force = NO_FORCE
    cdef UnitValues values
    cdef int kind
    for values, kind, count in army:
        if not 0 <= kind < values.size:
            raise ValueError("there is no such type")
        add(&force, &values.kinds[kind].attack[at_sea] if attacking else &values.kinds[kind].defence[at_sea], count)
    return force


def estimate(list attackers not None, list defenders not None, bint at_sea):
    """The fields of a Clash, for two lists of (values, index of a type, count)."""
    cdef Force attack = force_of(attackers, True, at_sea), defence = force_of(defenders, False, at_sea)
    cdef Clash result
    clash(&attack, &defence, 0, &result)
    return result
