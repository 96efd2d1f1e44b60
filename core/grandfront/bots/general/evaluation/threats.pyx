"""What the enemy could send against each space on its next turn."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from grandfront.bots.general.arena cimport Arena
from grandfront.bots.general.evaluation.lanchester cimport add, might, surface
from grandfront.bots.general.model cimport ENEMY, IS_ENEMY, IS_FRIENDLY, IS_SEA, NEXT_ENEMY, Stack, fear_at
from grandfront.kernels.graph.search cimport FAR, Profile
from grandfront.kernels.graph.space_set cimport set_bit
from grandfront.rules.unit_stats cimport AIR, LAND, SEA

cdef float LOAD = 2  # units on a transport, as a rule


# Where the enemy may go, once the plan is carried out.
cdef struct Ways:
    Profile march, blitz, sail


cdef int find_ways(Model m, const Force *held, const char *taken, Arena scratch, Ways *ways) except -1:
    cdef int words = m.size // 64 + 1, space
    cdef uint64_t *land = <uint64_t *> scratch.allocate(5 * words, sizeof(uint64_t))
    cdef uint64_t *their_land = land + words
    cdef uint64_t *clear_land = land + 2 * words
    cdef uint64_t *sea = land + 3 * words
    cdef uint64_t *clear_sea = land + 4 * words
    for space in range(m.size):
        if m.flags[space] & IS_SEA:
            set_bit(sea, space)
            if surface(held + space) <= held[space].stealth:
                set_bit(clear_sea, space)
        if m.flags[space] & (IS_ENEMY | IS_FRIENDLY):
            set_bit(land, space)
            if not (taken[space] or m.flags[space] & IS_FRIENDLY):
                set_bit(their_land, space)
                set_bit(clear_land, space)
            elif held[space].hp + held[space].burden <= 0:
                set_bit(clear_land, space)
    ways[0] = Ways(Profile(land, their_land, NULL), Profile(land, clear_land, NULL), Profile(sea, clear_sea, NULL))
    return 0


cdef inline int advance(Model m, const Stack *stack, const Ways *ways) noexcept:
    """List in `graph.found` the spaces that a land unit or ship can reach, its own first, and return how many."""
    cdef const Profile *by_land = &ways.blitz if stack.kind.blitz else &ways.march
    return m.graph.explore(&ways.sail if stack.kind.domain == SEA else by_land, stack.space, stack.kind.combat_steps)


cdef inline void bring_nearer(Model m, unsigned char *steps, int base) noexcept:
    cdef const unsigned char *from_base = m.distances.row(base)
    cdef int space, size = m.size
    for space in range(size):
        steps[space] = min(steps[space], from_base[space])


cdef void find_homes(Model m, const Ways *ways, const char *taken, unsigned char *home, int *queue) noexcept:
    """The steps from each space to an enemy airfield, and after those, to one or to where a carrier may sail."""
    cdef int space, at, zones
    memset(home, FAR, m.size)
    for space in range(m.size):
        if m.flags[space] & IS_ENEMY and not taken[space]:
            bring_nearer(m, home, space)
    memcpy(home + m.size, home, m.size)
    for at in range(m.stack_count):
        if m.stack[at].kind.berths:
            zones = advance(m, m.stack + at, ways)
            memcpy(queue, m.graph.found, zones * sizeof(int))  # to read a distance may take another search
            for space in queue[:zones]:
                bring_nearer(m, home + m.size, space)


cdef void add_sorties(Model m, const Stack *stack, const unsigned char *home, Force *wave, int *queue) noexcept:
    cdef const unsigned char *out = m.by_air.row(stack.space)
    cdef int space, steps = stack.kind.combat_steps, size = m.size, count = 0
    home += size * stack.kind.carrier_based
    for space in range(size):  # with no branch, which would be mispredicted
        queue[count] = space
        count += out[space] + home[space] <= steps
    for space in queue[:count]:
        if space != stack.space:
            add(wave + space, &stack.kind.attack[m.flags[space] & IS_SEA], stack.count)


cdef inline bint attacks_on_surface(const Stack *stack) noexcept:
    return stack.kind.domain != AIR and not stack.aboard and (not stack.kind.holds or stack.kind.attack[1].punch)


cdef inline bint go_together(const Stack *one, const Stack *other) noexcept:
    return (
        one.power == other.power and one.kind.combat_steps == other.kind.combat_steps
        and one.kind.domain == other.kind.domain and one.kind.blitz == other.kind.blitz and attacks_on_surface(other)
    )


cdef void add_column(Model m, const Stack *stack, const Ways *ways, Force *wave) noexcept:
    """All the stacks of a space that move alike are added with the first of them."""
    cdef int at = m.first_stack[stack.space], at_sea = stack.kind.domain == SEA
    cdef const Stack *other
    cdef Force column
    memset(&column, 0, sizeof(Force))
    while at >= 0:
        other, at = m.stack + at, m.stack[at].next
        if go_together(stack, other):
            if other > stack:
                return
            add(&column, &other.kind.attack[at_sea], other.count)
    for at in range(stack.kind.domain == LAND or m.combat, advance(m, stack, ways)):
        add(wave + m.graph.found[at], &column, 1)


cdef float troops_in(Model m, int power, int space, Force *troops) noexcept:
    cdef int at = m.first_stack[space]
    cdef float count = 0
    cdef const Stack *stack
    while at >= 0:
        stack, at = m.stack + at, m.stack[at].next
        if stack.power == power and stack.kind.bulk and stack.kind.combat_steps:
            add(troops, &stack.kind.attack[0], stack.count)
            count += stack.count
    return count


cdef void add_landings(
    Model m, const Stack *ships, const Ways *ways, const Force *held, const char *taken, Force *wave, int *seen
) noexcept:
    """The transports carry their cargo, and a share of the troops on the coasts where they lie or could call."""
    cdef const unsigned char *out = m.by_air.row(ships.space)
    cdef int zones = advance(m, ships, ways), at, zone, edge, coast, mark = ships - m.stack + 1
    cdef Force troops
    cdef float count
    memset(&troops, 0, sizeof(Force))
    count = troops_in(m, ships.power, ships.space, &troops)
    for at in range(zones):
        zone = m.graph.found[at]
        if count >= LOAD * ships.count or out[zone] >= ships.kind.combat_steps:
            break
        for edge in range(m.board.starts[zone], m.board.starts[zone + 1]):
            coast = m.board.targets[edge]
            if m.flags[coast] & IS_ENEMY and not taken[coast] and seen[coast] != -mark:
                count, seen[coast] = count + troops_in(m, ships.power, coast, &troops), -mark
    for at in range(zones if count else 0):
        zone = m.graph.found[at]
        if surface(held + zone) > held[zone].stealth and might(held + zone) > might(wave + zone):
            continue
        for edge in range(m.board.starts[zone], m.board.starts[zone + 1]):
            coast = m.board.targets[edge]
            if not m.flags[coast] & IS_SEA and seen[coast] != mark:
                seen[coast] = mark
                add(wave + coast, &troops, min(1, LOAD * ships.count / count))


cdef void join(Force *threat, float *greatest, const Force *wave, float fear, float second_wave) noexcept:
    """Powers attack one after another, so only the strongest counts in full."""
    cdef Force earlier = threat[0]
    cdef float strength = might(wave) * (1 if surface(wave) > 0 else <float> 0.8)
    if strength > greatest[0]:
        greatest[0] = strength
        add(threat, &earlier, second_wave - 1)
        add(threat, wave, fear)
    else:
        add(threat, wave, fear * second_wave)


cdef int assess(Model m, const Force *held, const char *taken, Force *threat, Force *imminent) except -1:
    """`held` is the defence of each space, and `taken` marks those that are as good as ours.

    `imminent` gets the threats that come before the round ends, but only for spaces where that matters.
    """
    cdef Arena scratch = Arena()
    cdef Force *wave = <Force *> scratch.allocate(m.size, sizeof(Force))
    cdef float *greatest = <float *> scratch.allocate(2 * m.size, sizeof(float))
    cdef int *seen = <int *> scratch.allocate(m.size, sizeof(int))
    cdef int *queue = <int *> scratch.reserve(m.size, sizeof(int))
    cdef unsigned char *home = <unsigned char *> scratch.allocate(2 * m.size, 1)
    cdef const Stack *stack
    cdef int power, at, space
    cdef float second_wave
    cdef Ways ways
    memset(threat, 0, m.size * sizeof(Force))
    memset(imminent, 0, m.size * sizeof(Force))
    find_ways(m, held, taken, scratch, &ways)
    find_homes(m, &ways, taken, home, queue)
    for power in range(m.powers):
        if m.relation[power] < ENEMY:
            continue
        for at in range(m.stack_count):
            stack = m.stack + at
            if stack.power != power or stack.aboard or not stack.kind.combat_steps:
                continue
            if stack.kind.domain == AIR:
                add_sorties(m, stack, home, wave, queue)
            elif attacks_on_surface(stack):
                add_column(m, stack, &ways, wave)
        for at in range(m.stack_count):
            stack = m.stack + at
            if stack.power == power and stack.kind.holds and not taken[stack.space]:
                add_landings(m, stack, &ways, held, taken, wave, seen)
        for space in range(m.size):
            if wave[space].hp > 0:
                second_wave = m.weights.second_wave * (<float> 0.6 if m.flags[space] & IS_SEA else 1)
                join(threat + space, greatest + space, wave + space, fear_at(m, space), second_wave)
                if m.region[space].decisive and m.relation[power] == NEXT_ENEMY:
                    join(imminent + space, greatest + m.size + space, wave + space, 1, second_wave)
                memset(wave + space, 0, sizeof(Force))
    return 0
