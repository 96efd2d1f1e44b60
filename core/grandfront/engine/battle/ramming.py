"""A ram: the units are shared out among their targets, and each target fires at its own before they strike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grandfront.engine.actions import action
from grandfront.engine.answers import Answer, Army, Number
from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.engine.battle.targeting import Aiming
from grandfront.engine.battle.unit_labels import differ, roll_call
from grandfront.engine.questions import Order, Question, Verb
from grandfront.engine.state import State
from grandfront.engine.units import army_of, select
from grandfront.kernels.battle.return_fire import roll_return_fire
from grandfront.kernels.position.buffer import Unit
from grandfront.rules.battle.compiled import Pool
from grandfront.rules.battle.unit_states import SIDES
from grandfront.rules.world import Power
from grandfront.support.names import army_text


class _Sharing:
    """One side's units and targets. The list `battle_targets` holds each target that is served, and then its units."""

    def __init__(self, field: BoardBattle, number: int, shots: Sequence[tuple[int, int, int]]) -> None:
        aiming = Aiming(field, number, shots)
        self.field, self.number, self.pool = field, number, aiming.pool
        targets = aiming.targets[: len(aiming.firers)]
        self.groups: dict[Unit, list[Unit]] = {}
        by_id = {unit.id: unit for unit in (*targets, *aiming.firers)}
        for unit in (by_id[each] for side, each in field.state.rows("battle_targets") if side == self.pool.side):
            if unit in targets:
                group = self.groups[unit] = []
            else:
                group.append(unit)
        sent = {unit for group in self.groups.values() for unit in group}
        self.free = [unit for unit in aiming.firers if unit not in sent]
        self.waiting = [unit for unit in targets if unit not in self.groups]
        self.most = len(self.free) - len(self.waiting) + 1  # each later target must get one

    @property
    def usual(self) -> list[Unit]:
        """The next target's share if they take one target each, wrapping round, as the odds suppose."""
        return self.free[:: len(self.waiting)]

    @property
    def matters(self) -> bool:
        def are_unlike(units: Sequence[Unit]) -> bool:
            return differ(self.field, list(dict.fromkeys(_cell_of(self.field, unit) for unit in units)))

        return len(self.waiting) > 1 and (self.most > 1 or (are_unlike(self.free) and are_unlike(self.waiting)))

    def send(self, units: Sequence[Unit]) -> None:
        state, target = self.field.state, self.waiting[0]
        rows = [(self.pool.side, unit.id) for unit in (target, *units)]
        state.set_rows("battle_targets", [*state.rows("battle_targets"), *rows])
        power = self.field.commander(list(units))
        text = f"{power} sends {army_text(army_of(units))} at {target.type} #{target.id}."
        state.emit("aim", text, power=power, space=self.field.space, units=army_of([target]), ids=[target.id])


def _cell_of(field: BoardBattle, unit: Unit) -> int:
    return next(cell for cell, units in enumerate(field.members) if unit in units)


def _sharings(field: BoardBattle) -> Iterator[_Sharing]:
    return (_Sharing(field, number, shots) for number, _, shots in field.stepper.volleys())


def _unfinished(field: BoardBattle) -> _Sharing | None:
    return next((each for each in _sharings(field) if each.waiting), None)


def finished_sharings(field: BoardBattle) -> list[_Sharing]:
    """The targets that still wait get their default shares."""
    while sharing := _unfinished(field):
        sharing.send(sharing.usual)
    return list(_sharings(field))


def _asked(state: State) -> _Sharing:
    sharing = _unfinished(BoardBattle(state))
    assert sharing is not None
    return sharing


def _dive(state: State, _power: Power, order: Order) -> None:
    sharing = _asked(state)
    # Unless others are named, the default's units come first.
    units = select(dict.fromkeys([*sharing.usual, *sharing.free]), order["units"], order["using"])
    if not units or len(units) > sharing.most:
        reason = f"from 1 to {sharing.most} of {army_text(army_of(sharing.free))} may go, so that each target gets one"
        raise state.refusal("wrong-count", sharing.pool.entry.author.name, reason)
    sharing.send(units)


def _answers(state: State, _power: Power) -> Iterator[Answer]:
    sharing = _asked(state)
    yield Answer({"units": Army(army_of(sharing.free), total=Number(1, sharing.most))})


DIVE = Verb("dive", "Send these at the target.", _dive, fields={"units": "army", "using": "ids?"}, answers=_answers)


def ask_for_rammers(field: BoardBattle) -> Question | None:
    while sharing := _unfinished(field):
        if sharing.matters:
            target, *later = sharing.waiting
            prompt = (
                f"Send some of {army_text(army_of(sharing.free))} at {target.type} #{target.id} in {field.space}."
                f" The rest go at {army_text(army_of(later))}."
            )
            prompt += roll_call(field, sharing.free) + roll_call(field, sharing.waiting)
            default = action("dive", {"units": army_of(sharing.usual)})
            return Question(field.commander(sharing.free), "dive", prompt, [DIVE], default, field.space)
        sharing.send(sharing.usual)
    return None


def _tell(field: BoardBattle, pool: Pool, deed: str, hits: int, /, **data: Any) -> None:
    step, side, round_ = pool.entry, SIDES[pool.side], field.stepper.round
    heavy = f" of {step.item.damage} damage" if step.item.damage != 1 else ""
    text = f"Round {round_}, {step.name}: {deed}, {hits} hit{'' if hits == 1 else 's'}{heavy}."
    data |= {"space": field.space, "round": round_, "step": step.name, "rule": step.author.name, "side": side}
    field.state.emit("volley", text, hits=hits, **data)


def _wound(field: BoardBattle, number: int, unit: Unit) -> None:
    cell = _cell_of(field, unit)
    if (becomes := field.stepper.take_named_hit(number, cell)) is not None:
        field.change(unit, cell, becomes)


def share_hits(soaks: Mapping[Unit, int], hits: int) -> dict[Unit, int]:
    """Whatever lives will strike, so a target does best to finish the weakest first."""
    taken = {}
    for unit in sorted(soaks, key=soaks.__getitem__):
        taken[unit] = min(hits, soaks[unit])
        hits -= taken[unit]
    return taken


def _survivors(field: BoardBattle, place: int, target: Unit, units: list[Unit]) -> list[Unit]:
    """The target fires."""
    state = field.state

    def draw(count: int, sides: int, turn: int) -> bytes:
        purpose = field.space, state["rolls_at", field.space], field.stepper.round, "return fire", place, turn
        return state.draw(count, sides, *purpose) if count else b""

    def soak(unit: Unit) -> int:
        return field.compiled.soak[_cell_of(field, unit)]

    fired = roll_return_fire(field.stepper, _cell_of(field, target), draw)
    if fired is None:
        return units
    number, strength, dice, hits = fired
    pool = field.compiled.pools[number]
    rolled = f"rolls {' '.join(map(str, dice))}" if dice else "needs no dice"
    shots = [{"unit": target.type.name, "strength": strength, "dice": 1}]
    _tell(field, pool, f"{target.type} #{target.id} {rolled}", hits, shots=shots, dice=list(dice), pool=strength)
    for unit, taken in share_hits({unit: soak(unit) for unit in units}, hits).items():
        for _ in range(taken):
            _wound(field, number, unit)
    return [unit for unit in units if soak(unit)]


def ram(field: BoardBattle) -> None:
    sharings = list(_sharings(field))
    if (observer := field.state.rules.observer) is not None:
        observer(field, {each.number: len(each.groups) for each in sharings})
    for sharing in sharings:
        groups = enumerate(sharing.groups.items())
        strikes = {target: _survivors(field, place, target, units) for place, (target, units) in groups}
        hits = sum(map(len, strikes.values()))
        _tell(field, sharing.pool, f"the {SIDES[sharing.pool.side]} needs no dice", hits, shots=[], dice=[])
        for target, units in strikes.items():
            for _ in units:
                _wound(field, sharing.number, target)
    field.state.set_rows("battle_targets", [])
