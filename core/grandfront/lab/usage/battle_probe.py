"""Asks a compiled battle what it would do with the units that are there, in terms that suit any compilation of it."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any

from grandfront.kernels.battle.stepper import Stepper
from grandfront.rules.battle.compiled import CompiledBattle
from grandfront.rules.battle.steps import Volley

StepKey = tuple[str, int]  # the name of a step, and a side


class ProgramProbe:
    """`counts` and all answers go by the real battle's numbers for its cells. `numbers` gives this program's own."""

    def __init__(self, compiled: CompiledBattle, numbers: Sequence[Any], counts: Mapping[int, int], round: int) -> None:
        self._compiled, self._round = compiled, round
        self._real_number = {numbers[cell]: cell for cell in counts}
        self._counts = [0] * len(compiled.cells)
        for cell, count in counts.items():
            self._counts[numbers[cell]] = count

    def _stepper(self, op: int, *hits: tuple[int, int]) -> Stepper:
        return Stepper(self._compiled.program, self._counts, self._round, op, hits)

    @cached_property
    def pools(self) -> dict[StepKey, list[tuple[int, int, int, list[tuple[int, int, int]]]]]:
        """For each volley that would fire now, its pools of dice as (op, pool, total strength, shots)."""
        found: dict[StepKey, list[Any]] = {}
        for op, (entry, _) in enumerate(self._compiled.ops):
            if entry and isinstance(entry.item, Volley):
                stepper = self._stepper(op)
                for number, _, shots in stepper.volleys():
                    pool = self._compiled.pools[number]
                    found.setdefault((pool.entry.name, pool.side), []).append(
                        (op, number, stepper.strength(number), shots)
                    )
        return found

    def firers(self, volley: StepKey) -> set[int]:
        return {self._real_number[cell] for *_, shots in self.pools.get(volley, ()) for cell, _, _ in shots}

    def dice(self, volley: StepKey) -> dict[tuple[Any, ...], int]:
        """How many dice each cell rolls at each strength, and the total strength for each way of reading them."""
        found: dict[tuple[Any, ...], int] = {}
        for op, number, total, shots in self.pools.get(volley, ()):
            pool = self._compiled.pools[number]
            step = pool.entry.item
            manner = type(step), step.salvo, pool.pooled, step.confirm, step.confirm_die, step.hits_per
            found[manner] = found.get(manner, 0) + total
            best_of = self._stepper(op).best_of(number)
            for cell, strength, dice in shots:
                key = self._real_number[cell], strength, best_of.get(cell)
                found[key] = found.get(key, 0) + dice
        return found

    def hit_effects(self, volley: StepKey, firers: Collection[int]) -> set[Hashable]:
        """Where the next hit of these firers may fall, and what it would do there."""
        compiled, found = self._compiled, set[Hashable]()
        conversions = dict(compiled.conversions)
        for op, number, _, shots in self.pools.get(volley, ()):
            scorers = [self._real_number[cell] for cell, _, _ in shots if self._real_number[cell] in firers]
            step, stepper = compiled.pools[number].entry.item, self._stepper(op, (number, 1))
            for target in stepper.exposed() if scorers and stepper.hits else ():
                after = stepper.take_named_hit(number, target)
                assert after is not None
                becomes = compiled.cells[conversions.get(after, after)].type
                toughness = compiled.cells[target].stats.hit_points, compiled.soak[target], compiled.is_present[target]
                effect = toughness, becomes, step.damage, step.chosen_by
                found.update((firer, self._real_number[target], effect) for firer in scorers)
        return found

    def conversions(self) -> dict[int, Any]:
        """The type that each cell turns into as the round ends, if it does."""
        cells, pairs = self._compiled.cells, self._compiled.conversions
        return {self._real_number[old]: cells[new].type for old, new in pairs if self._counts[old]}

    def affected(self, step: str) -> set[int]:
        """The cells that a step without dice would act on now."""
        found: set[int] = set()
        for side in (0, 1):
            if (op := self._compiled.op_numbers.get((step, side))) is not None:
                stepper = self._stepper(op)
                if stepper.seek() is not None and stepper.op == op:
                    found.update(self._real_number[cell] for cell, _ in stepper.moves())
        return found
