"""What a bot would not think of by itself."""

from collections.abc import Iterator

from grandfront.basegame import attackers_in, defenders_in
from grandfront.plugin import Advice, Power, Space, State, Unit, View
from grandfront_optional_rules import evacuation, guerrillas, kamikaze


def _price(unit: Unit) -> int:
    return sum(unit.stats.price.values())


def _ambushes(state: State, power: Power) -> Iterator[Advice]:
    for space in guerrillas.occupied(state, power):
        hits, worth, army = state.world.numbers["guerrilla_hits"], 0, dict[str, int]()
        for unit in sorted(
            guerrillas.victims(state, power, space), key=lambda u: -_price(u) / guerrillas.hit_points(u)
        ):
            if (needed := guerrillas.hit_points(unit)) <= hits:
                hits, worth = hits - needed, worth + _price(unit)
                army[unit.type.name] = army.get(unit.type.name, 0) + needed
        yield Advice({"do": "ambush", "units": army, "in": space.name}, worth)


def _evacuations(state: State, power: Power) -> Iterator[Advice]:
    cities = evacuation.cities(state, power) if state.has_tech(power, evacuation.TECH) else []
    front = state.world.distances(state.territories(state.enemies(power)), state.world.land)
    spaces = sorted(dict.fromkeys(unit.space for unit in cities), key=lambda s: front.get(s) or len(state.world.spaces))
    for start in (space for space in spaces if front.get(space) == 1 and front.get(spaces[-1]) != 1):
        if any(evacuation.spare_levels(state, unit) for unit in cities if unit.space is start):
            yield Advice({"do": "evacuate", "levels": 1, "from": start.name, "to": spaces[-1].name}, 1)


def _dives(state: State, zone: Space) -> Iterator[Advice]:
    """Kamikazes pay where the battle is likely to be lost with them in it."""
    planes, sides = kamikaze.pilots(state, zone), (attackers_in(state, zone), defenders_in(state, zone))
    own, enemies = sides if planes[0] in sides[0] else sides[::-1]
    if sum(map(_price, enemies)) > 1.5 * sum(map(_price, own)):
        army = {unit.type.name: sum(each.type is unit.type for each in planes) for unit in planes}
        yield Advice({"do": "kamikaze", "units": army}, len(planes))


def advise(view: View) -> Iterator[Advice]:
    state, decision = view.state, view.decision
    assert decision is not None
    power = state.world.power(decision.power)
    if decision.kind == "placement" and state.rules.uses(guerrillas.RULE):
        yield from _ambushes(state, power)
    elif decision.kind == "research" and state.rules.uses(evacuation.RULE):
        yield from _evacuations(state, power)
    elif decision.kind == "kamikaze":
        yield from _dives(state, state.world.space(decision.space))
