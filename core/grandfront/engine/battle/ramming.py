"""Plays a `Ram` step: units are shared out among targets, and each target fires at its own before they strike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grandfront.engine.actions import action
from grandfront.engine.answers import Answer, Army, Number
from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.engine.battle.targeting import Targeting
from grandfront.engine.battle.unit_labels import differ, label_units
from grandfront.engine.questions import Order, Question, Verb
from grandfront.engine.state import State
from grandfront.engine.units import army_of, select
from grandfront.errors import OutOfDice
from grandfront.kernels.battle.return_fire import roll_return_fire
from grandfront.kernels.position.buffer import Unit
from grandfront.rules.battle.compiled import Pool
from grandfront.rules.battle.unit_states import SIDES
from grandfront.rules.world import Power
from grandfront.support.names import army_text


class _Allocation:
    """One side's units and targets. The list `battle_targets` holds each target that is served, and then its units."""

    def __init__(self, battle: BoardBattle, number: int, shots: Sequence[tuple[int, int, int]]) -> None:
        targeting = Targeting(battle, number, shots)
        self.battle, self.number, self.pool = battle, number, targeting.pool
        targets = targeting.targets[: len(targeting.firers)]
        self.groups: dict[Unit, list[Unit]] = {}
        by_id = {unit.id: unit for unit in (*targets, *targeting.firers)}
        for unit in (by_id[each] for side, each in battle.state.rows("battle_targets") if side == self.pool.side):
            if unit in targets:
                group = self.groups[unit] = []
            else:
                group.append(unit)
        sent = {unit for group in self.groups.values() for unit in group}
        self.free = [unit for unit in targeting.firers if unit not in sent]
        self.waiting = [unit for unit in targets if unit not in self.groups]
        self.most = len(self.free) - len(self.waiting) + 1  # each later target must get one

    @property
    def usual(self) -> list[Unit]:
        """The next target's share if they take one target each, wrapping round, as the odds suppose."""
        return self.free[:: len(self.waiting)]

    @property
    def matters(self) -> bool:
        def are_unlike(units: Sequence[Unit]) -> bool:
            return differ(self.battle, list(dict.fromkeys(_cell_of(self.battle, unit) for unit in units)))

        return len(self.waiting) > 1 and (self.most > 1 or (are_unlike(self.free) and are_unlike(self.waiting)))

    def send(self, units: Sequence[Unit]) -> None:
        state, target = self.battle.state, self.waiting[0]
        rows = [(self.pool.side, unit.id) for unit in (target, *units)]
        state.set_rows("battle_targets", [*state.rows("battle_targets"), *rows])
        power = self.battle.commander(list(units))
        text = f"{power} sends {army_text(army_of(units))} at {target.type} #{target.id}."
        state.emit("aim", text, power=power, space=self.battle.space, units=army_of([target]), ids=[target.id])


def _cell_of(battle: BoardBattle, unit: Unit) -> int:
    return next(cell for cell, units in enumerate(battle.members) if unit in units)


def _allocations(battle: BoardBattle) -> Iterator[_Allocation]:
    return (_Allocation(battle, number, shots) for number, _, shots in battle.stepper.volleys())


def _unfinished(battle: BoardBattle) -> _Allocation | None:
    return next((each for each in _allocations(battle) if each.waiting), None)


def finished_allocations(battle: BoardBattle) -> list[_Allocation]:
    """The targets that still wait get their default shares."""
    while allocation := _unfinished(battle):
        allocation.send(allocation.usual)
    return list(_allocations(battle))


def _asked(state: State) -> _Allocation:
    allocation = _unfinished(BoardBattle(state))
    assert allocation is not None
    return allocation


def _dive(state: State, _power: Power, order: Order) -> None:
    allocation = _asked(state)
    # Unless others are named, the default's units come first.
    units = select(dict.fromkeys([*allocation.usual, *allocation.free]), order["units"], order["using"])
    if not units or len(units) > allocation.most:
        free = army_text(army_of(allocation.free))
        reason = f"from 1 to {allocation.most} of {free} may go, so that each target gets one"
        raise state.refusal("wrong-count", allocation.pool.entry.author.name, reason)
    allocation.send(units)


def _answers(state: State, _power: Power) -> Iterator[Answer]:
    allocation = _asked(state)
    ids = [unit.id for unit in allocation.free]
    yield Answer({"units": Army(army_of(allocation.free), total=Number(1, allocation.most), ids=ids)})


DIVE = Verb("dive", "Send these at the target.", _dive, fields={"units": "army", "using": "ids?"}, answers=_answers)


def ask_for_rammers(battle: BoardBattle) -> Question | None:
    while allocation := _unfinished(battle):
        if allocation.matters:
            target, *later = allocation.waiting
            prompt = (
                f"Send some of {army_text(army_of(allocation.free))} at {target.type} #{target.id} in {battle.space}."
                f" The rest go at {army_text(army_of(later))}."
            )
            prompt += label_units(battle, allocation.free) + label_units(battle, allocation.waiting)
            default = action("dive", {"units": army_of(allocation.usual)})
            return Question(battle.commander(allocation.free), "dive", prompt, [DIVE], default, battle.space)
        allocation.send(allocation.usual)
    return None


def _report(battle: BoardBattle, pool: Pool, what: str, hits: int, /, **data: Any) -> None:
    step, side, round_ = pool.entry, SIDES[pool.side], battle.stepper.round
    heavy = f" of {step.item.damage} damage" if step.item.damage != 1 else ""
    text = f"Round {round_}, {step.name}: {what}, {hits} hit{'' if hits == 1 else 's'}{heavy}."
    data |= {"space": battle.space, "round": round_, "step": step.name, "rule": step.author.name, "side": side}
    battle.state.emit("volley", text, hits=hits, **data)


def _wound(battle: BoardBattle, number: int, unit: Unit) -> None:
    cell = _cell_of(battle, unit)
    if (becomes := battle.stepper.take_named_hit(number, cell)) is not None:
        battle.change(unit, cell, becomes)


def share_hits(soaks: Mapping[Unit, int], hits: int) -> dict[Unit, int]:
    """Whatever lives will strike, so a target does best to finish the weakest first."""
    taken = {}
    for unit in sorted(soaks, key=soaks.__getitem__):
        taken[unit] = min(hits, soaks[unit])
        hits -= taken[unit]
    return taken


def _survivors(battle: BoardBattle, place: int, target: Unit, units: list[Unit]) -> list[Unit]:
    """The target fires."""
    state = battle.state

    def draw(count: int, sides: int, turn: int) -> bytes:
        purpose = battle.space, state["rolls_at", battle.space], battle.stepper.round, "return fire", place, turn
        try:
            return state.draw(count, sides, *purpose) if count else b""
        except OutOfDice as shortage:
            shortage.power, shortage.space, shortage.purpose = target.owner.name, battle.space.name, "return fire"
            shortage.side, shortage.round = SIDES[target.has("defending")], battle.stepper.round
            shortage.shots = [{"power": shortage.power, "unit": target.type.name, "strength": None, "dice": count}]
            raise

    def soak(unit: Unit) -> int:
        return battle.compiled.soak[_cell_of(battle, unit)]

    fired = roll_return_fire(battle.stepper, _cell_of(battle, target), draw)
    if fired is None:
        return units
    number, strength, dice, hits = fired
    pool = battle.compiled.pools[number]
    rolled = f"rolls {' '.join(map(str, dice))}" if dice else "needs no dice"
    shots = [{"unit": target.type.name, "strength": strength, "dice": 1}]
    _report(battle, pool, f"{target.type} #{target.id} {rolled}", hits, shots=shots, dice=list(dice), pool=strength)
    for unit, taken in share_hits({unit: soak(unit) for unit in units}, hits).items():
        for _ in range(taken):
            _wound(battle, number, unit)
    return [unit for unit in units if soak(unit)]


def ram(battle: BoardBattle) -> None:
    allocations = list(_allocations(battle))
    if (tracer := battle.state.rules.tracer) is not None:
        tracer.on_battle_step(battle, {each.number: len(each.groups) for each in allocations})
    for allocation in allocations:
        groups = enumerate(allocation.groups.items())
        strikes = {target: _survivors(battle, place, target, units) for place, (target, units) in groups}
        hits = sum(map(len, strikes.values()))
        _report(battle, allocation.pool, f"the {SIDES[allocation.pool.side]} needs no dice", hits, shots=[], dice=[])
        for target, units in strikes.items():
            for _ in units:
                _wound(battle, allocation.number, target)
    battle.state.set_rows("battle_targets", [])
