"""The combat phase: the mover fights its battles one at a time."""

from collections.abc import Iterator

from grandfront.kernels.troops import mark_all
from grandfront.plugin import (
    Answer,
    BattleResult,
    OneOf,
    Order,
    Phase,
    Power,
    Question,
    Space,
    State,
    Unit,
    Verb,
    start_battle,
)
from grandfront.standard.capture import capture
from grandfront.standard.fronts import Front, attackers_in, defenders_in, is_defended, pending_fronts, ready_fronts
from grandfront.standard.terrain import Terrain


def _fight(state: State, _power: Power, order: Order) -> None:
    space, ready = order["in"], {front.space: front for front in ready_fronts(state)}
    if space not in ready:
        waits = any(front.space is space for front in pending_fronts(state))
        reason = f"the battle in {space} must wait" if waits else f"there is no battle to fight in {space}"
        rule = "battle-order" if waits else "battles"
        raise state.refusal("not-ready", rule, f"{reason}; choose from {', '.join(map(str, ready))}")
    _choose(state, ready[space])


def _choose(state: State, front: Front) -> None:
    state["front"] = front.space
    state.pass_turn_to(front.power)


def _fight_answers(state: State, _power: Power) -> Iterator[Answer]:
    yield Answer({"in": OneOf([front.space for front in ready_fronts(state)])})


FIGHT = Verb("fight", "Fight this battle next.", _fight, fields={"in": "space"}, answers=_fight_answers)


def _retreat_routes(state: State, space: Space, attackers: list[Unit]) -> list[Space]:
    terrain = Terrain(state, state.power)
    entered = state.world.set_of(unit.came_from for unit in attackers if unit.came_from and unit.type.domain != "air")
    if space.kind == "land":
        return list(entered & terrain.friendly)
    return [zone for zone in (entered & state.world.sea) - terrain.blocked if not state["fought_over", zone]]


def begin_raid(state: State, space: Space) -> None:
    state.notify("raid-begins", space)
    defenders = defenders_in(state, space) + state.units(space, flag="aloft")
    start_battle(state, "raid", space, state.units(space, flag="raiding"), defenders)


def begin_battle(state: State, space: Space) -> None:
    attackers, ships = attackers_in(state, space), state.units(flag="offshore")
    routes = _retreat_routes(state, space, attackers)
    start_battle(state, space.kind, space, attackers + ships, defenders_in(state, space), routes)


def _open(state: State, space: Space) -> None:
    state["front"] = None
    if state.units(space, flag="raiding"):
        begin_raid(state, space)
        return
    attackers = attackers_in(state, space)
    state["fought_over", space] = 1
    if attackers and is_defended(state, space):
        begin_battle(state, space)
    else:
        conclude(state, BattleResult(space.kind, space, attackers, [], attackers))


def conclude(state: State, result: BattleResult) -> None:
    if result.kind not in ("land", "sea"):
        return
    movers = state.movers
    for unit in result.survivors:
        if unit.damage and not getattr(unit.stats, "keeps_damage", False):
            unit.damage = 0
    attackers = [unit for unit in result.survivors if unit.owner in movers]
    mark_all(attackers, "fought")
    mark_all([unit for unit in attackers if unit.type.domain != "air"], "committed")
    troops = [unit.owner for unit in result.attackers if unit.type.domain == "land"]
    if troops and not result.defenders and result.space in Terrain(state, state.power).hostile:
        capture(state, result.space, max(movers, key=troops.count))
        result.survivors[:] = [unit for unit in result.survivors if state.unit(unit.id)]  # some may be overrun


class Combat(Phase):
    joint = True

    def decide(self, state: State) -> Question | None:
        while not state["battle_kind"]:
            if state["front"] is None:
                fronts = ready_fronts(state)
                if not fronts:
                    return None
                # Nothing hangs on the order in which empty territories are taken, so that is not asked.
                on_land = (front for front in fronts if front.kind == "land")
                empty = next((front for front in on_land if not is_defended(state, front.space, front.power)), None)
                if len(fronts) > 1 and not empty:
                    prompt = f"Choose the next battle: {', '.join([front.space.name for front in fronts])}."
                    first = fronts[0]
                    return Question(first.power, "battle", prompt, [FIGHT], {"do": "fight", "in": first.space})
                _choose(state, empty or fronts[0])
            space = state["front"]
            if not state.units(space, flag="raiding") and (question := state.first("before-battle", space)):
                return question
            _open(state, space)
        return None
