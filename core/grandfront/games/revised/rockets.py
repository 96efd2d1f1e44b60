"""Rockets: guns that strike at enemy factories."""

from collections.abc import Iterator

from grandfront.games.revised.battles import take_cash
from grandfront.play.actions import action
from grandfront.plugin import DONE, Answer, OneOf, Order, Phase, Power, Question, RulesBuilder, Space, State, Verb
from grandfront.standard.raids import damage_dice, enemy_factories
from grandfront.standard.terrain import flights_from, within


def _shots(state: State) -> dict[Space, list[Space]]:
    """For each territory that can still fire, its targets, the richest first."""
    shots = {}
    for gun in state.units_of(state.power, having="rocket_range"):
        if not gun.aboard and not state["rocket_fired", gun.space]:
            targets = [
                space
                for space in enemy_factories(state, state.world.nowhere, state.power)
                if not state["rocket_struck", space]
                and within(flights_from(state, gun.space), space, gun.stats.rocket_range)
            ]
            if targets:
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
    take_cash(state, target, damage_dice(state, 1, "a rocket", target), "to a rocket on")


def _answers(state: State, _power: Power) -> Iterator[Answer]:
    for site, targets in _shots(state).items():
        yield Answer({"from": site, "to": OneOf(targets)})


FIRE = Verb("fire", "Launch a rocket at a factory.", _fire, fields={"from": "space", "to": "space"}, answers=_answers)


class Rockets(Phase):
    def decide(self, state: State) -> Question | None:
        for site, targets in () if state["closed"] else _shots(state).items():
            default = action("fire", {"from": site, "to": targets[0]})
            return Question(state.power, "rockets", "Fire rockets.", [FIRE, DONE], default)
        return None


def rockets(rules: RulesBuilder) -> None:
    rules.declare_slot("rocket_fired", per=["space"], lasts="phase")
    rules.declare_slot("rocket_struck", per=["space"], lasts="phase")
    rules.phases.add("rockets", Rockets(), after="combat-move")
