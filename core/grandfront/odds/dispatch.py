"""Solves a battle where that fits a budget, and samples it otherwise."""

from collections.abc import Sequence
from threading import Event

from grandfront.engine.dice import read_seed
from grandfront.errors import GrandfrontError
from grandfront.kernels.dice.generator import stream_key
from grandfront.odds import budget
from grandfront.odds.options import Sampling
from grandfront.odds.prepared_battle import Battle, Starts
from grandfront.odds.result import Odds
from grandfront.odds.solvers.linear import exact
from grandfront.odds.solvers.linear.loss_tables import Ladders
from grandfront.odds.solvers.markov import forward
from grandfront.odds.solvers.markov.backward import Survey
from grandfront.odds.solvers.markov.sampler import Trail
from grandfront.odds.solvers.monte_carlo import STRIDE, Guess, Sampler
from grandfront.odds.solvers.outcomes import Endings
from grandfront.odds.solvers.policy import Counsel
from grandfront.odds.solvers.pooled.layout import Drilled
from grandfront.odds.solvers.pooled.sampler import Melee
from grandfront.odds.threads import share_out

EXACT_WORK = 9_000_000_000  # multiplications, or what takes as long
TWICE_ROLLED_SHARE = 8  # such battles have so many states that one which is not solved early seldom is at all
EXACT_MEMORY = 200 << 20  # and a further 96 MB for the endings
TRAIL_MEMORY = 32 << 20  # for a thread, and four times as much for all
DEFAULT_TRIALS = 20_000
GUESSED_TRIALS = 2_000
BATCH_UNITS = 2_000_000  # trials times units in one job, so that threads finish together and stop promptly
PILOTED_STEPS = 1_000_000  # a smaller job is quick however many rounds its battles last
PILOT_TRIALS = 4
ROUND_STEPS = 10  # for each step of a unit's weight


def _survey(battle: Battle, starts: Starts, work: int) -> Survey | None:
    arena, _, round_, op, _ = battle
    survey = Survey(arena.fought_out, arena.policy.retreat_chance, starts, round_, op, work, EXACT_MEMORY // 2)
    return survey if survey.complete else None


def solve(battle: Battle, work: int = EXACT_WORK, starts: Starts | None = None) -> Endings | None:
    """None if it takes more than `work`. With `starts`, the battle begins in each of those, with its chance."""
    arena, counts, round_, op, _ = battle
    starts = starts or battle.starts()
    if arena.policy.retreat_chance:
        survey = _survey(battle, starts, work // 2)
        endings = survey and forward.solve(arena.course, starts, round_, op, survey, work // 4, EXACT_MEMORY // 2)
        return endings or None
    if arena.course.is_plain:
        ladders = Ladders(arena.course, counts, op, work, EXACT_MEMORY)
        if ladders.hold(starts):
            return exact.solve(ladders, starts)
    return forward.solve(arena.course, starts, round_, op, None, work, EXACT_MEMORY)


def counsel_for(battle: Battle, key: int, starts: Starts | None = None, work: int = EXACT_WORK) -> Counsel | None:
    """Who says, in a sampled battle, whether the chance of winning is too low."""
    arena = battle.arena
    if not arena.policy.retreat_chance:
        return None
    survey = _survey(battle, starts or battle.starts(), work // 2)
    return survey or Guess(arena.fought_out, arena.policy.retreat_chance, stream_key(key, 1))


def _trails(battle: Battle, trials: int, key: int, threads: int) -> list[Trail]:
    """One for each thread, or none if dice are faster. They draw differently, so that must not go by the threads."""
    arena, counts, round_, op, _ = battle
    trail = Trail(arena.course, counts, round_, op, TRAIL_MEMORY)
    if not trail.pays(key, trials, EXACT_WORK // 10):
        return []
    memory = min(TRAIL_MEMORY, max(4 * trail.size, 4 * TRAIL_MEMORY // threads))
    others = min(threads, 4 * TRAIL_MEMORY // memory) - 1
    return [trail, *(Trail(arena.course, counts, round_, op, memory) for _ in range(others))]


def _melee(battle: Battle) -> Melee | None:
    arena, counts, round_, op, _ = battle
    drilled = Drilled(arena.course, counts, arena.firers_order) if arena.all_pooled and (round_, op) == (1, 0) else None
    return Melee(drilled) if drilled and drilled.fit else None


def _sample_ways(battle: Battle, trials: int, key: int, sampling: Sampling, counsel: Counsel | None) -> Endings:
    """Each way gets its share of the trials. One draw settles how the shares are rounded."""
    found, reached, done = Endings(battle.arena.program), stream_key(key, 2) % 2**32 / 2**32, 0
    starts = battle.starts(trials)
    for number, (counts, share) in enumerate(starts, 1):
        reached += share
        due = trials if number == len(starts) else min(trials, int(reached))
        if due > done:
            way = battle._replace(counts=list(counts), ways=None)
            found.absorb(sample(way, due - done, stream_key(key, 3, number), sampling, counsel))
            done = due
    return found


def sample(battle: Battle, trials: int, key: int, sampling: Sampling, counsel: Counsel | None) -> Endings:
    if battle.ways:
        return _sample_ways(battle, trials, key, sampling, counsel)
    arena, counts, round_, op, _ = battle
    # Ladders and trails beat dice, once there are trials enough to pay for building them.
    ladders = Ladders(arena.course, counts, op, EXACT_WORK // 4, EXACT_MEMORY // 2) if trials > sum(counts) else None
    sampler = Sampler(arena.course, counts, round_, op, counsel, ladders)
    foregone = sampler.is_foregone()
    samplers: Sequence[Sampler | Melee | Trail] = [sampler] * sampling.threads
    if counsel or foregone:
        samplers = [sampler]
    elif not (ladders and ladders.fit) and (melee := _melee(battle)):
        samplers = [melee] * sampling.threads
    elif ladders and not ladders.fit:
        samplers = _trails(battle, trials, key, sampling.threads) or samplers
    threads = len(samplers)
    size = min(BATCH_UNITS // max(1, sum(counts)), trials if threads == 1 else trials // (16 * threads))
    size = trials if foregone else (size // STRIDE + 1) * STRIDE
    jobs = -(-trials // size)
    found = [Endings(arena.program) for _ in range(min(threads, jobs))]

    def run(job: int, worker: int) -> None:
        samplers[worker].run(key, job * size, min(size, trials - job * size), found[worker])

    try:
        share_out(jobs, threads, run, sampling.stop or Event())
        for endings in found[1:]:
            found[0].absorb(endings)
    except MemoryError:
        raise GrandfrontError("the battle ends in too many different ways to list; ask for fewer trials") from None
    return found[0]


def steps_a_trial(battle: Battle, trials: int = budget.MOST_STEPS, guessed: bool = False) -> int:
    """The work of one trial: by the units, or by the rounds if a few trials show that those are very many."""
    arena, counts, round_, op, _ = battle
    weight = budget.RAID if arena.kind == "raid" else budget.PLAIN if arena.course.is_plain else budget.INTRICATE
    steps, rounds = budget.trial_steps(sum(counts), weight), 0
    if steps * trials * (budget.GUESSES if guessed else 1) > PILOTED_STEPS and arena.kind != "raid":
        pilot, endings = (
            Sampler(arena.fought_out if arena.policy.retreat_chance else arena.course, counts, round_, op),
            Endings(arena.program),
        )
        if pilot.is_foregone():
            return 0
        pilot.run(0, 0, PILOT_TRIALS, endings)
        rounds = int(endings.rounds) // PILOT_TRIALS
        steps = max(steps, rounds * ROUND_STEPS * weight)
    return steps * max(budget.GUESSES, 4 * rounds) if guessed else steps


def share_for(battle: Battle, work: int) -> int:
    return work // TWICE_ROLLED_SHARE if battle.arena.rolls_twice else work


def solve_within(battle: Battle, sampling: Sampling, work: int = EXACT_WORK) -> Endings | None:
    """`solve`, at the cost of the call's budget."""
    endings = solve(battle, work)
    if sampling.budget:
        spent = work if endings is None else endings.work * (4 if battle.arena.policy.retreat_chance else 1)
        sampling.budget.spend(spent // budget.MULTIPLICATIONS_A_STEP)
    return endings


def fight(battle: Battle, sampling: Sampling, work: int = EXACT_WORK) -> tuple[Endings, int | None]:
    """The endings, and the number of trials if they were sampled."""
    work = share_for(battle, work)
    if sampling.trials:
        budget.check_trials(sampling.trials, steps := steps_a_trial(battle, sampling.trials))
    elif (endings := solve_within(battle, sampling, work)) is not None:
        return endings, None
    key = stream_key(read_seed(sampling.seed))
    counsel = counsel_for(battle, key, work=work if sampling.trials else 0)
    trials = sampling.trials or (GUESSED_TRIALS if counsel else DEFAULT_TRIALS)
    if isinstance(counsel, Guess) or not sampling.trials:
        steps = steps_a_trial(battle, trials, isinstance(counsel, Guess))
        trials = sampling.trials or budget.fitting(trials, steps)
        budget.check_trials(trials, steps)
    if sampling.budget:
        surveyed = work // 2 if isinstance(counsel, Guess) and sampling.trials else 0
        sampling.budget.spend(trials * steps + surveyed // budget.MULTIPLICATIONS_A_STEP)
    return sample(battle, trials, key, sampling, counsel), trials


def evaluate(battle: Battle, sampling: Sampling) -> Odds:
    return battle.arena.odds(battle.counts, *fight(battle, sampling))
