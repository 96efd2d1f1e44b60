"""Belgium and the Netherlands, and the Dutch fleet."""

from grandfront.plugin import Power, RulesBuilder, Space, State, hand_over, hand_over_units
from grandfront_waw import war
from grandfront_waw.common import at_turn_end, in_play, nation, number
from grandfront_waw.invasions import protector


def _release_dutch_fleet(state: State) -> None:
    dutch, britain = nation(state, "Belgian-Dutch"), in_play(state, "Britain")
    ships = [unit for unit in state.units(owner=dutch) if unit.space.kind == "sea"]
    if ships and britain:
        state.emit("release", f"The Dutch fleet is released to {britain}.")
        hand_over_units(state, ships, britain)


def _watch_dutch_fleet(state: State, *_declaration: Power) -> None:
    if state["round"] >= number(state, "dutch_fleet_round") or war.are_at_war(state, "Japan", "Britain"):
        _release_dutch_fleet(state)


def _attacked(state: State, attacker: Power, space: Space, target: Power | None) -> None:
    if target is nation(state, "Belgian-Dutch"):
        state["dutch_attacked_by", space.kind] = attacker
        if space.kind == "land" and (heir := protector(state, attacker)):
            # Land that is itself being invaded waits until the turn ends.
            hand_over(state, state.territories(target) - war.opened(state), heir, f"as {space} is attacked")


def _after_attack(state: State) -> None:
    attacker = state["dutch_attacked_by", "land"]
    if attacker and (heir := protector(state, attacker)):
        hand_over(state, state.territories(nation(state, "Belgian-Dutch")), heir, "after the attack")
    if nation(state, "Japan") in (attacker, state["dutch_attacked_by", "sea"]):
        _release_dutch_fleet(state)


def _free_released_fleet(state: State) -> None:
    _watch_dutch_fleet(state)
    if nation(state, "Britain") in state.movers:  # released as the turn began, it may sail at once
        for unit in state.units(owner=nation(state, "Britain"), flag="committed"):
            unit.unmark("committed")


def low_countries(rules: RulesBuilder) -> None:
    rules.declare_slot("dutch_attacked_by", per=[("land", "sea")], holds="power", lasts="turn")
    rules.on("attacked").add("low-countries", _attacked)
    rules.on("turn-begins").add("dutch-fleet", _free_released_fleet)
    rules.on("war-declared").add("dutch-fleet", _watch_dutch_fleet)
    at_turn_end(rules, "dutch-fleet", _after_attack)
