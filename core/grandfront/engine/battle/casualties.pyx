# cython: nonecheck=True, allow_none_for_extension_args=False
"""Puts hits on units, and asks the player wherever there is a real choice."""

from dataclasses import replace

from grandfront.engine.state cimport State
from grandfront.engine.units cimport army_of
from grandfront.kernels.battle.stepper cimport Stepper
from grandfront.kernels.position.buffer cimport MOVED, Unit

from grandfront.engine.actions import action
from grandfront.engine.answers import Answer, Army, Number
from grandfront.engine.battle.unit_labels import differ, roll_call
from grandfront.engine.questions import Question, Verb
from grandfront.support.names import army_text


cdef inline type_in(BoardBattle field, int cell):
    return field.state.layout.types[field.casting.looks[cell].type - 1]


cdef inline long long staying_power(BoardBattle field, Unit unit, bint laden) except? -1:
    """Of like units, the one with the cheapest cargo falls first, and then the one with the least movement left."""
    cdef long long worth = field.cargo_worth(unit) if laden else 0
    return (((worth << 10) - unit.cells()[<int> MOVED]) << 24) - unit.id


def in_order_of_loss(BoardBattle field, units):
    return sorted(units, key=lambda unit: staying_power(field, unit, True))


cdef Unit first_to_fall(BoardBattle field, int cell):
    cdef list units = field.members[cell]
    cdef bint laden = field.casting.looks[cell].at_sea and len(units) > 1
    cdef Unit unit, best = None
    cdef long long power, least = 0
    for unit in units:
        power = staying_power(field, unit, laden)
        if best is None or power < least:
            best, least = unit, power
    return best


cdef Unit take(BoardBattle field, int cell, Unit unit):
    if unit is None:
        unit = first_to_fall(field, cell)
    field.change(unit, cell, field.stepper.take_hit(cell))
    return unit


cdef volley_of(BoardBattle field):
    """The one whose hits are assigned next."""
    return field.casting.pools[field.stepper.pending_pool()].entry.item


cdef inline long soak(BoardBattle field, int cell, long damage) except? -1:
    return (field.casting.looks[cell].soak + damage - 1) // damage * len(field.members[cell])


cdef dict capacity(BoardBattle field):
    cdef dict hits = {}
    cdef long damage = int(volley_of(field).damage)
    for cell in field.stepper.exposed():
        hits[type_in(field, cell)] = hits.get(type_in(field, cell), 0) + soak(field, cell, damage)
    return hits


cdef long hits_for(BoardBattle field, list cells, bint owed) except? -1:
    """The hits that these units can take; or those that are `owed` if dealt, which expendable ones never are."""
    cdef long hits = 0, damage = int(volley_of(field).damage)
    cdef int cell
    for cell in cells:
        hits += soak(field, cell, damage) * (field.casting.looks[cell].is_present or not owed)
    return hits


cdef bint is_owed(BoardBattle field) except -1:
    cdef int cell
    for cell in field.stepper.exposed():
        if field.casting.looks[cell].is_present and field.casting.looks[cell].soak:
            return True
    return False


cdef bint is_overrun(BoardBattle field) except -1:
    return any([unit.type.domain == "land" for unit in field.present(0)])


cdef ask(BoardBattle field, int number, long hits, list cells):
    pool = field.casting.pools[number]
    volley = pool.entry.item
    cdef list victims = [unit for cell in cells for unit in <list> field.members[cell]], choosers = victims
    count, army = f"{hits} hit{'s' if hits > 1 else ''}", army_text(army_of(victims))
    if volley.chosen_by == "firer":
        firers = [unit for cell in pool.firers for unit in field.members[cell]]
        choosers = firers or field.present(pool.side) or victims  # those that have spent their shot are in other cells
        prompt = f"Put {count} from {pool.entry.name} in {field.space} on {army}."
    else:
        prompt = f"Take {count} in {field.space} among {army}."
    if volley.verb not in VERBS:
        VERBS[volley.verb] = (replace(LOSE, name=volley.verb),)
    prompt += roll_call(field, victims)
    return Question(field.commander(choosers), "casualties", prompt, VERBS[volley.verb], usual_losses, field.space)


cdef assign_hits(BoardBattle field):
    """Return a question, or None once all have fallen."""
    cdef int number
    cdef long hits, owed, room
    cdef list cells
    while (number := field.stepper.waiting_pool()) >= 0:
        hits, cells = field.stepper.frame.hits[number], field.stepper.exposed()
        owed, room = hits_for(field, cells, True), hits_for(field, cells, False)
        if not owed:
            field.stepper.frame.hits[number] = 0
            continue
        if owed < room:
            return ask(field, number, hits, cells)
        if hits < room and (len(cells) > 1 or len(field.members[cells[0]]) > 1):
            # Like units that break down in stages can take the same hits in different ways.
            if type_in(field, cells[0]).reduces_to or differ(field, cells):
                return ask(field, number, hits, cells)
        for _ in range(min(hits, room)):
            if field.stepper.waiting_pool() == number:
                take(field, field.stepper.default_target(), None)
    return None


cdef dict take_usual(BoardBattle field):
    """The next pool's hits are put on the program's cells alone, and no unit changes."""
    cdef dict taken = {}
    cdef int pool = field.stepper.pending_pool(), cell
    # Spare hits go on expendable units only where troops would capture them.
    while field.stepper.waiting_pool() == pool and (is_owed(field) or is_overrun(field)):
        cell = field.stepper.default_target()
        taken[type_in(field, cell)] = taken.get(type_in(field, cell), 0) + 1
        field.stepper.take_hit(cell)
    return taken


def usual_losses(State state):
    cdef BoardBattle field = BoardBattle(state)
    verb = volley_of(field).verb
    return action(verb, {"units": take_usual(field)})


def settle_hits(State state, Stepper stepper):
    """Take the default losses for all the hits that wait in `stepper`, which may have its own order of loss."""
    cdef BoardBattle field = BoardBattle(state)
    cdef int pool
    field.stepper = stepper
    while (pool := stepper.waiting_pool()) >= 0:
        if is_owed(field):
            take_usual(field)
        stepper.frame.hits[pool] = 0


cdef rule_of(BoardBattle field, int pool):
    aims = field.casting.pools[pool].aims
    return aims[0].author.name if aims and ":" in aims[0].author.name else "casualties"


cdef tuple next_victim(BoardBattle field, dict wanted, set named, set unhit):
    """(cell, unit or None). Each unit that is named takes one hit before any takes a second."""
    cdef list cells = [cell for cell in field.stepper.exposed() if wanted.get(type_in(field, cell))]
    for among in (unhit, named) if named else ():
        for cell in cells:
            for unit in field.members[cell]:
                if unit.id in among:
                    return cell, unit
    usual = field.stepper.default_target()
    return (usual if usual in cells else cells[0], None) if cells else None


cdef tuple hit_again(BoardBattle field, dict wanted, dict began_as):
    """A unit that an earlier hit turned into another type may still be named as what it was."""
    for cell in field.stepper.exposed():
        for unit in field.members[cell]:
            if wanted.get(began_as.get(unit) or unit.type):
                return cell, unit
    return None


cdef take_as_ordered(BoardBattle field, int pool, order, long hits):
    cdef dict wanted = dict(order["units"]), began_as = {}, open_to_hits = capacity(field)
    cdef set named = set(order["using"] or ()), unhit = set(named)
    cdef tuple victim
    cdef Unit unit
    for _ in range(hits):
        victim = next_victim(field, wanted, named, unhit) if field.stepper.waiting_pool() == pool else None
        if victim:
            wanted[type_in(field, victim[0])] -= 1
        elif field.stepper.waiting_pool() == pool and (victim := hit_again(field, wanted, began_as)):
            wanted[began_as.get(victim[1]) or victim[1].type] -= 1
        else:
            reason = f"{army_text(wanted)} cannot take these hits; they may fall on {army_text(open_to_hits)}"
            raise field.state.refusal("bad-casualty", rule_of(field, pool), reason)
        unit = take(field, victim[0], victim[1])
        began_as.setdefault(unit, type_in(field, victim[0]))
        unhit.discard(unit.id)
    if unhit:
        reason = f"unit #{min(unhit)} is not among those that take these hits"
        raise field.state.refusal("no-such-unit", "casualties", reason)


def lose(State state, _power, order):
    cdef BoardBattle field = BoardBattle(state)
    cdef int pool = field.stepper.pending_pool()
    cdef long hits = field.stepper.frame.hits[pool], taken = sum(order["units"].values())
    if not min(hits, hits_for(field, field.stepper.exposed(), True)) <= taken <= hits:
        raise state.refusal("wrong-count", "casualties", f"there are {hits} hits to take, not {taken}")
    cdef long placeable = field.stepper.placeable(pool)
    take_as_ordered(field, pool, order, taken)
    if field.stepper.waiting_pool() == pool:
        if is_owed(field):
            raise state.refusal("wrong-count", "casualties", f"there are {hits} hits to take, not {taken}")
        field.stepper.waive()
    elif field.stepper.placeable(pool) + taken < placeable:
        raise state.refusal("wasted-hit", "casualties", "those losses would leave a later hit with no unit to take it")
    field.pause()


def possible_losses(State state, _power):
    cdef BoardBattle field = BoardBattle(state)
    (pool, hits), *later = field.stepper.hits
    pools, owed = field.casting.pools, min(hits, hits_for(field, field.stepper.exposed(), True))
    contested = pools[pool].side in [pools[other].side for other, _ in later]
    caveat = "The losses must leave units for the hits that follow." if contested else ""
    if owed < hits:
        caveat = "Every unit that fights must take its hits; the others need not."
    return [Answer({"units": Army(capacity(field), total=Number(owed, hits))}, caveat=caveat)]


LOSE = Verb(
    "lose",
    "Choose the units that take the hits, one for each hit.",
    lose,
    fields={"units": "army", "using": "ids?"},
    answers=possible_losses,
)
cdef dict VERBS = {"lose": (LOSE,)}  # a volley may have its own word for it
