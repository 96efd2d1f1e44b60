"""8.5 and 8.6: what Vichy costs Britain, what Germany may do with it, and how it ends."""

from collections.abc import Iterator

from grandfront.basegame import Terrain, report_move
from grandfront.plugin import (
    Answer,
    Army,
    Number,
    OneOf,
    Order,
    Power,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Unit,
    UnitType,
    Verb,
    army_of,
    army_text,
    hand_over,
    hand_over_units,
    select,
)
from grandfront_waw.common import TRIP, axis, beside, capital, in_play, nation, only, transfer
from grandfront_waw.france import free_french, marked

RULE = "8.6-vichy"


def british_payment(state: State, france: Power) -> None:
    heir, germany = free_french(state), in_play(state, "Germany")
    if heir:
        transfer(state, france, heir, state.cash(france), "at the armistice")
    if germany and (britain := in_play(state, "Britain")):
        due = sum(state["value", space] for space in marked(state) | only(state, capital(state, "France")))
        transfer(state, britain, germany, due, "for the land under German markers")


def _dissolve(state: State) -> None:
    vichy, japan = nation(state, "Vichy"), in_play(state, "Japan")
    state.remove_units([unit for unit in state.units(owner=vichy) if unit.type.domain in ("land", "air")], "disbanded")
    beside_japan = beside(state, state.territories(japan)) if japan else state.world.nowhere
    for space in state.territories(vichy):
        hand_over(state, [space], japan if space in beside_japan else free_french(state), "as France is freed")
    if heir := free_french(state):
        hand_over_units(state, state.units(owner=vichy), heir)


def _scuttle(state: State, space: Space, conqueror: Power, loser: Power | None) -> None:
    if loser is nation(state, "Vichy") and conqueror in axis(state):
        zones = (near for near in space.neighbours if near.kind == "sea")
        state.remove_units([unit for zone in zones for unit in state.units(zone, loser)], "scuttled")


def _hostile_seas(state: State) -> SpaceSet:
    return state.spaces_with(state.enemies(nation(state, "Germany"), at_sea=True), domain="sea")


def recruiting_grounds(state: State, power: Power) -> dict[Space, int]:
    """How much infantry Germany can still raise in each Vichy territory that has a path to France."""
    vichy, paris = nation(state, "Vichy"), capital(state, "France")
    if (
        power is not nation(state, "Germany")
        or state["owner", paris] not in axis(state)
        or not state.territories(vichy)
    ):
        return {}
    holders = (*axis(state), vichy)
    controlled = state.territories(holders) | (state.spaces_with(holders, domain="sea") - _hostile_seas(state))
    linked = state.world.distances(paris, controlled).reached & state.territories(vichy)
    return {space: state["value", space] - state["vichy_raised", space] for space in linked}


def _price(state: State, power: Power) -> int:
    return state.stats(power, state.world.unit_type("infantry")).cost


def _recruit(state: State, power: Power, order: Order) -> None:
    count, space, grounds = order["count"], order["in"], recruiting_grounds(state, power)
    if space not in grounds:
        reason = (
            f"Germany raises Vichy infantry only in Vichy land with a path to Axis-held France, and {space} is not that"
        )
        raise state.refusal("bad-place", RULE, reason)
    if not 1 <= count <= grounds[space]:
        raise state.refusal("no-room", RULE, f"{space} can raise {grounds[space]} more this turn, not {count}")
    if (cost := count * _price(state, power)) > state.cash(power):
        raise state.refusal("cannot-afford", RULE, f"that costs {cost}, and {power} has {state.cash(power)}")
    state["vichy_raised", space] += count
    state.pay(power, cost, "for Vichy infantry")
    for unit in state.add_units({state.world.unit_type("infantry"): count}, nation(state, "Vichy"), space):
        unit.mark("committed")


def _recruits(state: State, power: Power) -> Iterator[Answer]:
    for space, room in recruiting_grounds(state, power).items():
        yield Answer({"count": Number(1, min(room, state.cash(power) // max(1, _price(state, power)))), "in": space})


def _troops(state: State, power: Power, space: Space) -> list[Unit]:
    units = (
        state.units(space, nation(state, "Vichy")) if power is nation(state, "Germany") and space.kind == "land" else []
    )
    return [unit for unit in units if unit.stats.move and not unit.has("committed")]


def _own_way(state: State, kind: UnitType, start: Space) -> SpaceSet:
    vichy = nation(state, "Vichy")
    ground, steps = state.territories(vichy), state.stats(vichy, kind).move
    sky = ground | state.world.sea | state.territories(axis(state))
    return state.world.distances(start, sky if kind.domain == "air" else ground, steps).reached & ground


def _voyages(state: State, start: Space) -> Iterator[tuple[Unit, Space]]:
    """Each Vichy transport that can call at a territory, with each zone that it can then reach."""
    safe = state.world.sea - _hostile_seas(state)
    closed = Terrain(state, nation(state, "Germany")).closed_borders
    for ship in state.units_of(nation(state, "Vichy"), having="holds"):
        if not ship.has("committed") and not state.units(aboard=ship) and ship.space in safe:
            out = state.world.distances(ship.space, safe, ship.stats.move, closed)
            for port in (near for near in start.neighbours if near in out.reached):
                for zone in state.world.distances(port, safe, ship.stats.move - out[port], closed).reached:
                    yield ship, zone


def _redeploy(state: State, power: Power, order: Order) -> None:
    start, goal, vichy = order["from"], order["to"], nation(state, "Vichy")
    units = select(_troops(state, power, start), order["units"])
    if units is None:
        raise state.refusal("not-enough-units", RULE, f"{power} cannot move that many Vichy units from {start}")
    if goal is start or state["owner", goal] is not vichy:
        raise state.refusal("no-route", RULE, f"Vichy troops go only to another Vichy territory, and {goal} is not one")
    if shipped := [unit for unit in units if goal not in _own_way(state, unit.type, start)]:
        bulk = sum(unit.stats.bulk for unit in shipped)
        able = (
            (ship, zone)
            for ship, zone in _voyages(state, start)
            if zone in goal.neighbours and bulk <= ship.stats.holds
        )
        ship, zone = next(able, (None, None))
        if ship is None or zone is None or any(unit.type.domain != "land" or not unit.stats.bulk for unit in shipped):
            raise state.refusal(
                "no-route", RULE, f"no road or Vichy transport can take {army_text(army_of(shipped))} to {goal}"
            )
        report_move(state, vichy, [ship], [ship.space, zone], "")
        ship.space = zone
        ship.mark("committed")
    for unit in units:
        unit.space = goal
        unit.mark("committed")
    report_move(state, vichy, units, [start, goal], f"Vichy moves {army_text(order['units'])} from {start} to {goal}.")


def _redeployments(state: State, power: Power) -> Iterator[Answer]:
    ground = state.territories(nation(state, "Vichy"))
    for start in ground:
        for kind in army_of(_troops(state, power, start)):
            goals, bulk = _own_way(state, kind, start), state.stats(nation(state, "Vichy"), kind).bulk
            for ship, zone in _voyages(state, start) if kind.domain == "land" and bulk else ():
                goals |= state.world.set_of(zone.neighbours if bulk <= ship.stats.holds else ()) & ground
            yield Answer({"units": Army({kind: 1}), "from": start, "to": OneOf(goals - only(state, start))})


def vichy(rules: RulesBuilder) -> None:
    rules.declare_slot("vichy_raised", per=["space"], lasts="turn")
    rules.on("france-freed").add("dissolution", _dissolve)
    rules.on("captured").add("vichy-scuttling", _scuttle)
    recruit = Verb(
        "recruit",
        "Raise Vichy infantry, at once.",
        _recruit,
        fields={"count": "number", "in": "space"},
        answers=_recruits,
    )
    rules.verbs("purchase").add("recruit", recruit)
    redeploy = Verb(
        "redeploy", "Move Vichy troops, by land or by Vichy transport.", _redeploy, fields=TRIP, answers=_redeployments
    )
    rules.verbs("noncombat-move").add("redeploy", redeploy)
