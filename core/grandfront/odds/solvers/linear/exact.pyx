"""Solves a linear battle exactly, from its loss tables.

The states form a grid, with a row for each stage of the attacker and a column for each of the defender. Probability
only moves down and to the right, so one pass fills the grid, a row at a time.

What comes into a row from each earlier row must be convolved with that row's hits. Since a stage mostly rolls the next
one's dice and one more, those convolutions nest, as in Horner's rule: the sum so far takes one die between rows, and
the rest of the dice once. That makes the solve cubic in the size of the armies, not quartic.
"""

from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from grandfront.kernels.battle.frame cimport BattleFrame, close_frame, open_frame
from grandfront.kernels.support.simd cimport BLOCK, add_convolved, add_die, add_product, block_end, block_start
from grandfront.odds.solvers.linear.loss_tables cimport LossTable, LossTables, Stage, chances_at, record_stage, stage_at
from grandfront.odds.solvers.outcomes cimport Endings, Histogram
from grandfront.odds.solvers.policy cimport interrupted, raise_interruption

cdef enum:
    POLL_WORK = 200000000  # between looks for Ctrl-C
    TRIM_EVERY = 32        # dice; in so few, nothing that is kept can shrink to a denormal number

cdef double NEGLIGIBLE = 1e-17
cdef double VANISHING = 1e-24

# The columns of a row that were visited, in whole blocks, and the hits that the defender can score from them.
cdef struct Band:
    int first, end, low, high

cdef struct Grid:
    const LossTable *attackers
    const LossTable *defenders
    int width          # columns, in whole blocks, with at least one for a defender that is destroyed
    double *visits     # by row and column: the mass that starts there, and then the expected rounds fought there
    double *taken      # by hits and column: the chance that the defender scores them
    double *row        # with room for overkill
    double *gathered   # the sum so far, from `first` to `end`
    double *spare
    int first, end, dice
    Band *bands
    int64_t work_left


cdef inline void clear_block(Grid *g, int at) noexcept nogil:
    memset(g.gathered + at, 0, BLOCK * sizeof(double))
    memset(g.spare + at, 0, BLOCK * sizeof(double))


cdef inline bint vanishes(const double *block) noexcept nogil:
    cdef int lane
    for lane in range(BLOCK):
        if block[lane] >= VANISHING:
            return False
    return True


cdef inline void roll_die(Grid *g, double hit) noexcept nogil:
    if g.end == g.width:
        g.row[g.width] += g.gathered[g.end - 1] * hit
    elif g.gathered[g.end - 1]:
        g.end += BLOCK
    add_die(g.spare, g.gathered, hit, g.first, g.end)
    g.gathered, g.spare = g.spare, g.gathered
    g.work_left -= g.end - g.first
    g.dice += 1
    if g.dice % TRIM_EVERY == 0:
        while g.first + BLOCK < g.end and vanishes(g.gathered + g.first):
            clear_block(g, g.first)
            g.first += BLOCK
        while g.first + BLOCK < g.end and vanishes(g.gathered + g.end - BLOCK):
            g.end -= BLOCK
            clear_block(g, g.end)


cdef void roll_rest(Grid *g, int number) noexcept nogil:
    """Convolve the sum with all the dice of a stage, add it to the row, and begin a new sum."""
    cdef const Stage *stage = stage_at(g.attackers, number)
    cdef int hits = stage.high - stage.low + 1
    add_convolved(g.row + stage.low, chances_at(g.attackers, number) + stage.low, hits, g.gathered, g.first, g.end)
    g.work_left -= <int64_t> hits * (g.end - g.first)
    memset(g.gathered + g.first, 0, (g.end - g.first) * sizeof(double))
    memset(g.spare + g.first, 0, (g.end - g.first) * sizeof(double))
    g.first, g.end = g.width, 0


cdef void gather(Grid *g, int losses) noexcept nogil:
    """Fill the row with the mass that comes from earlier rows. The last row takes every overkill as well."""
    cdef bint last = losses == g.attackers.stages
    cdef int source, at, rolled = 0  # the sum still lacks the dice of the stage `rolled`
    cdef const Band *band
    cdef const Stage *stage
    for source in range(max(0, losses - g.defenders.most), losses):
        band = g.bands + source
        if band.first >= band.end or losses - source > band.high or (losses - source < band.low and not last):
            continue
        while g.first < g.end and rolled < source:
            stage = stage_at(g.attackers, rolled)
            if not stage.nested:
                roll_rest(g, rolled)
            for at in range(stage.extra, stage.extra_end):
                roll_die(g, (<double *> g.attackers.extras.items)[at])
            rolled += 1
        rolled, g.first, g.end = source, min(g.first, band.first), max(g.end, band.end)
        add_product(
            g.gathered, g.visits + <Py_ssize_t> source * g.width, g.taken + <Py_ssize_t> (losses - source) * g.width,
            band.first, band.end,
        )
        g.work_left -= 2 * (band.end - band.first)
    if g.first < g.end:
        roll_rest(g, rolled)


cdef double fight_row(Grid *g, int losses) noexcept nogil:
    """Pass mass along the row, for rounds in which the attacker takes no hit. Return the rounds fought in it."""
    cdef const Stage *stage = stage_at(g.attackers, losses)
    cdef const double *dealt = chances_at(g.attackers, losses)
    cdef double *visits = g.visits + <Py_ssize_t> losses * g.width
    cdef Band band = Band(g.width, 0, g.defenders.most, 0)
    cdef double quiet = 0 if stage.low else dealt[0], rounds = 0, unhurt, mass
    cdef int column, hits
    for column in range(g.defenders.stages):
        mass, visits[column] = g.row[column] + visits[column], 0
        if mass < NEGLIGIBLE:
            continue
        visits[column] = mass / (1 - quiet * g.taken[column])
        rounds += visits[column]
        band.first, band.end = min(band.first, column), column + 1
        band.low = min(band.low, stage_at(g.defenders, column).low)
        band.high = max(band.high, stage_at(g.defenders, column).high)
        unhurt = visits[column] * g.taken[column]
        if unhurt >= VANISHING:
            for hits in range(max(1, stage.low), stage.high + 1):
                g.row[column + hits] += unhurt * dealt[hits]
            g.work_left -= 4 * (stage.high - stage.low)
    g.bands[losses] = Band(block_start(band.first), block_end(band.end), band.low, band.high)
    return rounds


cdef int solve_rows(Grid *g, Histogram *histogram, BattleFrame *frame, int row_length) noexcept nogil:
    cdef int rows = g.attackers.stages, columns = g.defenders.stages, losses, column, hits
    cdef int64_t next_poll = g.work_left - POLL_WORK
    cdef double won
    for column in range(columns):
        for hits in range(stage_at(g.defenders, column).low, stage_at(g.defenders, column).high + 1):
            g.taken[<Py_ssize_t> hits * g.width + column] = chances_at(g.defenders, column)[hits]
    for losses in range(rows + 1):
        if losses == rows:
            for hits in range(g.defenders.most, 0, -1):
                for column in range(g.width):
                    g.taken[<Py_ssize_t> (hits - 1) * g.width + column] += g.taken[<Py_ssize_t> hits * g.width + column]
        gather(g, losses)
        if losses < rows:
            g.row[columns] += g.visits[<Py_ssize_t> losses * g.width + columns]
            g.visits[<Py_ssize_t> losses * g.width + columns] = 0
            histogram.rounds += fight_row(g, losses)
        for column in range(columns if losses == rows else 0):
            if g.row[column] >= NEGLIGIBLE and record_stage(g.attackers, histogram, frame, 1, column, g.row[column]):
                return -1
        won = 0
        for column in range(columns, row_length):
            won += g.row[column]
        if won >= NEGLIGIBLE and record_stage(g.attackers, histogram, frame, 0, losses, won):
            return -1
        memset(g.row, 0, row_length * sizeof(double))
        if g.work_left < next_poll:
            next_poll = g.work_left - POLL_WORK
            if interrupted():
                return -1
        if g.work_left < 0:
            return -1
    return 0


cdef int solve_grid(const LossTable *sides, const Start *starts, int first, Histogram *histogram, BattleFrame *frame,
                    int64_t *work_left, int64_t memory) noexcept nogil:
    cdef Grid g
    g.attackers, g.defenders, g.work_left = sides, sides + 1, work_left[0]
    g.width = block_end(g.defenders.stages + 1)
    g.first, g.end, g.dice = g.width, 0, 0
    cdef int row_length = g.width + g.attackers.most + 1, failed
    cdef Py_ssize_t rows = g.attackers.stages + g.defenders.most + 1
    cdef Py_ssize_t doubles = rows * g.width + row_length + 2 * (g.width + BLOCK)
    cdef Py_ssize_t size = doubles * sizeof(double) + g.attackers.stages * sizeof(Band) + 64
    cdef char *block = <char *> calloc(size, 1) if size <= memory else NULL
    if block == NULL:
        return -1
    g.visits = <double *> (block + (-<size_t> block & 63))  # so that a block is one cache line
    g.taken = g.visits + <Py_ssize_t> g.attackers.stages * g.width
    g.gathered = g.visits + rows * g.width + BLOCK
    g.spare = g.gathered + g.width + BLOCK
    g.row = g.spare + g.width
    g.bands = <Band *> (g.row + row_length)
    while first >= 0:
        g.visits[<Py_ssize_t> starts[first].stages[0] * g.width + starts[first].stages[1]] += starts[first].mass
        first = starts[first].next
    failed = solve_rows(&g, histogram, frame, row_length)
    work_left[0] = g.work_left - doubles
    free(block)
    return failed


def solve(LossTables loss_tables not None, list starts not None):
    """The endings of a battle that begins in each of `starts`, given as (counts, chance).

    Return None if it takes more work or memory than the loss tables have left.
    """
    cdef list stages = loss_tables.stages_of(starts)
    if stages is None:
        raise ValueError("the battle is not in these loss tables")
    cdef Endings endings = Endings(loss_tables.policy.program)
    endings.histogram.seldom_repeats = True
    cdef bytearray block = bytearray(len(stages) * sizeof(Start))
    cdef Start *listed = <Start *> <char *> block
    cdef int at, failed, last = len(stages) - 1
    for at in range(last + 1):
        listed[at].stages[0], listed[at].stages[1], listed[at].mass = stages[at]
        listed[at].next = at - 1
    cdef int64_t work_left = loss_tables.work_left, memory = loss_tables.allowance.bytes_left
    cdef BattleFrame frame
    open_frame(&frame, loss_tables.policy.schedule.tables)
    with nogil:
        failed = solve_grid(loss_tables.sides, listed, last, &endings.histogram, &frame, &work_left, memory)
        close_frame(&frame)
    raise_interruption()
    endings.work = loss_tables.work - work_left
    return None if failed else endings
