"""The odds of a raid. Its air battle is a program, and its bombs fall on a copy of the position."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from grandfront.errors import GrandfrontError
from grandfront.kernels import dice
from grandfront.kernels.endings import Endings
from grandfront.kernels.program import Outcome
from grandfront.play.battle import clear_battle
from grandfront.play.field import cells_of
from grandfront.play.odds.bombs import Bombs
from grandfront.play.state import State
from grandfront.rules.cells import unmarked
from grandfront.rules.dice import read_seed
from grandfront.rules.odds import evaluation
from grandfront.rules.odds.arena import Battle, arena_for
from grandfront.rules.odds.forces import Belligerent, Force
from grandfront.rules.odds.keywords import Policy, Sampling
from grandfront.rules.odds.result import Ending, Odds, amended, distribution, mean, summarise
from grandfront.rules.odds.setting import Setting, terrain_of
from grandfront.rules.steps import Cell
from grandfront.rules.world import Power, Space

MOST_ROLLS = 30_000  # distinct ones, for an exact answer
MOST_TRIALS = 1_000_000
USUAL_DICE = 4_000_000  # in all, unless trials are asked for


# From the closest likeness to the loosest. A battle damages and marks units, and may turn them into other types.
_LIKENESSES: tuple[Callable[[Cell], Any], ...] = (
    lambda cell: (cell[:3], cell.flags),
    lambda cell: cell[:3],
    lambda cell: (cell[:2], cell.type.like or cell.type.domain),
)


def _bombs_after(state: State, battle: Battle, counts: Sequence[int]) -> Bombs:
    """The bombs of the raiders that one ending of the air battle leaves."""
    after, left = state.copy(), +Counter(dict(zip(battle.arena.cells, counts, strict=True)))
    engaged = after.units(flag="engaged")
    unmatched = dict(zip(engaged, map(unmarked, cells_of(after, "raid", engaged)), strict=True))
    for likeness in _LIKENESSES:
        for unit, cell in list(unmatched.items()):
            if match := next((each for each in left if left[each] and likeness(each) == likeness(cell)), None):
                left[match] -= 1
                unit.type = match.type
                del unmatched[unit]
    for unit in unmatched:
        after.delete_unit(unit)
    space = state["battle_space"]
    done = after.refine("raid-cost", 0, space) - state.refine("raid-cost", 0, space)
    loads, strike = after.first("odds-bombs", space)
    return Bombs(after, loads, strike, done)


def check_trials(sampling: Sampling) -> None:
    if (sampling.trials or 0) > MOST_TRIALS:
        raise GrandfrontError(f"a raid takes at most {MOST_TRIALS:,} trials, not {sampling.trials:,}")


def check_policy(policy: Policy, landing: bool = False) -> None:
    if landing or policy != Policy(policy.orders._replace(keep_land=False), policy.pooled):
        raise GrandfrontError("a raid has no landing, no capture, no submerging and no retreat")


def _exact_damage(state: State, battle: Battle, endings: Endings) -> dict[int, float] | None:
    loads, rolls = [], 0
    for counts, _, _, weight in endings.rows():
        loads.append((_bombs_after(state, battle, counts), weight))
        rolls += loads[-1][0].distinct_rolls()
        if rolls > MOST_ROLLS:
            return None
    damage = defaultdict[int, float](float)
    for bombs, weight in loads:
        if (chances := bombs.chances()) is None:
            return None
        for amount, chance in chances.items():
            damage[amount] += weight * chance
    return damage


def raid_odds(state: State, battle: Battle, sampling: Sampling) -> Odds:
    check_trials(sampling)
    arena, seed, trials = battle.arena, read_seed(sampling.seed), None
    endings = None if sampling.trials else evaluation.solve(battle)
    damage = endings and _exact_damage(state, battle, endings)
    if endings is None or damage is None:
        usual = max(1000, min(evaluation.DEFAULT_TRIALS, USUAL_DICE // sum(battle.counts)))
        endings, trials = evaluation.fight(battle, sampling._replace(trials=sampling.trials or usual, seed=seed))
        damage = defaultdict(float)
    ended = []
    for number, (counts, _, _, weight) in enumerate(endings.rows()):
        bombs = _bombs_after(state, battle, counts)
        outcome = Outcome.ATTACKER_WINS if bombs.dice or bombs.done else Outcome.DEFENDER_WINS
        attackers, defenders = (arena.army(counts, side, arena.names[side]) for side in (0, 1))
        ended.append((Ending(outcome, False, attackers, defenders), weight))
        for amount in bombs.sample(round(weight), dice.stream_key(seed, 2, number), sampling.stop) if trials else ():
            damage[amount] += 1
    chances, spent, held = distribution(damage), arena.worth(battle.counts, 0), arena.worth(battle.counts, 1)
    harm = mean(chances) * state.world.numbers.get("raid_damage_price", 1)  # for damage that is not in money
    return amended(summarise(ended, arena.names, (spent, held + harm), endings.rounds, trials), damage=chances)


def _place(state: State, side: Belligerent, force: Force, usual: Power, space: Space) -> list[Any]:
    units = []
    for power in dict.fromkeys([usual, *(cell.table.power or usual for cell in force)]):
        for tech in side.table_of(power).techs:
            state.grant_tech(power, tech)
    for cell, count in force.items():
        for _ in range(count):
            units.append(state.create_unit(cell.type, cell.table.power or usual, space))
            units[-1].damage = cell.damage
    return units


def staged_raid(board: State, setting: Setting, attack: Any, defend: Any) -> Callable[[Sampling], Odds]:
    """Put a raid that is given by its armies on the board."""
    space, policy = setting.space, setting.policy
    if space is None:
        raise GrandfrontError("a raid needs `where`: its damage depends on the territory")
    check_policy(policy, setting.landing)
    raiders, defenders = setting.attacker.read(attack), setting.defender.read(defend)
    state = board.copy()
    owner = setting.defender.power or state["owner", space]
    if owner is None or space.kind != "land":
        raise GrandfrontError(f"nobody holds {space}, so it cannot be raided")
    terrain_of([cell.type for cell in defenders], space)
    named = {cell.table.power for cell in raiders} - {None}
    barred = {p for p in state.world.powers for tech in setting.attacker.techs.get(None, ()) if tech.barred_for(p)}
    able = [power for power in state.enemies(owner) if power not in barred]
    raider = setting.attacker.power or next(iter(named or able or state.enemies(owner)), owner)
    if named - {raider}:
        powers = " and ".join(sorted(power.name for power in named | {raider} if power))
        raise GrandfrontError(f"a raid is flown by one power, not by {powers}; ask for each one's raid apart")
    if raider not in state.enemies(owner):
        raise GrandfrontError(f"{raider} cannot raid {space}: it is not at war with its owner, {owner}")
    for cell in defenders:
        if cell.table.power in state.enemies(owner):
            raise GrandfrontError(f"{cell.table.power} cannot defend {space}: it is at war with its owner, {owner}")
    state["turn"], state["owner", space], state["phase"] = raider, owner, None
    keeps_buildings = not any(cell.type.domain == "fixed" for cell in defenders)
    for unit in state.units():
        if unit.space is space and unit.type.domain == "fixed" and keeps_buildings:
            unit.owner = owner
        elif unit.space is space or unit.has("engaged"):
            state.delete_unit(unit)
    clear_battle(state)
    _place(state, setting.defender, defenders, owner, space)
    if not state.first("odds-line-up", space, _place(state, setting.attacker, raiders, raider, space), True):
        raise GrandfrontError(f"{state.rules.game} has no raids")
    cells = cells_of(state, "raid", state.units(flag="engaged"))
    arena, counts = arena_for(state.rules, "raid", cells, space, policy), Counter(cells)
    return partial(raid_odds, state, Battle(arena, [counts[cell] for cell in arena.cells]))
