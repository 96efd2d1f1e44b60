"""The fall of France, Vichy, and the liberation."""

from collections.abc import Iterator

from grandfront.basegame import Ban, attackers_in, defenders_in
from grandfront.plugin import (
    Power,
    Proposal,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Stats,
    collapse,
    hand_over,
    hand_over_units,
)
from grandfront_waw.common import allies, axis, capital, in_play, nation, number, roll, team, transfer
from grandfront_waw.war import opened


def has_fallen(state: State) -> bool:
    paris = capital(state, "France")
    return not in_play(state, "France") or bool(state["has_fallen", paris]) or state["owner", paris] in axis(state)


def free_french(state: State) -> Power | None:
    return in_play(state, "Britain") or in_play(state, "US")


def marked(state: State) -> SpaceSet:
    """Vichy territories with a German marker."""
    return state.world.set_of(
        space for space in state.territories(nation(state, "Vichy")) if state["german_marker", space]
    )


def _divide_land(state: State, france: Power) -> None:
    for space in state.territories(france):
        die = roll(state, f"the loyalty of {space}", space)
        state["german_marker", space] = die <= number(state, "vichy_marked_up_to")
        if die <= number(state, "vichy_up_to"):
            hand_over(
                state,
                [space],
                nation(state, "Vichy"),
                "under a German marker" if state["german_marker", space] else "as a neutral",
            )
        else:
            hand_over(state, [space], free_french(state), "as Free French")


def _divide_fleet(state: State, france: Power) -> None:
    for zone in state.spaces_with(france, domain="sea"):
        die = roll(state, f"the French fleet in {zone}", zone)
        fleet = [unit for unit in state.units(zone, france) if not unit.aboard or unit.aboard.owner is france]
        heir = free_french(state)
        if die <= number(state, "fleet_german_up_to"):
            heir = in_play(state, "Germany")
        elif die <= number(state, "fleet_scuttled_up_to"):
            heir = None
        elif die <= number(state, "fleet_vichy_up_to"):
            heir = nation(state, "Vichy")
        if heir:
            hand_over_units(state, fleet, heir)
        else:
            state.remove_units(fleet, "scuttled")


def _armistice(state: State, space: Space, captor: Power, _loser: Power, _first: bool) -> None:
    france = in_play(state, "France")
    if france is None or space is not france.capital or captor not in axis(state):
        return
    state.emit("armistice", "France falls, and its empire is divided.", power=france)
    _divide_land(state, france)
    _divide_fleet(state, france)
    if heir := free_french(state):
        hand_over_units(state, state.units(owner=france), heir)
    state.notify("armistice", france)
    collapse(state, france, None, "France is no longer a power.")


def _at_stake(state: State, proposal: Proposal) -> Iterator[str]:
    france, is_attack = in_play(state, "France"), state["phase"] == "combat-move" and proposal.power in axis(state)
    if france and is_attack and proposal.verb == "move" and proposal.order["to"] is france.capital:
        yield "If its capital falls, France leaves the war, and dice divide its empire between Vichy and the Allies."


def german_loot(state: State, france: Power) -> None:
    if germany := in_play(state, "Germany"):
        transfer(state, france, germany, state.cash(france), "at the armistice")


def _revenue(state: State, spaces: SpaceSet, power: Power) -> SpaceSet:
    return spaces | marked(state) if power is nation(state, "Germany") else spaces


def _passage(state: State, power: Power) -> SpaceSet:
    if power not in team(state, "Germany"):
        return state.world.nowhere
    return marked(state) - opened(state)


def _transit(state: State, spaces: SpaceSet, power: Power, _stats: Stats) -> SpaceSet:
    return spaces | _passage(state, power)


def _no_stay(state: State, power: Power) -> Iterator[Ban]:
    if spaces := _passage(state, power):
        yield Ban(
            spaces, "vichy", "German units may cross {space}, but stay only once it is invaded; write: invade {space}"
        )


def _indo_china(state: State, power: Power) -> Iterator[tuple[Power, SpaceSet]]:
    vichy = nation(state, "Vichy")
    if power is nation(state, "Japan") and (spaces := state.territories(vichy) & state.world.regions["indo_china"]):
        yield vichy, spaces


def _occupy(state: State, space: Space) -> None:
    offered = any(space in spaces for _, spaces in _indo_china(state, state.power))
    if offered and any(unit.type.domain == "land" for unit in attackers_in(state, space)):
        garrison = [
            unit for unit in defenders_in(state, space) if unit.owner is nation(state, "Vichy") and unit.stats.casualty
        ]
        state.remove_units(garrison, "disarmed")


def _liberator(state: State, owner: Power, space: Space) -> Power:
    heir = free_french(state)
    freed = space is capital(state, "France") and not in_play(state, "France")
    return heir if freed and heir in state.friends(owner) else owner


def _liberated(state: State, space: Space, captor: Power, _loser: Power, _first: bool) -> None:
    if space is capital(state, "France") and captor in allies(state) and not in_play(state, "France"):
        state.notify("france-freed")


def vichy_rallies(state: State) -> None:
    vichy, heir = nation(state, "Vichy"), free_french(state)
    if heir:
        hand_over(state, state.territories(vichy), heir, "as France is freed")
        hand_over_units(state, state.units(owner=vichy), heir)


def vichy(rules: RulesBuilder) -> None:
    rules.announce("armistice", "Vichy France")
    rules.on("preview").add("armistice", _at_stake)
    rules.on("fallen").add("armistice", _armistice)
    rules.on("fallen").add("liberation", _liberated)
    rules.on("captor").add("france", _liberator)
    rules.on("revenue").add("vichy", _revenue)
    rules.on("transit").add("vichy", _transit)
    rules.on("move-bans").add("vichy", _no_stay)
    rules.on("open-to-attack").add("indo-china", _indo_china)
    rules.on("before-battle").add("indo-china", _occupy, after="landing")
