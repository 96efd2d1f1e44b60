"""The cheapest army that wins a battle with a given chance.

One unit type, the cheapest, is the filler: more of it is taken never to hurt. So for each mix of the other types, only
the most filler that the best price so far allows needs trying. A local search finds a good price first.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, permutations
from operator import mul
from typing import Any

from grandfront.engine.dice import read_seed
from grandfront.errors import GrandfrontError
from grandfront.odds import budget, dispatch
from grandfront.odds.options import Sampling
from grandfront.odds.prepared_battle import Battle
from grandfront.odds.result import Odds
from grandfront.odds.scenario import Scenario, terrain_of
from grandfront.rules.world import UnitType
from grandfront.support.names import MOST_UNITS, army_text, listed, read_army

SEARCH_WORK = 2 * dispatch.EXACT_WORK
TRY_WORK = 60_000  # what a try costs in Python
TRY_TRIALS = 1024  # for a try that is too large to solve
TRIAL_WORK = 100  # for each unit in a trial
FEWEST_TRIES = 20  # that a search makes
ROUNDING = 1e-12

Counts = tuple[int, ...]
Bill = Callable[[int, dict[UnitType, int]], int]  # what an army costs, given the sum of its prices


@dataclass(frozen=True, kw_only=True)
class CheapestArmy:
    """`proven` says that every cheaper army was ruled out."""

    units: dict[str, int]
    cost: int
    odds: Odds
    proven: bool


def _read_limits(scenario: Scenario, units: Any) -> dict[UnitType, int] | None:
    if units is None:
        return None
    if isinstance(units, Mapping) or (isinstance(units, str) and re.search(r"(?<!\w)\d", units)):
        return read_army(units, scenario.rules.world.unit_type)
    return dict.fromkeys(map(scenario.rules.world.unit_type, listed(units, "units")), MOST_UNITS)


class Search:
    def __init__(
        self,
        scenario: Scenario,
        defend: Any,
        attack: Any,
        units: Any,
        chance: float,
        sampling: Sampling,
        bill: Bill | None,
        on_sale: Mapping[UnitType, int],
    ) -> None:
        """`on_sale` caps the types that rules limit, unless `units` says what is at hand."""
        self._scenario, self._wanted, self._bill = scenario, chance - ROUNDING, bill
        self._sampling = sampling._replace(seed=read_seed(sampling.seed))  # the same luck for every army
        if sampling.trials:  # without them, `SEARCH_WORK` is the bound
            self._sampling = self._sampling._replace(budget=budget.Budget())
        self.defenders, self.present = scenario.defender.read(defend), scenario.attacker.read(attack or {})
        limits = _read_limits(scenario, units)
        given = [*(cell.type for cell in (*self.defenders, *self.present)), *(limits or ())]
        self.terrain = terrain_of(given, scenario.space)
        cells = [
            cell
            for cell in map(scenario.attacker.cell_of, scenario.rules.world.unit_types if limits is None else limits)
            if cell.stats.casualty and cell.stats.combat_move and cell.type.domain in (self.terrain, "air")
            if limits is not None or (cell.stats.attack and cell.stats.cost and on_sale.get(cell.type, 1))
        ]
        scenario.attacker.check_owners(cells)
        self.cells = sorted(cells, key=lambda cell: (cell.stats.cost, cell.type.index))
        self._prices = [cell.stats.cost for cell in self.cells]
        self._most = [(on_sale if limits is None else limits).get(cell.type, MOST_UNITS) for cell in self.cells]
        self._room = MOST_UNITS - sum(self.present.values())
        if not cells or (self.terrain == "land" and not self._has_troops(tuple(self._most))):
            needed = "a land unit to capture with" if self.terrain == "land" else "a unit that can attack at sea"
            raise GrandfrontError(f"the units to choose from do not include {needed}")
        size = 2 * sum(self.defenders.values()) + sum(self.present.values())
        budget.check_trials(sampling.trials or 1, FEWEST_TRIES * budget.trial_steps(size, budget.LINEAR))
        self._chances: dict[Counts, float] = {}
        self._best: Counts | None = None
        self._work, self._all_exact = 0, True

    def _has_troops(self, counts: Counts) -> bool:
        chosen = (cell for cell, count in zip(self.cells, counts, strict=True) if count)
        return any(cell.type.domain == "land" and cell.stats.combat_move for cell in (*chosen, *self.present))

    def _price(self, counts: Counts) -> int:
        listed_price = sum(map(mul, counts, self._prices))
        if self._bill is None:
            return listed_price
        self._work += TRY_WORK // 4
        return self._bill(listed_price, {cell.type: n for cell, n in zip(self.cells, counts, strict=True) if n})

    def _battle(self, counts: Counts) -> Battle:
        force = dict(self.present)
        for cell, count in zip(self.cells, counts, strict=True):
            if count:
                force[cell] = force.get(cell, 0) + count
        return self._scenario.battle(force, self.defenders, self.terrain)

    def _try(self, counts: Counts) -> float:
        if not (self._has_troops(counts) if self.terrain == "land" else any(counts) or self.present):
            return -1
        battle = self._battle(counts)
        endings = None if self._sampling.trials else dispatch.solve(battle, SEARCH_WORK // 200)
        if endings is None:
            trials = self._sampling.trials or TRY_TRIALS
            endings = dispatch.fight(battle, self._sampling._replace(trials=trials), SEARCH_WORK // 200)[0]
            self._work += trials * sum(battle.counts) * TRIAL_WORK + (
                0 if self._sampling.trials else SEARCH_WORK // 200
            )
            self._all_exact = False
        self._work += TRY_WORK + dispatch.work_done(battle, endings)
        return endings.chances()[5 if self.terrain == "land" else 0]

    def _suffices(self, counts: Counts) -> bool:
        if sum(counts) > self._room:
            return False
        if counts not in self._chances:
            chance = self._chances[counts] = self._try(counts)
            best = self._best
            if chance >= self._wanted and (best is None or self._rank(counts) < self._rank(best)):
                self._best = counts
        return self._chances[counts] >= self._wanted

    def _rank(self, counts: Counts) -> tuple[int, float]:
        return self._price(counts), -self._chances[counts]

    def _fill(self, others: Counts) -> None:
        """Find the least filler that will do with the other units, if that is no dearer than the best so far."""
        assert self._best is not None
        fillers = range(min(self._most[0], self._room - sum(others)) + 1)
        high = bisect_right(fillers, self._price(self._best), key=lambda count: self._price((count, *others))) - 1
        if high < 0 or not self._suffices((high, *others)):
            return
        step = 1
        while step:  # gallop down, since the least is mostly close by
            if high >= step and self._suffices((high - step, *others)):
                high, step = high - step, 2 * step
            else:
                step //= 2

    def _begin(self) -> None:
        """Find some army that will do: even numbers of the cheapest few types."""
        for kinds in range(1, len(self.cells) + 1):
            size, counts = 1, None
            while self._work < SEARCH_WORK or self._best is None:
                larger = tuple(min(size, most, self._room // kinds) * (n < kinds) for n, most in enumerate(self._most))
                if larger == counts or (self._best and self._price(larger) > self._price(self._best)):
                    break
                size, counts = size + size // 2 + 1, larger
                if self._suffices(counts):
                    break
        if self._best is None:
            counts = max(self._chances, key=lambda counts: (self._chances[counts], sum(counts)))
            raise GrandfrontError(
                f"no army of these units gets there: even {army_text(self._named(counts))} "
                f"has a chance of {self._chances[counts]:.1%}"
            )

    def _neighbours(self, counts: Counts, step: int) -> Iterator[Counts]:
        """Mixes in which some of one type are traded for their price in another."""
        for less, more in permutations(range(len(counts)), 2):
            mix, given_up = list(counts), min(step, counts[less])
            mix[less] -= given_up
            bought = given_up * self._prices[less] / max(1, self._prices[more])
            for extra in (int(bought), int(bought) + 1):
                if counts[more] + extra <= self._most[more] or more == 0:
                    mix[more] = counts[more] + extra
                    yield tuple(mix[1:])

    def _improve(self) -> None:
        assert self._best is not None
        self._fill(self._best[1:])
        step = max(1, sum(self._best) // 4)
        while step and self._work < SEARCH_WORK:
            before = self._best
            for others in self._neighbours(before, step):
                if self._work < SEARCH_WORK:
                    self._fill(others)
            if self._price(self._best) == self._price(before):
                step //= 2

    def _mixes(self, chosen: Counts, most: int) -> Iterator[Counts]:
        """Every mix of the types but the filler that begins with `chosen` and costs at most so much."""
        kind = len(chosen) + 1
        if kind == len(self.cells):
            yield chosen
            return
        for count in range(self._most[kind] + 1):
            if self._price((0, *chosen, count, *[0] * (len(self.cells) - kind - 1))) > most:
                break
            yield from self._mixes((*chosen, count), most)

    def _prove(self) -> bool:
        assert self._best is not None
        affordable = (SEARCH_WORK - self._work) // (self._work // len(self._chances) + 1)
        mixes = list(islice(self._mixes((), self._price(self._best)), max(0, 2 * affordable) + 1))
        if len(mixes) > 2 * affordable:
            return False
        for others in mixes:
            if self._work > SEARCH_WORK:
                return False
            self._fill(others)
        return self._all_exact

    def _named(self, counts: Counts) -> dict[str, int]:
        chosen = sorted(zip(self.cells, counts, strict=True), key=lambda entry: entry[0].type.index)
        return {cell.type.name: count for cell, count in chosen if count}

    def run(self) -> CheapestArmy:
        proven = self._suffices((0,) * len(self.cells)) and self._all_exact
        if self._best is None:
            self._begin()
            self._improve()
            proven = self._prove()
        assert self._best is not None
        counts, sampling = self._best, self._sampling
        while True:  # a rough try may have flattered it
            odds = dispatch.evaluate(self._battle(counts), sampling)
            sampling = sampling._replace(trials=odds.trials)  # a larger army could not be solved either
            enough = (odds.captures if self.terrain == "land" else odds.attacker_wins) >= self._wanted
            spare = next((n for n, most in enumerate(self._most) if counts[n] < most), None)
            if enough or spare is None or sum(counts) >= self._room:
                return CheapestArmy(units=self._named(counts), cost=self._price(counts), odds=odds, proven=proven)
            more = min(1 + sum(counts) // 200, self._most[spare] - counts[spare], self._room - sum(counts))
            counts = (*counts[:spare], counts[spare] + more, *counts[spare + 1 :])
