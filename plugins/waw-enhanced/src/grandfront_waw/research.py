"""Classic research, and the two technologies that need rules of their own: rockets and heavy bombers."""

from collections.abc import Iterator

from grandfront.basegame import Terrain, bought, strike
from grandfront.plugin import (
    DONE,
    Answer,
    Number,
    OneOf,
    Order,
    Phase,
    Power,
    Question,
    RulesBuilder,
    Space,
    State,
    Tech,
    Unit,
    Verb,
)
from grandfront_waw.battles import take_cash
from grandfront_waw.common import Objection, choice_verb, number, roll, rule_of, units_named
from grandfront_waw.war import is_major

MOST_DICE = 1000


def _open_techs(state: State, power: Power) -> dict[int, Tech]:
    held = state.techs(power)
    techs = (tech for tech in state.world.techs if tech not in held and not tech.barred_for(power))
    return {tech.roll: tech for tech in techs if 1 <= tech.roll <= state.world.die}


def _why_not(state: State, power: Power) -> str:
    if not is_major(state, power):
        return f"{power} does no research"
    if state["researched", power] or bought(state):
        return "research happens once a turn, before any unit is bought"
    return "" if _open_techs(state, power) else f"{power} has every technology"


def _most_dice(state: State, power: Power) -> int:
    price = number(state, "research_die")
    return 0 if _why_not(state, power) else min(MOST_DICE, state.cash(power) // price if price else MOST_DICE)


def _research(state: State, power: Power, order: Order) -> None:
    dice, price = order["dice"], number(state, "research_die")
    if reason := _why_not(state, power):
        raise state.refusal("not-allowed", "research", reason)
    if not 1 <= dice <= _most_dice(state, power):
        reason = f"at {price} each, {power} can buy up to {_most_dice(state, power)} dice, not {dice}"
        raise state.refusal("not-allowed", "research", reason)
    state["researched", power] = 1
    state.pay(power, dice * price, "for research")
    successes = sum(die >= number(state, "research_succeeds_on") for die in state.roll(dice, "research"))
    if not successes:
        state.emit("research", f"{power} develops nothing.", power=power, tech=None, success=False)
    while successes and (techs := _open_techs(state, power)):
        if tech := techs.get(roll(state, "the discovery")):
            successes -= 1
            state.grant_tech(power, tech)
            state.emit("research", f"{power} develops {tech}.", power=power, tech=tech, success=True)


def research(rules: RulesBuilder) -> None:
    def answers(state: State, power: Power) -> Iterator[Answer]:
        yield Answer({"dice": Number(1, _most_dice(state, power))})

    rules.declare_slot("researched", per=["power"], lasts="turn")
    rules.verbs("purchase").add(
        "research", Verb("research", "Buy research dice.", _research, fields={"dice": "number"}, answers=answers)
    )


def _loaded_guns(state: State, space: Space) -> list[Unit]:
    guns = [unit for unit in state.units(space, state.power) if unit.stats.rocket_range and not unit.aboard]
    return guns[state["rockets_fired", state.power, space] :]


def _shots(state: State) -> dict[Space, list[Space]]:
    power, terrain, shots = state.power, Terrain(state, state.power), {}
    sites = state.spaces_with(power, having="rocket_range")
    if not sites or 0 < number(state, "rockets_a_turn") <= sum(
        state["rockets_fired", power, site] for site in state.world.land
    ):
        return {}
    factories = state.spaces_with(terrain.enemies, having="produces") & terrain.hostile
    for site in sites:
        for gun in _loaded_guns(state, site)[:1]:
            near = factories & terrain.flights(site, gun.stats.rocket_range).reached
            if targets := [space for space in near if not state.first("may-strike", power, space)]:
                shots[site] = sorted(targets, key=lambda space: -state.cash(state["owner", space]))
    return shots


def _fire(state: State, power: Power, order: Order) -> None:
    site, target = order["from"], order["to"]
    if target not in _shots(state).get(site, ()):
        reason = f"no gun of {power} in {site} can fire a rocket at {target}"
        raise state.refusal("no-target", rule_of(state, "rockets_a_turn", "rockets"), reason)
    gun = _loaded_guns(state, site)[0]
    state["rockets_fired", power, site] += 1
    take_cash(state, target, strike(state, "rocket", target, {gun: 1}), "to a rocket on")


def _launches(state: State, _power: Power) -> Iterator[Answer]:
    for site, targets in _shots(state).items():
        yield Answer({"from": site, "to": OneOf(targets)})


FIRE = Verb("fire", "Launch a rocket at a factory.", _fire, fields={"from": "space", "to": "space"}, answers=_launches)


class Rockets(Phase):
    def decide(self, state: State) -> Question | None:
        for site, targets in () if state["closed"] else _shots(state).items():
            usual = {"do": "fire", "from": site.name, "to": targets[0].name}
            return Question(state.power, "rockets", "Fire any rockets.", [FIRE, DONE], usual)
        return None


def rockets(rules: RulesBuilder) -> None:
    rules.declare_slot("rockets_fired", per=["power", "space"], lasts="turn")
    rules.phases.add("rockets", Rockets(), before="engagement")


def _no_supply(state: State, power: Power, space: Space) -> Objection | None:
    rule, fee, most = "heavy-bombers", number(state, "heavy_bomber_fee"), number(state, "heavy_bombers_a_turn")
    if not state.has_tech(power, "heavy_bombers"):
        return Objection("not-allowed", rule, f"{power} has not developed heavy bombers")
    if not units_named(state, "bomber", space, power):
        return Objection("no-such-unit", rule, f"{power} has no ordinary bomber in {space}")
    if state["bombers_supplied", power] >= most:
        return Objection("over-limit", rule, f"only {most} bombers a turn can be made heavy")
    if fee > state.cash(power):
        return Objection("cannot-afford", rule, f"that costs {fee}, and {power} has {state.cash(power)}")
    return state.first("may-supply", power, space)


def _supply(state: State, power: Power, space: Space) -> None:
    state["bombers_supplied", power] += 1
    state.pay(power, number(state, "heavy_bomber_fee"), f"to make a bomber in {space} heavy")
    state.transform(units_named(state, "bomber", space, power)[:1], into=state.world.unit_type("heavy_bomber"))


def heavy_bombers(rules: RulesBuilder) -> None:
    def airfields(state: State, power: Power) -> dict[Space, None]:
        return dict.fromkeys(unit.space for unit in units_named(state, "bomber", owner=power))

    rules.declare_slot("bombers_supplied", per=["power"], lasts="turn")
    verb = choice_verb("supply", "Make one bomber heavy.", "space", airfields, _no_supply, _supply, key="in")
    rules.verbs("purchase").add("supply", verb)


def spend_loads(state: State) -> None:
    spent = [unit for unit in units_named(state, "heavy_bomber") if unit.owner in state.movers and unit.has("fought")]
    state.transform(spent, into=state.world.unit_type("bomber"))
