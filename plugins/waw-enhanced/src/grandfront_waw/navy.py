"""Submarines and battleships."""

from grandfront.basegame import attackers_in, defenders_in
from grandfront.plugin import BattleResult, Leave, Power, RulesBuilder, Space, State, Unit, Units, Volley
from grandfront_waw.common import Objection, choice_verb, number, units_named
from grandfront_waw.withdrawal import free_zones, send

SUBMARINES = Units(having="torpedoes")
FIRST_STRIKE = Volley(Units(having="first_strike"), side="attacker", hit="torpedo")


def _note_trapped(state: State, zone: Space) -> None:
    for unit in (*attackers_in(state, zone), *defenders_in(state, zone)) if zone.kind == "sea" else ():
        if unit.stats.torpedoes:
            ways = free_zones(state, unit)
            if not (unit.came_from in ways if unit.owner in state.movers else ways):
                unit.mark("trapped")


def _slip_away(state: State, result: BattleResult) -> None:
    """An attacker goes back the way that it came. A defender chooses once the battles are over."""
    for unit in (unit for unit in result.survivors if result.kind == "sea" and unit.has("withdrawing")):
        unit.mark("submerged")
        if unit.owner in state.movers:
            send(state, [unit], unit.came_from)


def submarine_withdrawal(rules: RulesBuilder) -> None:
    sea, free = rules.battle("sea"), SUBMARINES & ~Units(flag="trapped")
    sea.add("attacker-withdraws", Leave(free, side="attacker", flag="withdrawing"), after="losses")
    sea.add("defender-withdraws", Leave(free, side="defender", flag="withdrawing"))
    rules.on("before-battle").add("trapped-submarines", _note_trapped)
    rules.on("battle-ends").add("withdrawn-submarines", _slip_away)


def _hit_battleships(state: State, result: BattleResult) -> list[Unit]:
    return [unit for unit in result.survivors if unit.damage and unit.type is state.world.unit_type("battleship")]


def _cripple(state: State, result: BattleResult) -> None:
    state.transform(_hit_battleships(state, result), into=state.world.unit_type("damaged_battleship"))


def _no_repair(state: State, power: Power, zone: Space) -> Objection | None:
    rule, cost = "battleship-damage", number(state, "repair_cost")
    if not units_named(state, "damaged_battleship", zone, power):
        return Objection("no-such-unit", rule, f"{power} has no damaged battleship in {zone}")
    if not any(state["owner", near] in state.friends(power) for near in zone.neighbours):
        return Objection("bad-place", rule, f"{zone} is not beside friendly land")
    if cost > state.cash(power):
        return Objection("cannot-afford", rule, f"a repair costs {cost}, and {power} has {state.cash(power)}")
    return None


def _repair(state: State, power: Power, zone: Space) -> None:
    state.pay(power, number(state, "repair_cost"), f"to repair a battleship in {zone}")
    state.transform(units_named(state, "damaged_battleship", zone, power)[:1], into=state.world.unit_type("battleship"))


def battleship_damage(rules: RulesBuilder) -> None:
    def docks(state: State, power: Power) -> dict[Space, None]:
        return dict.fromkeys(unit.space for unit in units_named(state, "damaged_battleship", owner=power))

    rules.on("battle-ends").add("battleship-damage", _cripple, before="capture")
    verb = choice_verb("repair", "Repair one battleship.", "space", docks, _no_repair, _repair, key="in")
    rules.verbs("placement").add("repair", verb)
