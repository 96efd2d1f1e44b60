"""Whether some cargo fits on some ships, and how: an exact bin packing."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grandfront.plugin import Unit, UnitType

Counts = tuple[int, ...]


class _Lot(NamedTuple):
    """Units that pack alike. `filler` is their type if so many `per_transport` fill a ship, which takes no other."""

    bulk: int
    filler: UnitType | None
    per_transport: int
    ships: frozenset[Unit]


def _lot_of(unit: Unit, ships: Sequence[Unit]) -> _Lot:
    most = unit.stats.per_transport
    return _Lot(0 if most else unit.stats.bulk, unit.type if most else None, most, frozenset(ships))


def _most(lot: _Lot, ship: Unit, aboard: Sequence[_Lot], taken: Mapping[_Lot, int]) -> int:
    """How many of a lot a ship can take, besides what is aboard and what it has taken."""
    held = Counter(aboard) + Counter(taken)
    if ship not in lot.ships or not ship.stats.holds or any(other.filler is not lot.filler for other in held):
        return 0
    if lot.filler:
        return max(0, lot.per_transport - held.total())
    room = ship.stats.holds - sum(other.bulk * count for other, count in held.items())
    return max(0, room // lot.bulk) if lot.bulk else 0


class _Packing:
    def __init__(self, lots: list[_Lot], ships: Mapping[Unit, Sequence[Unit]]) -> None:
        self.lots, self.ships = lots, list(ships)
        self.aboard = [[_lot_of(unit, ()) for unit in cargo] for cargo in ships.values()]
        # For the ships from each one on: their room, and the most of each lot that they could take if it were alone.
        self.room, self.capacity = [0], [(0,) * len(lots)]
        for ship, aboard in zip(reversed(self.ships), reversed(self.aboard), strict=True):
            self.room.append(self.room[-1] + max(0, ship.stats.holds - sum(lot.bulk for lot in aboard)))
            alone = (_most(lot._replace(ships=frozenset([ship])), ship, aboard, {}) for lot in lots)
            self.capacity.append(tuple(map(sum, zip(self.capacity[-1], alone, strict=True))))
        self.room.reverse()
        self.capacity.reverse()

    def _may_fit(self, first: int, left: Counts) -> bool:
        """Each unit takes at least the place of one that is no bulkier."""
        waiting = list(zip(self.lots, left, strict=True))
        return sum(lot.bulk * count for lot, count in waiting) <= self.room[first] and all(
            sum(count for other, count in waiting if other.filler is lot.filler and other.bulk >= lot.bulk) <= most
            for lot, most in zip(self.lots, self.capacity[first], strict=True)
        )

    def _loads(self, number: int, left: Counts, load: Counts = ()) -> Iterator[Counts]:
        """The loads that leave no room for more on a ship, those with the most of the earlier lots first."""
        ship, aboard, taken = self.ships[number], self.aboard[number], dict(zip(self.lots, load, strict=False))
        if len(load) < len(self.lots):
            for count in range(min(left[len(load)], _most(self.lots[len(load)], ship, aboard, taken)), -1, -1):
                yield from self._loads(number, left, (*load, count))
        elif not any(taken[lot] < n and _most(lot, ship, aboard, taken) for lot, n in zip(taken, left, strict=True)):
            yield load

    def solve(self, counts: Counts) -> list[Counts] | None:
        """A load for each of the first ships."""
        loads: list[Counts] = []
        stack = [(counts, self._loads(0, counts))] if self.ships and self._may_fit(0, counts) else []
        tried: set[tuple[int, Counts]] = set()
        while stack:
            waiting, options = stack[-1]
            if (load := next(options, None)) is None:
                stack.pop()
                continue
            loads[len(stack) - 1 :] = [load]
            left = tuple(count - taken for count, taken in zip(waiting, load, strict=True))
            if not any(left):
                return loads
            if (len(stack), left) not in tried and self._may_fit(len(stack), left):
                tried.add((len(stack), left))
                stack.append((left, self._loads(len(stack), left)))
        return None


def pack(cargo: Mapping[Unit, Sequence[Unit]], ships: Mapping[Unit, Sequence[Unit]]) -> dict[Unit, Unit] | None:
    """A ship for each unit, from those that it may use; None if they cannot all fit.

    `ships` gives the freight that stays on each. Earlier ships are filled first, and with the bulkiest units.
    """
    groups: dict[_Lot, list[Unit]] = {}
    for unit in sorted(cargo, key=lambda unit: (len(cargo[unit]), -unit.stats.bulk)):
        groups.setdefault(_lot_of(unit, cargo[unit]), []).append(unit)
    loads = _Packing(list(groups), ships).solve(tuple(map(len, groups.values()))) if groups else []
    if loads is None:
        return None
    return {
        units.pop(0): ship
        for ship, load in zip(ships, loads, strict=False)
        for units, count in zip(groups.values(), load, strict=True)
        for _ in range(count)
    }
