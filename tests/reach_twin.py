"""`reach` in plain Python: one search for each query, with dicts and sets, keeping nothing."""

from grandfront.standard.movement.destinations import Mobility, berth_zones, sea_goals
from grandfront.standard.movement.terrain import Terrain


def search(sources, limit, enter, through, closed=()):
    steps, edge = dict.fromkeys(sources, 0), list(sources)
    for here in edge:
        if steps[here] < limit and (steps[here] == 0 or here in through):
            for there in here.neighbours:
                if there not in steps and there in enter and not {(here, there), (there, here)} & set(closed):
                    steps[there] = steps[here] + 1
                    edge.append(there)
    return steps


def default_mover(state, start, kind):
    here = state.units(start)
    owners = [unit.owner for unit in here if unit.type is kind] or [unit.owner for unit in here]
    return state.power if state.power in owners else owners[0] if owners else state["owner", start] or state.power


def twin(state, start, kind, phase, power):
    power = power or default_mover(state, start, kind)
    terrain, stats, here = Terrain(state, power), state.stats(power, kind), state.units(start, power, type=kind)
    allowed = {"combat": stats.move + stats.combat_extra, "noncombat": stats.move + stats.noncombat_extra}
    steps = allowed.get(phase, max(allowed.values()))
    if here:
        landing = kind.domain == "air" and phase != "combat"
        free = [unit for unit in here if landing or not (unit.aboard or unit.has("halted", "committed"))]
        steps = max((steps - unit.moved for unit in free), default=0)
    if start not in terrain.element(stats):
        return {}

    def spread(source, limit, combat):
        moves = Mobility(terrain, stats, combat)
        return search([source], limit, moves.enter, moves.through, moves.closed)

    def round_trips(targets):
        homes = terrain.airfields | berth_zones(terrain, True) if stats.carrier_based else terrain.airfields
        home = search(list(homes), steps, terrain.passable, terrain.passable)
        return {space for space in targets if space in out and space in home and out[space] + home[space] <= steps}

    out = spread(start, steps, stats.combat_move if phase is None else phase == "combat")
    if phase is None and stats.combat_extra == stats.noncombat_extra:
        ends = set(out)
    elif phase is None:
        ends = {space for name in allowed for space in spread(start, min(steps, allowed[name]), name == "combat")}
    elif phase == "noncombat" and kind.domain == "air":
        ends = {*terrain.airfields, *(berth_zones(terrain, False) if stats.carrier_based else ())}
    elif phase == "noncombat":
        ends = {space for space in out if kind.domain != "sea" or stats.lurks or space not in terrain.blocked}
    elif not stats.combat_move:
        ends = set()
    elif kind.domain == "air":
        ends = round_trips(terrain.defended)
    elif kind.domain == "sea":
        ends = set(sea_goals(Mobility(terrain, stats, True), start, steps, start in terrain.occupied))
    else:
        ends = set(terrain.land if start in terrain.contested else terrain.contested)
        for space in out if stats.blitz and kind.domain == "land" else ():
            if space is not start and space in terrain.contested and space not in terrain.occupied:
                ends |= spread(space, steps - out[space], True).keys() - {space}
    if phase == "combat" and stats.raid_dice:
        ends |= round_trips(terrain.raid_targets)
    return {space.name: out[space] for space in state.world.spaces if space in ends and out.get(space)}
