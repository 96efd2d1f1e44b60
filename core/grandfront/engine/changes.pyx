# cython: binding=False, nonecheck=True, allow_none_for_extension_args=False
"""The commonest changes to a position, and their events. `State` has a method for each."""

from grandfront.engine.events cimport army_text, plain, plain_army, tell
from grandfront.kernels.position.buffer cimport Unit
from grandfront.kernels.position.slots cimport item_in, number_in, set_item, set_number
from grandfront.kernels.position.unit_rows cimport cargo_of, owner_of, space_of, type_of


cpdef list add_units(Situation state, army, owner, space):
    data = {"power": plain(owner), "space": plain(space), "change": plain(army)}
    tell(state, "units", f"{plain(owner)} places {army_text(army)} in {plain(space)}.", data)
    return [state.create_unit(kind, owner, space) for kind, count in army.items() for _ in range(count)]


cdef report(Situation state, units, int sign, str deed, str why):
    """An event for each owner and space, which is silent with no `deed`."""
    cdef dict groups = {}
    cdef list group = None
    power = space = None
    for each in units:
        unit = <Unit?> each
        if group is None or owner_of(unit) is not power or space_of(unit) is not space:
            power, space = owner_of(unit), space_of(unit)
            group = groups.setdefault((power, space), [])
        group.append(unit)
    for (power, space), group in groups.items():
        army, power, space = plain_army(group), plain(power), plain(space)
        text = f"{power} {deed} {army_text(army)} in {space}{why}." if deed else ""
        change = {kind: sign * <long> count for kind, count in army.items()}
        tell(state, "units", text, {"power": power, "space": space, "change": change})


cpdef remove_units(Situation state, units, why):
    cdef dict lost = {}
    if not units:
        return
    for each in units:
        unit = <Unit?> each
        lost[unit] = None
        for cargo in cargo_of(unit):
            lost[cargo] = None
    report(state, lost, -1, "loses", f": {why}" if why else "")
    for each in lost:
        state.delete_unit(each)


cpdef transform(Situation state, units, owner, into):
    cdef bint reduced = False
    if not units:
        return
    for unit in units if into else ():
        reduced = reduced or into is type_of(<Unit?> unit).reduces_to
    report(state, units, -1, "", "")
    for unit in units:
        unit.owner, unit.type = owner or unit.owner, into or unit.type
    report(state, units, 1, "is left with" if reduced else "gains", "")


cpdef pass_turn_to(Situation state, power):
    earlier = item_in(state, "turn", None)
    if earlier is not power:
        set_item(state, "turn", None, power)
        state.notify("mover-changes", earlier)


cpdef earn(Situation state, power, amount, why, resource):
    if amount:
        state["cash", power, resource] += amount
        text = f"{power} {'collects' if amount > 0 else 'pays'} {abs(amount)} {resource} {why}."
        tell(state, "money", text, {"power": plain(power), "resource": plain(resource), "change": amount})


cpdef bytes draw(Situation state, count, sides, tuple purpose):
    cdef int used = number_in(state, "supplied_dice_used", None)
    moment = number_in(state, "round", None), item_in(state, "turn", None), item_in(state, "phase", None)
    rolls, supplied = (state.supply or state._trial_dice).roll(used, count, sides, moment + purpose)
    set_number(state, "supplied_dice_used", None, used + <int> supplied)
    state.has_drawn = True
    return rolls
