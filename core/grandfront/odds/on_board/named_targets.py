"""The ways in which a salvo can fall once some of its targets are named. The kernels know only the default ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from operator import add

from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.engine.battle.ramming import finished_allocations, share_hits
from grandfront.engine.battle.targeting import Targeting
from grandfront.engine.state import State
from grandfront.errors import GrandfrontError
from grandfront.kernels.battle.return_fire import return_fire_chances
from grandfront.kernels.battle.stepper import Stepper
from grandfront.kernels.position.buffer import Unit
from grandfront.odds.prepared_battle import PreparedBattle, Starts
from grandfront.rules.battle.steps import Ram

MOST_WAYS = 50_000

Wound = tuple[int, int, int]  # a pool, the cell of one unit, and the hits that it takes
Fate = list[tuple[list[Wound], float]]  # what may come of the attack on one target, with the chance of each


def _hit_chances(shots: Iterable[float]) -> list[float]:
    chances = [1.0]
    for hit in shots:
        chances = [same * (1 - hit) + fewer * hit for same, fewer in zip([*chances, 0], [0, *chances], strict=True)]
    return chances


def _shots(battle: BoardBattle, played: Stepper, prepared: PreparedBattle, cells: Mapping[Unit, int]) -> list[Fate]:
    """`played` spends its shots."""
    volleys, aimed = played.volleys(), defaultdict[tuple[int, Unit], list[float]](list)
    by_id, rolls = {unit.id: unit for unit in cells}, {}
    for (number, dice, shots), (own_number, _, _) in zip(volleys, battle.stepper.volleys(), strict=True):
        targeting, hits = Targeting(battle, own_number, shots), list[float]()
        die, rolled = prepared.compiled.pools[number].entry.item.die or battle.state.world.die, Counter[int]()
        for cell, _, count in shots:
            rolled[cell] += count
        for cell, strength, count in shots:
            each = rolled[cell] // len(battle.members[cell])
            hits += [1 - (1 - min(strength, die) / die) ** each] * (count // each)
        named = [by_id[unit] for side, unit in battle.state.rows("battle_targets") if side == targeting.pool.side]
        for target, hit in zip(named or targeting.usual, hits, strict=True):
            aimed[number, target].append(hit)
        rolls[number] = bytes([die]) * dice
    spent = dict(played.fire(rolls)[1])
    return [
        [([(number, spent.get(cells[unit], cells[unit]), n)], chance) for n, chance in enumerate(_hit_chances(shots))]
        for (number, unit), shots in aimed.items()
    ]


def _rams(battle: BoardBattle, played: Stepper, cells: Mapping[Unit, int]) -> Iterator[Fate]:
    for (number, _, _), allocation in zip(played.volleys(), finished_allocations(battle), strict=True):
        for target, units in allocation.groups.items():
            answer, chances = return_fire_chances(played, cells[target]) or (number, [1.0])
            soaks, fate = {unit: battle.compiled.soak[cells[unit]] for unit in units}, Fate()
            for hits, chance in enumerate(chances):
                taken = share_hits(soaks, hits)
                strikes = sum(taken[unit] < soaks[unit] for unit in units)
                wounds = [(answer, cells[unit], taken[unit]) for unit in units]
                fate.append(([*wounds, (number, cells[target], strikes)], chance))
            yield fate


def _change(prepared: PreparedBattle, wounds: Iterable[Wound]) -> list[int]:
    """What the wounds add to each cell."""
    change = prepared.empty.copy()
    for pool, cell, hits in wounds:
        alone = Stepper(prepared.program, [int(number == cell) for number in range(len(change))])
        change[cell] -= 1
        for _ in range(hits):
            becomes = alone.take_named_hit(pool, cell)
            cell = cell if becomes is None else becomes
        change[cell] += 1
    return change


def after_named_salvo(state: State, prepared: PreparedBattle, played: Stepper) -> Starts:
    """The counts that the salvo may leave. Targets that are yet to be named are the default ones."""
    battle = BoardBattle(state.copy())
    cells = {unit: cell for cell, units in enumerate(battle.members) for unit in units}
    assert battle.op.entry is not None
    rams = isinstance(battle.op.entry.item, Ram)
    fates = list(_rams(battle, played, cells)) if rams else _shots(battle, played, prepared, cells)
    ways = {tuple(played.counts): 1.0}
    for fate in fates:
        before, ways = ways, defaultdict(float)
        for change, chance in [(_change(prepared, wounds), chance) for wounds, chance in fate if chance]:
            for counts, weight in before.items():
                ways[tuple(map(add, counts, change))] += weight * chance
        if len(ways) > MOST_WAYS:
            raise GrandfrontError(f"these shots can fall in more than {MOST_WAYS:,} ways; ask once they are fired")
    return list(ways.items())
