cimport cython
from libc.math cimport sqrtf
from libc.string cimport memset

from grandfront.rules.unit_stats cimport Domain


# What a group of units brings to a battle. Every field is a sum over its units, so a move changes it in one step.
cdef struct Force:
    float hp, punch, squares, cost  # punch is hits in a round; squares is punch squared over hit points, less aircraft
    float free                      # hit points whose loss takes no punch away
    float air_hp, air_punch, air_cost
    float supports, supported       # the lesser is further punch
    float flak                      # for each watcher, the share of enemy aircraft that is shot down first
    float burden                    # what does not fight, but is lost with the battle
    float torpedoes                 # punch that cannot hit aircraft
    float stealth                   # hit points that aircraft cannot hit without a watcher
    float watchers                  # on land, the aircraft that guns can fire at; at sea, ships that detect
    float decks                     # berths less aircraft

cdef enum:
    FIELDS = 16

cdef struct Kind:
    Domain domain
    float cost
    int combat_steps, free_steps  # combat_steps is 0 for a type that cannot attack
    int bulk, holds, berths
    bint blitz, passes, carrier_based, produces
    Force attack[2]  # on land, and at sea
    Force defence[2]

cdef struct Clash:
    float win, capture
    float attacker_loss, defender_loss  # in money
    float left                          # the share of the attacker's surface units that outlive a win
    float lead                          # of the attacker, in might
    float attacker_air, defender_air    # the part of each loss that is aircraft


@cython.final
cdef class UnitValues:
    cdef bytearray block
    cdef Kind *kinds
    cdef int size


cdef inline float within(float value, float low, float high) noexcept nogil:
    return low if value < low else high if value > high else value


cdef inline Force no_force() noexcept nogil:
    cdef Force force
    memset(&force, 0, sizeof(Force))
    return force


cdef inline void add(Force *force, const Force *other, float times) noexcept nogil:
    cdef Force source = other[0]  # a copy cannot overlap, so the loop is vectorized
    cdef int at
    for at in range(FIELDS):
        (<float *> force)[at] += (<float *> &source)[at] * times


cdef inline float surface(const Force *force) noexcept nogil:
    return force.hp - force.air_hp


cdef inline float might(const Force *force) noexcept nogil:
    """Its strength in a battle to the end, which grows in step with its size."""
    return sqrtf(max(0, force.hp * (force.punch + min(force.supports, force.supported))))


cdef void clash(const Force *attacker, const Force *defender, float edge, float luck, Clash *result) noexcept nogil
cdef void skirmish(const Force *attacker, const Force *defender, float luck, Clash *result) noexcept nogil
