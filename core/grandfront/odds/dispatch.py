"""Picks a solver for a battle: an exact one where that fits the budget, and otherwise a sampler."""

from collections.abc import Sequence
from threading import Event
from typing import Protocol

from grandfront.engine.dice import read_seed
from grandfront.errors import GrandfrontError
from grandfront.kernels.dice.generator import stream_key
from grandfront.odds import budget
from grandfront.odds.options import Sampling
from grandfront.odds.prepared_battle import Battle, Starts
from grandfront.odds.result import Odds
from grandfront.odds.solvers.linear import exact
from grandfront.odds.solvers.linear.loss_tables import LossTables
from grandfront.odds.solvers.markov import forward
from grandfront.odds.solvers.markov.backward import ExactOracle
from grandfront.odds.solvers.monte_carlo import STRIDE, MonteCarloSampler, SampledOracle
from grandfront.odds.solvers.outcomes import Endings
from grandfront.odds.solvers.policy import RetreatOracle
from grandfront.odds.threads import run_jobs

EXACT_WORK = 9_000_000_000  # multiplications, or what takes as long
TWICE_ROLLED_SHARE = 8  # such battles have so many states that one which is not solved early seldom is at all
EXACT_MEMORY = 200 << 20  # and a further 96 MB for the endings
MARKOV_MEMORY = 32 << 20  # for a thread, and four times as much for all
DEFAULT_TRIALS = 20_000
ESTIMATED_TRIALS = 2_000
BATCH_UNITS = 2_000_000  # trials times units in one job, so that threads finish together and stop promptly
PILOTED_STEPS = 1_000_000  # a smaller job is quick however many rounds its battles last
PILOT_TRIALS = 4
ROUND_STEPS = 10  # for each step of a unit's weight


class Sampler(Protocol):
    """Those that few battles need are imported late, to spare the start of `grandfront odds`."""

    def run(self, key: int, first: int, trials: int, endings: Endings) -> None: ...


def _exact_oracle(battle: Battle, starts: Starts, work: int) -> ExactOracle | None:
    prepared, _, round_, op, _ = battle
    oracle = ExactOracle(
        prepared.fought_out, prepared.policy.retreat_chance, starts, round_, op, work, EXACT_MEMORY // 2
    )
    return oracle if oracle.complete else None


def solve(battle: Battle, work: int = EXACT_WORK, starts: Starts | None = None) -> Endings | None:
    """None if it takes more than `work`. With `starts`, the battle begins in each of those, with its chance."""
    prepared, counts, round_, op, _ = battle
    policy, starts = prepared.policy_program, starts or battle.starts()
    if prepared.policy.retreat_chance:
        oracle = _exact_oracle(battle, starts, work // 2)
        return forward.solve(policy, starts, round_, op, oracle, work // 4, EXACT_MEMORY // 2) if oracle else None
    if policy.is_linear:
        loss_tables = LossTables(policy, counts, op, work, EXACT_MEMORY)
        if loss_tables.hold(starts):
            return exact.solve(loss_tables, starts)
    return forward.solve(policy, starts, round_, op, None, work, EXACT_MEMORY)


def oracle_for(battle: Battle, key: int, starts: Starts | None = None, work: int = EXACT_WORK) -> RetreatOracle | None:
    """What decides `retreat_chance` in a sampled battle: exact if that fits `work`, and otherwise sampled."""
    prepared = battle.prepared
    if not prepared.policy.retreat_chance:
        return None
    oracle = _exact_oracle(battle, starts or battle.starts(), work // 2)
    return oracle or SampledOracle(prepared.fought_out, prepared.policy.retreat_chance, stream_key(key, 1))


def _markov_samplers(battle: Battle, trials: int, key: int, threads: int) -> list[Sampler]:
    """One for each thread, or none if dice are faster. They draw differently, so that must not go by the threads."""
    from grandfront.odds.solvers.markov.sampler import MarkovSampler

    prepared, counts, round_, op, _ = battle
    sampler = MarkovSampler(prepared.policy_program, counts, round_, op, MARKOV_MEMORY)
    if not sampler.pays(key, trials, EXACT_WORK // 10):
        return []
    memory = min(MARKOV_MEMORY, max(4 * sampler.size, 4 * MARKOV_MEMORY // threads))
    others = min(threads, 4 * MARKOV_MEMORY // memory) - 1
    return [sampler, *(MarkovSampler(prepared.policy_program, counts, round_, op, memory) for _ in range(others))]


def _pooled_sampler(battle: Battle) -> Sampler | None:
    from grandfront.odds.solvers.pooled.layout import PooledLayout
    from grandfront.odds.solvers.pooled.sampler import PooledSampler

    prepared, counts, round_, op, _ = battle
    if not prepared.all_pooled or (round_, op) != (1, 0):
        return None
    layout = PooledLayout(prepared.policy_program, counts, prepared.firers_order)
    return PooledSampler(layout) if layout.fit else None


def _sample_ways(battle: Battle, trials: int, key: int, sampling: Sampling, oracle: RetreatOracle | None) -> Endings:
    """Each way gets its share of the trials. One draw settles how the shares are rounded."""
    found, reached, done = Endings(battle.prepared.program), stream_key(key, 2) % 2**32 / 2**32, 0
    starts = battle.starts(trials)
    for number, (counts, share) in enumerate(starts, 1):
        reached += share
        due = trials if number == len(starts) else min(trials, int(reached))
        if due > done:
            way = battle._replace(counts=list(counts), ways=None)
            found.absorb(sample(way, due - done, stream_key(key, 3, number), sampling, oracle))
            done = due
    return found


def sample(battle: Battle, trials: int, key: int, sampling: Sampling, oracle: RetreatOracle | None) -> Endings:
    if battle.ways:
        return _sample_ways(battle, trials, key, sampling, oracle)
    prepared, counts, round_, op, _ = battle
    # Loss tables and cached states beat dice, once there are trials enough to pay for building them.
    policy = prepared.policy_program
    loss_tables = LossTables(policy, counts, op, EXACT_WORK // 4, EXACT_MEMORY // 2) if trials > sum(counts) else None
    sampler = MonteCarloSampler(policy, counts, round_, op, oracle, loss_tables)
    foregone = sampler.is_foregone()
    samplers: Sequence[Sampler] = [sampler] * sampling.threads
    if oracle or foregone:
        samplers = [sampler]
    elif not (loss_tables and loss_tables.fit) and (pooled := _pooled_sampler(battle)):
        samplers = [pooled] * sampling.threads
    elif loss_tables and not loss_tables.fit:
        samplers = _markov_samplers(battle, trials, key, sampling.threads) or samplers
    threads = len(samplers)
    size = min(BATCH_UNITS // max(1, sum(counts)), trials if threads == 1 else trials // (16 * threads))
    size = trials if foregone else (size // STRIDE + 1) * STRIDE
    jobs = -(-trials // size)
    found = [Endings(prepared.program) for _ in range(min(threads, jobs))]

    def run(job: int, worker: int) -> None:
        samplers[worker].run(key, job * size, min(size, trials - job * size), found[worker])

    try:
        run_jobs(jobs, threads, run, sampling.stop or Event())
        for endings in found[1:]:
            found[0].absorb(endings)
    except MemoryError:
        raise GrandfrontError("the battle ends in too many different ways to list; ask for fewer trials") from None
    return found[0]


def steps_a_trial(battle: Battle, trials: int = budget.MOST_STEPS, estimated: bool = False) -> int:
    """The work of one trial: by the units, or by the rounds if a few trials show that those are very many."""
    prepared, counts, round_, op, _ = battle
    weight = budget.LINEAR if prepared.policy_program.is_linear else budget.GENERAL
    weight = budget.RAID if prepared.kind == "raid" else weight
    steps, rounds = budget.trial_steps(sum(counts), weight), 0
    if steps * trials * (budget.ESTIMATE_TRIALS if estimated else 1) > PILOTED_STEPS and prepared.kind != "raid":
        policy = prepared.fought_out if prepared.policy.retreat_chance else prepared.policy_program
        pilot, endings = MonteCarloSampler(policy, counts, round_, op), Endings(prepared.program)
        if pilot.is_foregone():
            return 0
        pilot.run(0, 0, PILOT_TRIALS, endings)
        rounds = int(endings.rounds) // PILOT_TRIALS
        steps = max(steps, rounds * ROUND_STEPS * weight)
    return steps * max(budget.ESTIMATE_TRIALS, 4 * rounds) if estimated else steps


def share_for(battle: Battle, work: int) -> int:
    """How much of `work` an attempt at an exact answer is worth."""
    return work // TWICE_ROLLED_SHARE if battle.prepared.rolls_twice else work


def work_done(battle: Battle, endings: Endings) -> int:
    """By an exact solve. With `retreat_chance`, its oracle took three times as much again."""
    return endings.work * (4 if battle.prepared.policy.retreat_chance else 1)


def solve_within(battle: Battle, sampling: Sampling, work: int = EXACT_WORK) -> Endings | None:
    """`solve`, at the cost of the call's budget."""
    endings = solve(battle, work)
    if sampling.budget:
        spent = work if endings is None else work_done(battle, endings)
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
    oracle = oracle_for(battle, key, work=work if sampling.trials else 0)
    trials = sampling.trials or (ESTIMATED_TRIALS if oracle else DEFAULT_TRIALS)
    if isinstance(oracle, SampledOracle) or not sampling.trials:
        steps = steps_a_trial(battle, trials, isinstance(oracle, SampledOracle))
        trials = sampling.trials or budget.fitting(trials, steps)
        budget.check_trials(trials, steps)
    if sampling.budget:
        oracle_work = work // 2 if isinstance(oracle, SampledOracle) and sampling.trials else 0
        sampling.budget.spend(trials * steps + oracle_work // budget.MULTIPLICATIONS_A_STEP)
    return sample(battle, trials, key, sampling, oracle), trials


def evaluate(battle: Battle, sampling: Sampling) -> Odds:
    return battle.prepared.odds(battle.counts, *fight(battle, sampling))
