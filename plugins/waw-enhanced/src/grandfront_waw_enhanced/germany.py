"""Chapter 6: Italy, Germany's fall, its influence and its first impulse."""

from collections.abc import Iterator
from functools import partial

from grandfront.basegame import Ban, Duty, Terrain, attackers_in, steps_left
from grandfront.plugin import Power, RulesBuilder, Space, State, Unit, army_of, collapse
from grandfront_waw import france
from grandfront_waw.common import Objection, allies, at_turn_end, in_play, nation, number, only, place, team
from grandfront_waw.economy import income
from grandfront_waw.falls import forfeit
from grandfront_waw.influence import Courtship, german_courtship, too_poor
from grandfront_waw.surrenders import last_chance

_FIRST_IMPULSE, _POLAND_FIRST = "6.14-first-impulse", "Germany must attack Poland in its first impulse"


def _is_italy(power: Power) -> bool:
    return power.name == "Italy"


def _only_neutrals(state: State, power: Power, rule: str, reason: str) -> Iterator[Ban]:
    enemies = tuple(enemy for enemy in state.enemies(power) if not enemy.side.neutral)
    targets = state.territories(enemies) | (state.spaces_with(enemies, domain="sea") & state.world.sea)
    yield Ban(targets, rule, f"{reason}, and {{space}} is not one", combat=True, crossing=True)


def _italian_restraint(state: State, power: Power) -> Iterator[Ban]:
    if _is_italy(power) and not france.has_fallen(state):
        yield from _only_neutrals(state, power, "6.3-italy", "until France falls, Italy attacks only neutrals")


def _italian_rockets(state: State, power: Power, _space: Space) -> Objection | None:
    restrained = _is_italy(power) and not france.has_fallen(state)
    return (
        Objection("not-allowed", "6.3-italy", "until France falls, Italy attacks only neutrals") if restrained else None
    )


def _italy_collapses(state: State, space: Space, captor: Power, _loser: Power, _first: bool) -> None:
    italy, germany = in_play(state, "Italy"), in_play(state, "Germany")
    if italy and space is italy.capital and captor in allies(state):
        for ally in state.spaces_where("minor_ally_of", (italy,)):
            state["minor_ally_of", ally] = germany
        collapse(state, italy, germany, "Italy collapses, and leaves the war for good.")


def italy(rules: RulesBuilder) -> None:
    rules.on("move-bans").add("italy", _italian_restraint)
    rules.on("may-strike").add("italy", _italian_rockets)
    rules.on("fallen").add("italy", _italy_collapses)


def rumania(state: State, space: Space, _captor: Power, _loser: Power, first: bool) -> None:
    if first and space is place(state, "Rumania"):
        forfeit(state, number(state, "eastern_infantry_lost"), theatre="east")


def finland_joins(state: State, joins: bool) -> bool:
    space = place(state, "Finland")
    return joins and state["attacked_in_round", space] == 1 and state["attacked_by", space] is nation(state, "USSR")


def counter_attack(rules: RulesBuilder) -> None:
    at_turn_end(rules, "germany-capitulates", partial(last_chance, "Germany"))


def _courtships(state: State, power: Power) -> Iterator[Courtship]:
    rule, italy, pair = "6.8-influence", nation(state, "Italy"), team(state, "Germany")
    if power is nation(state, "Germany"):
        yield german_courtship(
            state, "Spain", italy, too_poor(state, "Italy's income", income(state, italy), "spain_income"), rule
        )
        unmet = too_poor(state, "the income of Germany and Italy", income(state, *pair), "turkey_income")
        yield german_courtship(state, "Turkey", power, unmet, rule)
        unmet = "" if state["owner", place(state, "Egypt")] in pair else "Germany or Italy must hold Egypt"
        yield german_courtship(state, "Iraq", power, unmet, rule)


def influence(rules: RulesBuilder) -> None:
    def argentina(state: State, winner: Power, space: Space) -> Power:
        return (in_play(state, "Italy") or winner) if space is place(state, "Argentina") else winner

    rules.on("courtships").replace("german", _courtships)
    rules.on("contest").add("argentina", argentina)


def _in_first_impulse(state: State) -> bool:
    return state["round"] == 1 and not state["impulses_played"]


def _polish_front(state: State, power: Power) -> list[list[Unit]]:
    """While Poland is still to be attacked, the troops that could do it, by territory."""
    poland = place(state, "Poland")
    if power is not nation(state, "Germany") or power is not state.power or not _in_first_impulse(state):
        return []
    landing = any(unit.target is poland for unit in state.units_of(power, domain="land"))
    if state["phase"] != "combat-move" or state["owner", poland] not in state.enemies(power):
        return []
    if landing or attackers_in(state, poland):
        return []
    troops = state.units_of(power, having="attack", domain="land")
    ready = [unit for unit in troops if not unit.moved and steps_left(unit, True)]
    return [party for space in poland.neighbours if (party := [unit for unit in ready if unit.space is space])]


def _attack_poland(state: State, power: Power, _combat: bool) -> Duty | None:
    poland, terrain = place(state, "Poland"), Terrain(state, power)
    parties = [
        party
        for party in _polish_front(state, power)
        if poland in terrain.allowed(terrain.hostile, party[0].stats, True, party[0].space)
    ]
    if not parties:
        return None
    party = min(parties, key=lambda units: (units[0].space is power.capital, -len(units)))
    army = {kind.name: count for kind, count in army_of(party).items()}
    return Duty(
        _FIRST_IMPULSE, _POLAND_FIRST, {"do": "move", "units": army, "from": party[0].space.name, "to": poland.name}
    )


def _keep_troops_for_poland(state: State, power: Power) -> Iterator[Ban]:
    if len(parties := _polish_front(state, power)) == 1:
        start, elsewhere = parties[0][0].space, state.world.passable - only(state, place(state, "Poland"))
        reason = f"{_POLAND_FIRST}, and only the troops in {start} still can; send some there first"
        yield Ban(
            elsewhere,
            _FIRST_IMPULSE,
            reason,
            combat=True,
            starts=only(state, start),
            units=lambda stats: stats.domain == "land",
        )


def first_impulse(rules: RulesBuilder) -> None:
    def italy_waits(state: State, power: Power) -> Iterator[Ban]:
        if _is_italy(power) and _in_first_impulse(state):
            yield from _only_neutrals(state, power, _FIRST_IMPULSE, "in the first impulse Italy attacks only neutrals")

    rules.on("move-duty").add("poland", _attack_poland)
    rules.on("move-bans").add("poland", _keep_troops_for_poland)
    rules.on("move-bans").add(
        "first-impulse", italy_waits, before="italy" if "italy" in rules.on("move-bans") else None
    )


def german_rail(state: State, power: Power) -> Power:
    return nation(state, "Germany") if _is_italy(power) else power
