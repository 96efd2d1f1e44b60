"""Plays a `Snipe` step: the player names a target for each shot before the dice are rolled."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import cycle, islice

from grandfront.engine.actions import action
from grandfront.engine.answers import Answer, Army, Number
from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.engine.battle.unit_labels import differ, label_units
from grandfront.engine.questions import Order, Question, Verb
from grandfront.engine.state import State
from grandfront.engine.units import army_of
from grandfront.kernels.position.buffer import Unit
from grandfront.rules.battle.steps import Snipe
from grandfront.rules.world import Power, UnitType
from grandfront.support.names import army_text


class Targeting:
    """One side's shots. Those that cover a target are `bound`, and the player aims the `free` ones."""

    def __init__(self, battle: BoardBattle, number: int, shots: Sequence[tuple[int, int, int]]) -> None:
        self.battle, self.pool = battle, battle.compiled.pools[number]
        self.firers = [unit for cell, _, _ in shots for unit in battle.members[cell]]
        self.shots, self.spread = battle.stepper.named(number)
        tiers = dict(self.pool.targets)
        cells = [cell for cell in tiers if battle.members[cell]]
        ranked = {cell: sorted(battle.members[cell], key=lambda unit: -battle.cargo_worth(unit)) for cell in cells}
        self.targets = [unit for cell in cells for unit in ranked[cell]]
        covering = [cell for cell in cells if not tiers[cell]]
        cover = [unit for cell in covering for unit in ranked[cell]]
        self.only_cover = self.shots <= len(cover)
        self.bound = [] if self.only_cover else cover
        self.open = cover if self.only_cover else self.targets
        self.free = self.shots - len(self.bound)
        self.usual = list(islice(cycle(self.targets[: self.spread]), self.shots))
        self.matters = self.shots != len(cover) and differ(battle, covering if self.only_cover else cells)

    def aim(self, army: Mapping[UnitType, int], named: Collection[int]) -> list[Unit]:
        """A target for each firer. Shots at one type are spread evenly over its units, or over those named."""
        state, rule, aimed = self.battle.state, self.pool.entry.author.name, Counter(self.bound)
        if sum(army.values()) != self.free:
            raise state.refusal("wrong-count", rule, f"there are {self.free} shots to aim, not {sum(army.values())}")
        for kind, shots in army.items():
            units = [unit for unit in self.open if unit.type is kind]
            units = ([unit for unit in units if unit.id in named] or units)[: self.spread]
            if not units or (self.only_cover and shots > len(units)):
                reason = f"these shots may go at {army_text(army_of(self.open))}" + ", one each" * self.only_cover
                raise state.refusal("bad-target", rule, reason)
            aimed.update(islice(cycle(units), shots))
        if len(aimed) > self.spread:
            raise state.refusal("bad-target", rule, f"only {self.spread} of the targets are open to these shots")
        if missed := set(named) - {unit.id for unit in aimed}:
            raise state.refusal("no-such-unit", rule, f"unit #{min(missed)} is not among these targets")
        return [unit for turn in range(max(aimed.values())) for unit in self.targets if aimed[unit] > turn]

    def store(self, targets: Sequence[Unit]) -> None:
        state, side = self.battle.state, self.pool.side
        state.set_rows("battle_targets", [*state.rows("battle_targets"), *((side, unit.id) for unit in targets)])
        power, army = self.battle.commander(self.firers), army_of(targets)
        text = f"{power} aims at {army_text(army)}."
        state.emit("aim", text, power=power, space=self.battle.space, units=army, ids=[unit.id for unit in targets])


def _unaimed(battle: BoardBattle) -> Iterator[Targeting]:
    done = {side for side, _ in battle.state.rows("battle_targets")}
    for number, _, shots in battle.stepper.volleys():
        if battle.compiled.pools[number].side not in done:
            yield Targeting(battle, number, shots)


def ask_for_targets(battle: BoardBattle) -> Question | None:
    assert battle.op.entry is not None
    for targeting in _unaimed(battle) if isinstance(battle.op.entry.item, Snipe) else ():
        if targeting.matters:
            covered = f", besides one at each of {army_text(army_of(targeting.bound))}" if targeting.bound else ""
            among = army_text(army_of(targeting.open))
            prompt = f"Aim {targeting.free} of the shots in {battle.space} among {among}{covered}."
            prompt += label_units(battle, targeting.open)
            default = action("target", {"units": army_of(targeting.usual[len(targeting.bound) :])})
            return Question(battle.commander(targeting.firers), "targeting", prompt, [TARGET], default, battle.space)
        targeting.store(targeting.usual)
    return None


def _target(state: State, _power: Power, order: Order) -> None:
    targeting = next(_unaimed(BoardBattle(state)))
    targeting.store(targeting.aim(order["units"], order["using"] or ()))


def _answers(state: State, _power: Power) -> Iterator[Answer]:
    targeting = next(_unaimed(BoardBattle(state)))
    most = {kind: count if targeting.only_cover else targeting.free for kind, count in army_of(targeting.open).items()}
    screened = targeting.spread < len(targeting.targets) and len(most) > 1
    caveat = f"At most {targeting.spread} units may be aimed at." if screened else ""
    army = Army(most, total=Number(targeting.free, targeting.free), ids=[unit.id for unit in targeting.open])
    yield Answer({"units": army}, caveat=caveat)


TARGET = Verb(
    "target", "Name a target for each shot.", _target, fields={"units": "army", "using": "ids?"}, answers=_answers
)


def strike_targets(battle: BoardBattle, number: int, scored: Sequence[int]) -> None:
    side = battle.compiled.pools[number].side
    targets = [unit_id for aiming_side, unit_id in battle.state.rows("battle_targets") if aiming_side == side]
    for unit_id, hit in zip(targets, scored, strict=True):
        for cell, units in enumerate(battle.members) if hit else ():
            if unit := next((each for each in units if each.id == unit_id), None):
                if (becomes := battle.stepper.take_named_hit(number, cell)) is not None:
                    battle.change(unit, cell, becomes)
                break
