# cython: nonecheck=True, allow_none_for_extension_args=False
"""Puts hits on units, and asks the player wherever there is a real choice."""

from dataclasses import replace

from grandfront.engine.state cimport State
from grandfront.engine.units cimport army_of
from grandfront.kernels.battle.stepper cimport Stepper
from grandfront.kernels.position.buffer cimport MOVED, Unit

from grandfront.engine.actions import action
from grandfront.engine.answers import Answer, Army, Number
from grandfront.engine.battle.hit_effects import describe_hits
from grandfront.engine.battle.unit_labels import differ, label_units
from grandfront.engine.questions import Question, Verb
from grandfront.support.names import army_text


cdef inline type_in(BoardBattle battle, int cell):
    return battle.state.layout.types[battle.program.rows[cell].type - 1]


cdef inline long long loss_priority(BoardBattle battle, Unit unit, bint laden) except? -1:
    """Of like units, the one with the cheapest cargo falls first, and then the one with the least movement left."""
    cdef long long worth = battle.cargo_worth(unit) if laden else 0
    return (((worth << 10) - unit.cells()[<int> MOVED]) << 24) - unit.id


def in_order_of_loss(BoardBattle battle, units):
    return sorted(units, key=lambda unit: loss_priority(battle, unit, True))


cdef Unit first_to_fall(BoardBattle battle, int cell):
    cdef list units = battle.members[cell]
    cdef bint laden = battle.program.rows[cell].at_sea and len(units) > 1
    cdef Unit unit, best = None
    cdef long long power, least = 0
    for unit in units:
        power = loss_priority(battle, unit, laden)
        if best is None or power < least:
            best, least = unit, power
    return best


cdef Unit take(BoardBattle battle, int cell, Unit unit):
    if unit is None:
        unit = first_to_fall(battle, cell)
    battle.change(unit, cell, battle.stepper.take_hit(cell))
    return unit


cdef volley_of(BoardBattle battle):
    """The one whose hits are assigned next."""
    return battle.program.pools[battle.stepper.pending_pool()].entry.item


cdef inline long soak(BoardBattle battle, int cell, long damage) except? -1:
    return (battle.program.rows[cell].soak + damage - 1) // damage * len(battle.members[cell])


cdef dict capacity(BoardBattle battle):
    cdef dict hits = {}
    cdef long damage = int(volley_of(battle).damage)
    for cell in battle.stepper.exposed():
        hits[type_in(battle, cell)] = hits.get(type_in(battle, cell), 0) + soak(battle, cell, damage)
    return hits


cdef dict hits_to_kill(BoardBattle battle):
    """For each type of which a unit would outlast a hit: the hits that destroy one, in each condition that there is."""
    cdef dict found = {}
    cdef long damage = int(volley_of(battle).damage)
    for cell in battle.stepper.exposed():
        found.setdefault(type_in(battle, cell), set()).add(soak(battle, cell, damage) // len(battle.members[cell]))
    return {kind: sorted(hits) for kind, hits in found.items() if max(hits) > 1}


cdef list exposed_units(BoardBattle battle):
    return [unit for cell in battle.stepper.exposed() for unit in <list> battle.members[cell]]


cdef dict later_forms(BoardBattle battle):
    """For each type that the waiting hits can turn into others: the hits that its units can take as each of those."""
    cdef Stepper paused = battle.stepper, trial
    cdef int pool = paused.pending_pool(), cell, now
    cdef dict found = {}
    for cell in paused.exposed():
        trial = Stepper(battle.compiled.program, paused.counts, paused.round, paused.op, paused.hits)
        kind, now = type_in(battle, cell), cell
        while trial.waiting_pool() == pool and now in trial.exposed():
            if (form := type_in(battle, now)) is not kind:
                forms = found.setdefault(kind, {})
                forms[form] = forms.get(form, 0) + len(battle.members[cell])
            now = trial.take_hit(now)
    return found


cdef list lone_types(BoardBattle battle, dict forms):
    """Those of one unit, none of whose forms another can have. All the hits on it can be named by its present type."""
    cdef dict units = army_of(exposed_units(battle))
    cdef list names = [*units, *[form for later in forms.values() for form in later]]
    return [
        kind for kind in forms if units[kind] == 1 and all([names.count(name) == 1 for name in (kind, *forms[kind])])
    ]


cdef long hits_for(BoardBattle battle, list cells, bint owed) except? -1:
    """The hits that these units can take; or those that are `owed` if dealt, which expendable ones never are."""
    cdef long hits = 0, damage = int(volley_of(battle).damage)
    cdef int cell
    for cell in cells:
        hits += soak(battle, cell, damage) * (battle.program.rows[cell].is_present or not owed)
    return hits


cdef bint is_owed(BoardBattle battle) except -1:
    cdef int cell
    for cell in battle.stepper.exposed():
        if battle.program.rows[cell].is_present and battle.program.rows[cell].soak:
            return True
    return False


cdef bint is_overrun(BoardBattle battle) except -1:
    return any([unit.type.domain == "land" for unit in battle.present(0)])


cdef ask(BoardBattle battle, int number, long hits, list cells):
    pool = battle.program.pools[number]
    volley = pool.entry.item
    cdef list victims = [unit for cell in cells for unit in <list> battle.members[cell]], choosers = victims
    count, army = f"{hits} hit{'s' if hits > 1 else ''}", army_text(army_of(victims))
    if volley.chosen_by == "firer":
        firers = [unit for cell in pool.firers for unit in battle.members[cell]]
        choosers = firers or battle.present(pool.side) or victims  # those that have spent their shot are in other cells
        prompt = f"Put {count} from {pool.entry.name} in {battle.space} on {army}."
    else:
        prompt = f"Take {count} in {battle.space} among {army}."
    if volley.verb not in VERBS:
        VERBS[volley.verb] = (replace(LOSE, name=volley.verb),)
    prompt += label_units(battle, victims)
    return Question(battle.commander(choosers), "casualties", prompt, VERBS[volley.verb], usual_losses, battle.space)


cdef assign_hits(BoardBattle battle):
    """Return a question, or None once all have fallen."""
    cdef int number
    cdef long hits, owed, room
    cdef list cells
    while (number := battle.stepper.waiting_pool()) >= 0:
        hits, cells = battle.stepper.frame.hits[number], battle.stepper.exposed()
        owed, room = hits_for(battle, cells, True), hits_for(battle, cells, False)
        if not owed:
            battle.stepper.frame.hits[number] = 0
            continue
        if owed < room:
            return ask(battle, number, hits, cells)
        if hits < room and (len(cells) > 1 or len(battle.members[cells[0]]) > 1):
            # Like units that break down in stages can take the same hits in different ways.
            if type_in(battle, cells[0]).reduces_to or differ(battle, cells):
                return ask(battle, number, hits, cells)
        for _ in range(min(hits, room)):
            if battle.stepper.waiting_pool() == number:
                take(battle, battle.stepper.default_target(), None)
    return None


cdef dict take_usual(BoardBattle battle):
    """The next pool's hits are put on the program's cells alone, and no unit changes."""
    cdef dict taken = {}
    cdef int pool = battle.stepper.pending_pool(), cell
    # Spare hits go on expendable units only where troops would capture them.
    while battle.stepper.waiting_pool() == pool and (is_owed(battle) or is_overrun(battle)):
        cell = battle.stepper.default_target()
        taken[type_in(battle, cell)] = taken.get(type_in(battle, cell), 0) + 1
        battle.stepper.take_hit(cell)
    return taken


def usual_losses(State state, orders=None):
    """The default answer, or the one that follows other `Orders` of loss."""
    cdef BoardBattle battle = BoardBattle(state)
    if orders is not None:
        program = state.rules.battles.compile(battle.kind, battle.roster, battle.space, orders).program
        paused = battle.stepper
        battle.stepper = Stepper(program, paused.counts, paused.round, paused.op, paused.hits)
    verb, present = volley_of(battle).verb, {type_in(battle, cell) for cell in battle.stepper.exposed()}
    cdef dict taken = take_usual(battle)
    if not present.issuperset(taken):
        battle = BoardBattle(state)
        forms = later_forms(battle)
        for kind in lone_types(battle, forms):
            for form in forms[kind].keys() & taken.keys():
                taken[kind] += taken.pop(form)
    return action(verb, {"units": taken})


def settle_hits(State state, Stepper stepper):
    """Take the default losses for all the hits that wait in `stepper`, which may have its own order of loss."""
    cdef BoardBattle battle = BoardBattle(state)
    cdef int pool
    battle.stepper = stepper
    while (pool := stepper.waiting_pool()) >= 0:
        if is_owed(battle):
            take_usual(battle)
        stepper.frame.hits[pool] = 0


cdef rule_of(BoardBattle battle, int pool):
    aims = battle.program.pools[pool].aims
    return aims[0].author.name if aims and ":" in aims[0].author.name else "casualties"


cdef tuple next_victim(BoardBattle battle, dict wanted, set named, set unhit):
    """(cell, unit or None). Each unit that is named takes one hit before any takes a second."""
    cdef list cells = [cell for cell in battle.stepper.exposed() if wanted.get(type_in(battle, cell))]
    for among in (unhit, named) if named else ():
        for cell in cells:
            for unit in battle.members[cell]:
                if unit.id in among:
                    return cell, unit
    usual = battle.stepper.default_target()
    return (usual if usual in cells else cells[0], None) if cells else None


cdef tuple hit_again(BoardBattle battle, dict wanted, dict began_as):
    """A unit that an earlier hit turned into another type may still be named as what it was."""
    for cell in battle.stepper.exposed():
        for unit in battle.members[cell]:
            if wanted.get(began_as.get(unit) or unit.type):
                return cell, unit
    return None


cdef take_as_ordered(BoardBattle battle, int pool, order, long hits):
    cdef dict wanted = dict(order["units"]), began_as = {}, open_to_hits = capacity(battle)
    cdef set named = set(order["using"] or ()), unhit = set(named)
    cdef tuple victim
    cdef Unit unit
    for _ in range(hits):
        victim = next_victim(battle, wanted, named, unhit) if battle.stepper.waiting_pool() == pool else None
        if victim:
            wanted[type_in(battle, victim[0])] -= 1
        elif battle.stepper.waiting_pool() == pool and (victim := hit_again(battle, wanted, began_as)):
            wanted[began_as.get(victim[1]) or victim[1].type] -= 1
        else:
            reason = f"{army_text(wanted)} cannot take these hits; they may fall on {army_text(open_to_hits)}"
            raise battle.state.refusal("bad-casualty", rule_of(battle, pool), reason)
        unit = take(battle, victim[0], victim[1])
        began_as.setdefault(unit, type_in(battle, victim[0]))
        unhit.discard(unit.id)
    if unhit:
        reason = f"unit #{min(unhit)} is not among those that take these hits"
        raise battle.state.refusal("no-such-unit", "casualties", reason)


def lose(State state, _power, order):
    cdef BoardBattle battle = BoardBattle(state)
    cdef int pool = battle.stepper.pending_pool()
    cdef long hits = battle.stepper.frame.hits[pool], taken = sum(order["units"].values())
    if not min(hits, hits_for(battle, battle.stepper.exposed(), True)) <= taken <= hits:
        raise state.refusal("wrong-count", "casualties", f"there are {hits} hits to take, not {taken}")
    cdef long placeable = battle.stepper.placeable(pool)
    take_as_ordered(battle, pool, order, taken)
    if battle.stepper.waiting_pool() == pool:
        if is_owed(battle):
            raise state.refusal("wrong-count", "casualties", f"there are {hits} hits to take, not {taken}")
        battle.stepper.waive()
    elif battle.stepper.placeable(pool) + taken < placeable:
        raise state.refusal("wasted-hit", "casualties", "those losses would leave a later hit with no unit to take it")
    battle.pause()


def possible_losses(State state, _power):
    cdef BoardBattle battle = BoardBattle(state)
    (pool, hits), *later = battle.stepper.hits
    pools, owed = battle.program.pools, min(hits, hits_for(battle, battle.stepper.exposed(), True))
    contested = pools[pool].side in [pools[other].side for other, _ in later]
    caveat = "The losses must leave units for the hits that follow." if contested else ""
    if owed < hits:
        caveat = "Every unit that fights must take its hits; the others need not."
    cdef dict most = capacity(battle), forms = later_forms(battle)
    for kind in lone_types(battle, forms):
        del forms[kind]
    # Among like units, naming a later form is the way to wreck one and not to wear down all.
    for later in forms.values():
        for form, room in later.items():
            most[form] = most.get(form, 0) + room
    if forms:
        caveat = f"{caveat} A type that is not there yet takes hits only once others have made a unit into it.".strip()
    ids = [unit.id for unit in exposed_units(battle)]
    army = Army(most, total=Number(owed, hits), ids=ids, hits_to_kill=hits_to_kill(battle))
    return [Answer({"units": army}, caveat=caveat)]


def preview_losses(State state, power, order):
    after = state.copy()
    lose(after, power, order)
    return [describe_hits(state, after)]


LOSE = Verb(
    "lose",
    "Choose the units that take the hits, one for each hit.",
    lose,
    fields={"units": "army", "using": "ids?"},
    answers=possible_losses,
    preview=preview_losses,
)
cdef dict VERBS = {"lose": (LOSE,)}  # a volley may have its own word for it
