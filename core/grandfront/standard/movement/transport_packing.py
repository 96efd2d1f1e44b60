"""Whether some cargo fits on some ships, and how: an exact bin packing."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from operator import add, sub
from typing import NamedTuple

from grandfront.plugin import Unit, UnitType

Counts = tuple[int, ...]


class _Lot(NamedTuple):
    """Units that pack alike. `filler` is their type if so many `per_transport` fill a ship, which takes no other."""

    bulk: int
    filler: UnitType | None
    per_transport: int
    ships: frozenset[Unit]


class _Hold(NamedTuple):
    """A ship's cargo so far: the bulk that it leaves free, the number of units, and their `filler`."""

    room: int
    units: int = 0
    filler: UnitType | None = None

    def most(self, lot: _Lot) -> int:
        if self.units and self.filler is not lot.filler:
            return 0
        return max(0, lot.per_transport - self.units if lot.filler else lot.bulk and self.room // lot.bulk)

    def plus(self, lot: _Lot, count: int) -> "_Hold":
        return _Hold(self.room - lot.bulk * count, self.units + count, lot.filler) if count else self


def _lot_of(unit: Unit, ships: Sequence[Unit]) -> _Lot:
    most = unit.stats.per_transport
    return _Lot(0 if most else unit.stats.bulk, unit.type if most else None, most, frozenset(ships))


class _Packing:
    def __init__(self, lots: list[_Lot], ships: Mapping[Unit, Sequence[Unit]]) -> None:
        self.lots, self.ships, self.holds = lots, list(ships), list[_Hold]()
        for ship, cargo in ships.items():
            hold = _Hold(ship.stats.holds)
            for unit in cargo:
                hold = hold.plus(_lot_of(unit, ()), 1)
            self.holds.append(hold)

    @cached_property
    def _capacities(self) -> list[list[int]]:
        """For the ships from each one on: their room, and the most of each lot that they could take of it alone."""
        sums = [[0] * (1 + len(self.lots))]
        for hold in reversed(self.holds):
            sums.append(list(map(add, sums[-1], [max(0, hold.room), *map(hold.most, self.lots)])))
        return sums[::-1]

    def _may_fit(self, first: int, left: Counts) -> bool:
        """Each unit takes at least the place of one that is no bulkier."""
        waiting, (room, *capacity) = list(zip(self.lots, left, strict=True)), self._capacities[first]
        return sum(lot.bulk * count for lot, count in waiting) <= room and all(
            sum(count for other, count in waiting if other.filler is lot.filler and other.bulk >= lot.bulk) <= most
            for lot, most in zip(self.lots, capacity, strict=True)
        )

    def _loads(self, ship: Unit, hold: _Hold, left: Counts, load: Counts = ()) -> Iterator[Counts]:
        """The loads that leave no room for more on a ship, those with the most of the earlier lots first."""
        if len(load) < len(self.lots):
            lot = self.lots[len(load)]
            for count in range(min(left[len(load)], hold.most(lot)) if ship in lot.ships else 0, -1, -1):
                yield from self._loads(ship, hold.plus(lot, count), left, (*load, count))
            return
        for lot, taken, count in zip(self.lots, load, left, strict=True):
            if taken < count and ship in lot.ships and hold.most(lot):
                return
        yield load

    def solve(self, counts: Counts) -> list[Counts] | None:
        """A load for each of the first ships."""
        loads: list[Counts] = []
        stack = [(counts, self._loads(self.ships[0], self.holds[0], counts))] if self.ships else []
        tried: set[tuple[int, Counts]] = set()
        while stack:
            waiting, options = stack[-1]
            if (load := next(options, None)) is None:
                stack.pop()
                continue
            loads[len(stack) - 1 :] = [load]
            left = tuple(map(sub, waiting, load))
            if not any(left):
                return loads
            if (len(stack), left) not in tried and self._may_fit(len(stack), left):
                tried.add((len(stack), left))
                stack.append((left, self._loads(self.ships[len(stack)], self.holds[len(stack)], left)))
        return None


def pack(cargo: Mapping[Unit, Sequence[Unit]], ships: Mapping[Unit, Sequence[Unit]]) -> dict[Unit, Unit] | None:
    """A ship for each unit, from those that it may use; None if they cannot all fit.

    `ships` gives the freight that stays on each. Earlier ships are filled first, and with the bulkiest units.
    """
    groups: dict[_Lot, list[Unit]] = {}
    for unit in sorted(cargo, key=lambda unit: (len(cargo[unit]), -unit.stats.bulk)):
        groups.setdefault(_lot_of(unit, cargo[unit]), []).append(unit)
    ships = {ship: freight for ship, freight in ships.items() if ship.stats.holds}
    loads = _Packing(list(groups), ships).solve(tuple(map(len, groups.values()))) if groups else []
    if loads is None:
        return None
    return {
        units.pop(0): ship
        for ship, load in zip(ships, loads, strict=False)
        for units, count in zip(groups.values(), load, strict=True)
        for _ in range(count)
    }
