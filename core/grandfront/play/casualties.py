"""Puts hits on units, and asks the player wherever there is a real choice."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from operator import attrgetter

from grandfront.kernels.position import Unit
from grandfront.play.actions import Action, action
from grandfront.play.answers import Answer, Army, Number
from grandfront.play.field import Field
from grandfront.play.questions import Order, Question, Verb
from grandfront.play.state import State, army_of
from grandfront.rules.names import army_text
from grandfront.rules.steps import Volley
from grandfront.rules.world import Power, UnitType


def _take(field: Field, cell: int, unit: Unit | None = None) -> Unit:
    """Of like units, the hit falls on the one with the cheapest cargo and the least movement left."""
    if unit is None and field.cells[cell].type.domain == "sea":
        unit = min(field.members[cell], key=lambda each: (field.cargo_worth(each), -each.moved, -each.id))
    unit = unit or max(field.members[cell], key=attrgetter("moved", "id"))
    field.change(unit, cell, field.played.take_hit(cell))
    return unit


def _exposed(field: Field) -> list[int]:
    """The cells that the next hit may fall on, in the default order of loss."""
    targets = field.played.targets()
    return [cell for cell, tier in targets if tier == targets[0][1]]


def _volley(field: Field) -> Volley:
    """The one whose hits are assigned next."""
    return field.compiled.pools[field.played.hits[0][0]].entry.item


def _soak(field: Field, cell: int, damage: int) -> int:
    return -(-field.compiled.soak[cell] // damage) * len(field.members[cell])


def _capacity(field: Field, cells: list[int]) -> dict[UnitType, int]:
    hits: dict[UnitType, int] = {}
    damage = int(_volley(field).damage)
    for cell in cells:
        hits[field.cells[cell].type] = hits.get(field.cells[cell].type, 0) + _soak(field, cell, damage)
    return hits


def _owed_and_room(field: Field, cells: list[int]) -> tuple[int, int]:
    """The hits that these units must take if they are dealt, and that they can. Expendable ones need take none."""
    owed, room, damage = 0, 0, int(_volley(field).damage)
    for cell in cells:
        hits = _soak(field, cell, damage)
        owed, room = owed + hits * field.compiled.is_present[cell], room + hits
    return owed, room


def _owed(field: Field) -> int:
    return _owed_and_room(field, _exposed(field))[0]


def _is_owed(field: Field) -> bool:
    return any(field.compiled.is_present[cell] and field.compiled.soak[cell] for cell in _exposed(field))


def _is_waiting(field: Field, pool: int) -> bool:
    waiting = field.played.hits
    return bool(waiting) and waiting[0][0] == pool


@cache
def _named(verb: str) -> Verb:
    return replace(LOSE, name=verb)


def assign_hits(field: Field) -> Question | None:
    while waiting := field.played.hits:
        number, hits = waiting[0]
        cells = _exposed(field)
        owed, room = _owed_and_room(field, cells)
        if not owed:
            field.played.waive()
            continue
        # Like units that break down in stages can take the same hits in different ways.
        staged = field.cells[cells[0]].type.reduces_to and len(field.members[cells[0]]) > 1
        if owed < room or (hits < room and (staged or field.differ(cells))):
            pool = field.compiled.pools[number]
            firers = [unit for cell in pool.firers for unit in field.members[field.compiled.number[cell]]]
            firers = firers or field.present(pool.side)  # those that have spent their shot are in other cells
            victims = [unit for cell in cells for unit in field.members[cell]]
            chooser = field.commander(firers if pool.entry.item.chosen_by == "firer" and firers else victims)
            volley, count, army = pool.entry.item, f"{hits} hit{'s' * (hits > 1)}", army_text(army_of(victims))
            prompt = f"Take {count} in {field.space} among {army}."
            if volley.chosen_by == "firer":
                prompt = f"Put {count} from {pool.entry.name} in {field.space} on {army}."
            verb = _named(volley.verb)
            return Question(chooser, "casualties", prompt + field.roll_call(victims), [verb], _default, field.space)
        for _ in range(min(hits, room)):
            if _is_waiting(field, number):
                _take(field, field.played.default_target())
    return None


def _default(state: State) -> Action:
    """The hits are put on the program's cells alone, and no unit changes."""
    field = Field(state)
    taken: dict[UnitType, int] = {}
    pool, verb = field.played.hits[0][0], _volley(field).verb
    while _is_waiting(field, pool) and _is_owed(field):
        cell = field.played.default_target()
        taken[field.cells[cell].type] = taken.get(field.cells[cell].type, 0) + 1
        field.played.take_hit(cell)
    return action(verb, {"units": taken})


def _rule(field: Field, pool: int) -> str:
    aims = field.compiled.pools[pool].aims
    return aims[0].author.name if aims and ":" in aims[0].author.name else "casualties"


def _next_victim(
    field: Field, wanted: dict[UnitType, int], named: set[int], unhit: set[int]
) -> tuple[int, Unit | None] | None:
    """Each unit that is named takes one hit before any takes a second."""
    cells = [cell for cell in _exposed(field) if wanted.get(field.cells[cell].type)]
    for among in (unhit, named) if named else ():
        for cell in cells:
            for unit in field.members[cell]:
                if unit.id in among:
                    return cell, unit
    usual = field.played.default_target()
    return (usual if usual in cells else cells[0], None) if cells else None


def _hit_again(field: Field, wanted: dict[UnitType, int], began_as: dict[Unit, UnitType]) -> tuple[int, Unit] | None:
    """A unit that an earlier hit turned into another type may still be named as what it was."""
    exposed = ((cell, unit) for cell in _exposed(field) for unit in field.members[cell])
    return next(((cell, unit) for cell, unit in exposed if wanted.get(began_as[unit])), None)


def _lose(state: State, _power: Power, order: Order) -> None:
    field = Field(state)
    pool, hits = field.played.hits[0]
    wanted: dict[UnitType, int] = dict(order["units"])
    owed, taken = min(hits, _owed(field)), sum(wanted.values())
    if not owed <= taken <= hits:
        raise state.refusal("wrong-count", "casualties", f"there are {hits} hits to take, not {taken}")
    placeable, open_to_hits = field.played.placeable(pool), _capacity(field, _exposed(field))
    named, unhit = set(order["using"] or ()), set(order["using"] or ())
    began_as = {unit: unit.type for unit in state.units(flag="engaged")}
    for _ in range(taken):
        victim = _next_victim(field, wanted, named, unhit) if _is_waiting(field, pool) else None
        if victim:
            wanted[field.cells[victim[0]].type] -= 1
        elif _is_waiting(field, pool) and (victim := _hit_again(field, wanted, began_as)):
            wanted[began_as[victim[1]]] -= 1
        else:
            reason = f"{army_text(wanted)} cannot take these hits; they may fall on {army_text(open_to_hits)}"
            raise state.refusal("bad-casualty", _rule(field, pool), reason)
        unhit.discard(_take(field, *victim).id)
    if unhit:
        raise state.refusal("no-such-unit", "casualties", f"unit #{min(unhit)} is not among those that take these hits")
    if _is_waiting(field, pool):
        if _is_owed(field):
            raise state.refusal("wrong-count", "casualties", f"there are {hits} hits to take, not {taken}")
        field.played.waive()
    elif field.played.placeable(pool) + taken < placeable:
        raise state.refusal("wasted-hit", "casualties", "those losses would leave a later hit with no unit to take it")
    field.pause()


def _answers(state: State, _power: Power) -> Iterator[Answer]:
    field = Field(state)
    (pool, hits), *later = field.played.hits
    pools = field.compiled.pools
    contested = any(pools[other].side == pools[pool].side for other, _ in later)
    room, owed = _capacity(field, _exposed(field)), min(hits, _owed(field))
    caveat = "The losses must leave units for the hits that follow." if contested else ""
    if owed < hits:
        caveat = "Every unit that fights must take its hits; the others need not."
    yield Answer({"units": Army(room, total=Number(owed, hits))}, caveat=caveat)


LOSE = Verb(
    "lose",
    "Choose the units that take the hits, one for each hit.",
    _lose,
    fields={"units": "army", "using": "ids?"},
    answers=_answers,
)
