"""The odds of a battle: exact where that fits a budget, and sampled otherwise."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from grandfront.errors import GrandfrontError
from grandfront.kernels import exact
from grandfront.kernels.dice import stream_key
from grandfront.kernels.sampled import Sampler
from grandfront.rules.dice import read_seed
from grandfront.rules.names import MOST_UNITS, brief, listed, read_army, whole_number
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.steps import Cell
from grandfront.rules.tables import CompiledBattle, Orders
from grandfront.rules.world import Space, Table, UnitType

EXACT_WORK = 1_000_000_000  # multiplications: about a second
EXACT_MEMORY = 300 * 1024 * 1024
DEFAULT_TRIALS = 20_000
MOST_TRIALS = 1_000_000_000
BATCH_UNITS = 5_000_000  # trials times units in one call without the GIL, so that Ctrl-C is seen promptly

Totals = tuple[list[float], float, list[float]]
Army = str | Mapping[str, int]
NameList = str | Iterable[str] | None


@dataclass(frozen=True, kw_only=True)
class Odds:
    """The first five chances are exclusive and sum to 1."""

    attacker_wins: float
    defender_wins: float
    draw: float
    stalemate: float
    retreat: float
    captures: float
    attacker_left: dict[str, float]  # expected survivors, those that retreat included
    defender_left: dict[str, float]
    method: str
    trials: int | None


def _sample(battle: CompiledBattle, counts: list[int], retreat: int, trials: int, key: int, threads: int) -> Totals:
    sampler = Sampler(battle.program, counts, retreat)
    size = max(1, min(BATCH_UNITS // max(1, sum(counts)), -(-trials // threads)))

    def run(first: int) -> Totals:
        return sampler.run(key, first, min(size, trials - first))

    if threads == 1:
        batches = list(map(run, range(0, trials, size)))
    else:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            batches = list(pool.map(run, range(0, trials, size)))
    outcomes, captures, survivors = zip(*batches, strict=True)
    return (
        [sum(column) / trials for column in zip(*outcomes, strict=True)],
        sum(captures) / trials,
        [sum(column) / trials for column in zip(*survivors, strict=True)],
    )


def evaluate(
    rules: Ruleset,
    kind: str,
    forces: Mapping[Cell, int],
    space: Space | None,
    *,
    orders: Orders = ((), ()),
    pooled: bool | None = None,
    retreat_after: int = 0,
    trials: int | None = None,
    seed: int = 0,
    threads: int = 1,
    work: int = EXACT_WORK,
    fallback_trials: int = DEFAULT_TRIALS,
) -> Odds:
    battle = rules.battles.compile(kind, roster_of(forces), space, orders, pooled)
    counts = [forces.get(cell, 0) for cell in battle.cells]
    totals = None if trials else exact.solve(battle.program, counts, retreat_after, work, EXACT_MEMORY)
    if totals is None:
        trials = trials or fallback_trials
        totals = _sample(battle, counts, retreat_after, trials, stream_key(seed), threads)
    outcomes, captures, survivors = totals
    left: tuple[dict[str, float], dict[str, float]] = {}, {}
    for cell, count in zip(battle.cells, survivors, strict=True):
        if cell.stats.casualty and "offshore" not in cell.flags:
            left[cell.side][cell.type.name] = left[cell.side].get(cell.type.name, 0.0) + count
    wins, losses, draw, stalemate, retreat = (min(chance, 1.0) for chance in outcomes)
    return Odds(
        attacker_wins=wins,
        defender_wins=losses,
        draw=draw,
        stalemate=stalemate,
        retreat=retreat,
        captures=min(captures, 1.0),
        attacker_left=left[0],
        defender_left=left[1],
        method="sampled" if trials else "exact",
        trials=trials,
    )


def roster_of(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    """The kinds of unit in a battle, in a fixed order, so that like battles share a program."""

    def order(cell: Cell) -> tuple[Any, ...]:
        power = cell.table.power
        return cell.side, cell.type.index, power.index if power else 0, cell.damage, sorted(cell.flags)

    return tuple(sorted(set(cells), key=order))


def _bombarding(rules: Ruleset, ships: Mapping[UnitType, int], table: Table, landed: int) -> dict[UnitType, int]:
    """The ships that fire: the strongest, up to the edition's limit."""
    per_unit = rules.world.numbers.get("bombard_per_landed", 0)
    room = per_unit * landed if per_unit else MOST_UNITS
    strengths = {ship: getattr(table[ship.index], "bombard", 0) for ship in ships}
    firing = {}
    for ship in sorted(ships, key=lambda ship: -strengths[ship]):
        if not strengths[ship]:
            raise GrandfrontError(f"a {ship} cannot bombard under these rules")
        firing[ship] = min(ships[ship], room)
        room -= firing[ship]
    return firing


def _terrain(attack: Iterable[UnitType], defend: Iterable[UnitType], space: Space | None, landing: bool) -> str:
    kinds = [*attack, *defend]
    terrain = space.kind if space else "sea" if any(kind.domain == "sea" for kind in kinds) else "land"
    for kind in kinds:
        if kind.domain != "air" and (kind.domain == "sea") != (terrain == "sea"):
            place = f"in {space}" if space else "at sea"
            raise GrandfrontError(f"{kind} cannot fight {place}; ships support a landing with `bombard`")
    if landing and not any(kind.domain == "land" for kind in attack):
        raise GrandfrontError("a landing or a bombardment needs attacking land units")
    return terrain


def _switch(value: Any, what: str) -> bool:
    if not isinstance(value, bool):
        raise GrandfrontError(f"{what} must be true or false, not {brief(value)}")
    return value


def odds(
    rules: Ruleset,
    attack: Army,
    defend: Army,
    *,
    attack_order: NameList = None,
    defend_order: NameList = None,
    bombard: Army | None = None,
    amphibious: bool = False,
    attack_tech: NameList = None,
    defend_tech: NameList = None,
    attacker: str | None = None,
    defender: str | None = None,
    where: str | None = None,
    retreat_after: int | None = None,
    low_luck: bool | None = None,
    trials: int | None = None,
    seed: int | None = None,
    threads: int = 1,
) -> Odds:
    world = rules.world
    armies = read_army(attack, world.unit_type), read_army(defend, world.unit_type)
    ships = read_army(bombard or {}, world.unit_type)
    tables = []
    for name, techs in ((attacker, attack_tech), (defender, defend_tech)):
        power = None if name is None else world.power(name)
        native = world.tree["powers"][power.name].get("techs", ()) if power else ()
        tables.append(world.table(power, map(world.tech, [*native, *listed(techs, "a side's techs")])))
    # Units that make no combat move stay behind.
    armies = (
        {kind: n for kind, n in armies[0].items() if getattr(tables[0][kind.index], "combat_move", True)},
        armies[1],
    )
    if not any(tables[0][kind.index].casualty for kind in armies[0]):
        raise GrandfrontError("the attacker has no unit that can fight")
    space = None if where is None else world.space(where)
    landing = _switch(amphibious, "amphibious") or bool(ships)
    terrain = _terrain(armies[0], armies[1], space, landing)
    visible = rules.battles.flags.get(terrain, frozenset())
    forces = {Cell(1, tables[1], kind): count for kind, count in armies[1].items()}
    for kind, count in armies[0].items():
        flags = {"invading", "landed"} if landing and kind.domain == "land" else set()
        forces[Cell(0, tables[0], kind, 0, visible & flags)] = count
    landed = sum(count for kind, count in armies[0].items() if kind.domain == "land")
    for kind, count in _bombarding(rules, ships, tables[0], landed).items():
        forces[Cell(0, tables[0], kind, 0, frozenset({"offshore"}))] = count
    first, second = (tuple(map(world.unit_type, listed(o, "an order of loss"))) for o in (attack_order, defend_order))
    return evaluate(
        rules,
        terrain,
        forces,
        space,
        orders=(first, second),
        pooled=None if low_luck is None else _switch(low_luck, "low_luck"),
        retreat_after=0 if retreat_after is None else whole_number(retreat_after, "retreat_after", 1, 100),
        trials=None if trials is None else whole_number(trials, "trials", 1, MOST_TRIALS),
        seed=read_seed(seed),
        threads=whole_number(threads, "threads", 1, 256),
    )
