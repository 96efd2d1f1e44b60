"""Estimates a battle in some tens of nanoseconds, which a search needs and exact odds cannot give.

By Lanchester's square law, the side with more hit points times punch wins. The dice blur that by about the root of all
the punch. The constants are fitted to exact odds; tests/bots/test_estimates.py holds them to those.
"""

cimport cython
from libc.math cimport sqrtf

FORCE_FIELDS = tuple(<dict> no_force())
cdef float NOTHING = 1e-3
cdef float CHEAPEST = 0.85  # as a rule, the price of a force's cheapest unit, as a share of the mean
cdef float STEADY = 0.4  # the variance that is left in a battle whose dice are pooled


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


cdef inline float power_of(const Force *force) noexcept nogil:
    """Hit points times punch. The weak are lost first, so a mixed force beats an even one with the same sums."""
    cdef float support = min(force.supports, force.supported), punch = force.punch + support
    cdef float troops = surface(force) - force.free, theirs = punch - force.air_punch
    cdef float variety = sqrtf(max(0, (force.squares + <float> 0.5 * support) * troops - theirs * theirs))
    return max(
        NOTHING * NOTHING,
        punch * (force.hp + <float> 0.66 * force.free + <float> 0.18)
        + <float> 0.55 * (troops * force.air_punch - force.air_hp * theirs)
        + <float> 0.34 * troops * min(variety, theirs),
    )


cdef inline float variance_of(const Force *force, float punch) noexcept nogil:
    return punch * max(<float> 0.25, 1 - <float> 1.09 * punch / force.hp)


cdef inline float punch_against(const Force *force, const Force *foe) noexcept nogil:
    cdef float punch = force.punch + min(force.supports, force.supported)
    if force.torpedoes > 0 and foe.air_hp > 0:
        punch -= force.torpedoes * max(0, 1 - 2 * surface(foe) / foe.hp)
    return punch


cdef inline float cost_of(const Force *force, float hits, float first) noexcept nogil:
    """Free hits go first, then the surface units from one at `first` times their mean price, and aircraft last."""
    cdef float below = surface(force) - force.free, share
    hits -= force.free
    if hits <= 0:
        return 0
    if hits < below:
        share = hits / below
        return (force.cost - force.air_cost) * share * (first + (1 - first) * share)
    return force.cost - force.air_cost * max(0, 1 - (hits - below) / (force.air_hp + NOTHING))


cdef inline float hits_taken(const Force *force, float kept, float fire) noexcept nogil:
    """By a winner that keeps this share of its might, against an enemy whose first round has this much `fire`."""
    cdef float hits = force.hp * (1 - min(1, kept)) * <float> 0.95 + <float> 0.47 * fire
    return min(force.hp * <float> 0.86, max(<float> 0.91 * fire, hits))


cdef inline float mean_cost(const Force *force, float hits, float first, float *in_aircraft) noexcept nogil:
    """Bad luck costs more than good luck saves."""
    cdef float spread = <float> 2.91 * sqrtf(hits), on_surface = force.cost - force.air_cost
    cdef float usual = cost_of(force, hits - <float> 0.136 * spread, first)
    cdef float unlucky = cost_of(force, hits + spread, first)
    in_aircraft[0] = <float> 0.88 * max(0, usual - on_surface) + <float> 0.12 * max(0, unlucky - on_surface)
    return <float> 0.88 * usual + <float> 0.12 * unlucky


cdef inline float open_battle(Force *a, Force *d) noexcept nogil:
    """Take out the aircraft that guns shoot down, and the ships that cannot be found. Return the former's price."""
    cdef float share, shot_down = 0
    if d.flak > 0 and a.air_hp > 0:
        share = min(d.flak / max(d.watchers, a.air_hp), <float> 0.9)
        shot_down = a.air_cost * share
        a.hp, a.punch, a.cost = a.hp - share * a.air_hp, a.punch - share * a.air_punch, a.cost - shot_down
        a.air_hp, a.air_punch, a.air_cost = a.air_hp * (1 - share), a.air_punch * (1 - share), a.air_cost - shot_down
    if d.stealth > 0 and a.watchers <= 0 and (a.air_hp > surface(a) or d.stealth > d.hp - NOTHING):
        share = d.stealth / (surface(d) + NOTHING)
        d.cost, d.squares = d.cost - (d.cost - d.air_cost) * share * share, d.squares * (1 - share)
        d.hp, d.punch, d.torpedoes = d.hp - d.stealth, d.punch - d.torpedoes, 0
    return shot_down


cdef void clash(const Force *attacker, const Force *defender, float edge, float luck, Clash *result) noexcept nogil:
    """A battle to the end. `edge` is added to the attacker's lead, in standard deviations.

    `luck` is 1 where each unit rolls its own dice, and 0 where they are pooled.
    """
    cdef Force a = attacker[0], d = defender[0]
    cdef float shot_down = open_battle(&a, &d), power, might_a, might_d, blur, z, draw, lose, lost, air
    cdef float punch_a = punch_against(&a, &d) if a.hp > NOTHING else 0
    cdef float punch_d = punch_against(&d, &a) if d.hp > NOTHING else 0
    if punch_a < NOTHING:
        result[0] = Clash(0, 0, a.cost + a.burden if punch_d > NOTHING else 0, 0, 1, -might(&d), 0, 0)
        return
    if punch_d < NOTHING:
        result[0] = Clash(1, surface(&a) > NOTHING, shot_down, d.cost + d.burden, 1, might(&a), shot_down, d.air_cost)
        return
    power = power_of(&a) * punch_a / (a.punch + min(a.supports, a.supported))
    might_a, might_d = sqrtf(power), sqrtf(power_of(&d) * punch_d / d.punch)
    blur = variance_of(&a, punch_a) + variance_of(&d, punch_d)
    blur = sqrtf(<float> 0.31 * (luck * blur + (1 - luck) * min(blur, STEADY)))
    z, draw = (might_a - might_d) / blur + edge, <float> 0.24 * sqrtf(punch_a * punch_d / (a.hp * d.hp)) / blur
    result.lead, result.win, lose = might_a - might_d, chance_of(z - draw), chance_of(-z - draw)
    if surface(&a) <= NOTHING:
        result.capture = 0
    elif a.air_hp > 0:  # it needs a land unit to outlive the battle, and those are lost first
        power = sqrtf(max(0, power - a.air_punch * (<float> 1.26 * a.air_hp + <float> 0.97)))
        result.capture = max(NOTHING * result.win, chance_of(z - draw - (might_a - power) / blur))
    else:
        result.capture = result.win
    lost = hits_taken(&a, sqrtf(blur * margin_of_a_win(z) * (might_a + might_d)) / might_a, punch_d)
    result.left = within(1 - (lost - a.free) / (surface(&a) + NOTHING), 0.05, 1)
    result.attacker_loss = shot_down + result.win * mean_cost(&a, lost, CHEAPEST, &air)
    result.attacker_loss += (1 - result.win) * (a.cost + a.burden)
    result.attacker_air = shot_down + result.win * air + (1 - result.win) * a.air_cost
    lost = hits_taken(&d, sqrtf(blur * margin_of_a_win(-z) * (might_a + might_d)) / might_d, punch_a)
    result.defender_loss = lose * mean_cost(&d, lost, CHEAPEST, &air) + (1 - lose) * (d.cost + d.burden)
    result.defender_air = lose * air + (1 - lose) * d.air_cost


cdef inline float cheapest_of(const Force *force) noexcept nogil:
    """Units that differ in punch differ in price."""
    cdef float punch = force.punch - force.air_punch + NOTHING
    return 1 - min(<float> 0.25, sqrtf(max(0, force.squares * (surface(force) - force.free) / (punch * punch) - 1)))


cdef void skirmish(const Force *attacker, const Force *defender, float luck, Clash *result) noexcept nogil:
    """One round, after which the attacker means to retreat. `win` is the chance that nobody is left to retreat from."""
    cdef Force a = attacker[0], d = defender[0]
    cdef float shot_down = open_battle(&a, &d), dealt = punch_against(&a, &d), taken = punch_against(&d, &a), air
    result[0] = Clash(0, 0, 0, 0, within(1 - taken / (surface(&a) + NOTHING), 0.05, 1), 0, 0, 0)
    result.win = chance_of((dealt + <float> 0.5 - d.hp) / sqrtf(luck * variance_of(&a, dealt) + <float> 0.03))
    result.attacker_loss = shot_down + mean_cost(&a, taken, cheapest_of(&a), &air)
    result.attacker_air, result.defender_loss = shot_down + air, cost_of(&d, min(dealt, d.hp), cheapest_of(&d))


cdef Force force_of(list army, bint attacking, bint at_sea):
    cdef Force force = no_force()
    cdef UnitValues values
    cdef int kind
    for values, kind, count in army:
        if not 0 <= kind < values.size:
            raise ValueError("there is no such type")
        add(&force, &values.kinds[kind].attack[at_sea] if attacking else &values.kinds[kind].defence[at_sea], count)
    return force


def estimate(list attackers not None, list defenders not None, bint at_sea, float luck=1):
    """The fields of a Clash, for two lists of (values, index of a type, count)."""
    cdef Force attack = force_of(attackers, True, at_sea), defence = force_of(defenders, False, at_sea)
    cdef Clash result
    clash(&attack, &defence, 0, luck, &result)
    return result
