"""Writes one battle's steps as the tables that the kernels run."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, groupby
from math import gcd
from typing import Any, NamedTuple
from zlib import crc32

from grandfront.kernels.program import Manner, OpKind, Program, TestKind
from grandfront.kernels.troops import once
from grandfront.rules.builder import Entry
from grandfront.rules.cells import SIDES, Transitions, is_present, is_target, sides_of, stat_of
from grandfront.rules.steps import (
    ALWAYS,
    Aim,
    Barrage,
    Cell,
    Choose,
    Condition,
    Convert,
    Destroy,
    Forget,
    Leave,
    Modifier,
    Remove,
    Retreat,
    RoundLimit,
    Snipe,
    Units,
    Volley,
    Weaken,
    enemy,
    rounds,
)
from grandfront.rules.world import UnitType

NO_LIMIT = -1
GONE = -1
MOST_DICE = 20000
MOST_STRENGTH = 1000
LAST_ROUND = 1 << 30
FALSE = ~ALWAYS


class Orders(NamedTuple):
    """The orders of loss that the odds assume, first lost first."""

    attack: tuple[UnitType, ...] = ()
    defend: tuple[UnitType, ...] = ()
    keep_land: bool = False


USUAL_ORDERS = Orders()


class Op(NamedTuple):
    """Where an op came from. The ops that the compiler adds have no entry."""

    entry: Entry[Any] | None
    side: int


@dataclass
class Pool:
    """Dice whose hits are assigned together."""

    entry: Entry[Volley]
    side: int
    aims: tuple[Entry[Aim], ...]
    victim: UnitType | None
    when: Condition
    firers: list[Cell]
    targets: list[tuple[Cell, int]]
    die: int
    pooled: bool
    shares: bool = False
    confirm_die: int = 0  # of the second roll, if its hits need one

    @once
    def key(self) -> int:
        """A number made from names alone, so it is the same in every ruleset that has this pool."""
        names = [self.entry.name, SIDES[self.side], str(self.victim), *(aim.name for aim in self.aims)]
        return crc32("/".join(names).encode()) >> 1


def _is_captor(cell: Cell) -> bool:
    return cell.side == 0 and is_present(cell) and cell.type.domain == "land"


def _in_reserve(cell: Cell) -> bool:
    return _is_captor(cell) and "hit" not in cell.flags


class CompiledBattle:
    def __init__(
        self,
        cells: Transitions,
        roster: Sequence[Cell],
        entries: Sequence[Entry[Any]],
        orders: Orders,
        pooled: bool,
        last_round: int,
    ) -> None:
        self.cells = cells.cells_from(roster)
        self.number = {cell: number for number, cell in enumerate(self.cells)}
        self.ops: list[Op] = []
        self.pools: list[Pool] = []
        self.soak = [cells.soak[cell] for cell in self.cells]
        self.is_present = list(map(cells.is_present, self.cells))
        self._cells, self._roster, self._orders, self._pooled = cells, roster, orders, pooled
        self._fielded = [[c for c in self.cells if c.side == side and "withdrawn" not in c.flags] for side in (0, 1)]
        self._aims = [entry for entry in entries if isinstance(entry.item, Aim)]
        self._modifiers = [entry.item for entry in entries if isinstance(entry.item, Modifier)]
        self._weakenings = [entry.item for entry in entries if isinstance(entry.item, Weaken)]
        self._rows: dict[str, dict[Any, int]] = {name: {} for name in ("tallies", "maps", "tests", "modifiers")}
        self._op_rows: list[tuple[int, ...]] = []
        self._pool_rows: list[tuple[Any, ...]] = []
        self._steady = 1
        self._last_round = last_round
        self._checked = self._one_round = last_round == 1  # a single round runs to its end whoever is left
        self._rest = self._map(cells.after_round)
        steps = [
            entry for entry in entries if not isinstance(entry.item, Aim | Modifier | Convert | Weaken | RoundLimit)
        ]
        for _, group in groupby(steps, lambda entry: getattr(entry.item, "salvo", "") or entry):
            first, *others = group
            if isinstance(first.item, Volley):
                self._salvo([first, *others])
            elif isinstance(first.item, Choose):
                self._choice(first)
            else:
                self._step(first)
        self._emit(OpKind.SHIFT, Op(None, 0), shift=self._rest)
        self._emit(OpKind.CHECK, Op(None, 0))
        fighting = list(filter(cells.is_present, self.cells))
        present, grounded = (
            [self._tally({cell for cell in among if cell.side == side}.__contains__) for side in (0, 1)]
            for among in (fighting, [cell for cell in fighting if cell.type.domain != "air"])
        )
        captors, reserve = self._tally(_is_captor), self._tally(_in_reserve)
        self.program = Program(
            attacker_cells=sum(cell.side == 0 for cell in self.cells),
            rank=[cells.rank(cell) for cell in self.cells],
            soak=self.soak,
            **{name: list(rows) for name, rows in self._rows.items() if name != "modifiers"},
            modifiers=[row[1:] for row in self._rows["modifiers"]],
            pools=self._pool_rows,
            ops=self._op_rows,
            present=present,
            grounded=grounded,
            reserve=reserve,
            captors=captors,
            rest=self._rest,
            steady=self._steady,
            last_round=last_round,
        )

    def like(self, roster: Sequence[Cell]) -> "CompiledBattle":
        """The same program for a roster of the same `Likeness`."""
        tables = {old.table: new.table for old, new in zip(self._roster, roster, strict=True)}
        cells = {cell: Cell(cell.side, tables[cell.table], *cell[2:]) for cell in self.cells}
        twin = copy(self)
        twin._roster, twin.cells = roster, list(cells.values())
        twin.number = {cell: number for number, cell in enumerate(twin.cells)}
        twin.pools = list(map(copy, self.pools))
        for pool in twin.pools:
            pool.firers = [cells[cell] for cell in pool.firers]
            pool.targets = [(cells[cell], tier) for cell, tier in pool.targets]
        return twin

    @once
    def op_numbers(self) -> dict[tuple[str | None, int], int]:
        """The first op of each step and side."""
        return {(op.entry and op.entry.name, op.side): at for at, op in reversed(list(enumerate(self.ops)))}

    @once
    def pool_numbers(self) -> dict[int, int]:
        return {pool.key: number for number, pool in enumerate(self.pools)}

    @once
    def present(self) -> list[list[int]]:
        """For each side, the cells whose units keep it in the battle."""
        return [[at for at, cell in enumerate(self.cells) if cell.side == side and is_present(cell)] for side in (0, 1)]

    @once
    def conversions(self) -> list[tuple[int, int]]:
        """Each cell whose units turn into another type as a round ends, and the cell that they go to."""
        rested = ((cell, self._cells.after_round(cell)) for cell in self.cells)
        return [(self.number[cell], self.number[new]) for cell, new in rested if new and new.type is not cell.type]

    def _row(self, table: str, row: tuple[Any, ...]) -> int:
        return self._rows[table].setdefault(row, len(self._rows[table]))

    def _tally(self, weight: Callable[[Cell], int]) -> int:
        return self._row("tallies", tuple(map(weight, self.cells)))

    def _map(self, becomes: Callable[[Cell], Cell | None]) -> int:
        after = map(becomes, self.cells)
        return self._row("maps", tuple(GONE if cell is None else self.number[cell] for cell in after))

    def _among(self, units: Units, side: int) -> list[Cell]:
        return list(filter(self._cells.matching[units].__getitem__, self._fielded[side]))

    def _simplified(self, when: Condition, side: int) -> Condition:
        """Settle the parts of a condition that ask for units which this battle does not have."""
        operator, parts = when._operator, when._parts
        if operator == "roster":
            return ALWAYS if self._cells.began_with(parts[0], side ^ parts[1], self._roster) else FALSE
        if operator == "count" and parts[1] > 0:
            counted = (self._among(units, side ^ other) for weight, units, other in parts[0] if weight > 0)
            return when if any(counted) else FALSE
        if operator not in ("and", "or", "not"):
            return when
        simple = [self._simplified(part, side) for part in parts]
        if operator == "not":
            return ALWAYS if simple[0] == FALSE else ~simple[0]
        decisive, idle = (FALSE, ALWAYS) if operator == "and" else (ALWAYS, FALSE)
        open_parts = [part for part in simple if part != idle] or [idle]
        if decisive in simple:
            return decisive
        return open_parts[0] if len(open_parts) == 1 else Condition(operator, (*simple,))

    def _count(self, count: Condition, side: int) -> int:
        """The tally of what an `own` or `enemy` condition counts."""
        weights = [0] * len(self.cells)
        for weight, units, other in count._parts[0]:
            for cell in self._among(units, side ^ other):
                weights[self.number[cell]] += weight
        return self._row("tallies", tuple(weights))

    def _test(self, when: Condition, side: int) -> int:
        operator, parts = when._operator, when._parts
        row: tuple[int, int, int] = TestKind.ALWAYS, 0, 0
        if operator == "count":
            row = TestKind.AT_LEAST, self._count(when, side), parts[1]
        elif operator == "rounds":
            first, last = parts
            self._steady = max(self._steady, first, (last or 0) + 1)
            row = TestKind.ROUNDS, first, LAST_ROUND if last is None else last
        elif operator == "threat":
            firer = side ^ parts[1]
            row = TestKind.THREAT, firer, self._tally(self._among(parts[0], 1 - firer).__contains__)
        elif operator != "always":
            kind = {"and": TestKind.BOTH, "or": TestKind.EITHER, "not": TestKind.NEGATE}[operator]
            row = kind, self._test(parts[0], side), self._test(parts[-1], side)
        return self._row("tests", row)

    def _emit(
        self,
        kind: OpKind,
        op: Op,
        when: Condition = ALWAYS,
        shift: int = 0,
        first_pool: int = 0,
        picks: tuple[int, int, int] = (0, NO_LIMIT, NO_LIMIT),
    ) -> None:
        end = len(self.pools) if kind == OpKind.SALVO else 0
        self.ops.append(op)
        self._op_rows.append((kind, self._test(when, op.side), shift, first_pool, end, *picks))
        self._checked = self._one_round or kind == OpKind.CHECK

    def _choice(self, entry: Entry[Choose]) -> None:
        step = entry.item
        for side in sides_of(step):
            when = self._simplified(step.when, side)
            changes = {cell: self._cells.after_choosing(step, cell) for cell in self._among(step.units, side)}
            if when != FALSE and changes:
                most = step.most if isinstance(step.most, int) else MOST_DICE
                counted = step.most if isinstance(step.most, Condition) else step.one_per
                ranked = sorted(changes, key=self.firers_order) if step.by == "enemy" else []
                weights = {cell: max(0, 1000 - place) for place, cell in enumerate(ranked)}
                picks = (
                    most if step.usual else 0,
                    self._count(counted, side) if counted else NO_LIMIT,
                    self._tally(lambda cell: weights.get(cell, 0)) if weights else NO_LIMIT,  # noqa: B023
                )
                shift = self._map(lambda cell: changes.get(cell, cell))  # noqa: B023
                self._emit(OpKind.PICK, Op(entry, side), when, shift, picks=picks)

    def _step(self, entry: Entry[Any]) -> None:
        step, cells = entry.item, self._cells
        if isinstance(step, Remove) and not self.pools:
            return
        # Both sides' unconditional losses are one op, so that they are announced together.
        together = isinstance(step, Remove) and step.when == ALWAYS
        for sides in [sides_of(step)] if together else [(side,) for side in sides_of(step)]:
            when = self._simplified(step.when, sides[0])
            if when == FALSE:
                continue
            if isinstance(step, Retreat) and self._last_round > 1:  # after the last, there is nothing to retreat from
                when &= rounds(1, self._last_round - 1)
            chosen = [cell for side in sides for cell in self._among(step.units, side)]
            changes: dict[Cell, Cell | None]
            if isinstance(step, Leave | Retreat):
                changes = {cell: cells.after_leaving(step, cell) for cell in chosen if is_target(cell)}
            elif isinstance(step, Forget):
                changes = {cell: new for cell in chosen if (new := cells.after_forgetting(step, cell)) != cell}
            else:
                changes = {cell: None for cell in chosen if isinstance(step, Destroy) or "hit" in cell.flags}
            if not changes:
                continue
            kind = {Leave: OpKind.LEAVE, Retreat: OpKind.RETREAT}.get(type(step), OpKind.SHIFT)
            if kind != OpKind.SHIFT and not self._checked:
                self._emit(OpKind.CHECK, Op(None, 0))
            if isinstance(step, Leave) and step.forced:
                kind = OpKind.SHIFT
            self._emit(kind, Op(entry, sides[0]), when, self._map(lambda cell: changes.get(cell, cell)))  # noqa: B023

    def _salvo(self, volleys: Sequence[Entry[Volley]]) -> None:
        first = len(self.pools)
        for side in (0, 1):
            pools = [pool for entry in volleys if side in sides_of(entry.item) for pool in self._pools(entry, side)]
            for index, pool in enumerate(pools):
                self._write_pool(pool, pools[index + 1 :])
        if len(self.pools) > first:
            self._emit(OpKind.SALVO, Op(volleys[0], 0), first_pool=first)

    def _pools(self, entry: Entry[Volley], side: int) -> list[Pool]:
        """Split a volley by the aims that bind its firers, the most tightly bound first."""
        volley, cells = entry.item, self._cells
        massed = not isinstance(volley, Barrage | Snipe)
        pooled = massed and (volley.pooled or self._pooled)
        when = self._simplified(volley.when, side)
        if when == FALSE:
            return []
        targets_on_field = filter(cells.is_target, self._among(volley.at, 1 - side))
        enemies = list(targets_on_field if massed else filter(cells.is_present, targets_on_field))
        conditions = [self._binds(aim.item, side, pooled) for aim in self._aims]
        groups: dict[tuple[tuple[int, ...], Condition], list[Cell]] = {}
        # An aim that changes nothing still sets its firers' dice apart, which matters only if they are pooled.
        binding = [
            (n, aim.item)
            for n, aim in enumerate(self._aims)
            if massed and conditions[n] != FALSE and (pooled or self._narrows(aim.item, enemies))
            if entry.name in (aim.item.volleys or [entry.name])
        ]
        for cell in cells.firers(volley, self._fielded[side]):
            if not binding:
                groups.setdefault(((), when), []).append(cell)
                continue
            aims = [n for n, aim in binding if cells.selects(aim, cell)]
            unsure = [n for n in aims if conditions[n] != ALWAYS]
            for size in range(len(unsure) + 1):
                for unmet in combinations(unsure, size):
                    met = tuple(n for n in aims if n not in unmet)
                    tests = [
                        ~conditions[n] if n in unmet else conditions[n] for n in unsure if n in met or not volley.spends
                    ]
                    groups.setdefault((met, reduce(Condition.__and__, tests, when)), []).append(cell)
        pools = []
        victims = dict.fromkeys(sorted((cell.type for cell in enemies), key=lambda kind: kind.index))
        for (met, condition), firers in sorted(groups.items(), key=lambda group: (*group[0][0], len(self._aims))):
            bound = tuple(self._aims[n] for n in met)
            for index, victim in enumerate(victims if volley.each_type else [None]):
                targets = self._targets(volley, bound, [cell for cell in enemies if victim in (None, cell.type)])
                die, shares = volley.die or cells.world.die, pooled and index > 0
                again = int(volley.confirm_die or cells.world.die) if volley.confirm else 0
                if again and self._pooled:  # Low Luck folds the second roll into the first
                    die, again = die * again, 0
                pools.append(Pool(entry, side, bound, victim, condition, firers, targets, die, pooled, shares, again))
        return pools if enemies or volley.spends else []

    def _binds(self, aim: Aim, side: int, pooled: bool) -> Condition:
        when = aim.when & enemy(aim.never) if pooled and aim.never and not aim.apart else aim.when
        return self._simplified(when, side)

    def _narrows(self, aim: Aim, enemies: Sequence[Cell]) -> bool:
        chosen = filter(None, (aim.never, aim.first, aim.last))
        return any(self._cells.matching[units][cell] for units in chosen for cell in enemies)

    def _targets(self, volley: Volley, aims: Sequence[Entry[Aim]], enemies: Iterable[Cell]) -> list[tuple[Cell, int]]:
        matching, tiers = self._cells.matching, dict.fromkeys(enemies, 0)
        for aim in (entry.item for entry in aims):
            for units, change in ((aim.last, 1), (aim.first, -1)):
                tiers = (
                    {cell: tier + change * matching[units][cell] for cell, tier in tiers.items()} if units else tiers
                )
            tiers = (
                {cell: tier for cell, tier in tiers.items() if not matching[aim.never][cell]} if aim.never else tiers
            )
        if isinstance(volley, Snipe):
            tiers = {cell: 0 if volley.cover and matching[volley.cover][cell] else 1 for cell in tiers}
        # Odds may be asked for any order of loss, so only the usual one is kept.
        places = self._cells.loss_places.setdefault(id(volley), {}) if self._orders == USUAL_ORDERS else {}
        for cell in tiers:
            if cell not in places:
                places[cell] = self._loss_order(volley, cell)
        return sorted(tiers.items(), key=lambda target: (target[1], places[target[0]]))

    def firers_order(self, cell: Cell) -> tuple[Any, ...]:
        """The dearest for each hit that it can take comes first, with all resources counted alike."""
        worth = sum(self._cells.world.printed(cell.table.power, cell.type).price.values())
        ties = cell.type.index, cell.table.power.index if cell.table.power else 0, "spent" not in cell.flags
        left = cell.stats.hit_points - cell.damage
        return -worth / max(1, self.soak[self.number[cell]]), left, *ties, sorted(cell.flags)

    def _loss_order(self, volley: Volley, cell: Cell) -> tuple[Any, ...]:
        stats, order = self._cells.world.printed(cell.table.power, cell.type), self._orders[:2][cell.side]
        ties = cell.type.index, cell.table.power.index if cell.table.power else 0, "spent" not in cell.flags
        if isinstance(volley, Snipe):
            return -stats.cost, *ties[:2], -cell.damage, sorted(cell.flags)
        if volley.chosen_by == "firer":
            return self.firers_order(cell)
        after = self._cells.after_hit(volley, cell)
        free = after.damage > cell.damage
        listed = order.index(cell.type) if cell.type in order else len(order)
        strength = (stats.attack, stats.defence)[cell.side]
        return (
            not free,
            listed,
            stats.cost,
            strength,
            *ties,
            "landed" not in cell.flags,
            cell.damage,
            sorted(cell.flags),
        )

    def _manner_and_limit(self, pool: Pool, aimed: Sequence[Cell]) -> tuple[Manner, int]:
        volley = pool.entry.item
        if isinstance(volley, Snipe):
            unscreened = enemy(volley.at, screened_by=volley.screened_by)
            return Manner.NAMED, self._count(unscreened, pool.side) if volley.screened_by else NO_LIMIT
        if isinstance(volley, Barrage):
            return Manner.IN_TURN, self._tally(aimed.__contains__)
        return Manner.MASSED, self._tally(aimed.__contains__) if volley.one_per_target else NO_LIMIT

    def _write_pool(self, pool: Pool, later: Sequence[Pool]) -> None:
        volley, cells, number = pool.entry.item, self._cells, self.number
        aimed = [cell for cell, _ in pool.targets]
        firers = []
        for cell in pool.firers:
            strength, dice = stat_of(volley, cell)
            firers.append((number[cell], min(dice, MOST_DICE), strength, number[cells.after_firing(volley, cell)]))
        firers.sort(key=lambda firer: -firer[2] if volley.one_per_target else 0)
        manner, limit = self._manner_and_limit(pool, aimed)
        # The choice of victim matters to a later pool that can hit some of these targets but not all.
        among = set(aimed)
        contested = any(0 < sum(cell in among for cell, _ in other.targets) < len(aimed) for other in later)
        self.pools.append(pool)
        self._pool_rows.append(
            (
                *(pool.side, self._test(pool.when, pool.side), pool.die, manner, limit),
                *(pool.pooled, pool.shares, volley.spends and not volley.each_type, contested),
                self._refinements(pool),
                firers,
                list(self._target_rows(pool)),
                list(self._modifier_rows(pool)),
            )
        )

    def _refinements(self, pool: Pool) -> tuple[int, ...]:
        """The weights and their scale, the second roll and its die, and the hits that count as one."""
        volley, weights, scale = pool.entry.item, dict.fromkeys(pool.firers, 100), 100
        for step in self._weakenings if pool.pooled and not isinstance(volley.strength, int) else ():
            weights |= {c: w * int(step.percent) // 100 for c, w in weights.items() if self._cells.selects(step, c)}
        common = gcd(scale, *weights.values())
        sure = min(int(volley.confirm), pool.die // (volley.die or self._cells.world.die))
        sure = sure if volley.confirm and not pool.confirm_die else 1
        weights, scale = {cell: sure * weight // common for cell, weight in weights.items()}, scale // common
        tally = self._tally(lambda cell: weights.get(cell, 0)) if scale > 1 or sure > 1 else NO_LIMIT
        return tally, scale, int(volley.confirm) if pool.confirm_die else 0, pool.confirm_die or 2, int(volley.hits_per)

    def _target_rows(self, pool: Pool) -> Iterable[tuple[int, int, int, bool]]:
        """A land unit that is kept is passed over where it stands in the order, and comes again at its tier's end."""
        volley = pool.entry.item
        keeps = self._orders.keep_land and volley.chosen_by == "owner" and not isinstance(volley, Snipe)
        for tier, targets in groupby(pool.targets, lambda target: target[1]):
            kept = []
            for cell, _ in targets:
                after = self._cells.after_hit(volley, cell)
                spared = keeps and _in_reserve(cell) and not _in_reserve(after)
                yield self.number[cell], self.number[after], tier, spared
                kept += [(self.number[cell], self.number[after], tier, False)] * spared
            yield from kept

    def _modifier_rows(self, pool: Pool) -> Iterable[int]:
        for index, modifier in enumerate(self._modifiers):
            applies = pool.entry.name in modifier.volleys if modifier.volleys else pool.entry.item.strength is None
            if not applies or pool.side not in sides_of(modifier):
                continue
            served, when = self._among(modifier.units, pool.side), self._simplified(modifier.when, pool.side)
            if when != FALSE and any(cell in served for cell in pool.firers):
                per = self._tally(self._among(modifier.per, pool.side).__contains__) if modifier.per else NO_LIMIT
                add, cap = (modifier.add, modifier.cap) if modifier.to is None else (MOST_STRENGTH, modifier.to)
                cap = self._cells.world.numbers[cap] if isinstance(cap, str) else MOST_STRENGTH if cap is None else cap
                test = self._test(when, pool.side)
                yield self._row("modifiers", (index, test, self._tally(served.__contains__), add, cap, per))
