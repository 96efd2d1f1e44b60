"""Rockets: guns that strike at enemy factories."""

from collections.abc import Iterator
from functools import partial

from grandfront.engine.actions import Action, action
from grandfront.games.revised.battles import take_cash
from grandfront.plugin import DONE, Answer, OneOf, Order, Phase, Power, Question, RulesBuilder, Space, State, Verb
from grandfront.rules.world import Table
from grandfront.standard.bombing.raids import enemy_factories, strike
from grandfront.standard.movement.terrain import Terrain


def _shots(state: State, table: Table | None = None) -> dict[Space, list[Space]]:
    """The targets of each territory that can still fire, richest first. `table` stands in for the mover's stats."""
    table = table or state.tables[state.power.index]
    if not (kinds := [kind for kind in state.world.unit_types if table[kind.index].rocket_range]):
        return {}
    terrain, shots = Terrain(state, state.power), {}
    sites = state.refine("launch-sites", terrain.friendly, state.power)
    for kind in kinds:
        for gun in state.units(owner=state.power, type=kind):
            near = state.world.distances(gun.space, terrain.passable, table[kind.index].rocket_range).reached
            factories = enemy_factories(state, state.world.nowhere, state.power) & near
            targets = [space for space in factories if not state["rocket_struck", space]]
            if targets and gun.space in sites and not state["rocket_fired", gun.space]:
                shots[gun.space] = sorted(targets, key=lambda space: -state["value", space])
    return shots


def _fire(state: State, power: Power, order: Order) -> None:
    site, target, shots = order["from"], order["to"], _shots(state)
    if site not in shots:
        raise state.refusal("no-such-unit", "rockets", f"no gun of {power} in {site} has a rocket and a target left")
    if target not in shots[site]:
        raise state.refusal(
            "no-target", "rockets", f"the gun in {site} can strike {' or '.join(map(str, shots[site]))}"
        )
    state["rocket_fired", site] = state["rocket_struck", target] = 1
    gun = next(unit for unit in state.units(site, power) if unit.stats.rocket_range)
    state.first("rocket-damage", target, strike(state, "rocket", target, {gun: 1}))


def _answers(state: State, _power: Power) -> Iterator[Answer]:
    for site, targets in _shots(state).items():
        yield Answer({"from": site, "to": OneOf(targets)})


FIRE = Verb("fire", "Launch a rocket at a factory.", _fire, fields={"from": "space", "to": "space"}, answers=_answers)


class Rockets(Phase):
    def decide(self, state: State) -> Question | None:
        # A power with a secret is asked whenever it might have rockets, so that being asked tells nothing.
        might_have = state.world.table(None, state.world.techs) if state["secrets_held", state.power] else None
        if state["closed"] or not _shots(state, might_have):
            return None
        return Question(state.power, "rockets", "Fire any rockets.", [FIRE, DONE], _first_shot)


def _first_shot(state: State) -> Action:
    for site, targets in _shots(state).items():
        return action("fire", {"from": site, "to": targets[0]})
    return action("done")


def configure(rules: RulesBuilder) -> None:
    """The phase does nothing until some rule gives a unit a rocket_range."""
    rules.declare_slot("rocket_fired", per=["space"], lasts="phase")
    rules.declare_slot("rocket_struck", per=["space"], lasts="phase")
    rules.declare_event("launch-sites")
    rules.declare_event("rocket-damage")
    rules.on("rocket-damage").add("treasury", partial(take_cash, why="to a rocket on"))
    rules.phases.add("rockets", Rockets(), after="combat-move")
