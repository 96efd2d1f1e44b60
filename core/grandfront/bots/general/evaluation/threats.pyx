"""What the enemy could send against each space on its next turn."""

from libc.string cimport memcpy, memset

from grandfront.bots.general.arena cimport Store
from grandfront.bots.general.atlas cimport FAR
from grandfront.bots.general.evaluation.lanchester cimport add, might, surface
from grandfront.bots.general.model cimport ENEMY, IS_ENEMY, IS_FRIENDLY, IS_SEA, NEXT_ENEMY, Stack, fear_at
from grandfront.rules.unit_stats cimport AIR, LAND, SEA

cdef float LOAD = 2  # units on a transport, as a rule


cdef int advance(Theatre t, const Stack *stack, const Force *held, const char *taken) noexcept:
    """Put the spaces that a land unit or ship can reach in the queue, its own first, and return how many."""
    cdef int head = 0, tail = 1, here, there, edge, is_new
    cdef int sea = IS_SEA * (stack.kind.domain == SEA), element = sea or IS_ENEMY | IS_FRIENDLY
    t.queue[0], t.steps[stack.space] = stack.space, 0
    while head < tail:
        here, head = t.queue[head], head + 1
        if t.steps[here] >= stack.kind.combat_steps:
            break
        if here != stack.space:
            if sea and surface(held + here) > held[here].stealth:
                continue
            if not sea and (taken[here] or t.flags[here] & IS_FRIENDLY):
                if not stack.kind.blitz or held[here].hp + held[here].burden > 0:
                    continue
        for edge in range(t.board.starts[here], t.board.starts[here + 1]):
            there = t.board.targets[edge]
            is_new = (t.steps[there] < 0) & (t.flags[there] & element != 0)
            t.steps[there] += is_new * (t.steps[here] + 2)  # with no branch, which would be mispredicted
            t.queue[tail], tail = there, tail + is_new
    for head in range(tail):
        t.steps[t.queue[head]] = -1
    return tail


cdef inline void bring_nearer(Theatre t, unsigned char *steps, int base) noexcept:
    cdef const unsigned char *from_base = t.crow.flights(base)
    cdef int space, size = t.size
    for space in range(size):
        steps[space] = min(steps[space], from_base[space])


cdef void find_homes(Theatre t, const Force *held, const char *taken, unsigned char *home) noexcept:
    """The steps from each space to an enemy airfield, and after those, to one or to where a carrier may sail."""
    cdef int space, at
    memset(home, FAR, t.size)
    for space in range(t.size):
        if t.flags[space] & IS_ENEMY and not taken[space]:
            bring_nearer(t, home, space)
    memcpy(home + t.size, home, t.size)
    for at in range(t.stack_count):
        if t.stack[at].kind.berths:
            for space in range(advance(t, t.stack + at, held, taken)):
                bring_nearer(t, home + t.size, t.queue[space])


cdef void add_sorties(Theatre t, const Stack *stack, const unsigned char *home, Force *wave) noexcept:
    cdef const unsigned char *out = t.atlas.flights(stack.space)
    cdef int *queue = t.queue
    cdef int space, steps = stack.kind.combat_steps, size = t.size, count = 0
    home += size * stack.kind.carrier_based
    for space in range(size):  # with no branch, which would be mispredicted
        queue[count] = space
        count += out[space] + home[space] <= steps
    for space in queue[:count]:
        if space != stack.space:
            add(wave + space, &stack.kind.attack[t.flags[space] & IS_SEA], stack.count)


cdef inline bint attacks_on_surface(const Stack *stack) noexcept:
    return stack.kind.domain != AIR and not stack.aboard and (not stack.kind.holds or stack.kind.attack[1].punch)


cdef inline bint go_together(const Stack *one, const Stack *other) noexcept:
    return (
        one.power == other.power and one.kind.combat_steps == other.kind.combat_steps
        and one.kind.domain == other.kind.domain and one.kind.blitz == other.kind.blitz and attacks_on_surface(other)
    )


cdef void add_column(Theatre t, const Stack *stack, const Force *held, const char *taken, Force *wave) noexcept:
    """All the stacks of a space that move alike are added with the first of them."""
    cdef int at = t.first_stack[stack.space], at_sea = stack.kind.domain == SEA
    cdef const Stack *other
    cdef Force column
    memset(&column, 0, sizeof(Force))
    while at >= 0:
        other, at = t.stack + at, t.stack[at].next
        if go_together(stack, other):
            if other > stack:
                return
            add(&column, &other.kind.attack[at_sea], other.count)
    for at in range(stack.kind.domain == LAND or t.combat, advance(t, stack, held, taken)):
        add(wave + t.queue[at], &column, 1)


cdef float troops_in(Theatre t, int power, int space, Force *troops) noexcept:
    cdef int at = t.first_stack[space]
    cdef float count = 0
    cdef const Stack *stack
    while at >= 0:
        stack, at = t.stack + at, t.stack[at].next
        if stack.power == power and stack.kind.bulk and stack.kind.combat_steps:
            add(troops, &stack.kind.attack[0], stack.count)
            count += stack.count
    return count


cdef void add_landings(
    Theatre t, const Stack *ships, const Force *held, const char *taken, Force *wave, int *seen
) noexcept:
    """The transports carry their cargo, and a share of the troops on the coasts where they lie or could call."""
    cdef int zones = advance(t, ships, held, taken), at, zone, edge, coast, mark = ships - t.stack + 1
    cdef Force troops
    cdef float count
    memset(&troops, 0, sizeof(Force))
    count = troops_in(t, ships.power, ships.space, &troops)
    for at in range(zones):
        zone = t.queue[at]
        if count >= LOAD * ships.count or t.atlas.flights(ships.space)[zone] >= ships.kind.combat_steps:
            break
        for edge in range(t.board.starts[zone], t.board.starts[zone + 1]):
            coast = t.board.targets[edge]
            if t.flags[coast] & IS_ENEMY and not taken[coast] and seen[coast] != -mark:
                count, seen[coast] = count + troops_in(t, ships.power, coast, &troops), -mark
    for at in range(zones if count else 0):
        zone = t.queue[at]
        if surface(held + zone) > held[zone].stealth and might(held + zone) > might(wave + zone):
            continue
        for edge in range(t.board.starts[zone], t.board.starts[zone + 1]):
            coast = t.board.targets[edge]
            if not t.flags[coast] & IS_SEA and seen[coast] != mark:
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


cdef int assess(Theatre t, const Force *held, const char *taken, Force *threat, Force *imminent) except -1:
    """`held` is the defence of each space, and `taken` marks those that are as good as ours.

    `imminent` gets the threats that come before the round ends, but only for spaces where that matters.
    """
    cdef Store scratch = Store()
    cdef Force *wave = <Force *> scratch.allocate(t.size, sizeof(Force))
    cdef float *greatest = <float *> scratch.allocate(2 * t.size, sizeof(float))
    cdef int *seen = <int *> scratch.allocate(t.size, sizeof(int))
    cdef unsigned char *home = <unsigned char *> scratch.allocate(2 * t.size, 1)
    cdef const Stack *stack
    cdef int power, at, space
    cdef float second_wave
    memset(threat, 0, t.size * sizeof(Force))
    memset(imminent, 0, t.size * sizeof(Force))
    find_homes(t, held, taken, home)
    for power in range(t.powers):
        if t.relation[power] < ENEMY:
            continue
        for at in range(t.stack_count):
            stack = t.stack + at
            if stack.power != power or stack.aboard or not stack.kind.combat_steps:
                continue
            if stack.kind.domain == AIR:
                add_sorties(t, stack, home, wave)
            elif attacks_on_surface(stack):
                add_column(t, stack, held, taken, wave)
        for at in range(t.stack_count):
            stack = t.stack + at
            if stack.power == power and stack.kind.holds and not taken[stack.space]:
                add_landings(t, stack, held, taken, wave, seen)
        for space in range(t.size):
            if wave[space].hp > 0:
                second_wave = t.weights.second_wave * (<float> 0.6 if t.flags[space] & IS_SEA else 1)
                join(threat + space, greatest + space, wave + space, fear_at(t, space), second_wave)
                if t.region[space].decisive and t.relation[power] == NEXT_ENEMY:
                    join(imminent + space, greatest + t.size + space, wave + space, 1, second_wave)
                memset(wave + space, 0, sizeof(Force))
    return 0
