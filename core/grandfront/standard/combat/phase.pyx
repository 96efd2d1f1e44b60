# cython: nonecheck=True, allow_none_for_extension_args=False
"""The combat phase: the mover fights its battles one at a time."""

from grandfront.engine.state cimport State
from grandfront.engine.units cimport change_flags, stats_of
from grandfront.kernels.position.buffer cimport DAMAGE, Unit
from grandfront.kernels.position.slots cimport item_in, number_in, set_item, set_number
from grandfront.kernels.position.unit_rows cimport owner_of, units_marked
from grandfront.rules.unit_stats cimport AIR, LAND
from grandfront.standard.combat.pending_battles cimport (
    attackers_in,
    defenders_in,
    is_defended,
    pending_fronts,
    ready_fronts,
)

from grandfront.plugin import Answer, BattleResult, OneOf, Phase, Question, Verb, start_battle
from grandfront.standard.combat.capture import capture
from grandfront.standard.movement.terrain import Terrain


def fight(State state not None, _power, order):
    space, ready = order["in"], {front.space: front for front in ready_fronts(state)}
    if space not in ready:
        waits = space in [front.space for front in pending_fronts(state)]
        reason = f"the battle in {space} must wait" if waits else f"there is no battle to fight in {space}"
        rule = "battle-order" if waits else "battles"
        raise state.refusal("not-ready", rule, f"{reason}; choose from {', '.join(map(str, ready))}")
    choose(state, ready[space])


cdef choose(State state, front):
    set_item(state, "front", None, front.space)
    state.pass_turn_to(front.power)


def fight_answers(State state not None, _power):
    return [Answer({"in": OneOf([front.space for front in ready_fronts(state)])})]


FIGHT = Verb("fight", "Fight this battle next.", fight, fields={"in": "space"}, answers=fight_answers)
cdef tuple VERBS = (FIGHT,)


cdef list on_the_surface(list units):
    return [unit for unit in units if stats_of(<Unit?> unit).domain != AIR]


def retreat_routes(State state not None, space, attackers):
    """The spaces to which these units may retreat from a battle."""
    terrain = Terrain(state, item_in(state, "turn", None))
    entered = state.world.set_of([unit.came_from for unit in on_the_surface(list(attackers)) if unit.came_from])
    if space.kind == "land":
        return list(entered & terrain.friendly)
    clear = (entered & state.world.sea) - terrain.blocked
    # A zone that was cleared this turn is no way back. Only a zone that was never hostile has a stance.
    return [zone for zone in clear if not number_in(state, "fought_over", zone) or number_in(state, "stance", zone)]


cpdef begin_raid(State state, space):
    state.notify("raid-begins", space)
    defenders = defenders_in(state, space) + units_marked(state, "aloft", space, None)
    start_battle(state, "raid", space, units_marked(state, "raiding", space, None), defenders)


cpdef begin_battle(State state, space):
    attackers, ships = attackers_in(state, space), units_marked(state, "offshore", None, None)
    routes = retreat_routes(state, space, attackers)
    start_battle(state, space.kind, space, attackers + ships, defenders_in(state, space), routes)


cdef open_front(State state, space):
    set_item(state, "front", None, None)
    if units_marked(state, "raiding", space, None):
        begin_raid(state, space)
        return
    attackers = attackers_in(state, space)
    set_number(state, "fought_over", space, 1)
    if attackers and is_defended(state, space):
        begin_battle(state, space)
    else:
        conclude(state, BattleResult(space.kind, space, attackers, [], attackers))


cpdef conclude(State state, result):
    if result.kind != "land" and result.kind != "sea":
        return
    cdef tuple movers = state.movers
    survivors = result.survivors
    for unit in survivors:
        if (<Unit?> unit).cells()[<int> DAMAGE] and not stats_of(unit).keeps_damage:
            unit.damage = 0
    attackers = [unit for unit in survivors if owner_of(unit) in movers]
    change_flags(attackers, ("fought",), True)
    change_flags(on_the_surface(attackers), ("committed",), True)
    troops = [owner_of(unit) for unit in result.attackers if stats_of(<Unit?> unit).domain == LAND]
    if troops and not result.defenders and result.space in Terrain(state, item_in(state, "turn", None)).hostile:
        capture(state, result.space, max(movers, key=troops.count) if len(movers) > 1 else movers[0])
        survivors[:] = [unit for unit in survivors if state.unit(unit.id)]  # some may be overrun


cdef first_empty(State state, list fronts):
    """Nothing hangs on the order in which empty territories are taken, so that is not asked."""
    for front in fronts:
        if front.kind == "land" and not is_defended(state, front.space, front.power):
            return front
    return None


class Combat(Phase):
    joint = True

    def decide(self, State state not None):
        while not number_in(state, "battle_kind", None):
            if not number_in(state, "front", None):
                fronts = ready_fronts(state)
                if not fronts:
                    return None
                first = first_empty(state, fronts) if len(fronts) > 1 else fronts[0]
                if first is None:
                    first, names = fronts[0], ", ".join([front.space.name for front in fronts])
                    usual = {"do": "fight", "in": first.space}
                    return Question(first.power, "battle", f"Choose the next battle: {names}.", VERBS, usual)
                choose(state, first)
            space = item_in(state, "front", None)
            if not units_marked(state, "raiding", space, None):
                if question := state.first("before-battle", space):
                    return question
            open_front(state, space)
        return None
