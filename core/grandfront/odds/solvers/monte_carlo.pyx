"""Samples any battle by running its program and rolling every die.

A linear battle is sampled from its loss tables instead, with one draw a round. Trial n of a key is the same battle
whichever thread or batch runs it.
"""

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdint cimport UINT32_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memmove

from grandfront.kernels.battle.casualties cimport assign_hits
from grandfront.kernels.battle.fire cimport (
    confirmed_hits,
    confirming_dice,
    count_hits,
    dice_needed,
    is_met,
    named_firers,
    named_targets,
    plan,
    spend,
)
from grandfront.kernels.battle.frame cimport BattleFrame, Shot, close_frame, open_frame
from grandfront.kernels.battle.program cimport ATTACKER_WINS, MASSED, MOST_UNITS, SALVO, UNDECIDED, Pool, Tables
from grandfront.kernels.battle.return_fire cimport plan_return_fire, survivors
from grandfront.kernels.battle.rounds cimport next_op
from grandfront.kernels.dice.generator cimport derive, draw, fill
from grandfront.odds.solvers.linear.loss_tables cimport LossTable, LossTables, chances_at, record_stage, stage_at
from grandfront.odds.solvers.outcomes cimport Endings, Histogram, record
from grandfront.odds.solvers.policy cimport (
    PolicyProgram,
    RetreatOracle,
    Schedule,
    interrupted,
    oracle_for,
    raise_interruption,
    route_of,
    run_op,
)

cdef enum:
    FAILED = -1
    REFILL = 1024         # dice at a time, which is what the vector path of `fill` takes
    SLACK = 16            # bytes that `count_few` may read past the last die
    POLL_WORK = 4000000   # dice between looks for Ctrl-C; a salvo counts as 100
    GUIDES = 256
    FEWEST_ESTIMATE_TRIALS = 16
    MOST_ESTIMATE_TRIALS = 256

cpdef enum:
    STRIDE = 64  # trials that share a stream of dice, so a batch begins at a multiple of it

cdef uint64_t ONES = 0x0101010101010101ULL


# Dice are rolled many at a time, and used as needed.
cdef struct DiceBuffer:
    uint64_t key, filled
    int sides
    uint8_t *dice
    int64_t next, end, room
    int64_t work

# A loss table's hits as thresholds. By stage, a draw above below[h] scores more than low + h hits, and one whose first
# byte is b scores at least low + guide[b].
cdef struct Thresholds:
    int stages, width
    int *low
    uint32_t *below
    uint16_t *guide


cdef const uint8_t *take_dice(DiceBuffer *buffer, int64_t count, int sides) noexcept nogil:
    cdef int64_t kept = buffer.end - buffer.next if sides == buffer.sides else 0, filled
    cdef uint8_t *grown
    if kept < count or buffer.dice == NULL:
        filled = (count - kept + REFILL - 1) // REFILL * REFILL
        if kept + filled + SLACK > buffer.room:
            grown = <uint8_t *> realloc(buffer.dice, 2 * (kept + filled + SLACK))
            if grown == NULL:
                return NULL
            buffer.dice, buffer.room = grown, 2 * (kept + filled + SLACK)
        memmove(buffer.dice, buffer.dice + buffer.next, kept)
        if sides != buffer.sides:  # a rule with a die of its own would otherwise waste a refill at each change
            filled = max(count, <int64_t> 16)
        buffer.filled += 1
        fill(draw(buffer.key, buffer.filled), 0, filled, sides, buffer.dice + kept)
        buffer.sides, buffer.next, buffer.end = sides, 0, kept + filled
    buffer.next += count
    buffer.work += count
    return buffer.dice + buffer.next - count


cdef inline void reset_buffer(DiceBuffer *buffer, uint64_t key) noexcept nogil:
    buffer.key, buffer.filled, buffer.sides, buffer.next, buffer.end = key, 0, 0, 0, 0


cdef inline int count_few(const uint8_t *dice, int64_t count, int strength) noexcept nogil:
    """The hits among up to 16 dice of under 128 sides, eight at a time and with no branch."""
    cdef const uint8_t *window = <const uint8_t *> b"\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
    cdef uint64_t rolls[2]
    cdef uint64_t wanted[2]
    cdef uint64_t bar = (128 + min(strength, 127)) * ONES, low = 127 * ONES
    memcpy(rolls, dice, 16)
    memcpy(wanted, window + 16 - count, 16)
    return (((bar - (rolls[0] & low)) >> 7 & wanted[0]) + ((bar - (rolls[1] & low)) >> 7 & wanted[1])) * ONES >> 56


cdef inline int count_many(const uint8_t *dice, int64_t count, int strength) noexcept nogil:
    cdef int hits = 0
    while count > 16:
        hits += count_few(dice, 16, strength)
        dice, count = dice + 16, count - 16
    return hits + count_few(dice, count, strength)


cdef inline int score(const BattleFrame *frame, int pool, const uint8_t *dice) noexcept nogil:
    cdef const Pool *rule = frame.tables.pool + pool
    cdef const Shot *shot
    cdef int at, hits = 0
    if rule.manner != MASSED or rule.pooled or rule.die > 127 or frame.tables.takes_best:
        return count_hits(frame, pool, dice)
    for at in range(frame.fire[pool].shots, frame.fire[pool].shots_end):
        shot = frame.shots + at
        hits += count_many(dice, shot.dice, shot.strength)
        dice += shot.dice
    return hits


cdef inline int confirm(const BattleFrame *frame, int pool, int hits, DiceBuffer *buffer) noexcept nogil:
    cdef const Pool *rule = frame.tables.pool + pool
    cdef const uint8_t *dice = NULL
    if confirming_dice(frame, pool, hits):
        dice = take_dice(buffer, hits, rule.confirm_die)
        if dice == NULL:
            return FAILED
        if rule.confirm_die <= 127:
            return count_many(dice, hits, rule.confirm) // rule.hits_per
    return confirmed_hits(frame, pool, hits, dice)


cdef int face_return_fire(BattleFrame *frame, int pool, DiceBuffer *buffer) noexcept nogil:
    """Take back the hits of the firers that their targets shoot down."""
    cdef const Tables *t = frame.tables
    cdef const uint8_t *dice
    cdef int firers = named_firers(frame, pool), targets = named_targets(t, pool, frame.counts)
    cdef int at, _unit, answer, hits, firer, place = 0
    for at in range(t.pool[pool].targets, t.pool[pool].targets_end):
        answer = plan_return_fire(frame, frame.op, t.target[at].cell)
        for _unit in range(min(frame.counts[t.target[at].cell], min(firers, targets) - place)):
            if answer >= 0:
                dice = take_dice(buffer, 1, t.pool[answer].die)
                hits = confirm(frame, answer, count_hits(frame, answer, dice), buffer) if dice else FAILED
                if hits == FAILED:
                    return FAILED
                firer = place + targets * survivors(frame, pool, place, targets, hits)
                while firer < firers:
                    frame.scored[t.pool[pool].side * MOST_UNITS + firer] = False
                    firer += targets
            place += 1
    return 0


cdef inline int fire(BattleFrame *frame, DiceBuffer *buffer) noexcept nogil:
    """Run the frame's salvo. Return whether anyone fired, or FAILED."""
    cdef const Tables *t = frame.tables
    cdef uint8_t any_roll = 1
    cdef const uint8_t *dice = &any_roll
    cdef int pool, fired = False
    cdef int64_t needed
    cdef int scored[2]
    scored[0] = scored[1] = 0
    if not is_met(t, t.op[frame.op].test, frame.counts, frame.round):
        return False
    plan(frame, frame.op, frame.counts, frame.round, -1)
    for pool in range(t.op[frame.op].pools, t.op[frame.op].pools_end):
        needed = dice_needed(frame, pool) if t.pool[pool].pooled or t.takes_best else frame.fire[pool].dice
        if needed:
            dice = take_dice(buffer, needed, t.pool[pool].die)
            if dice == NULL:
                return FAILED
        elif not t.pool[pool].shares:
            dice = &any_roll
        if frame.fire[pool].dice:
            frame.hits[pool], fired = score(frame, pool, dice), True
            if t.pool[pool].confirm or t.pool[pool].hits_per > 1:
                frame.hits[pool] = confirm(frame, pool, frame.hits[pool], buffer)
                if frame.hits[pool] == FAILED:
                    return FAILED
            if t.op[frame.op].most and face_return_fire(frame, pool, buffer):
                return FAILED
            scored[t.pool[pool].side] |= frame.hits[pool]
    spend(frame)
    if scored[0]:
        assign_hits(frame, 0)
    if scored[1]:
        assign_hits(frame, 1)
    return fired


cdef int fight(BattleFrame *frame, const Schedule *schedule, void *oracle, DiceBuffer *buffer,
               double *rounds) noexcept nogil:
    """Interpret the program for one battle, rolling every die. Return the outcome, or FAILED."""
    cdef const Tables *t = frame.tables
    cdef int outcome = UNDECIDED, fired, last_fired = 0
    while outcome == UNDECIDED:
        frame.op = route_of(schedule, frame.round)[frame.op]
        if t.op[frame.op].kind == SALVO:
            fired = fire(frame, buffer)
            buffer.work += 100
            if buffer.work > POLL_WORK:
                buffer.work, fired = 0, FAILED if interrupted() else fired
            if fired == FAILED:
                return FAILED
            if fired and last_fired != frame.round:
                last_fired = frame.round
                rounds[0] += 1
        else:
            outcome = run_op(frame, schedule, oracle)
        if frame.op + 1 < t.ops:
            frame.op += 1
        elif outcome == UNDECIDED:
            outcome = next_op(frame)
    return outcome


cdef inline int hits_drawn(const Thresholds *side, Py_ssize_t stage, uint32_t bits) noexcept nogil:
    cdef const uint32_t *below = side.below + stage * side.width
    cdef int hits = side.guide[stage * GUIDES + (bits >> 24)]
    while bits > below[hits]:
        hits += 1
    return side.low[stage] + hits


cdef int64_t sample_stages(const Thresholds *sides, uint64_t key, uint64_t first, uint64_t trials, int64_t *won,
                           int64_t *lost) noexcept nogil:
    """Sample with one draw a round. Count where the side that is left stands at the end, and return the rounds."""
    cdef int attackers, defenders, dealt
    cdef uint64_t trial, stream, bits, round, rounds = 0
    for trial in range(first, first + trials):
        stream = draw(key, trial)
        attackers = defenders = round = 0
        while attackers < sides[0].stages and defenders < sides[1].stages:
            bits = draw(stream, round)
            round += 1
            dealt = hits_drawn(sides, attackers, <uint32_t> bits)
            attackers += hits_drawn(sides + 1, defenders, <uint32_t> (bits >> 32))
            defenders += dealt
        rounds += round
        if defenders >= sides[1].stages:
            won[min(attackers, sides[0].stages)] += 1
        else:
            lost[defenders] += 1
    return rounds


cdef int set_thresholds(Thresholds *side, const LossTable *table) except -1:
    cdef int at, hits, high, guided
    cdef Py_ssize_t stage
    cdef uint32_t below
    cdef double total
    side.stages = table.stages
    for stage in range(table.stages):
        side.width = max(side.width, stage_at(table, stage).high - stage_at(table, stage).low + 1)
    side.low = <int *> calloc(table.stages, (side.width + 1) * sizeof(int) + GUIDES * sizeof(uint16_t))
    if side.low == NULL:
        raise MemoryError
    side.below = <uint32_t *> (side.low + table.stages)
    side.guide = <uint16_t *> (side.below + <Py_ssize_t> table.stages * side.width)
    for stage in range(table.stages):
        side.low[stage], high, total, guided = stage_at(table, stage).low, stage_at(table, stage).high, 0, 0
        for hits in range(high - side.low[stage] + 1):
            total = total + chances_at(table, stage)[side.low[stage] + hits] if side.low[stage] + hits < high else 2
            below = <uint32_t> max(0.0, min(total * 4294967296.0 - 1, <double> UINT32_MAX))
            side.below[stage * side.width + hits] = below
            for at in range(guided, (below >> 24) + 1):
                side.guide[stage * GUIDES + at] = hits
            guided = (below >> 24) + 1
    return 0


@cython.final
cdef class MonteCarloSampler:
    """Samples one battle: from its loss tables, if they are given and fit.

    `run` may be called from several threads at once, unless there is a oracle.
    """

    cdef PolicyProgram policy
    cdef RetreatOracle oracle
    cdef LossTables loss_tables
    cdef bytearray start
    cdef int round, op
    cdef bint foregone
    cdef Thresholds sides[2]

    def __cinit__(self, PolicyProgram policy not None, counts, int round=1, int op=0, RetreatOracle oracle=None,
                  LossTables loss_tables=None):
        cdef int side
        policy.check_place(round, op)
        oracle_for(policy, oracle)
        self.policy, self.oracle, self.round, self.op = policy, oracle, round, op
        self.start = policy.program.checked_counts(counts)
        if loss_tables is not None and loss_tables.fit and loss_tables.policy is policy:
            self.loss_tables = loss_tables
            for side in range(2):
                set_thresholds(&self.sides[side], &loss_tables.sides[side])

    def __dealloc__(self):
        free(self.sides[0].low)
        free(self.sides[1].low)

    cdef int run_tables(self, BattleFrame *frame, Histogram *histogram, uint64_t key, uint64_t first,
                        uint64_t trials) noexcept nogil:
        cdef int64_t *ends[2]
        cdef int side, stage, failed = 0
        ends[0] = <int64_t *> calloc(self.sides[0].stages + self.sides[1].stages + 2, sizeof(int64_t))
        if ends[0] == NULL:
            return FAILED
        ends[1] = ends[0] + self.sides[0].stages + 1
        histogram.rounds += sample_stages(self.sides, key, first, trials, ends[0], ends[1])
        for side in range(2):
            for stage in range(self.sides[side].stages + 1):
                if ends[side][stage]:
                    failed |= record_stage(self.loss_tables.sides, histogram, frame, side, stage, ends[side][stage])
        free(ends[0])
        return failed

    def is_foregone(self):
        """Whether the battle is decided without a die, so that any number of trials takes no time."""
        if self.loss_tables is None:
            self.run(0, 0, 1, Endings(self.policy.program))
        return self.foregone

    def run(self, uint64_t key, uint64_t first, uint64_t trials, Endings endings not None):
        """Fight trials `first` onward, and add them to `endings`, which no other thread may be using."""
        cdef const Schedule *schedule = &self.policy.schedule
        cdef const char *start = self.start
        cdef void *oracle = oracle_for(self.policy, self.oracle)
        cdef bint tabulated = self.loss_tables is not None
        cdef BattleFrame frame
        cdef DiceBuffer buffer = DiceBuffer(0, 0, 0, NULL, 0, 0, 0, 0)
        cdef uint64_t trial
        cdef int outcome = 0
        cdef double rounds, weight
        if first % STRIDE or endings.program is not self.policy.program:
            raise ValueError("the batch does not fit the battle")
        open_frame(&frame, schedule.tables)
        with nogil:
            if tabulated:
                outcome = self.run_tables(&frame, &endings.histogram, key, first, trials)
            for trial in range(first, first if tabulated else first + trials):
                if trial % STRIDE == 0:
                    reset_buffer(&buffer, derive(key, trial))
                memcpy(frame.counts, start, schedule.tables.cells * sizeof(int))
                frame.round, frame.op = self.round, self.op
                rounds = 0
                outcome = fight(&frame, schedule, oracle, &buffer, &rounds)
                weight = 1 if buffer.filled else trials
                endings.histogram.rounds += weight * rounds
                if outcome == FAILED or record(&endings.histogram, &frame, outcome, weight):
                    outcome = FAILED
                    break
                if not buffer.filled:
                    self.foregone = True
                    break
            free(buffer.dice)
            close_frame(&frame)
        raise_interruption()
        if outcome == FAILED:
            raise MemoryError


@cython.final
cdef class SampledOracle(RetreatOracle):
    """Estimates the chance of winning from a position by fighting it out, until the answer is plain enough."""

    cdef PolicyProgram policy
    cdef BattleFrame frame
    cdef DiceBuffer buffer
    cdef uint64_t seed

    def __cinit__(self, PolicyProgram fought_out not None, double least, uint64_t key):
        oracle_for(fought_out, None)
        self.prepare(fought_out, least)
        self.policy, self.seed = fought_out, key
        open_frame(&self.frame, fought_out.schedule.tables)

    def __dealloc__(self):
        close_frame(&self.frame)
        free(self.buffer.dice)

    cdef double chance(self, const BattleFrame *frame) noexcept nogil:
        cdef uint64_t key = self.seed
        cdef int at, outcome, wins = 0, trials = 0
        cdef double rounds = 0, doubt = 3 * sqrt(max(0.0, self.least * (1 - self.least)))
        for at in range(self.answers.width):
            key = derive(key, self.key[at])
        reset_buffer(&self.buffer, key)
        while trials < FEWEST_ESTIMATE_TRIALS or (
            trials < MOST_ESTIMATE_TRIALS and fabs(wins - self.least * trials) < doubt * sqrt(trials) + 1
        ):
            memcpy(self.frame.counts, frame.counts, frame.tables.cells * sizeof(int))
            self.frame.round, self.frame.op = self.key[0], frame.op + 1
            outcome = fight(&self.frame, &self.policy.schedule, NULL, &self.buffer, &rounds)
            if outcome == FAILED:
                return FAILED
            wins, trials = wins + (outcome == ATTACKER_WINS), trials + 1
        return <double> wins / trials
