# cython: nonecheck=True, allow_none_for_extension_args=False
"""What cities and capitals are worth, as the game stands."""

from grandfront.engine.state cimport State
from grandfront.kernels.position.slots cimport item_in, number_in
from grandfront.kernels.position.unit_rows cimport is_in
from grandfront.kernels.support.item cimport Item

from grandfront.rules.world import FAR


cdef double growth(State state, weights) except? -1:
    """Armies grow from round to round. If what they fight for did not, nobody would risk one."""
    return 1 + <double> weights["impatience"] * (number_in(state, "round", None) - 1)


cdef tuple city_worth(long short_by, double times, weights):
    """A city is worth more the nearer that it would bring a side to winning."""
    cdef double decisive = weights["victory"] if short_by <= 1 else weights["near_victory"] if short_by == 2 else 0
    cdef double needed = max(1, short_by)
    return (<double> weights["city"] + <double> weights["city_at_stake"] / (needed * needed)) * times, decisive * times


cdef list city_prizes(Terrain terrain, cities, needed, weights):
    """For spaces of which each side must hold so many to win."""
    cdef list holders = [], found = []
    for city in cities:
        owner = item_in(terrain.state, "owner", city)
        holders.append(None if owner is None else owner.side)
    side = terrain.power.side
    cdef long ours = needed.get(side, FAR) - holders.count(side), theirs = FAR
    for other, count in needed.items():
        if other is not side:
            theirs = min(theirs, <long> count - holders.count(other))
    to_take = city_worth(min(ours, theirs + 1), growth(terrain.state, weights), weights)
    to_keep = city_worth(min(theirs, ours + 1), growth(terrain.state, weights), weights)
    for at in range(len(cities)):
        prize, decisive = to_keep if holders[at] is side else to_take
        found.append(((<Item?> cities[at]).index, prize, 0, decisive))
    return found


cdef list prizes(Terrain terrain, weights):
    """Rows of the index of a space, and its prize, spoils and decisive worth."""
    cdef State state = terrain.state
    cdef list found = []
    cdef double half = <double> weights["capital"] / 2 * growth(state, weights), spoils
    for cities, needed in state.gather("victory-terms"):
        found += city_prizes(terrain, tuple(cities), needed, weights)
    for power in state.layout.powers:
        capital, spoils = power.capital, 0
        if capital is None:
            continue
        if item_in(state, "owner", capital) is power:
            spoils = half if power in terrain.friends else half + <double> state.cash(power)
        found.append(((<Item?> capital).index, half, spoils, 0))
    return found


cdef vital_spaces(Terrain terrain):
    """Those that its side has yet to take, if it can win only by holding every one."""
    terms = terrain.state.gather("victory-terms")
    if len(terms) != 1 or terms[0][1].get(terrain.power.side) != len(terms[0][0]):
        return terrain.world.nowhere
    return terrain.world.set_of(terms[0][0]) - terrain.friendly


def rough_prize(State state, power, space, weights):
    """What a territory is worth to a power that has no plan for it."""
    cdef double found = <double> weights["holding"] * number_in(state, "value", space)
    for index, prize, spoils, decisive in prizes(Terrain(state, power), weights):
        if index == space.index:
            found += prize + spoils + decisive / 2
    return found


cdef list capitals_by_nearness(world, side):
    ours = [world.distances(p.capital, world.passable) for p in world.powers if p.side is side and p.capital]
    theirs = [p.capital for p in world.powers if p.side is not side and not p.side.neutral and p.capital]
    return sorted(theirs, key={capital: sum([steps.get(capital) or 0 for steps in ours]) for capital in theirs}.get)


cdef int main_objective(Terrain terrain) except -2:
    """The capital of another side that is nearest to all of ours, or -1. Allies agree on it, so they concentrate."""
    memo, key = terrain.state.rules.memo, ("capitals by nearness", terrain.power.side)
    if key not in memo:
        memo[key] = capitals_by_nearness(terrain.world, terrain.power.side)
    for capital in memo[key]:
        if not is_in(capital, terrain.friendly):
            return capital.index
    return -1
