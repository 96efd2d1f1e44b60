# cython: nonecheck=True, allow_none_for_extension_args=False
"""Rolls the dice of a salvo, and tells the players."""

from grandfront.engine.events cimport plain
from grandfront.kernels.battle.program cimport IN_TURN, MASSED, Pool
from grandfront.kernels.position.buffer cimport wipe
from grandfront.kernels.position.slots cimport number_in
from grandfront.kernels.support.item cimport Item

from grandfront.engine.battle.targeting import strike_targets
from grandfront.errors import OutOfDice
from grandfront.rules.battle.unit_states import SIDES

cdef tuple FACES = tuple(map(str, range(256)))


cdef inline const Pool *pool_at(BoardBattle battle, int number) noexcept:
    return battle.stepper.frame.tables.pool + number


cdef tuple dealt_by_type(BoardBattle battle, list shots, bytes rolled):
    """Hand out dice to the shots by type, the strongest first. Return the dice as the kernel lists the shots, and the
    shots as they were dealt to. A shot is (cell, strength, dice).
    """
    cdef list dealt = [b""] * len(shots), shown = []
    cdef Py_ssize_t used = 0, at, dice
    ranks = [(battle.program.rows[<int> shots[at][0]].type, -shots[at][1], at) for at in range(len(shots))]
    for _, _, at in sorted(ranks):
        dice = shots[at][2]
        dealt[at], used = rolled[used:used + dice], used + dice
        shown.append(shots[at])
    return b"".join(dealt), shown


cdef list shots_due(BoardBattle battle, int number, list shots, int turn):
    """The shots that a pool's next dice are for, in the order in which they are dealt."""
    cdef int at
    if pool_at(battle, number).manner == MASSED:
        return dealt_by_type(battle, shots, b"")[1]
    if pool_at(battle, number).manner != IN_TURN:
        return shots
    for at in range(battle.stepper.frame.fire[number].shots, battle.stepper.frame.fire[number].shots_end):
        turn -= battle.stepper.frame.shots[at].units if battle.stepper.frame.shots[at].dice else 0
        if turn < 0:
            return [(battle.stepper.frame.shots[at].cell, battle.stepper.frame.shots[at].strength, None)]
    return []


cdef describe(shortage, BoardBattle battle, int number, list shots, int turn, bint confirms):
    """Say who rolls the dice that are missing, and what they need."""
    cdef const Pool *pool = pool_at(battle, number)
    firers = [unit for cell in battle.program.pools[number].firers for unit in battle.members[cell]]
    shortage.power, shortage.space = battle.commander(firers).name, battle.space.name
    shortage.purpose, shortage.side = battle.program.pools[number].entry.name, SIDES[pool.side]
    shortage.round = battle.stepper.frame.round
    if pool.pooled:
        needs = pool.confirm if confirms else battle.stepper.frame.fire[number].strength % pool.die
        if number + 1 < battle.stepper.frame.tables.pools and pool[1].shares:
            needs = None  # the die serves several pools, each with a remainder of its own
        shortage.shots = [{"power": shortage.power, "unit": None, "strength": needs, "dice": shortage.count}]
        return
    for cell, needs, dice in shots_due(battle, number, shots, turn):
        kind = battle.cells[cell]
        shot = {"power": kind.table.power.name, "unit": kind.type.name, "strength": needs}
        shortage.shots.append(shot | {"dice": dice or shortage.count})


cdef bytes roll(BoardBattle battle, int number, list shots):
    cdef const Pool *pool = pool_at(battle, number)
    cdef bytes rolled = b""
    cdef int dice, turn = 0
    battles = number_in(battle.state, "rolls_at", battle.space)
    cdef tuple purpose = (battle.space, battles, battle.stepper.frame.round, battle.program.pools[number].key)
    while dice := battle.stepper.more_dice(number, rolled):
        confirms = pool.confirm and (rolled or not battle.stepper.frame.fire[number].strength % pool.die)
        sides = pool.confirm_die if confirms else pool.die
        try:
            rolled += battle.state.draw(dice, sides, *purpose, *[turn] * bool(turn))
        except OutOfDice as shortage:
            describe(shortage, battle, number, shots, turn, confirms)
            raise
        turn += 1
    return rolled


cdef str faces(list dice):
    return " ".join([FACES[die] for die in dice])


cdef str pooling(const Pool *pool, long strength):
    """How a pool's strength comes to hits."""
    cdef long sure = strength // pool.die, rest = strength % pool.die
    cdef list parts = [f"{sure} {'to roll for' if pool.confirm else 'outright'}"] if sure else []
    if rest:
        parts.append(f"1 {'more ' if sure else ''}on {'a shared die' if pool.shares else f'{rest} or less'}")
    if pool.confirm:
        parts.append(f"each standing on {pool.confirm} or less")
    return f"pools {round(<double> strength / pool.die, 2):g} ({', '.join(parts) or 'no hit'})"


cdef report(BoardBattle battle, int number, list rolled, list shots, long hits, long strength):
    cdef const Pool *pool = pool_at(battle, number)
    entry, side, round_ = battle.program.pools[number].entry, SIDES[pool.side], battle.stepper.frame.round
    volley, step, types = entry.item, entry.name, battle.state.layout.types
    told = f"rolls {faces(rolled)}" if rolled else "needs no dice"
    if pool.confirm and strength % pool.die and len(rolled) > 1:
        told = f"rolls {rolled[0]}, then {faces(rolled[1:])}"
    if volley.pooled:
        told = f"{pooling(pool, strength)} and {told}"
    if pool.hits_per != 1:
        told += f", at one hit for each {pool.hits_per}"
    cdef dict best_of = battle.stepper.best_of(number)
    best = {types[battle.program.rows[<int> shot[0]].type - 1].name: 1 for shot in shots if shot[0] in best_of}
    if best:
        told += f" (each {' and '.join(best)} counts only its best die)"
    heavy = f" of {volley.damage} damage" if volley.damage != 1 else ""
    text = f"Round {round_}, {step}: the {side} {told}, {hits} hit{'' if hits == 1 else 's'}{heavy}."
    shots = [
        {"unit": (<Item> types[battle.program.rows[<int> cell].type - 1]).name, "strength": needs, "dice": dice}
        | ({"best_of": best_of[cell]} if cell in best_of else {})
        for cell, needs, dice in shots
    ]
    data = {"space": plain(battle.space), "round": round_, "step": step, "rule": entry.author.name, "side": side}
    data["shots"], data["dice"], data["hits"] = shots, rolled, hits
    if volley.pooled:
        data["pool"], data["die"] = strength, pool.die
        if pool.shares:
            data["shares_die"] = True
        if pool.confirm:
            data["confirm"] = pool.confirm
        if pool.hits_per != 1:
            data["hits_per"] = pool.hits_per
    if volley.damage != 1:
        data["damage"] = volley.damage
    battle.state.emit("volley", text, **data)


cdef fire(BoardBattle battle):
    cdef dict rolls = {}, scored
    cdef list fired = [], shots
    cdef int number
    for number, _, shots in battle.stepper.volleys():
        rolls[number] = rolled = roll(battle, number, shots)
        if len(shots) > 1 and not pool_at(battle, number).pooled and pool_at(battle, number).manner == MASSED:
            rolls[number], shots = dealt_by_type(battle, shots, rolled)
        fired.append((number, rolled, shots, battle.stepper.frame.fire[number].strength))
    scored, spent = battle.stepper.fire(rolls)
    if (tracer := battle.state.rules.tracer) is not None:
        tracer.on_battle_step(battle, {pool: scored[pool] for pool in rolls})
    battle.change_all(spent, "")
    for number, rolled, shots, strength in fired:
        hits = scored[number]
        report(battle, number, list(rolled), shots, sum(hits) if isinstance(hits, list) else hits, strength)
        if isinstance(hits, list):
            strike_targets(battle, number, hits)
    wipe(battle.state, (), ("battle_targets",))
